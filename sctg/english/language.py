"""How chat models reply in English. The runtime cannot import this, and so is handed `ENGLISH`."""

import re

from sctg.core.generation_config import Language
from sctg.core.schema import NO_ROLE, Schema
from sctg.english.words import is_common, is_content_word

# How thinking starts when the template has opened the block.
MUSING = r"(?:okay|alright|hmm), (?:so|let|the user|I)\b|thinking process:"
REFUSAL = (
    r"^\s*(?:(?:I['’]m |I am )?sorry|I apologi[sz]e|unfortunately)?[,.]? ?(?:but )?"
    r"I(?: can['’]t| cannot| won['’]t|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:help(?: you)?(?: with|\.)|answer|label|classify|assist"
    r"|comply|fulfil|provide|write|create|generate|continue|do that)"
)
_DELIBERATION = r"\b(?:i|we|let|user|hmm|wait|maybe|might|should|needs?|think\w*)\b"


def _is_usual(token: str) -> bool:
    word = token.lstrip().lower()
    is_word = token.startswith(" ") and (word in ("a", "i") or (len(word) > 1 and is_common(word)))
    return is_word or word in (",", '"', "'s")


def _is_content(token: str) -> bool:
    return token.startswith(" ") and token.islower() and is_content_word(token[1:])


# Thinking that the template opened and the limit cut off has no tag at all.
ENGLISH = Language(
    _is_usual, _is_content, REFUSAL, rf"\s*(?:{MUSING}|the user|let me|(?:first, )?(?:i|we) need)", _DELIBERATION
)

CHATTER = r"^(?:Sure[,!]|Certainly[,!]|Here(?:'s| is) (?:the|a|an|my) (?:next|\w+ (?:sentence|paragraph)))"

_RATING = re.compile(
    r"(?:[a-z ]{1,24}:\s*|(?:the (?:rating|score) is|i(?: would|'d)? (?:rate|give) (?:it|this)(?: an?| as)?) )?"
    r"(?P<rating>[1-4](?:\.\d\d?)?|5(?:\.0)?)(?:\s*(?:/|out of)\s*5)?(?: \([a-z ]+\))?"
    r"(?:\.|[.:,]? [-–—] ?\D*|[.:,] \D*)?",
    re.IGNORECASE,
)


def parse_rating(reply: str) -> float | None:
    """A reply that gives a range, another scale, a numbered list or no number is no rating."""
    first, _, rest = reply.replace("*", "").strip().partition("\n")
    found = _RATING.fullmatch(first.strip())
    opens_list = re.match(r"1\. +\w", first) or re.search(r"^\s*\d", rest, re.MULTILINE)
    return float(found["rating"]) if found and not opens_list else None


def _spaced(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def parse_yes_or_no(reply: str) -> bool | None:
    words = _spaced(reply).removeprefix(" answer ").split()
    return {"yes": True, "no": False}.get("".join(words[:1]))


def parse_role(reply: str, schema: Schema) -> str | None:
    """Return the role that the reply's first line is, or the only one that it names."""
    line = _spaced(reply.strip().partition("\n")[0])
    names = {_spaced(name): role.id for role in schema.roles for name in (role.label, role.id) if _spaced(name).strip()}
    if line in names or line == _spaced(NO_ROLE):
        return names.get(line, NO_ROLE)
    named = [name for name in names if name in line]
    # "Future Consequences" does not also name "Consequences".
    roles = {names[name] for name in named if not any(name != other and name in other for other in named)}
    return roles.pop() if len(roles) == 1 and " not " not in line else None
