"""An OpenAI-style server on loopback, which fails as it is told to."""

import json
import random
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WORDS = "mill pier ferry orchard harbour lantern council quarry meadow bridge chapel bakery kiln weir wharf".split()


def completion(body, texts=None, **more):
    """The answer depends on the request alone, as a seeded model's does."""
    draw = random.Random(json.dumps(body))
    texts = texts or [f"The {' '.join(draw.sample(WORDS, 4))} shut." for _ in range(body.get("n", 1))]
    choices = [{"message": {"content": text}} if "messages" in body else {"text": text} for text in texts]
    return 200, {}, {"choices": choices, **more}


def refusal(status, message="no", headers=None, **more):
    return lambda body: (status, headers or {}, {"error": {"message": message, **more}})


def reply(content, finish_reason="stop", **more):
    return lambda body: (
        200,
        {},
        {"choices": [{"message": {"content": content, **more}, "finish_reason": finish_reason}]},
    )


THOUGHT = "This could be a consequence. It might be rated 2. "
THINKERS = ("openai", "openai_400", "unmarked", "reasoning", "reasoning_content", "parts", "tags", "template")


def thinker(shape, answer, needs=3000):
    """A model that thinks for `needs` tokens, which count against the limit, before it gives `answer`."""

    def respond(body):
        if shape.startswith("openai"):
            for name in body.keys() & {"max_tokens", "temperature", "top_p"}:
                kind = "value" if name == "temperature" else "parameter"
                message = f"Unsupported {kind}: '{name}' is not supported with this model."
                return refusal(400, message, param=name, code=f"unsupported_{kind}")(body)
        done = body.get("max_completion_tokens", body.get("max_tokens")) > needs
        if shape == "openai_400" and not done:
            return refusal(400, "Could not finish the message because max_tokens or model output limit was reached.")(
                body
            )
        text, closed = (answer, f"</think>\n\n{answer}") if done else ("", "")
        content = {
            "tags": f"<think>\n{THOUGHT}{closed}",
            "template": f"Okay, let me see. {THOUGHT}{closed}",
            "parts": [
                {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]},
                {"type": "text", "text": text},
            ],
        }.get(shape, text or None)
        return reply(content, "stop" if done else "length", **({shape: THOUGHT} if "reasoning" in shape else {}))(body)

    return respond


@dataclass
class Seen:
    path: str
    headers: object
    body: dict


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.seen.append(Seen(self.path, self.headers, body))
        answer = (self.server.script.pop(0) if self.server.script else self.server.usual)(body)
        if answer is None:
            return
        status, headers, content = answer
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

    def handle(self):
        # A client that has given up would otherwise leave a traceback in the stderr of the next test.
        with suppress(ConnectionError):
            super().handle()

    do_GET = do_HEAD = do_POST

    def log_message(self, *_):
        pass


class MockServer(ThreadingHTTPServer):
    """Each of `script` answers one request, and `usual` the rest. None hangs up."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.seen, self.script, self.usual = [], [], completion
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.generate = ["sctg-generate", "--endpoint", self.url, "--model", "mock", "--candidates", "1"]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def hang(self, body):
        self.closing.wait()
