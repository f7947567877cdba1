"""Surface cues, such as "will", "-ed" or a year, that a sentence embedding tends to lose."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

_TOKEN = re.compile(r"\w+|[^\w\s]")
_VOCABULARY_SIZE = 400


def cues_of(text: str) -> set[str]:
    tokens = _TOKEN.findall(re.sub("[“”]", '"', text).replace("’", "'"))
    words = [token.lower() for token in tokens]
    cues = {
        *words,
        f"first:{' '.join(words[:1])}",
        f"last:{' '.join(words[-1:])}",
        f"ending:{' '.join(words[-2:])}",
        f"length:{min(8, len(words) // 5)}",
        f"quotes:{words.count(chr(34))}",
        *(f"suffix:{word[-2:]}" for word in words if len(word) > 4),
        *(f"digits:{len(word)}" for word in words if word.isdigit()),
        *(f"decade:{word[:3]}" for word in words if word.isdigit() and len(word) == 4),
    }
    if any(token.isupper() and len(token) > 3 for token in tokens):
        cues.add("case:upper")
    return cues


def common_cues(documents: Iterable[Sequence[str]]) -> list[str]:
    """Return the cues that most documents have. Counting by document keeps names and topics out."""
    counts = Counter(cue for texts in documents for cue in {cue for text in texts for cue in cues_of(text)})
    return sorted(counts, key=lambda cue: (-counts[cue], cue))[:_VOCABULARY_SIZE]
