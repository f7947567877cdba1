"""A server's address, timeout and retries."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from sctg.core.errors import EndpointError

KEY_VARIABLE = "OPENAI_API_KEY"


@dataclass(frozen=True)
class Endpoint:
    """`model` is the name that the server knows the model by. `on_refused` is told each unsupported parameter."""

    url: str = field(repr=False)
    model: str
    concurrency: int = 8
    timeout: float = 120.0
    retries: int = 5
    key: str = field(default_factory=lambda: os.environ.get(KEY_VARIABLE, "").strip(), repr=False)
    on_refused: Callable[[str], None] = field(default=lambda parameter: None, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_url(self.url)
        if not (self.key.isascii() and self.key.isprintable()):
            raise EndpointError(f"{KEY_VARIABLE} holds a character that no key has")

    @property
    def base_url(self) -> str:
        """Servers print their address without `/v1`, and their manuals show a whole route. Either will do."""
        parts = urlsplit(self.url)
        path = parts.path.rstrip("/").removesuffix("/completions").removesuffix("/chat")
        return parts._replace(path=path or "/v1").geturl()

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc


def check_url(url: str) -> None:
    """The message never repeats the URL, which might hold a secret."""
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound:
        raise EndpointError("it is not a URL such as http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query:
        raise EndpointError(f"the URL may hold no password or query; put the key in {KEY_VARIABLE}")
