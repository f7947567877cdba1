"""The words by which two texts are compared."""

import regex

from sctg.core.text import one_line

# The \w of re ends a word at a combining mark, which is how many scripts write their vowels.
_WORD = regex.compile(r"[\p{L}\p{N}](?:[\u200c\u200d]?[\p{L}\p{N}\p{M}])*")


def words_of(text: str) -> list[str]:
    """As rouge-score splits ASCII, but with the letters and marks of every other script kept."""
    return _WORD.findall(one_line(text).lower())
