"""Find where each value stands in its text, and in which format."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple

from babel import Locale
from babel.numbers import get_territory_currencies

from sctg.core.errors import RecordError
from sctg.core.sequences import grouped
from sctg.core.text import one_line
from sctg.writing.styles.formats import Format, make_format, parts_of
from sctg.writing.styles.learning.entries import Entry, Line, slot_token, tokens_of
from sctg.writing.styles.patterns import TITLE
from sctg.writing.styles.values import Value

_DATES = ("long", "medium", "short", "full", "d MMMM y", "MMMM y", "dd/MM/y", "dd.MM.y")
_FORMATS = ["", "lower", "number", "number:1", "number:2", "list", "list:or", "list:space"]
_FORMATS += [f"date:{form}" for form in _DATES]
_SAMPLE = 60
_MOST_PERMUTED = 4
_BY_CHANCE = 0.2  # A value that is found in fewer texts than this is not told, but happens to be there.
_STOPS = ".!?…।؟"


class Span(NamedTuple):
    paragraph: int
    start: int
    end: int
    type: str

    def overlaps(self, other: "Span") -> bool:
        return self.paragraph == other.paragraph and self.start < other.end and other.start < self.end


def _places(wanted: str, text: str) -> Iterator[int]:
    """Yield each place at which it stands as whole words, and not as part of a longer number."""
    at = text.find(wanted) if wanted else -1
    while at >= 0:
        before, after = text[max(0, at - 2) : at], text[at + len(wanted) : at + len(wanted) + 2]
        runs_back = re.search(r"\w$|\d[.,]$" if wanted[0].isdigit() else r"\w$", before) and wanted[0].isalnum()
        if not runs_back and not (re.match(r"\w|[.,]\d", after) and wanted[-1].isalnum()):
            yield at
        at = text.find(wanted, at + 1)


def _spellings(value: Value, write: Format, name: str) -> set[str]:
    """A short list may be told in any order."""
    parts = parts_of(value)
    is_permuted = name.startswith("list") and len(parts) <= _MOST_PERMUTED
    orders = [value._replace(items=order) for order in permutations(parts)] if is_permuted else [value]
    with suppress(RecordError):
        return {one_line(write(order)) for order in orders}
    return set()


def _best_format(kind: str, entries: Sequence[Entry], locale: Locale) -> tuple[int, str]:
    """Return the format that is found most often, with that count. The longer and then the plainer breaks a tie."""
    currencies = [*get_territory_currencies(locale.territory or ""), "EUR", "USD", "GBP"]
    scores = []
    for at, name in enumerate((*_FORMATS, *(f"currency:{code}" for code in dict.fromkeys(currencies)))):
        write, lengths = make_format(name, locale), []
        for entry in entries:
            text, spellings = " ".join(entry.paragraphs), _spellings(entry.values[kind], write, name)
            lengths += [len(one) for one in spellings if next(_places(one, text), None) is not None][:1]
        scores.append((len(lengths), sum(lengths), -at, name))
    return max(scores)[::3]


def _samples(entries: Sequence[Entry], size: int) -> dict[str, list[Entry]]:
    by_type = grouped((kind, entry) for entry in entries for kind, value in entry.values.items() if kind != TITLE)
    return {kind: own[:: -(-len(own) // size)] for kind, own in by_type.items()}


def choose_formats(entries: Sequence[Entry], locale: Locale) -> dict[str, str]:
    return {kind: _best_format(kind, own, locale)[1] for kind, own in _samples(entries, _SAMPLE).items()}


def formats_found(entries: Sequence[Entry], locale: Locale) -> int:
    """Count, in a small sample, the numbers, dates and lists that stand as this locale writes them."""
    samples = _samples(entries, _SAMPLE // 6).items()
    return sum(
        _best_format(kind, own, locale)[0]
        for kind, own in samples
        if any(re.search(r"\d|,", ", ".join(one.values[kind].items)) for one in own)
    )


def _candidates(
    entry: Entry, formats: Mapping[str, str], writers: Mapping[str, Format], everywhere: Set[str]
) -> list[Span]:
    """The longest come first. A yes or no is never looked for, as it is told in other words."""
    spans, texts = set(), [_lowered(text) for text in entry.paragraphs]
    for kind, value in entry.values.items():
        if kind != TITLE and value.facts[0].is_yes_or_no:
            continue
        name = formats.get(kind, "")
        spellings = _spellings(value, writers[name], name) | _spellings(value, writers[""], "")
        if name.startswith("list"):
            # A list may be joined in any of these ways, and with or without its last comma.
            spellings = spellings.union(*(_spellings(value, writers[way], "list") for way in ("list", "list:space")))
            spellings |= {"".join(one.rsplit(",", 1)) for one in spellings} | _spellings(
                value, lambda one: ", ".join(one.items), "list"
            )
        for spelling in set(map(_lowered, spellings)) - everywhere:
            for at, text in enumerate(texts):
                spans |= {Span(at, start, start + len(spelling), kind) for start in _places(spelling, text)}
    return sorted(spans, key=lambda span: (span.start - span.end, span))


def _in_most_texts(entries: Sequence[Entry]) -> set[str]:
    """Return the words that stand in the texts whatever the facts are, so that the code "A" is not found in "a jug"."""
    times, free = Counter[str](), Counter[str]()
    for entry in entries:
        given = set(
            re.findall(r"\w+", " ".join(item for value in entry.values.values() for item in value.items).lower())
        )
        times.update(given)
        free.update(set(re.findall(r"[^\W\d]+", " ".join(entry.paragraphs).lower())) - given)
    return {word for word, count in free.items() if count > max(3, (len(entries) - times[word]) / 2)}


def _lowered(text: str) -> str:
    """Offsets stay as they are."""
    return text.replace("İ", "I").lower()


def _context(entry: Entry, span: Span) -> list[tuple[str, str, bool]]:
    text = entry.paragraphs[span.paragraph]
    before, after = text[: span.start].split()[-1:], text[span.end :].split()[:1]
    return [(span.type, "".join(before).lower(), True), (span.type, "".join(after).lower(), False)]


def _outermost(spans: Sequence[Span]) -> list[Span]:
    """Drop those inside a longer span, as a kind may be inside the title."""
    kept: list[Span] = []
    for span in spans:
        if not any(span.overlaps(other) and span[:3] != other[:3] for other in kept):
            kept.append(span)
    return kept


def _is_clear(span: Span, spans: Sequence[Span]) -> bool:
    return not any(other != span and (other.type == span.type or other.overlaps(span)) for other in spans)


def find_slots(entries: Sequence[Entry], formats: Mapping[str, str], locale: Locale) -> None:
    """Fill in each entry's lines. Where two facts have one value, the words around each place decide between them."""
    writers = {name: make_format(name, locale) for name in {"", "list", "list:space", *formats.values()}}
    everywhere = _in_most_texts(entries)
    found = [_outermost(_candidates(entry, formats, writers, everywhere)) for entry in entries]
    present = Counter(kind for entry in entries for kind in entry.values)
    times = Counter(kind for spans in found for kind in {span.type for span in spans})
    found = [[span for span in spans if times[span.type] >= _BY_CHANCE * present[span.type]] for spans in found]
    pairs = list(zip(entries, found, strict=True))
    usual = Counter(
        word for entry, spans in pairs for span in spans if _is_clear(span, spans) for word in _context(entry, span)
    )
    for entry, spans in pairs:
        merit = {span: sum(usual[word] / times[span.type] for word in _context(entry, span)) for span in spans}
        names: dict[Span, str] = {}
        for span in sorted(spans, key=lambda span: (-merit[span], span)):
            if span.type not in names.values() and not any(map(span.overlaps, names)):
                names[span] = span.type
        for span in spans:
            # A word may be mentioned again, but the same small number is mostly chance.
            text = entry.paragraphs[span.paragraph][span.start : span.end]
            if not (text.isdigit() or any(map(span.overlaps, names))):
                names[span] = span.type if span.type == TITLE else f"~{span.type}"
        entry.lines = [line for at, text in enumerate(entry.paragraphs) for line in _lines(text, at, names)]


def _lines(text: str, paragraph: int, names: Mapping[Span, str]) -> Iterator[Line]:
    """A stop ends a sentence if a capital follows it, or if the text has no capitals."""
    pairs, done = [], 0
    for span in sorted(span for span in names if span.paragraph == paragraph):
        pairs += [(token, token) for token in tokens_of(text[done : span.start])]
        shown = " " * text[: span.start].endswith(" ") + text[span.start : span.end]
        pairs.append((slot_token(shown, names[span]), shown))
        done = span.end
    pairs += [(token, token) for token in tokens_of(text[done:])]
    tokens: list[str] = []
    has_capitals = text != text.lower()
    for token, shown in pairs:
        ending = "".join(tokens[-2:]).rstrip('"”»)')
        is_initial = len(tokens) > 1 and len(tokens[-2].strip()) == 1 and tokens[-2].strip().isalpha()
        opens = (
            shown[1:2].isupper()
            or shown[1:2] in "¿¡"
            or not has_capitals
            or (shown[1:2].isdigit() and not ending[-4:-1].strip().isalpha())
        )
        if ending.endswith(tuple(_STOPS)) and shown.startswith(" ") and opens and not is_initial:
            yield Line(tuple(tokens), paragraph)
            tokens = []
        tokens.append(token if tokens else f" {token.lstrip()}")
    yield Line(tuple(tokens), paragraph)
