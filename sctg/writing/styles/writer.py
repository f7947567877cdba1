"""Write one record in a style."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import accumulate, groupby

from sctg.core.approval import approve
from sctg.core.errors import RecordError
from sctg.core.facts import listed_facts
from sctg.core.keeping import with_draft
from sctg.core.records import Fields, Generated, JsonObject, Record, Unit
from sctg.core.seeds import derive_seed
from sctg.core.text import one_line
from sctg.english.articles import article_for
from sctg.english.realization.subjects import capitalised
from sctg.english.statements import Statement, statements_of
from sctg.writing.styles.cover import cover, situation_of
from sctg.writing.styles.formats import joined, plural_form
from sctg.writing.styles.patterns import TITLE, Part, Slot, type_key
from sctg.writing.styles.style import Style, suggestion
from sctg.writing.styles.values import Value, values_by_subject

_ARTICLE = re.compile(r"(?:^A|(?<![^ (])a)n?(?= $)")


@dataclass
class StyledDraft:
    """`uncovered` are the facts that the style cannot tell."""

    units: list[Unit] = field(default_factory=list)
    approved: list[JsonObject] = field(default_factory=list)
    uncovered: list[Statement] = field(default_factory=list)
    blank: list[int] = field(default_factory=list)


class StyleWriter:
    def __init__(self, style: Style, fields: Fields, seed: int = 0, overwrite: bool = False) -> None:
        self._style, self._fields, self._seed, self._overwrite = style, fields, seed, overwrite
        self._cover = lru_cache(maxsize=4096)(partial(cover, style.sentences))
        self._paragraphs = list(accumulate(int(sentence.starts_paragraph) for sentence in style.sentences))

    def draft(self, record: Record) -> StyledDraft:
        style, title, facts = self._style, one_line(self._fields.title(record)), statements_of(record)
        draft = StyledDraft(blank=[fact.index for fact in facts if not (fact.value or fact.text)])
        wanted = [fact for fact in facts if fact.index not in draft.blank and type_key(fact.type) not in style.omit]
        for values in values_by_subject(record, [fact for fact in wanted if fact.value], title):
            self._tell(values, title, draft)
        told = {index for unit in draft.units for index in unit["facts"]}
        draft.uncovered = [fact for fact in wanted if fact.index not in told]
        if left_out := [fact for fact in facts if type_key(fact.type) in style.omit]:
            draft.approved.append(approve(title, "", {fact.key: "" for fact in left_out}))
        return draft

    def _tell(self, values: Mapping[str, Value], title: str, draft: StyledDraft) -> None:
        """Add the sentences about one subject, from a new paragraph on."""
        # Ids may be the numbers of rows, which change when another row is added.
        seed = self._seed, sorted((kind, value.items) for kind, value in values.items())
        paragraph, section = (draft.units[-1]["paragraph"] if draft.units else -1), None
        is_named = False
        for at, types, variants in self._cover(situation_of(values, self._style)):
            parts = variants[derive_seed(seed, sorted(types)) % len(variants) if variants[1:] else 0]
            text, wordings = self._sentence(parts, values)
            if not text:
                continue
            # A fact of the type "title" is told by the first sentence that has the title.
            if TITLE in wordings and not is_named:
                types, is_named = types | {TITLE}, True
            told = sorted((fact for kind in types for fact in values[kind].facts), key=lambda fact: fact.index)
            paragraph, section = paragraph + (section != self._paragraphs[at]), self._paragraphs[at]
            unit: Unit = {"text": text, "planned": None, "facts": [fact.index for fact in told], "fallback": False}
            draft.units.append(unit | {"paragraph": paragraph})
            by_key = {fact.key: one_line(wordings.get(type_key(fact.type), "")) for fact in told}
            draft.approved.append(approve(title, one_line(text), by_key))

    def _sentence(self, parts: Sequence[Part], values: Mapping[str, Value]) -> tuple[str, dict[str, str]]:
        """Return the text, and how it words each type. A value is never read as a pattern."""
        style, text, wordings, ends_in_value = self._style, "", {}, False
        for piece in (piece for part in parts for piece in part.pieces):
            if isinstance(piece, str):
                # A value such as "Acme Ltd." brings its own stop.
                text += piece.removeprefix(".") if ends_in_value and text.endswith(".") else piece
            elif piece.forms:
                text += plural_form(values[piece.type], piece.forms, style.locale)
            else:
                wording = wordings[piece.type] = self._wording(piece, values[piece.type])
                if style.is_english and text.endswith(("a ", "an ", "A ", "An ")) and (found := _ARTICLE.search(text)):
                    text = f"{text[: found.start() + 1]}{article_for(wording)[1:]} "
                text = text + wording if wording else text.rstrip()
            ends_in_value = not isinstance(piece, str)
        return capitalised(text.strip()) if style.capitalises else text.strip(), wordings

    def _wording(self, slot: Slot, value: Value) -> str:
        style = self._style
        listed = style.values.get(slot.type, {})
        if (key := next((key for key in reversed(value.keys) if key in listed), None)) is not None:
            return listed[key]
        if listed and len(value.items) > 1:
            value = value._replace(items=tuple(listed.get(item.casefold(), item) for item in value.items))
        try:
            return style.formats[slot.type](value) if slot.type in style.formats else joined(value.items, style.locale)
        except RecordError as error:
            raise RecordError(f"{slot.type}: {error}") from None

    def refusal(self, record: Record, draft: StyledDraft) -> RecordError:
        """Name the types that are left untold, and anything in the style that looks like a misspelling of one."""
        names = {type_key(fact.type): listed_facts(record)[fact.index]["type"] for fact in draft.uncovered}
        own = {type_key(fact.type) for fact in statements_of(record)}
        places = {
            kind: f"sentences[{at}]" for at, one in enumerate(self._style.sentences) for kind in sorted(one.types)
        }
        places |= dict.fromkeys(sorted(self._style.omit), "omit")
        unknown = [kind for kind in names if kind not in places]
        for kind, place in places.items():
            if kind not in own and (near := suggestion(kind, unknown)):
                return RecordError(
                    f'the style cannot tell {", ".join(names.values())}, and its {place} has "{kind}"{near}'
                )
        advice = "add a sentence or a wording, list it under omit, or give --uncovered"
        return RecordError(f"the style cannot tell {', '.join(names.values())}; {advice}")

    def finish(self, record: Record, draft: StyledDraft, more: Generated | None = None) -> Record:
        """`more` is what a model wrote of the uncovered facts. Without it they are listed as omitted."""
        last = draft.units[-1]["paragraph"] if draft.units else 0
        units = draft.units + [unit | {"fallback": True, "paragraph": last} for unit in (more["units"] if more else [])]
        paragraphs = (
            " ".join(unit["text"] for unit in own) for _, own in groupby(units, lambda unit: unit["paragraph"])
        )
        name = self._style.name
        generated: Generated = {
            "text": "\n\n".join(paragraphs),
            "units": units,
            "model": more["model"] if more else name,
        }
        generated |= {"style": name, "ranker": None, "mode": "local", "seed": self._seed, "ground": "facts"}
        generated |= {"skipped": [], "approved": draft.approved}
        if draft.blank:
            generated["blank"] = draft.blank
        if draft.uncovered and not more:
            generated["omitted"] = [fact.index for fact in draft.uncovered]
        return with_draft(record, generated, self._overwrite)
