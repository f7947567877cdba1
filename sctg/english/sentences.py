"""Where the sentences of one paragraph end.

Punkt judges a full stop between two words. The rules here cover what it does not model:
quotations, brackets, ellipses, titles, lists and missing spaces.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from sctg.english import abbreviations, markup
from sctg.english.abbreviations import BEFORE_NUMBERS, CONNECTIVES, MEASURES, ORDERS, TITLES
from sctg.english.punkt import Punkt

CLOSERS = "\"'”’»)]"
_OPENERS = "\"'“‘«([¿¡*_~"
_LONGEST_WORD = 40
_LONGEST_ASIDE = 300

_STOP = re.compile(
    rf"""(?P<mark>[.!?…。！？][.!?…]*+(?:[ ]\.(?!\w))*+)
         (?P<closers>(?:{markup.CLOSING}|[{re.escape(CLOSERS)}」』])*+(?:[ ][”’»](?!\w))?)
         (?P<note>(?:(?:{markup.NOTE}|(?<=[a-z]{{5}}\.)\d\d?(?=[ ][A-Z]))(?:{markup.CLOSING})*+)*+)
         (?P<smile>[ ][:;]-?[)(DP]+(?!\S))?""",
    re.VERBOSE,
)
_NEXT = re.compile(rf"\s*(?P<openers>[{re.escape(_OPENERS)}]*+)(?=(?P<word>\w{{1,{_LONGEST_WORD}}}|\S|)(?P<dot>\.?))")
_ADDRESS = re.compile(r"[@/\\=]|\w[_(]\w|\w\(\)|\.[a-z]{2}")
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]")
_CLOCK = re.compile(r"[ap]\.m", re.IGNORECASE)
_TEMPERATURE = re.compile(r"(?:\d ?[°º]? ?|\b(?:degrees?|deg\.?) )[FC]$")
_MEASURE = re.compile(rf"[\d¼-¾⅐-⅞][ -]?(?:(?P<time>mins?|hrs?|secs?)|(?i:{'|'.join(MEASURES)}))$")
_STEP = re.compile(r"[\s*_>]*(?:step )?\d{1,2}", re.IGNORECASE)
_ATTRIBUTION = re.compile(r"(?:[A-Z][\w.'’-]* ){1,3}(?:said|asked|shouted|replied|wrote|added|tweeted)[.,]")
_LIST_MARKER = re.compile(r"(?<!\S)(?:[•⁃‣▪] ?)?(\d{1,2}|[a-z])(\.\)|\.|\))(?=\s)")
_BULLET = re.compile(r"(?<=\s)[•⁃‣▪]|\n[ \t]*[-*+](?= )")
_PICTURE_CREDIT = re.compile(r"(?<=\s)(?<![A-Z]{2}\s)(?:Image|Photo|Picture|Photograph)(?: [Cc]redit)?: (?=[A-Z])")
_NAMES_WITH_MARKS = frozenset({"Yahoo", "Jeopardy"})


@cache
def _punkt() -> Punkt:
    return Punkt()


def sentence_ends(paragraph: str) -> list[int]:
    """Return the offsets at which one sentence ends and another follows."""
    ends, paragraph = markup.block_ends(paragraph), markup.prose_of(paragraph)
    markers = list(_list_markers(paragraph))
    marker_ends = {marker.end() for marker in markers}
    ends |= {marker.start() for marker in markers} | {bullet.start() for bullet in _BULLET.finditer(paragraph)}
    if ":" in paragraph:
        ends |= {credit.start() for credit in _PICTURE_CREDIT.finditer(paragraph)}
    start = 0
    for stop in _STOP.finditer(paragraph):
        if stop.end() not in marker_ends and (end := _end_at(paragraph, stop, start)):
            ends.add(end)
            start = end
    return sorted(ends - {0})


def _list_markers(paragraph: str) -> Iterator[re.Match[str]]:
    """Yield "1." "2." "3." or "a)" "b)", where they count up from the start of a line or from a colon."""
    expected = None
    may_hold_list = ":" in paragraph or "\n" in paragraph or _LIST_MARKER.match(paragraph)
    for marker in _LIST_MARKER.finditer(paragraph) if may_hold_list else ():
        counter, style = marker.groups()
        before = paragraph[max(0, marker.start() - 8) : marker.start()].rstrip(" \t")
        opens_list = not before or (counter in "1a" and before[-1] in ":\n")
        if opens_list or (counter, style) == expected:
            expected = (str(int(counter) + 1) if counter.isdigit() else chr(ord(counter) + 1), style)
            yield marker


def _end_at(paragraph: str, stop: re.Match[str], start: int) -> int | None:
    mark, closers = stop["mark"], stop["closers"]
    if mark[0] in "。！？":
        return stop.end()
    following = _NEXT.match(paragraph, stop.end())
    if following is None or not (following[0][:1].isspace() or _lacks_space(paragraph, stop, following)):
        return None
    lead = paragraph[max(start, stop.start() - _LONGEST_WORD) : stop.start()]
    before = "" if not lead or lead[-1].isspace() else lead.split()[-1].lstrip(_OPENERS)
    after = following["word"]
    if not lead.strip() or after in (",", ";", ":") or _inside_aside(paragraph, stop, start):
        return None

    dots = mark.count(".") + 3 * mark.count("…")
    if dots >= 4 and before and mark.startswith(". ") and after[:1].isupper() and not closers:
        return stop.start() + 1  # A full stop, then an ellipsis that opens the next sentence.
    if dots >= 3 and not set(mark) & set("!?"):
        complete = dots > 3 or (bool(closers.strip("])")) and following["openers"] != "(")
        return stop.end() if after[:1].isupper() and (complete or _punkt().is_starter(after)) else None
    if closers and not stop["smile"]:
        if after[:1].islower() or after in ("—", "–", "-"):
            return None
        if mark[-1] != "." and not following["openers"] and _ATTRIBUTION.match(paragraph, following.end()):
            return None
    if mark != ".":
        return None if before in _NAMES_WITH_MARKS and not _punkt().is_starter(after) else stop.end()
    if closers and closers[0] in '"”' and after[:1].isupper():
        return stop.end()
    if _CLOCK.fullmatch(before) and after.lower() in TITLES and following["dot"]:
        # "At 5 a.m. Mr. Roe left" has no clause before the time; "He left at 5 a.m. Mr. Roe stayed" has.
        return stop.end() if stop.start() - start > len("Shortly after 11:30 a.m") - 4 else None
    if _TEMPERATURE.search(lead):
        return stop.end() if after[:1].isupper() or _LIST_MARKER.match(paragraph, following.end()) else None
    if not stop["note"] and (measure := _MEASURE.search(lead)):
        # "2 tbsp. Parmesan" goes on. No name follows a time.
        is_time = measure["time"] and after[:1].isupper()
        return stop.end() if is_time or _punkt().is_starter(after) or after in ORDERS else None
    if stop.start() - start < _LONGEST_WORD and _STEP.fullmatch(lead):
        return None
    if following["dot"] and len(after) == 1:
        after += "."  # An initial, not the word "A" or "I".
    elif before == "I" and after[:1].isupper() and lead.split()[-2:-1] != [] and lead.split()[-2].islower():
        return stop.end()
    return stop.end() if _full_stop_ends(before, after) else None


def _lacks_space(paragraph: str, stop: re.Match[str], following: re.Match[str]) -> bool:
    """Whether a plain word with a capital follows the stop at once, and the two are no address or name in code."""
    word, end = following["word"], following.end()
    if not word.istitle() or not word.isalpha() or word in abbreviations.NAME_ENDINGS or following["openers"] == "[":
        return False
    before = paragraph[max(0, stop.start() - _LONGEST_ASIDE) : stop.start() + 1].split()[-1][:-1]
    after = paragraph[end : end + _LONGEST_ASIDE].split()[0]
    is_word = len(word) > 1 or (word in "AI" and paragraph[end + 1 : end + 2] in (" ", "'", "’"))
    return is_word and bool(before) and ".." not in stop["mark"] and not _ADDRESS.search(f"{before} {after}")


def _inside_aside(paragraph: str, stop: re.Match[str], start: int) -> bool:
    """Whether the stop lies in round brackets that open in mid-sentence and close soon."""
    opening = paragraph.rfind("(", max(start, stop.start() - _LONGEST_ASIDE), stop.start())
    if opening < 0 or ")" in paragraph[opening : stop.end()] or not paragraph[start:opening].strip():
        return False
    return ")" in paragraph[stop.end() : stop.end() + _LONGEST_ASIDE].partition("(")[0]


@lru_cache(maxsize=2**14)
def _full_stop_ends(before: str, after: str) -> bool:
    punkt = _punkt()
    word = re.split(r"[-–—/(]", before)[-1]
    lowered = word.lower()
    is_reference = word in abbreviations.CROSS_REFERENCES and not punkt.is_starter(after)
    if is_reference or (lowered in CONNECTIVES and word != "V"):
        return False
    if lowered in BEFORE_NUMBERS and after[:1].isdigit():
        return False
    if lowered in TITLES and word[0].isupper():
        return lowered in ("st", "dr") and punkt.is_starter(after)
    if (len(word) == 1 and word.isalpha()) or _DOTTED.fullmatch(word):
        return punkt.is_starter(after)
    if punkt.is_abbreviation(word):
        return punkt.breaks_between(word, after)
    return not word.isalpha() or not after or punkt.breaks_between(word, after)
