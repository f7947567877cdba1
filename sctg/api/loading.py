"""Refuse a device or a model that is not there, and put questions to a model."""

from functools import partial

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.api.server import Server
from sctg.core.schema import Schema
from sctg.runtime.asking import Ask, ask
from sctg.runtime.folder import ModelFolder

_SERVER_CONTEXT = 4096


def check_device(device: str, precision: str = "auto") -> None:
    """Only a GPU can be missing, so the usual call need not wait for torch."""
    if device in ("cuda", "mps"):
        from sctg.runtime.devices import choose_device

        choose_device(device, precision)


def check_model(model: ModelFolder | str | None) -> None:
    """Refuse a name that is no folder and no hub model, without loading it."""
    if isinstance(model, str):
        from sctg.runtime.hub import require_model

        require_model(model)


def asker(
    model: str, schema: Schema, server: Server | None, context: int | None = None, device: str = "auto", size: int = 1
) -> Ask:
    """Return a function that puts short questions to a model. A local one takes `size` of them at once."""
    options = GenerationOptions(temperature=0, context=context or (_SERVER_CONTEXT if server else None))
    config = resolve_config(options, model, schema, can_rank=False)
    if server:
        return partial(ask, server.connect(model, config, model))
    from sctg.runtime.backends.loading import load_backend

    return partial(ask, load_backend(model, config, device, size))
