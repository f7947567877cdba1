"""Find what a draft says that its record does not, and the facts that it leaves out."""

import re
from collections.abc import Sequence

from sctg.checking.entailment import Entailer, Verdict
from sctg.checking.styled import Approvals
from sctg.core.errors import Held
from sctg.core.faults import Faults
from sctg.core.records import DEFAULT_FIELDS, Fields, JsonObject, Record
from sctg.core.resuming import without
from sctg.core.sequences import grouped
from sctg.core.text import one_line
from sctg.english.evidence import Evidence
from sctg.english.ingredients import allowed_foods, foods_outside
from sctg.english.matching import FactMatcher
from sctg.english.quotes import with_whole_quotations
from sctg.english.sources import cut_units, draft_units, source_of

_FAULTS_NAMED = 3
_LIST_NUMBER = re.compile(r"^\d\d?[.)] (?=\S)")


def find_faults(record: Record, fields: Fields = DEFAULT_FIELDS, entailer: Entailer | None = None) -> Faults:
    units, source = draft_units(record), source_of(record, fields)
    generated = record["generated"]
    text = one_line(generated.get("text") or " ".join(units))
    approvals = Approvals(record, source, text)
    evidence, unsupported = Evidence([*source.texts(), *approvals.sentences]), list[JsonObject]()
    matcher = FactMatcher(text)
    facts = [] if generated.get("ground") == "text" else source.facts
    omitted = [fact for fact in facts if not (approvals.tells(fact) or matcher.mentions(fact))]
    # A clause that gives the opposite of a yes or a no.
    reversals = [
        clause for fact in omitted if fact.is_yes_or_no for clause in matcher.answers.given_to(fact.type).values()
    ]
    unapproved = ["" if approvals.covers(unit) else unit for unit in units]
    verdicts = grouped((one.unit, one) for one in (entailer.verdicts(source, unapproved) if entailer else ()))
    # Foods are checked only in a record that lists its ingredients.
    foods = allowed_foods(source.texts()) if source.ingredients else None
    for index, (unit, closed) in enumerate(zip(units, with_whole_quotations(units), strict=True)):
        if not unapproved[index]:
            continue
        figures = approvals.changed_figures(unit)
        found = [(claim.text, claim.kind) for claim in evidence.unsupported(_LIST_NUMBER.sub("", closed))]
        found += [(figure, "number") for figure in figures if not any(figure in claim for claim, _ in found)]
        found += [(mention.text, "ingredient") for mention in foods_outside(foods, unit)] if foods is not None else []
        found += [(clause, "claim") for clause in reversals if clause in unit]
        entries = [{"unit": index, "text": text, "kind": kind} for text, kind in dict.fromkeys(found)]
        unsupported += _with_verdicts(entries, verdicts[index], entailer) if entailer else entries
    if generated.get("ground") == "text":
        return Faults(unsupported, cut_units(record, generated))
    return Faults(unsupported, [fact.index for fact in omitted])


def _with_verdicts(entries: Sequence[JsonObject], verdicts: Sequence[Verdict], entailer: Entailer) -> list[JsonObject]:
    """Give each of a unit's faults the verdict on its sentence, and add the doubted sentences that have no fault."""
    judged = [(one, next((own for own in verdicts if one["text"] in own.sentence), verdicts[0])) for one in entries]
    doubted = [verdict for verdict in verdicts if entailer.flags(verdict) and all(verdict != own for _, own in judged)]
    judged += [({"unit": verdict.unit, "text": verdict.sentence, "kind": "claim"}, verdict) for verdict in doubted]
    return [
        entry | {"confidence": round(doubt, 3), "evidence": [{**one.place, "text": one.text} for one in evidence]}
        for entry, (_, _, doubt, evidence) in judged
    ]


def check(record: Record, fields: Fields = DEFAULT_FIELDS, entailer: Entailer | None = None) -> Record:
    """Return the record with `generated.unsupported` and `generated.omitted`."""
    unsupported, omitted = find_faults(record, fields, entailer)
    draft = without(record["generated"], "entailer") | {"unsupported": unsupported, "omitted": omitted}
    return {**record, "generated": draft | {"entailer": entailer.name} if entailer else draft}


def hold_if_faulty(record: Record, allow_cuts: bool = False) -> Record:
    """Raise `Held` for a checked record in which anything was found."""
    generated = record["generated"]
    faults = [f"the {one['kind']} {one['text'][:60]!r} is unsupported" for one in generated["unsupported"]]
    if generated.get("ground") != "text":
        faults += [f"fact {index} is omitted" for index in generated["omitted"]]
    elif generated["omitted"] and not allow_cuts:
        faults.insert(0, f"it cuts {len(generated['omitted'])} of the article's units (--allow-cuts accepts that)")
    if faults:
        more = f"; and {len(faults) - _FAULTS_NAMED} more" if len(faults) > _FAULTS_NAMED else ""
        raise Held(f"held back: {'; '.join(faults[:_FAULTS_NAMED])}{more}", record)
    return record
