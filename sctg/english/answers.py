"""Whether a text says yes or no to the type of a fact: "with a garden" says yes to `garden`."""

import re
from collections.abc import Iterator

from sctg.core.sequences import grouped
from sctg.english.words import FUNCTION_WORDS, NEGATIONS, stem, word_set, words_in

_FLAG_WORDS = word_set("flag yn y n ok can incl inc avail available req reqd allowed")
_DENIALS = NEGATIONS | word_set("non lack lacks lacking excluded excludes excluding outside false yet off banned")
_CLAUSE_BREAK = re.compile(r"[.,;!?](?= |$)|[()]| (?=(?:and|but|though|although|while|whereas|which|with|without) )")
_DENYING_PHRASE = re.compile(r"\bout of\b|\bfree (?:of|from)\b|\bunavailable\b")
_OWN_CLAUSE = FUNCTION_WORDS - word_set("and or of on for to in")
_LISTED_WORDS = 4


def topic_of(kind: str) -> list[str]:
    words = [word for word in words_in(kind) if word not in FUNCTION_WORDS]
    # What is "sprayable" can be sprayed.
    wanted = [re.sub("(?<=....)e?[ai]ble$", "", word) for word in words if word not in _FLAG_WORDS]
    return list(map(stem, wanted or words))


def _is_form_of(word: str, topic: str) -> bool:
    """A column may have "req" for "required"."""
    return stem(word) == topic or word == topic or (len(topic) > 2 and word.startswith(topic))


class Answers:
    def __init__(self, text: str) -> None:
        self._clauses = [(clause, words) for clause in _CLAUSE_BREAK.split(text) if (words := words_in(clause))]
        self._starts = grouped(
            (re.sub("^(?:un|non)", "", word)[:2], at) for at, (_, words) in enumerate(self._clauses) for word in words
        )

    def given_to(self, kind: str) -> dict[bool, str]:
        """Return each answer that the text gives, with its clause. It has to use half of the words of the type."""
        topic, own = topic_of(kind), set(words_in(kind))
        places = sorted({at for word in topic for at in self._starts[re.sub("^(?:un|non)", "", word)[:2]]})
        forms = {at: list(self._forms(at, topic)) for at in places}
        if 2 * len({word for found in forms.values() for word, _ in found}) < len(topic):
            return {}
        most = max(map(len, forms.values()), default=0)
        return {
            self._is_denied(at, own) == any(is_reversed for _, is_reversed in found): self._clauses[at][0].strip()
            for at, found in forms.items()
            if found and len(found) == most
        }

    def _forms(self, at: int, topic: list[str]) -> Iterator[tuple[str, bool]]:
        """Yield each word of the topic that the clause has, and whether it is reversed, as in "unfurnished"."""
        words = self._clauses[at][1]
        for wanted in topic:
            for word, after in zip(words, [*words[1:], ""], strict=True):
                if _is_form_of(word, wanted) or stem(word + after) == wanted:
                    yield wanted, (after == "free" and "fre" not in topic) or word == f"{wanted}less"
                    break
                if _is_form_of(re.sub("^(?:un|non)", "", word), wanted):
                    yield wanted, True
                    break

    def _is_denied(self, at: int, own: set[str]) -> bool:
        """A bare item goes on from the clause before it, as in "no garden, garage or shed"."""
        words = self._clauses[at][1]
        if any(word.endswith("n't") or (word in _DENIALS and word not in own) for word in words):
            return True
        if _DENYING_PHRASE.search(" ".join(word for word in words if word not in own - FUNCTION_WORDS)):
            return True
        is_item = at > 0 and len(words) <= _LISTED_WORDS and _OWN_CLAUSE.isdisjoint(words) and "or" in self._tail(at)
        return is_item and self._is_denied(at - 1, own)

    def _tail(self, at: int) -> list[str]:
        return [word for _, words in self._clauses[at : at + _LISTED_WORDS] for word in words]
