"""What a record gives a writer, and what it gets back."""

from collections.abc import Sequence

from sctg.core.errors import RecordError
from sctg.core.keeping import without_scores, would_lose
from sctg.core.records import Fields, Record, generated_units_of, roles_of, strings_at, units_of
from sctg.core.resuming import Stage, without
from sctg.core.schema import NO_ROLE
from sctg.grounding.statements import statements_of

_OF_A_DRAFT = "accuracy divergence bleu rouge repetition ingredients grounding perplexity fluency coherence".split()


def has_facts(record: Record) -> bool:
    """An empty list counts, unless the record has a plan or units: a catalogue's bare row must not be made up."""
    is_planned = record.get("plan") is not None or record.get("units") is not None
    return record.get("facts") is not None and not (record["facts"] in ([], {}) and is_planned)


def plan_of(record: Record, given: Sequence[str] | None = None) -> list[tuple[str, object]] | None:
    """Return each planned role with the paragraph that it falls in: from `given`, else `plan`, else `units`."""
    planned: list[tuple[str, object]]
    if given is not None or record.get("plan") is not None:
        planned = [(role, 0) for role in (strings_at(record, "plan") if given is None else given)]
    elif record.get("units") is not None:
        units = units_of(record)
        planned = [(role, unit.get("paragraph")) for role, unit in zip(roles_of(units), units, strict=True)]
    else:
        return None
    return [(role, paragraph) for role, paragraph in planned if role != NO_ROLE]


def with_draft(record: Record, draft: Record, overwrite: bool) -> Record:
    """A model's earlier draft goes, with its labels, checks and scores. It takes `overwrite` to lose people's work."""
    if (earlier := record.get("generated")) is None:
        return {**record, "generated": draft}
    try:
        units = generated_units_of(record)
    except RecordError:
        earlier, units = {}, []
    if earlier.get("text") == draft["text"] and len(units) == len(draft["units"]):
        pairs = zip(units, draft["units"], strict=True)
        if all(old | new == old for old, new in pairs) and earlier.get("guide") == draft.get("guide"):
            return {**record, "generated": earlier | draft | {"units": units}}
    is_edited = str(earlier.get("text")).split() != [word for unit in units for word in unit["text"].split()]
    ratings = record.get("ratings")
    is_rated = isinstance(ratings, dict) and not ratings.keys().isdisjoint(_OF_A_DRAFT)
    if not overwrite and (is_edited or is_rated or not earlier.get("model")):
        raise would_lose('"generated" was written, edited or rated by hand, and that')
    unrated = {"ratings": without(record["ratings"], *_OF_A_DRAFT)} if is_rated else {}
    return without_scores(record, *_OF_A_DRAFT) | unrated | {"generated": draft}


def _steady_part(unit: object) -> object:
    """A labeller earlier in the pipe batches differently from run to run, which can move its last digit."""
    return without(unit, "role", "confidence") if isinstance(unit, dict) and "confidence" in unit else unit


def generation_stage(plan: Sequence[str] | None, fields: Fields, ground: str = "facts") -> Stage:
    def check(record: Record) -> None:
        if ground == "text":
            roles_of(units_of(record))
        elif has_facts(record):
            statements_of(record)
        else:
            plan_of(record, plan)
            fields.title(record, required=True)

    def source(record: Record) -> Record:
        bare = without(record, "generated", "schema", "scores", "ratings")
        if isinstance(record.get("units"), list):
            bare["units"] = list(map(_steady_part, record["units"]))
        return bare

    return Stage(check, source, is_done=lambda record: "generated" in record)
