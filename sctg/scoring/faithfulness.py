"""How well drafts keep to their records: to the ingredients, and to the facts."""

from collections.abc import Callable, Sequence

from sctg.core.errors import RecordError
from sctg.core.faults import Faults, stored_faults
from sctg.core.records import DEFAULT_FIELDS, Fields, Record, strings_at
from sctg.english.ingredients import is_ingredient, unlisted, unused
from sctg.english.sources import draft_units, source_of
from sctg.scoring.metric import Counts, Metric, generated_text, share


class Ingredients(Metric):
    """The share of the listed ingredients that the steps name, and how many other foods they name in a recipe."""

    name = "ingredients"

    def __init__(self, fields: Fields = DEFAULT_FIELDS) -> None:
        self._fields = fields

    def check(self, record: Record) -> tuple[str, list[str], str]:
        """A record with no draft is scored on its own steps, which shows what people get."""
        ingredients = list(filter(is_ingredient, strings_at(record, "ingredients")))
        if not ingredients:
            raise RecordError('no "ingredients"')
        steps = generated_text(record) if record.get("generated") is not None else self._fields.text(record)
        return self._fields.title(record), ingredients, steps

    def count_one(self, record: Record) -> Counts:
        title, listed, steps = self.check(record)
        used = share(self.name, len(listed) - len(unused(listed, steps)), len(listed))
        return used | share(f"{self.name}/unlisted", len(unlisted([title, *listed], steps)), 1)

    def signature(self, records: Sequence[Record]) -> str:
        return f"steps:{'+'.join(sorted({'generated' if record.get('generated') else 'own' for record in records}))}"


class Grounding(Metric):
    """The share of drafts with no fault; of units that are unsupported or fell back; and of facts that are omitted.

    It takes what sctg-check found, or else checks. Unless `asked` for, it passes over drafts that were never meant
    to keep to a source.
    """

    name = "grounding"

    def __init__(self, find_faults: Callable[[Record, Fields], Faults], fields: Fields, asked: bool) -> None:
        self._find_faults, self._fields, self._asked = find_faults, fields, asked

    def check(self, record: Record) -> bool:
        draft_units(record)
        source_of(record, self._fields)
        if not (stored_faults(record) or self._asked or record.get("facts") or record["generated"].get("ground")):
            raise RecordError('no "facts"')
        return True

    def count_one(self, record: Record) -> Counts:
        unsupported, omitted = stored_faults(record) or self._find_faults(record, self._fields)
        generated = record["generated"]
        is_retold = generated.get("ground") == "text"  # A retelling is meant to cut.
        facts, omitted = ([], []) if is_retold else (source_of(record, self._fields).facts, omitted)
        fallen = [bool(unit["fallback"]) for unit in generated.get("units") or [] if unit.get("fallback") is not None]
        return {
            **share(self.name, not (unsupported or omitted), 1),
            **share(f"{self.name}/unsupported", len({one["unit"] for one in unsupported}), len(draft_units(record))),
            **share(f"{self.name}/omitted", len(omitted), len(facts)),
            **share(f"{self.name}/fallback", sum(fallen), len(fallen)),
        }

    def signature(self, records: Sequence[Record]) -> str:
        return f"entail:{'+'.join(sorted({str(one['generated'].get('entailer') or 'none') for one in records}))}"
