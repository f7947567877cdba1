"""Sentences are made for one thing. This puts one right for a subject such as "the signal flags"."""

import re
from collections.abc import Sequence

_PLURALS = {"is": "are", "was": "were", "has": "have", "it": "they", "its": "their", "It": "They", "Its": "Their"}
_PLURALS |= {
    f"{verb}s": verb
    for verb in """date weigh cost measure stand hold come contain bear belong portray show depict include fit serve
    feature require cover""".split()
}
_VERB = "|".join(word for word in _PLURALS if not word.lower().startswith("it"))


def in_plural(text: str, names: Sequence[str]) -> str:
    """`names` are the ways in which the sentence may name its subject."""
    opening = re.match(rf"(?:It|(?i:{'|'.join(map(re.escape, names))})) (?:{_VERB})\b", text)
    if not opening:
        return re.sub(r"^Its\b", "Their", text)
    later = rf"^It\b|(?<=and )its?\b|(?:(?<=and )|(?<=and it ))(?:{_VERB})\b"
    head, _, verb = opening[0].rpartition(" ")
    return re.sub(later, lambda found: _PLURALS[found[0]], f"{head} {_PLURALS[verb]}{text[opening.end() :]}")
