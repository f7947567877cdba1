"""Roles from their definitions alone, by asking a chat model about each unit."""

from collections.abc import Iterator
from itertools import islice

from sctg.core.errors import RecordError
from sctg.core.schema import NO_ROLE, Schema
from sctg.core.streams import raise_errors
from sctg.english.language import parse_role
from sctg.instructions.questions import role_prompt
from sctg.labeling.corpus import Documents, Prediction
from sctg.runtime.asking import Ask


class AskedLabeler:
    """A server gives no probabilities, so a role has confidence 1. A reply that is no role gives `none` and 0."""

    def __init__(self, name: str, schema: Schema, ask: Ask, batch_size: int = 32) -> None:
        self.name, self.schema, self.batch_size, self._ask = name, schema, batch_size, ask
        self.unreadable = 0

    def predict(self, documents: Documents) -> list[Prediction]:
        return list(raise_errors(self.outcomes(documents)))

    def outcomes(self, documents: Documents) -> Iterator[Prediction | RecordError]:
        """Like `predict`, but a document with a unit that got no answer yields that error."""
        prompts = [role_prompt(self.schema, title, texts, at) for title, texts in documents for at in range(len(texts))]
        answers = iter(self._ask(prompts))
        for _, texts in documents:
            try:
                replies = list(raise_errors([reply for reply, _ in islice(answers, len(texts))]))
            except RecordError as error:
                yield error
            else:
                roles = [parse_role(reply, self.schema) for reply in replies]
                self.unreadable += roles.count(None)
                yield [(role or NO_ROLE, float(bool(role))) for role in roles]
