"""Keep the models that were used last, so that a second call does not load them again."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from sctg.runtime.folder import ModelFolder

Parameters = ParamSpec("Parameters")
Loaded = TypeVar("Loaded")

_MOST_MODELS = 8
_loaded: dict[object, Any] = {}


def _version(model: object) -> object:
    """A folder that has been trained again is another model."""
    path = model.path if isinstance(model, ModelFolder) else Path(str(model))
    return (path.resolve(), *sorted(file.stat().st_mtime_ns for file in path.iterdir())) if path.is_dir() else model


def cached_by_model(load: Callable[Parameters, Loaded]) -> Callable[Parameters, Loaded]:
    """The first argument of `load` is a model's folder or name. What it returns is shared, and must not be changed."""

    @wraps(load)
    def cached(*args: Any, **options: Any) -> Any:
        given = inspect.signature(load).bind(*args, **options)
        given.apply_defaults()
        key = (load, _version(given.args[0]), *given.args[1:])
        _loaded[key] = _loaded.pop(key) if key in _loaded else load(*args, **options)
        if len(_loaded) > _MOST_MODELS:
            del _loaded[next(iter(_loaded))]
        return _loaded[key]

    return cached
