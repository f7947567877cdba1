"""Fluency and coherence from 1 to 5, as a language model rates them."""

import re
from collections.abc import Sequence

from sctg.core.errors import ModelError, RecordError
from sctg.core.records import Record
from sctg.core.schema import Schema
from sctg.core.seeds import fingerprint
from sctg.english.language import parse_rating
from sctg.instructions.document import as_text
from sctg.instructions.questions import rating_frame
from sctg.runtime.asking import Ask
from sctg.scoring.metric import Counts, Metric, scored_text, share


class Rating(Metric):
    """`name` is `fluency` or `coherence`. The breakdowns are the shares of texts that got no rating, and were cut."""

    scores_own_text = True

    def __init__(self, name: str, schema: Schema, rater: str, ask: Ask) -> None:
        self.name, self._schema, self._rater, self._ask = name, schema, rater, ask
        self._head, self._tail = rating_frame(schema, name)

    def check(self, record: Record) -> str:
        paragraphs = (as_text(part, self._schema) for part in re.split(r"\n\s*\n", scored_text(record)))
        return re.sub('"{3,}', '"', "\n\n".join(filter(None, paragraphs)))

    def count(self, records: Sequence[Record]) -> list[Counts]:
        texts = [self.check(record) for record in records]
        replies = iter(self._ask([(self._head, text, self._tail) for text in texts if text]))
        return [self._count(*next(replies)) if text else {} for text in texts]

    def _count(self, reply: str | RecordError, cut: bool) -> Counts:
        if isinstance(reply, RecordError):
            raise ModelError(str(reply))
        rating = parse_rating(reply)
        breakdown = share(f"{self.name}/unrated", rating is None, 1) | share(f"{self.name}/cut", cut, 1)
        return share(self.name, rating or 0, rating is not None) | breakdown

    def signature(self, records: Sequence[Record]) -> str:
        return f"rater:{self._rater}|prompt:{fingerprint(self._head, self._tail)[:8]}"
