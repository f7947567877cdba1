"""Keep a command from destroying or contradicting what a record holds."""

from functools import cache

from sctg.core.errors import RecordError
from sctg.core.records import Generated, Record, generated_units_of
from sctg.core.resuming import without
from sctg.core.schema import DEFAULT_SCHEMA, NO_ROLE, Schema, built_in_names, load_schema, schema_name_of


def would_lose(what: str) -> RecordError:
    return RecordError(f"{what} would be lost; give --overwrite if that is meant")


def without_scores(record: Record, *metrics: str) -> Record:
    """Drop the record's own scores by these metrics, once what they measured has changed."""
    if not isinstance(scores := record.get("scores"), dict):
        return record
    return {**record, "scores": {name: value for name, value in scores.items() if name.split("/")[0] not in metrics}}


def _roles_held(record: Record, labels: bool) -> set[str]:
    def listed(holder: object, key: str) -> list[object]:
        return items if isinstance(holder, dict) and isinstance(items := holder.get(key), list) else []

    units = listed(record, "units") + listed(record.get("generated"), "units")
    keys = ("planned", "role") if labels else ("planned",)
    roles = listed(record, "plan") + [unit.get(key) for unit in units if isinstance(unit, dict) for key in keys]
    return {role for role in roles if isinstance(role, str)} - {"", NO_ROLE}


@cache
def _built_in_roles() -> dict[str, set[str]]:
    return {name: set(load_schema(name).role_ids) for name in built_in_names()}


def implied_schema(record: Record) -> str:
    """Return the schema that the record names, else that of its roles, else that of its kind of document."""
    if isinstance(named := record.get("schema"), str):
        return named
    held = _roles_held(record, labels=True)
    kind = "recipe" if record.get("ingredients") else DEFAULT_SCHEMA
    return next((name for name, roles in _built_in_roles().items() if roles & held), kind)


def with_schema(record: Record, schema: Schema, implied: bool = False, relabel: bool = False) -> Record:
    """Set `schema`, or refuse a record that contradicts it. `implied` means that no user chose the schema."""
    schema.check_record(record)
    if implied and (own := implied_schema(record)) != schema.name:
        raise RecordError(f"it seems to be {own}, but this run uses {schema.name!r}; give --schema if that is meant")
    if schema_name_of(record) is None:
        schema.plan(sorted(_roles_held(record, labels=not relabel)))
    return {**record, "schema": schema.name}


_OF_A_DRAFT = (
    "accuracy divergence bleu rouge repetition novelty ingredients grounding perplexity fluency coherence".split()
)


def with_draft(record: Record, draft: Generated, overwrite: bool) -> Record:
    """Replace an earlier draft, with its labels, checks and scores. An edited or rated one needs `overwrite`."""
    if (earlier := record.get("generated")) is None or earlier == draft:
        return {**record, "generated": draft}
    try:
        units = generated_units_of(record)
    except RecordError:
        earlier, units = {}, []
    is_alike = draft.get("units") is not None and len(units) == len(draft["units"])
    if is_alike and earlier and earlier.get("text") == draft.get("text"):
        pairs = zip(units, draft["units"], strict=True)
        if all(old | new == old for old, new in pairs) and earlier.get("guide") == draft.get("guide"):
            return {**record, "generated": earlier | draft | {"units": units}}
    is_edited = str(earlier.get("text")).split() != [word for unit in units for word in unit["text"].split()]
    ratings = record.get("ratings")
    is_rated = isinstance(ratings, dict) and not ratings.keys().isdisjoint(_OF_A_DRAFT)
    if not overwrite and (is_edited or is_rated or not earlier.get("model")):
        raise would_lose('"generated" was written, edited or rated by hand, and that')
    unrated: Record = {"ratings": without(record["ratings"], *_OF_A_DRAFT)} if is_rated else {}
    return without_scores(record, *_OF_A_DRAFT) | unrated | {"generated": draft}
