"""Old import paths, which go on working. The package itself never uses them."""

import sys
from functools import wraps
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from inspect import signature
from typing import Any

# A module that is gone, and where its names are looked for now. "old=module:new" is a name that has changed.
MOVED = {
    "facts": "",
    "facts.constraints": "ordering.constraints",
    "facts.methods": "ordering.methods",
    "facts.ordering": "ordering.records",
    "facts.records": """Fact=core.facts:Triple core.facts read_lesson=ordering.examples:read_ordering_example
        Lesson=ordering.examples:OrderingExample""",
    "facts.stepwise": "ordering.stepwise",
    "generation.backend": "runtime.backend",
    "generation.grounded": "",
    "generation.grounded.author": "GroundedAuthor=writing.writer:FactWriter",
    "generation.grounded.draft": "Manner=writing.draft:WritingOptions",
    "generation.grounded.plain": "english.realization.plain writing.templates",
    "generation.loading": "runtime.backends.loading",
    "generation.server": "",
    "generation.server.backend": "runtime.server.backend",
    "generation.server.endpoint": "runtime.server.endpoint",
    "generation.settings": """Wishes=api.generation_options:GenerationOptions
        settle=api.generation_options:resolve_config
        settle_grounded=api.generation_options:resolve_fact_config Settings=core.generation_config:GenerationConfig""",
    "grounding": "",
    "grounding.check": "checking.check english.sources core.faults",
    "grounding.entailment": "checking.entailment",
    "models": "",
    "models.catalog": "runtime.catalog api.defaults",
    "models.folder": "runtime.folder",
    "models.settings": "runtime.training_config",
    "models.workspace": "runtime.workspace",
    "scoring.grounding": "Grounding=api.grounding:Grounding scoring.faithfulness",
    "scoring.orderers": "api.cross_validation",
}


# What each of these called the parameter that is now `options`.
_OLD_KEYWORDS = {"settle": "wishes", "settle_grounded": "wishes", "GroundedAuthor": "manner"}


def _with_old_keyword(target: Any, old: str) -> Any:
    function = vars(target)["__init__"] if isinstance(target, type) else target

    @wraps(function)
    def call(*args: Any, **given: Any) -> Any:
        return function(*args, **{"options" if name == old else name: value for name, value in given.items()})

    renamed = [one.replace(name=old) if one.name == "options" else one for one in signature(call).parameters.values()]
    vars(call)["__signature__"] = signature(call).replace(parameters=renamed)
    return call if function is target else type(target.__name__, (target,), {"__init__": call})


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        package, _dot, old = name.partition(".")
        return ModuleSpec(name, self, is_package=not MOVED[old]) if package == "sctg" and old in MOVED else None

    def create_module(self, spec: ModuleSpec) -> Any:
        """`sctg.models` is now a function, and has to stay one. It stands in for the old package."""
        return import_module("sctg").models if spec.name == "sctg.models" else None

    def exec_module(self, module: Any) -> None:
        for entry in reversed(MOVED[module.__spec__.name.partition(".")[2]].split()):
            old, _, target = entry.rpartition("=")
            path, _, new = target.partition(":")
            names = vars(import_module(f"sctg.{path}"))
            vars(module).update({old: names[new]} if old else {key: names[key] for key in names if key[0] != "_"})
            if old in _OLD_KEYWORDS:
                setattr(module, old, _with_old_keyword(names[new], _OLD_KEYWORDS[old]))
        if callable(module):  # `from sctg.models import catalog` would go by the function's name.
            for name in (name for name in MOVED if name.startswith("models.")):
                import_module(f"sctg.{name}")


def install() -> None:
    sys.meta_path.insert(0, _Finder())
