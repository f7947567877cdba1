"""What the runtime needs to know of English. It cannot import this, and so is handed it."""

from sctg.core.generation_config import Language
from sctg.english.words import is_common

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


# Thinking that the template opened and the limit cut off has no tag at all.
ENGLISH = Language(_is_usual, REFUSAL, rf"\s*(?:{MUSING}|the user|let me|(?:first, )?(?:i|we) need)", _DELIBERATION)
