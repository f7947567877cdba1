"""Tell a headline from a sentence of the text, and from the name of a thing."""

import re

from sctg.english.words import word_set, words_in

_SENTENCE_END = re.compile(r"""(?:(?<!\b[A-Z])\.|[,;:…–—-]|[a-z]{4}[.?!] .*[.?!])["'”’)]*$|[?!]["”]$""")
_RUNS_ON = re.compile(r"\b(?:an?|the|and|or|but|of|to|in|on|at|by|for|from|with|that|as|is|was|said)$")
_MOST_TITLE_WORDS = 25

# These stand in "Council to sell library", but also in "Back to School".
_LINKS = word_set("to after as over")
_EVENT_WORDS = word_set(
    """is are was were has have will may could amid says shuts closes opens reopens wins loses cuts
    buys sells gets hits kills dies quits resigns plans backs faces sets rises falls ends starts begins approves rejects
    votes warns calls finds bans raises launches names takes makes leaves delays halts shut closed opened killed hurt
    injured arrested charged cancelled delayed approved strike win lose vote reopen"""
)


def reports_event(title: str) -> bool:
    """Whether the title tells of an event, and so cannot stand as the subject of a sentence."""
    words = words_in(title)
    is_short_name = len(words) < 5 and not any(word.islower() and len(word) > 3 for word in title.split())
    signs = _EVENT_WORDS if is_short_name else _EVENT_WORDS | _LINKS
    return len(words) > 10 or title.endswith(("?", "!")) or not signs.isdisjoint(words[1:])


def is_headline(first: str, rest: str) -> bool:
    """Whether the first line of a text is its title, and not a sentence or the start of one."""
    words = rest.split(maxsplit=1)
    if not words or len(first.split()) > _MOST_TITLE_WORDS or _SENTENCE_END.search(first):
        return False
    if not rest.partition("\n")[0].strip():
        return not (words[0].islower() and _RUNS_ON.search(first))
    # A line that was wrapped has no room left for the next word.
    has_room = len(first) + len(words[0]) < max(30, max(map(len, rest.split("\n"))) - 10)
    return has_room and not (words[0][0].islower() or _RUNS_ON.search(first) or first.endswith(("?", "!")))
