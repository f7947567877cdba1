"""The records' own text, presented as drafts, so that a system's scores can be read beside what people get."""

import random

from sctg.core.records import Record, Unit, roles_of, units_of
from sctg.core.schema import NO_ROLE
from sctg.core.seeds import derive_seed


def as_draft(record: Record, shuffle_seed: int | None = None) -> Record:
    """The plan stays as it was when the sentences are shuffled. The result has yet to be labelled."""
    units = units_of(record)
    kept = [(unit["text"], role) for unit, role in zip(units, roles_of(units), strict=True) if role != NO_ROLE]
    texts = [text for text, _ in kept]
    if shuffle_seed is not None:
        random.Random(derive_seed(shuffle_seed, texts)).shuffle(texts)
    planned: list[Unit] = [{"text": text, "planned": role} for text, (_, role) in zip(texts, kept, strict=True)]
    return {**record, "generated": {"text": " ".join(texts), "units": planned}}
