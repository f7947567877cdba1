"""Choose the sentences of an article that retell it under another plan."""

from collections.abc import Sequence

from sctg.core.records import Unit, roles_of
from sctg.core.schema import NO_ROLE
from sctg.core.sequences import grouped
from sctg.english.names import find_names
from sctg.english.realization.standalone import REFERS_BACK, full_names_in, standing_alone, with_full_names
from sctg.english.sentences import CLOSERS
from sctg.english.statements import Statement
from sctg.english.words import stems_in
from sctg.writing.outline import Outline, Slot


def retell(units: list[Unit], plan: Sequence[str] | None, title: str) -> Outline:
    """For each planned role, prefer a sentence that is early, confidently labelled, whole and clear by itself."""
    roles, texts, topic = roles_of(units), [standing_alone(unit["text"]) for unit in units], stems_in(title)
    left, told = {index for index, text in enumerate(texts) if text}, set[str]()
    outline, last, full_names = Outline([], []), -1, full_names_in(texts)

    def merit(index: int, follows: bool = False) -> float:
        text, sure = texts[index], units[index].get("confidence")
        lacks_context = bool(REFERS_BACK.search(text)) and not follows
        is_whole = len(text.split()) > 5 and text.rstrip(CLOSERS).endswith((".", "!", "?"))
        on_topic = len(topic & stems_in(text)) / max(1, len(topic))
        confidence = sure if isinstance(sure, float) else 1
        return confidence + on_topic - index / len(texts) + 2 * is_whole - 2 * lacks_context

    # Only the sentence after the last chosen one can gain in merit, so the others are ranked once, the best last.
    ranked = grouped((roles[index], index) for index in sorted(left, key=lambda index: (merit(index), -index)))
    for role in [role for role in roles if role != NO_ROLE] if plan is None else plan:
        while ranked[role] and ranked[role][-1] not in left:
            ranked[role].pop()
        rivals = sorted(index for index in (*ranked[role][-1:], last + 1) if index in left and roles[index] == role)
        best = max(rivals, key=lambda index: merit(index, index == last + 1), default=None)
        if best is None:
            outline.skipped.append(role)
            continue
        text = with_full_names(texts[best], full_names, told)
        told.update(word for name in find_names(text) for word in text[name.start : name.end].split())
        outline.slots.append(Slot([Statement(best, "", "", text=text, role=role)], role))
        left.remove(best)
        last = best
    return outline
