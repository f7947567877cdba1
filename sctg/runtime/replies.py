"""What in a chat model's reply is not its answer."""

import re

_TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
# After the tags come the markers of Magistral, Gemma and gpt-oss.
_OPENS = rf"<{_TAG}>|\[THINK\]|<\|channel>|<\|channel\|>analysis"
_CLOSES = rf"</{_TAG}>|\[/THINK\]|<channel\|>|<\|channel\|>final<\|message\|>"


def without_thinking(reply: str) -> str:
    """A block may have been cut short, or opened by the chat template, and so lack either of its tags."""
    outside = re.sub(rf"(?is)(?:{_OPENS}).*?(?:{_CLOSES}|\Z)", "", reply)
    return str(re.split(rf"(?i){_CLOSES}", outside)[-1])
