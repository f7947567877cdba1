"""What in a chat model's reply is not its answer."""

import re

_TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
# After the tags come the markers of Magistral, Gemma and gpt-oss.
_OPENS = rf"<{_TAG}>|\[THINK\]|<\|channel>|<\|channel\|>analysis"
_CLOSES = rf"</{_TAG}>|\[/THINK\]|<channel\|>|<\|channel\|>final<\|message\|>"
# How thinking starts when the template has opened the block.
MUSING = r"(?:okay|alright|hmm), (?:so|let|the user|I)\b|thinking process:"
REFUSAL = (
    r"^\s*(?:(?:I['’]m |I am )?sorry|I apologi[sz]e|unfortunately)?[,.]? ?(?:but )?"
    r"I(?: can['’]t| cannot| won['’]t|(?:['’]m| am) (?:unable|not able) to) "
    r"(?:help(?: you)?(?: with|\.)|answer|label|classify|assist"
    r"|comply|fulfil|provide|write|create|generate|continue|do that)"
)


def without_thinking(reply: str) -> str:
    """A block may have been cut short, or opened by the chat template, and so lack either of its tags."""
    outside = re.sub(rf"(?is)(?:{_OPENS}).*?(?:{_CLOSES}|\Z)", "", reply)
    return str(re.split(rf"(?i){_CLOSES}", outside)[-1])
