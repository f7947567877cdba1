"""What in a chat model's reply is not its answer."""

import re

_TAG = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
# After the tags come the markers of Magistral, Gemma and gpt-oss.
_OPENS = rf"<{_TAG}>|\[THINK\]|<\|channel>|<\|channel\|>analysis"
_CLOSES = rf"</{_TAG}>|\[/THINK\]|<channel\|>|<\|channel\|>final<\|message\|>"


def without_thinking(reply: str) -> str:
    """Remove blocks of reasoning. One that was cut short, or opened by the chat template, lacks one of its tags."""
    outside = re.sub(rf"(?is)(?:{_OPENS}).*?(?:{_CLOSES}|\Z)", "", reply)
    return str(re.split(rf"(?i){_CLOSES}", outside)[-1])


def with_thinking_closed(prompt: str) -> str:
    """Some chat templates open a block whatever they are told, and the model would spend its few tokens in it."""
    opened = re.search(rf"<({_TAG})>\s*\Z", prompt)
    return f"{prompt}\n</{opened[1]}>\n\n" if opened else prompt
