"""Choose the sentences of an article that retell it under another plan."""

import re
from collections import defaultdict
from collections.abc import Sequence

from sctg.core.records import Unit
from sctg.core.text import one_line
from sctg.english.evidence import QUOTATION
from sctg.english.names import find_names
from sctg.english.quotes import balance_quotes
from sctg.english.realization.subjects import capitalised
from sctg.english.sentences import CLOSERS
from sctg.english.statements import Statement
from sctg.english.words import is_common, stems_in
from sctg.writing.outline import Outline, Slot

_CONNECTIVE = re.compile(r"^(?:But|And|Yet|(?:However|Meanwhile|Still|Also|Instead|In addition|Moreover),) (?=\w)")
_LEANS_BACK = re.compile(
    r"^(?:He|She|They|It|His|Her|Their|Its|That|This|These|Those|Such|Both|Others?)\b|\b(?:he|she|they) (?:said|added)"
)
_BARE_QUOTATION = re.compile(r"[\"“][^\"“”]*[\"”]")
_DATELINE = re.compile(r"^[A-Z][A-Z .,'-]{2,30}(?:, [A-Z][\w. ]{1,20})? ?(?:\([\w ]{2,20}\) ?[-–—]*|[–—]|--?) +")


def _standing_alone(text: str) -> str:
    return balance_quotes(capitalised(_CONNECTIVE.sub("", _DATELINE.sub("", one_line(text)))))


def _with_full_names(text: str, full_names: dict[str, str], told: set[str]) -> str:
    """The sentence that introduced a person may have been left out."""
    quoted = [range(*found.span()) for found in QUOTATION.finditer(text)]
    for name in reversed(list(find_names(text))):
        surname = text[name.start : name.end]
        is_first = surname not in told and text.index(surname) == name.start
        if is_first and surname in full_names and not any(name.start in span for span in quoted):
            text = text[: name.start] + full_names[surname] + text[name.end :]
    return text


def _full_names(texts: Sequence[str]) -> dict[str, str]:
    found: dict[str, set[str]] = {}
    for text in texts:
        for name in find_names(text):
            words = text[name.start : name.end].split()
            if (
                len(words) > 1
                and words[-2].istitle()
                and not any(map(is_common, name.words[-2:]))
                and "." not in words[-2]
            ):
                found.setdefault(words[-1], set()).add(" ".join(words[-2:]))
    return {surname: min(names) for surname, names in found.items() if len(names) == 1}


def retell(units: Sequence[Unit], roles: Sequence[str], plan: Sequence[str], title: str) -> Outline:
    """For each planned role, take an early, sure and whole sentence of that role that makes sense by itself."""
    texts, topic = [_standing_alone(unit["text"]) for unit in units], stems_in(title)
    left, told = {index for index, text in enumerate(texts) if text}, set[str]()
    outline, last, full_names = Outline([], []), -1, _full_names(texts)

    def merit(index: int, follows: bool = False) -> float:
        text, sure = texts[index], units[index].get("confidence")
        leans_back = (_LEANS_BACK.search(text) or _BARE_QUOTATION.fullmatch(text)) and not follows
        is_whole = len(text.split()) > 5 and text.rstrip(CLOSERS).endswith((".", "!", "?"))
        on_topic = len(topic & stems_in(text)) / max(1, len(topic))
        return (
            (sure if isinstance(sure, float) else 1)
            + on_topic
            - index / len(texts)
            + 2 * is_whole
            - 2 * bool(leans_back)
        )

    # Only the sentence after the last chosen one can gain in merit, so the others are ranked once, the best last.
    ranked = defaultdict(list)
    for index in sorted(left, key=lambda index: (merit(index), -index)):
        ranked[roles[index]].append(index)
    for role in plan:
        while ranked[role] and ranked[role][-1] not in left:
            ranked[role].pop()
        rivals = sorted(index for index in (*ranked[role][-1:], last + 1) if index in left and roles[index] == role)
        best = max(rivals, key=lambda index: merit(index, index == last + 1), default=None)
        if best is None:
            outline.skipped.append(role)
            continue
        text = _with_full_names(texts[best], full_names, told)
        told.update(word for name in find_names(text) for word in text[name.start : name.end].split())
        outline.slots.append(Slot([Statement(best, "", "", text=text, role=role)], role))
        left.remove(best)
        last = best
    return outline
