"""What a checker learns from: drafts that are known to be faithful or not, each with the premise that it would get."""

from sctg.checking.retrieval import SourceIndex
from sctg.core.errors import RecordError
from sctg.core.records import Fields, Record
from sctg.english.realization.plain import describe
from sctg.english.sources import draft_units, source_of


def read_judged(record: Record, fields: Fields) -> list[tuple[str, str, bool]]:
    """Nothing says which sentence of an unfaithful draft is wrong, so such a draft is one claim."""
    units, source, is_faithful = draft_units(record), source_of(record, fields), record.get("faithful")
    if not isinstance(is_faithful, bool):
        raise RecordError('"faithful" has to be true or false')
    if not any(units) or not any(source.texts()):
        raise RecordError("the draft or its source is empty")
    index = SourceIndex(source, describe)
    return [(index.premise(claim).text, claim, is_faithful) for claim in (units if is_faithful else [" ".join(units)])]
