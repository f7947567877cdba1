"""Find a model by name or path, among those that ship and the user's own."""

from pathlib import Path

from sctg.core.errors import ModelError
from sctg.core.schema import Schema
from sctg.runtime.folder import DESCRIPTION_FILE, ModelFolder, is_model_folder, read_folder

SHIPPED = Path(__file__).parent / "shipped"
CHECKPOINT_FILE = "checkpoint.safetensors"


def shipped_models() -> list[ModelFolder]:
    return [read_folder(path) for path in sorted(SHIPPED.iterdir()) if is_model_folder(path)]


def find_folder(name: str) -> ModelFolder | None:
    """Return the sctg model of that path or shipped name. None means a plain transformers model."""
    if is_model_folder(Path(name)):
        return read_folder(Path(name))
    if (Path(name) / CHECKPOINT_FILE).exists():
        raise ModelError(f"{name} holds unfinished training; go on with sctg-train --resume")
    return next((folder for folder in shipped_models() if folder.name == name), None)


def default_folder(kind: str, schema: Schema) -> ModelFolder | None:
    """Return the shipped default for this schema, if there is one."""
    named = (folder for folder in shipped_models() if folder.name == f"{schema.name}-{kind}")
    return next((folder for folder in named if folder.schema.matches(schema)), None)


def require_folder(name: str, kind: str) -> ModelFolder:
    folder = find_folder(name)
    if folder is None:
        shipped = ", ".join(model.name for model in shipped_models() if model.kind == kind)
        others = f", or: {shipped}" if shipped else f" {kind}"
        raise ModelError(f"no {kind} {name!r}; give a folder with {DESCRIPTION_FILE} from sctg-train{others}")
    folder.require(kind)
    return folder
