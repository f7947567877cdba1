"""One request to a server, with bounded retries. The openai client's own would retry a spent quota."""

import math
import random
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from typing import Any, TypeVar

import openai

from sctg.core.errors import EndpointError, RecordError
from sctg.core.records import JsonObject
from sctg.runtime.server.endpoint import KEY_VARIABLE, Endpoint

Answer = TypeVar("Answer")

_FIRST_WAIT, _LONGEST_BACKOFF, _LONGEST_WAIT = 0.5, 30.0, 300.0
_TRANSIENT = {408, 409, 425, 429}
_ABOUT_THE_REQUEST = {400, 413, 422}
_HINTS = {401: f"; check {KEY_VARIABLE}", 403: f"; check {KEY_VARIABLE}", 404: "; check the URL and the model's name"}


def retry_after(header: str) -> float:
    """Return the seconds that a Retry-After header asks for. It holds a number or a date."""
    try:
        seconds = float(header)
    except ValueError:
        date = parsedate_tz(header)
        seconds = mktime_tz(date) - time.time() if date else 0.0
    return 0.0 if math.isnan(seconds) else max(seconds, 0.0)


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = openai.OpenAI(
            base_url=endpoint.base_url,
            api_key=endpoint.key or "none",
            timeout=endpoint.timeout,
            max_retries=0,
            # A redirect would send the users' text to a place that they did not name.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def post(self, route: str, body: JsonObject, read: Callable[[Any], Answer]) -> Answer:
        """A refusal of this one request is a RecordError. Any other failure would recur, and is an EndpointError."""
        host, tries = self._endpoint.host, self._endpoint.retries + 1
        for attempt in range(tries):
            wait = min(_FIRST_WAIT * 2**attempt, _LONGEST_BACKOFF) * random.uniform(0.75, 1)
            try:
                return read(self._client.post(route, body=body, cast_to=object))
            except openai.APIStatusError as error:
                cause = self._transient_cause(error)
                wait = max(wait, retry_after(error.response.headers.get("retry-after", "")))
                if wait > _LONGEST_WAIT:
                    raise EndpointError(f"{host} {cause}, and asks for a wait of {wait:.0f} seconds") from None
            except openai.APITimeoutError:
                cause = f"timed out after {self._endpoint.timeout:g} seconds"
            except openai.APIConnectionError as error:
                cause = f"cannot be reached: {self.quotable(error.__cause__ or error)}"
            except (ValueError, LookupError, TypeError, AttributeError):
                cause = "gave an answer that is not an OpenAI-style completion"
            if attempt + 1 < tries:
                time.sleep(wait)
        raise EndpointError(f"{host} {cause} ({tries} {'try' if tries == 1 else 'tries'})")

    def _transient_cause(self, error: openai.APIStatusError) -> str:
        """Return the cause of a failure that is worth retrying, and raise any other."""
        status, body = error.status_code, error.body
        detail = body.get("message") or body.get("detail") or body if isinstance(body, dict) else body
        cause = f"answered {status}: {self.quotable(detail or error.response.reason_phrase)}"
        if error.param and str(error.param) not in cause:
            cause += f" ({self.quotable(f'{error.param}: {error.code or error.type}')})"
        if status in _ABOUT_THE_REQUEST:
            raise RecordError(f"{self._endpoint.host} {cause}") from None
        if "insufficient_quota" in (error.code, error.type):
            raise EndpointError(f"the quota is spent: {self._endpoint.host} {cause}") from None
        if status < 500 and status not in _TRANSIENT:
            raise EndpointError(f"{self._endpoint.host} {cause}{_HINTS.get(status, '')}") from None
        return cause

    def quotable(self, message: object) -> str:
        """Some servers repeat the key in their refusal."""
        text = str(message).replace(self._endpoint.key, "[key]") if self._endpoint.key else str(message)
        return "".join(filter(str.isprintable, " ".join(text.split())))[:300]
