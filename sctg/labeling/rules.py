"""Roles by the verb rules of Liu et al. (2022), with the lists of a schema."""

from collections.abc import Sequence
from itertools import takewhile

from sctg.core.errors import ModelError
from sctg.core.schema import NO_ROLE, Schema
from sctg.core.sequences import grouped
from sctg.english.verbs import CLAUSE_ENDS, VerbFinder, tokens_of
from sctg.labeling.corpus import Documents, Prediction

RULES = "rules"
_GAP = "..."
_LONGEST_GAP = 40


class RuleLabeler:
    """A unit with a verb of the role `rules.decides` has that role. Any other has the role of its last known verb."""

    name = RULES

    def __init__(self, schema: Schema, batch_size: int = 32) -> None:
        if not schema.has_verbs:
            raise ModelError(
                f'the schema {schema.name} lists no "verbs" for its roles, so it has no rules; '
                "give --schema for one that does, such as recipe"
            )
        self.schema, self.batch_size = schema, batch_size
        # For each verb: the words that must follow it, whether others may come between, and the role.
        verbs = ((entry, role.id) for role in schema.roles for entry in role.verbs)
        entries = [(tokens_of(entry.replace(_GAP, " ")), _GAP in entry, role) for entry, role in verbs]
        entries.sort(key=lambda entry: (-len(entry[0]), entry[1]))
        self._senses = grouped((verb, (rest, has_gap, role)) for (verb, *rest), has_gap, role in entries)
        self._finder = VerbFinder(self._senses, schema.rules)

    def roles_of_verbs(self, text: str) -> list[str]:
        tokens = tokens_of(text)
        senses = (self._sense(verb, tokens[at + 1 : at + _LONGEST_GAP]) for at, verb in self._finder.find(tokens))
        return [role for role in senses if role]

    def role_of(self, text: str) -> str:
        roles, rules = self.roles_of_verbs(text), self.schema.rules
        if rules.decides in roles:
            return str(rules.decides)
        return roles[-1] if roles else rules.otherwise or NO_ROLE

    def predict(self, documents: Documents) -> list[Prediction]:
        return [[(self.role_of(text), 1.0) for text in texts] for _, texts in documents]

    def follow(self, title: str) -> "RuleLabeler":
        return self

    def fit(self, written: Sequence[str], candidates: Sequence[str], role: str) -> list[float]:
        return [float(self.role_of(text) == role) for text in candidates]

    def _sense(self, verb: str, following: list[str]) -> str | None:
        clause = list(takewhile(lambda token: token not in CLAUSE_ENDS, following))
        for rest, has_gap, role in self._senses[verb]:
            if any(clause[start : start + len(rest)] == rest for start in range(len(clause) + 1 if has_gap else 1)):
                return role
        return None
