"""The keywords that send a model's work to a server."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from sctg.api.arguments import Range, pick, refuse
from sctg.core.errors import EndpointError, UsageError
from sctg.core.generation_config import GenerationConfig
from sctg.core.messages import warn
from sctg.runtime.backend import Backend
from sctg.runtime.folder import ModelFolder
from sctg.runtime.server.endpoint import Endpoint, check_url


@dataclass(frozen=True)
class ServerOptions:
    endpoint: str | None = None
    served_name: str | None = None
    concurrency: Annotated[int, Range(1, 512)] = Endpoint.concurrency
    timeout: Annotated[float, Range(0, 86400, open=True)] = Endpoint.timeout
    retries: Annotated[int, Range(0, 100)] = Endpoint.retries


class Server:
    def __init__(self, shared: Mapping[str, Any]) -> None:
        self.options, self._given = pick(ServerOptions, shared), shared
        try:
            check_url(str(self.options.endpoint))
        except EndpointError as error:
            raise UsageError(f"--endpoint: {error}") from None

    def connect(self, model: ModelFolder | str, config: GenerationConfig, name: str) -> Backend:
        from sctg.runtime.server.backend import connect

        url, name = str(self.options.endpoint), self.options.served_name or name
        limits = self.options.concurrency, self.options.timeout, self.options.retries
        return connect(model, config, Endpoint(url, name, *limits, on_refused=self._on_refused))

    def _on_refused(self, parameter: str) -> None:
        if parameter in ("temperature", "top_p", "top_k") and self._given.get(parameter) is not None:
            warn(f"the server refuses --{parameter.replace('_', '-')} for this model, and uses its own")


def server_of(shared: Mapping[str, Any]) -> Server | None:
    if shared.get("endpoint") is not None:
        return Server(shared)
    for name, default in vars(ServerOptions()).items():
        refuse(shared.get(name, default) != default, f"--{name.replace('_', '-')} needs --endpoint")
    return None
