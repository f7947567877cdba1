"""The flags that send a model's work to a server."""

from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from sctg.cli import options
from sctg.cli.base import say
from sctg.core.errors import EndpointError
from sctg.core.schema import Schema
from sctg.generation.asking import Ask, ask
from sctg.generation.server.endpoint import KEY_VARIABLE, Endpoint, check_url
from sctg.generation.settings import Wishes, settle

_ASKING_CONTEXT = 4096
_NEED_A_SERVER = ("served_name", "concurrency", "timeout", "retries")


def _url(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    try:
        if value is not None:
            check_url(value)
    except EndpointError as error:
        raise click.BadParameter(str(error)) from None
    return value


_request_flags = options.stack(
    click.option(
        "--served-name", metavar="NAME", show_default="its name here", help="The server's name for the model."
    ),
    click.option(
        "--concurrency",
        type=click.IntRange(1, 512),
        metavar="N",
        default=Endpoint.concurrency,
        help="Requests to the server at once.",
    ),
    click.option(
        "--timeout",
        type=options.Number(0, 86400, min_open=True),
        metavar="SECONDS",
        default=Endpoint.timeout,
        help="Give up on a request when the server is silent for this long.",
    ),
    click.option(
        "--retries",
        type=click.IntRange(0, 100),
        metavar="N",
        default=Endpoint.retries,
        help="Repeat a request that failed in a way that may pass.",
    ),
)


def server_flags(verb: str) -> options.Decorator:
    text = f"{verb} through this OpenAI-compatible server, with any key in {KEY_VARIABLE}."
    return options.stack(click.option("--endpoint", metavar="URL", callback=_url, help=text), _request_flags)


def take_server_flags(flags: dict[str, Any]) -> dict[str, Any] | None:
    """Remove these flags from `flags`, and return them if a server is to be used."""
    taken = {name: flags.pop(name) for name in ("endpoint", *_NEED_A_SERVER)}
    if taken["endpoint"] is None:
        source = click.get_current_context().get_parameter_source
        if given := [name for name in _NEED_A_SERVER if source(name) != ParameterSource.DEFAULT]:
            raise click.UsageError(f"--{given[0].replace('_', '-')} needs --endpoint")
        return None
    local = [name for name in ("phrase_penalty", "opening_temperature", "stop_penalty") if flags.get(name)]
    if local := local + ["beams"] * ((flags.get("beams") or 1) > 1):
        raise click.UsageError(f"--{local[0].replace('_', '-')} needs a local model, and cannot go with --endpoint")
    return taken


def endpoint_of(taken: dict[str, Any], model: str) -> Endpoint:
    given = click.get_current_context().params.copy()

    def warn(parameter: str) -> None:
        if parameter in ("temperature", "top_p", "top_k") and given.get(parameter) is not None:
            say(f"warning: the server refuses --{parameter.replace('_', '-')} for this model, and uses its own")

    limits = taken["concurrency"], taken["timeout"], taken["retries"]
    return Endpoint(taken["endpoint"], taken["served_name"] or model, *limits, on_refused=warn)


def ask_server(taken: dict[str, Any], model: str, schema: Schema, context: int | None = None) -> Ask:
    from sctg.generation.server.backend import connect

    settings = settle(Wishes(temperature=0, context=context or _ASKING_CONTEXT), model, schema, can_rank=False)
    return partial(ask, connect(model, settings, endpoint_of(taken, model)))
