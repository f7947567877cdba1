"""The back end that asks a server: chat for a zero-shot model, completions for one of our own."""

import math
from collections.abc import Callable
from functools import lru_cache
from queue import SimpleQueue
from threading import Thread
from typing import Any

from sctg.core.errors import ModelError, RecordError
from sctg.core.records import Record
from sctg.generation.backend import Request
from sctg.generation.server.client import Client
from sctg.generation.server.endpoint import Endpoint
from sctg.generation.settings import Settings
from sctg.models.folder import ModelFolder

_BYTES_IN_A_TOKEN = 3  # English has about four, so a prompt is shorter than it is taken for.
_TEMPLATE_TOKENS = 48
_SEEDS = 2**31 - 1
# A count this low is a placeholder, and not the size of a server's context.
_SMALLEST_CONTEXT = 16


class ServerBackend:
    """Without `count`, the model's tokenizer is unknown and lengths are estimated."""

    def __init__(self, endpoint: Endpoint, settings: Settings, count: Callable[[str], int] | None = None) -> None:
        if settings.decoding.beams > 1:
            raise ModelError("a server offers no beam search; sample with --temperature")
        self.capacity = endpoint.concurrency
        self._endpoint, self._client, self._count = endpoint, Client(endpoint), count
        self._chat = not settings.trained and settings.layout == "paper"
        self._context = settings.context - (_TEMPLATE_TOKENS if self._chat else 1)
        # Each is given up for good once the server turns out not to take it.
        self._sends_stop, self._sends_n = settings.trained, True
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
                drawn, tokens = self._client.post(
                    "/chat/completions" if self._chat else "/completions", body, self._read
                )
            except RecordError:
                if count == 1:
                    raise
                together = False
                continue
            if _SMALLEST_CONTEXT <= tokens < fewest_tokens:
                raise RecordError(f"{self._endpoint.host} cut the prompt to {tokens} tokens; lower --context to that")
            if stop and not any(map(str.strip, drawn)):
                stop = False
                continue
            texts += drawn[:count]
        self._sends_stop &= stop or not any(text.partition("\n")[0].strip() for text in texts)
        self._sends_n &= together
        return texts

    def _body(self, prompt: str, request: Request, count: int, stop: bool, seed: int) -> Record:
        decoding = request.decoding
        return {
            "model": self._endpoint.model,
            **({"messages": [{"role": "user", "content": prompt}]} if self._chat else {"prompt": prompt}),
            "max_tokens": request.max_tokens,
            "temperature": decoding.temperature,
            "top_p": decoding.top_p,
            "seed": seed % _SEEDS,
            # OpenAI refuses top_k, so it goes only to those who ask for it.
            **({"top_k": decoding.top_k} if decoding.top_k else {}),
            **({"n": count} if count > 1 else {}),
            **({"stop": ["\n"]} if stop else {}),
        }

    def _read(self, answer: Any) -> tuple[list[str], int]:
        """Return the texts, and the length of the prompt as the server read it."""
        texts = [
            (choice["message"].get("content") if self._chat else choice["text"]) or "" for choice in answer["choices"]
        ]
        if not texts or not all(isinstance(text, str) for text in texts):
            raise ValueError("no text")
        return texts, int((answer.get("usage") or {}).get("prompt_tokens") or 0)


def connect(model: ModelFolder | str, settings: Settings, endpoint: Endpoint) -> ServerBackend:
    if isinstance(model, str):
        return ServerBackend(endpoint, settings)
    from sctg.models.networks import load_tokenizer

    tokenizer = load_tokenizer(model)
    count = lru_cache(maxsize=4096)(lambda text: len(tokenizer.encode(text, add_special_tokens=False, verbose=False)))
    return ServerBackend(endpoint, settings, count)
