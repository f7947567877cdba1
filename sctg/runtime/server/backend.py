"""The back end that asks a server: chat for a zero-shot model, completions for one of our own."""

import math
import re
from collections.abc import Callable
from functools import lru_cache, partial
from queue import SimpleQueue
from threading import Thread

from sctg.core.errors import ModelError, RecordError
from sctg.core.generation_config import GenerationConfig
from sctg.core.records import JsonObject
from sctg.runtime.backend import Request
from sctg.runtime.folder import ModelFolder
from sctg.runtime.server.choices import Choice, read_choices
from sctg.runtime.server.client import Client
from sctg.runtime.server.endpoint import Endpoint

_BYTES_IN_A_TOKEN = 3  # English has about four, so a prompt is shorter than it is taken for.
_TEMPLATE_TOKENS = 48
_SEEDS = 2**31 - 1
# A count this low is a placeholder, and not the size of a server's context.
_SMALLEST_CONTEXT = 16
# Thinking counts against the limit. Its room grows by steps, since a server may refuse more than its context holds.
_THINKING_ROOMS = (0, 2048, 8192, 25000)
_UNSUPPORTED = re.compile(r"unsupported|not support|unknown|unrecogni|deprecated|not permitted|cannot both", re.I)
_DISPENSABLE = ("max_tokens", "top_k", "top_p", "temperature", "seed", "stop")


class ServerBackend:
    """Without `count`, the model's tokenizer is unknown and lengths are estimated."""

    def __init__(
        self, endpoint: Endpoint, settings: GenerationConfig, count: Callable[[str], int] | None = None
    ) -> None:
        if settings.decoding.beams > 1:
            raise ModelError("a server offers no beam search; sample with --temperature")
        self.capacity = endpoint.concurrency
        self._endpoint, self._client, self._count = endpoint, Client(endpoint), count

        self._chat = not settings.trained and settings.layout == "paper"
        self._read = partial(read_choices, chat=self._chat, language=settings.language)
        self._context = settings.context - (_TEMPLATE_TOKENS if self._chat else 1)
        # Each is switched off for the rest of the run if the server does not support it.
        self._sends_stop, self._sends_n = settings.trained, True
        self._refused: set[str] = set()
        self._reported: set[str] = set()
        self._room = 0
        self._answers_at_once = False
        self._answers: SimpleQueue[tuple[int, list[str] | Exception]] = SimpleQueue()

    def count(self, text: str) -> int:
        return self._count(text) if self._count else math.ceil(len(text.encode()) / _BYTES_IN_A_TOKEN)

    def prompt_room(self, completion_tokens: int) -> int:
        return self._context - completion_tokens

    def submit(self, document: int, request: Request) -> None:
        if request.guidance:
            raise ModelError("a server cannot be guided token by token")
        prompt = "".join(request.prompt)
        fewest_tokens = int(0.9 * sum(map(self.count, request.prompt))) if self._count else len(prompt.split())

        def work() -> None:
            try:
                self._answers.put((document, self._continuations(prompt, fewest_tokens, request)))
            except Exception as error:
                self._answers.put((document, error))

        # A run that fails or is interrupted must not wait for the requests in flight.
        Thread(target=work, daemon=True).start()

    def collect(self) -> dict[int, list[str] | RecordError]:
        document, answer = self._answers.get()
        for name in sorted(self._refused - self._reported):
            self._reported.add(name)
            self._endpoint.on_refused(name)
        if isinstance(answer, list | RecordError):
            return {document: answer}
        raise answer

    def release(self, document: int) -> None:
        """The server keeps its own cache."""

    def _continuations(self, prompt: str, fewest_tokens: int, request: Request) -> list[str]:
        texts: list[str] = []
        stop, together = self._sends_stop, self._sends_n
        while len(texts) < request.count:
            count = request.count - len(texts) if together else 1
            body = self._body(prompt, request, count, stop, seed=request.seed + len(texts))
            try:
                choices = self._answered(body, fewest_tokens, request)
            except RecordError:
                if count == 1:
                    raise
                together = False
                continue
            drawn = [choice.text for choice in choices if not choice.refusal]
            if not drawn and texts:
                break
            if not drawn:
                raise RecordError(f"{self._endpoint.host}: {self._client.quotable(choices[0].refusal)}")
            if stop and not any(map(str.strip, drawn)):
                stop = False
                continue
            texts += drawn[:count]
        self._sends_stop &= stop or not any(text.partition("\n")[0].strip() for text in texts)
        self._sends_n &= together
        return texts

    def _answered(self, body: JsonObject, fewest_tokens: int, request: Request) -> list[Choice]:
        """Ask again, with more room to think, until there is an answer or a refusal."""
        thinks = False
        for room in (room for room in _THINKING_ROOMS if room >= self._room):
            choices = self._post({**body, "max_tokens": request.max_tokens + room}, fewest_tokens)
            thinks |= any(choice.thought for choice in choices)
            if whole := [choice for choice in choices if self._is_whole(choice, room, request)]:
                if thinks:
                    self._room = max(self._room, room)
                elif room:
                    self._answers_at_once = True
                return whole
        limit = request.max_tokens + _THINKING_ROOMS[-1]
        raise RecordError(f"{self._endpoint.host}: the model gave no answer within {limit} tokens, thinking included")

    def _is_whole(self, choice: Choice, room: int, request: Request) -> bool:
        if choice.thought:
            return bool(choice.text.strip()) and not choice.cut
        if not (choice.cut and self._chat):
            return True
        # Only a longer reply shows whether this is the start of an answer, or of thinking with no opening tag.
        doubtful = choice.muses if room else choice.may_be_thinking and not self._answers_at_once
        return not (doubtful or self._room) and request.finished(choice.text)

    def _post(self, wanted: JsonObject, fewest_tokens: int) -> list[Choice]:
        """A parameter that the server says it does not take is left out from then on."""
        body = {name: value for name, value in wanted.items() if name not in self._refused}
        if "max_tokens" not in body:
            body["max_completion_tokens"] = wanted["max_tokens"]
        route = "/chat/completions" if self._chat else "/completions"
        try:
            choices, tokens = self._client.post(route, body, self._read)
        except RecordError as error:
            # OpenAI may answer 400 where other servers cut the reply short.
            if "output limit was reached" in str(error):
                return [Choice("", cut=True, thought=True)]
            named = [name for name in _DISPENSABLE if name in body and re.search(rf"\b{name}\b", str(error))]
            if not (named and _UNSUPPORTED.search(str(error))):
                raise
            self._refused.add(named[0])
            return self._post(wanted, fewest_tokens)
        if _SMALLEST_CONTEXT <= tokens < fewest_tokens:
            raise RecordError(f"{self._endpoint.host} cut the prompt to {tokens} tokens; lower --context to that")
        return choices

    def _body(self, prompt: str, request: Request, count: int, stop: bool, seed: int) -> JsonObject:
        decoding = request.decoding
        return {
            "model": self._endpoint.model,
            **({"messages": [{"role": "user", "content": prompt}]} if self._chat else {"prompt": prompt}),
            "temperature": decoding.temperature,
            "top_p": decoding.top_p,
            "seed": seed % _SEEDS,
            # OpenAI refuses top_k, so it goes only to those who ask for it.
            **({"top_k": decoding.top_k} if decoding.top_k else {}),
            **({"n": count} if count > 1 else {}),
            **({"stop": ["\n"]} if stop else {}),
        }


def connect(model: ModelFolder | str, settings: GenerationConfig, endpoint: Endpoint) -> ServerBackend:
    if isinstance(model, str):
        return ServerBackend(endpoint, settings)
    from sctg.runtime.networks import load_tokenizer

    tokenizer = load_tokenizer(model)
    count = lru_cache(maxsize=4096)(lambda text: len(tokenizer.encode(text, add_special_tokens=False, verbose=False)))
    return ServerBackend(endpoint, settings, count)
