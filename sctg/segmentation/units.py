"""Give a record its units."""

from sctg.core.keeping import without_scores, would_lose
from sctg.core.records import DEFAULT_FIELDS, Fields, Record
from sctg.core.resuming import without
from sctg.english.splitting import split_text

_PLACE = ("text", "paragraph", "start", "end")


def segment(
    record: Record,
    unit: str = "sentence",
    lines: bool | None = None,
    fields: Fields = DEFAULT_FIELDS,
    overwrite: bool = False,
) -> Record:
    """Return the record with `units`. By default only a record with `ingredients` has a step on each line.

    Unchanged units keep their roles and notes. A split that would lose any is refused without `overwrite`.
    """
    if lines is None:
        lines = record.get("ingredients") is not None
    units, earlier = split_text(fields.text(record), unit, lines), record.get("units")
    if earlier in (None, []):
        return {**record, "units": units}
    if not overwrite:
        if not isinstance(earlier, list) or not all(isinstance(one, dict) for one in earlier):
            raise would_lose('what "units" holds')
        if [str(one.get("text")).split() for one in earlier] == [one["text"].split() for one in units]:
            return {**record, "units": [old | new for old, new in zip(earlier, units, strict=True)]}
        if any(value is not None for one in earlier for value in without(one, *_PLACE).values()):
            raise would_lose('the text splits into other "units" than it has, so their roles and notes')
    return without_scores(without(record, "labeler"), "labels", "divergence") | {"units": units}
