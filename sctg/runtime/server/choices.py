"""Read a completion, in the shapes that servers give it."""

import re
from typing import Any, NamedTuple

from sctg.core.generation_config import Language
from sctg.runtime.replies import without_thinking


class Choice(NamedTuple):
    text: str
    cut: bool = False
    thought: bool = False
    refusal: str = ""
    muses: bool = False
    may_be_thinking: bool = False


def read_choices(answer: Any, chat: bool, language: Language) -> tuple[list[Choice], int]:
    """Return the choices, and the length of the prompt as the server read it."""
    usage = answer.get("usage") or {}
    counted = bool((usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
    choices = [_read(choice, chat, counted, language) for choice in answer["choices"]]
    if not choices:
        raise ValueError("no choices")
    return choices, int(usage.get("prompt_tokens") or 0)


def _read(choice: Any, chat: bool, thought: bool, language: Language) -> Choice:
    ending = choice.get("finish_reason")
    if ending == "content_filter":
        return Choice("", refusal="the content filter withheld the reply")
    message = choice["message"] if chat else {"content": choice["text"]}
    content = message.get("content") or ""
    parts = [{"text": content}] if isinstance(content, str) else content
    raw = "".join(part["text"] for part in parts if part.get("type", "text") in ("text", "output_text"))
    text = without_thinking(raw)
    refusal = next((one["refusal"] for one in (message, *parts) if one.get("refusal")), "")
    if refusal or (chat and re.match(language.refusal, text, re.I)):
        return Choice("", refusal=f"the model refused: {refusal or text}")
    apart = any(one.get(key) for one in (message, *parts) for key in ("reasoning", "reasoning_content", "thinking"))
    cut = ending == "length"
    thought = thought or apart or text != raw or (chat and cut and not text)
    muses = bool(re.match(language.musing, text, re.I))
    return Choice(text, cut, thought, "", muses, muses or bool(re.search(language.deliberation, text, re.I)))
