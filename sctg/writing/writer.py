"""Write one record from its facts, or from its own text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from sctg.core.generation_config import GenerationConfig, decoding_entry
from sctg.core.keeping import with_draft
from sctg.core.records import DEFAULT_FIELDS, Fields, Generated, Record, strings_at, units_of
from sctg.core.schema import NO_ROLE
from sctg.english.realization.plain import plain_sentence
from sctg.english.realization.subjects import with_subjects
from sctg.english.sources import source_of
from sctg.english.statements import Statement
from sctg.runtime.backend import Backend, Run
from sctg.writing.draft import Draft, WritingOptions
from sctg.writing.outline import Outline, Slot, by_own_roles, in_own_order, sentences
from sctg.writing.retelling import retell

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
        outline = retell(units_of(record), plan, title) if self.ground == "text" else self._outline(facts, plan, title)
        draft = Draft(self.backend, self.settings, self.options, source._replace(facts=facts), record.get("id"))
        for slot in outline.slots:
            yield from draft.write_slot(slot)
        generated: Generated = {"text": " ".join(unit["text"] for unit in draft.units), "units": draft.units}
        generated |= {"model": self.settings.model, "ranker": None, "mode": self.settings.mode}
        generated |= {"seed": self.settings.seed, "decoding": decoding_entry(self.settings)}
        generated |= {"ground": self.ground, "skipped": outline.skipped}
        if blank := [fact.index for fact in source.facts if self.ground != "text" and not (fact.value or fact.text)]:
            generated["blank"] = blank
        return with_draft(record, generated, self.settings.overwrite)

    def _outline(self, facts: list[Statement], plan: Sequence[str] | None, title: str) -> Outline:
        facts = [replace(fact, role="") if fact.role == NO_ROLE else fact for fact in facts]
        groups = list(sentences(facts))
        if plan is None:
            return Outline([Slot(some, some[0].role or None) for some in groups], [])
        self.settings.schema.plan(fact.role for fact in facts if fact.role)
        if all(fact.role for fact in facts):
            return by_own_roles(facts, plan)
        texts = [" ".join(fact.text or plain_sentence(fact, fact.subject) for fact in some) for some in groups]
        found = self.find_roles(title, texts) or [NO_ROLE] * len(groups)
        return in_own_order(groups, [some[0].role or role for some, role in zip(groups, found, strict=True)], plan)
