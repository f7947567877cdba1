"""Write one record from its facts, or from its own text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from sctg.core.generation_config import GenerationConfig, decoding_entry
from sctg.core.keeping import with_draft
from sctg.core.records import DEFAULT_FIELDS, Fields, Generated, Record, Unit, strings_at, units_of
from sctg.core.schema import NO_ROLE
from sctg.english.realization.subjects import with_subjects
from sctg.english.sources import cut_units, source_of
from sctg.runtime.backend import Backend, Run
from sctg.writing.alignment import Sentence
from sctg.writing.draft import Draft, WritingOptions
from sctg.writing.outline import by_own_roles, fill_plan, in_own_order
from sctg.writing.retelling import retell
from sctg.writing.verifier import Verify, load_verifier

# Given a title and sentences, return each one's role. It gives none if the schema has no labeller.
FindRoles = Callable[[str, Sequence[str]], list[str]]


@dataclass
class FactWriter:
    """`ground` is `facts` or `text`."""

    backend: Backend
    settings: GenerationConfig
    ground: str = "facts"
    options: WritingOptions = field(default_factory=WritingOptions)
    find_roles: FindRoles = lambda title, texts: []

    def write(self, record: Record, plan: Sequence[str] | None = None, fields: Fields = DEFAULT_FIELDS) -> Run:
        source = source_of(record, fields)
        title, schema = source.title, self.settings.schema
        if plan is None and record.get("plan") is not None:
            plan = strings_at(record, "plan")
        if plan is not None:
            schema.check_record(record)
            plan = [role.id for role in schema.plan(plan)]
        facts = with_subjects([fact for fact in source.facts if fact.value or fact.text], title)
        facts = [replace(fact, role="") if fact.role == NO_ROLE else fact for fact in facts]
        if plan is not None and self.ground != "text":
            schema.plan(fact.role for fact in facts if fact.role)
        has_roles = self.ground == "text" or all(fact.role for fact in facts)
        if self.ground == "text":
            slots, skipped = retell(units_of(record), plan, title)
        else:
            slots, skipped = by_own_roles(facts, plan) if plan is not None and has_roles else in_own_order(facts)
        draft = Draft(self.backend, self.settings, self.options, self._verify, source, record.get("id"))
        for slot in slots:
            yield from draft.write_slot(slot)
        if plan is not None and not has_roles:
            skipped = self._fit_to_plan(draft.units, plan, title)
        generated: Generated = {"text": " ".join(unit["text"] for unit in draft.units), "units": draft.units}
        generated |= {"model": self.settings.model, "ranker": None, "mode": self.settings.mode}
        generated |= {"seed": self.settings.seed, "decoding": decoding_entry(self.settings)}
        generated |= {"ground": self.ground, "skipped": skipped}
        if self.ground == "text":
            generated["omitted"] = cut_units(record, generated)
        if blank := [fact.index for fact in source.facts if self.ground != "text" and not (fact.value or fact.text)]:
            generated["blank"] = blank
        return with_draft(record, generated, self.settings.overwrite)

    @cached_property
    def _verifier(self) -> Verify:
        return load_verifier(self.options.verifier, self.options.device)

    def _verify(self, sentences: Sequence[Sentence]) -> list[float]:
        return self._verifier(sentences) if self.options.strict else [1.0] * len(sentences)

    def _fit_to_plan(self, units: list[Unit], plan: Sequence[str], title: str) -> list[str]:
        """Give a planned role to each unit that is found to fill one, and return the roles that none fills."""
        found = self.find_roles(title, [unit["text"] for unit in units]) or [NO_ROLE] * len(units)
        roles = [unit["planned"] or role for unit, role in zip(units, found, strict=True)]
        places, skipped = fill_plan(roles, plan)
        for place in places:
            units[place]["planned"] = roles[place]
        return skipped
