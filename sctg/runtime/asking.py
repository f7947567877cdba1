"""Short answers from any back end, about texts that may not fit its context."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from sctg.core.errors import ModelError, RecordError
from sctg.core.schema import Decoding
from sctg.core.text import one_line
from sctg.runtime.backend import Backend, Request
from sctg.runtime.replies import without_thinking

# Each prompt is a head, a text that may be cut short, and a tail.
Prompt = tuple[str, str, str]
# Each answer is the reply or the reason why there is none, and whether the text was cut.
Answer = tuple[str | RecordError, bool]
Ask = Callable[[Sequence[Prompt]], list[Answer]]

_REPLY_TOKENS = 16


def _oldest_words(text: str, backend: Backend, room: int) -> str:
    words = text.split(" ", room)[:room]
    fitting = bisect_right(range(1, len(words) + 1), room, key=lambda count: backend.count(" ".join(words[:count])))
    return " ".join(words[:fitting])


def _has_a_line(reply: str) -> bool:
    return "\n" in without_thinking(reply).strip()


def ask(backend: Backend, prompts: Sequence[Prompt]) -> list[Answer]:
    """Decode greedily. A prompt that is refused does not cost the others their replies."""
    replies: dict[int, str | RecordError] = {}
    cut: list[bool] = []

    def collect() -> None:
        for number, answer in backend.collect().items():
            reply = "" if isinstance(answer, RecordError) else without_thinking(answer[0])
            cause = answer if isinstance(answer, RecordError) else "the reply is empty, or all thinking"
            failure = RecordError(f'no answer about "{one_line(prompts[number][1])[:40]}": {cause}')
            replies[number] = reply if reply.strip() else failure
            backend.release(number)

    for number, (head, text, tail) in enumerate(prompts):
        room = backend.prompt_room(_REPLY_TOKENS) - backend.count(head) - backend.count(tail)
        if room < 1:
            raise ModelError("the context has no room for a text; raise --context")
        shown = _oldest_words(text, backend, room)
        cut.append(shown != text)
        while number - len(replies) >= backend.capacity:
            collect()
        backend.submit(number, Request([head, shown, tail], 1, Decoding(temperature=0), _REPLY_TOKENS, 0, _has_a_line))
    while len(replies) < len(prompts):
        collect()
    return [(replies[number], was_cut) for number, was_cut in enumerate(cut)]
