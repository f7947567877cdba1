"""Whether a word takes "a" or "an"."""

import re
from functools import cache
from typing import TYPE_CHECKING

from sctg.english.words import FUNCTION_WORDS, fold

if TYPE_CHECKING:
    import inflect

_ARTICLE = re.compile(r"(?P<article>^An?|(?<![^ (])an?)(?= (?P<word>[\"“'‘(£$€]*\w[^ ]*))")
# Most words need no inflect, which is slow.
_SURELY_A = re.compile(r"(?i:[bcdgjkpqtvwz])|[FLMNRSflmnrs][a-z]*[aeiou]|[Hh](?:[aiuy]|o[^nu]|e[^ir])[a-z]|[2-79]")
_SURELY_AN = re.compile(r"[AIai][a-z]|[Ee][a-tx]|[Oo][a-mp-z]|8")


@cache
def _engine() -> "inflect.engine":
    import inflect  # It takes seconds.

    return inflect.engine()


def article_for(phrase: str) -> str:
    """inflect goes by sound, but has to be given a number in words, and letters without their accents."""
    found = re.search(r"(\d[\d,]{0,20})|[^\W_][^ ]*", phrase)
    if not found or _SURELY_A.match(found[0]):
        return "a"
    if _SURELY_AN.match(found[0]):
        return "an"
    word = fold(found[0][0]).upper() + found[0][1:] if found[0][0].isupper() else fold(found[0])
    if figures := found[1]:
        # 1880 is "eighteen eighty", and 1,880 "one thousand".
        word = str(_engine().number_to_words(figures[:2] if re.fullmatch(r"\d{4}", figures) else figures))
    return _engine().a(word or found[0]).partition(" ")[0]


def with_right_articles(text: str, said: str) -> str:
    """Correct "a" and "an", except where the same two words are in `said`, the user's own text."""

    def right(found: re.Match[str]) -> str:
        written, word = found["article"], found["word"].rstrip(".,")
        # Only the writer knows that it is "an LED" but "a NATO".
        is_unsure = written.lower() == "an" and re.match(r"[FHLMNRS][A-Z]", word)
        if is_unsure or word in FUNCTION_WORDS or re.search(rf"(?i)\b{written} {re.escape(word)}", said):
            return written
        return written[0] + article_for(word)[1:]

    return _ARTICLE.sub(right, text)
