"""Find a model by name or path, among those that ship and the user's own."""

from pathlib import Path

from sctg.core.errors import ModelError
from sctg.core.schema import Schema
from sctg.runtime.folder import DESCRIPTION_FILE, ModelFolder, is_model_folder, read_folder

SHIPPED = Path(__file__).parent / "shipped"
CHECKPOINT_FILE = "checkpoint.safetensors"
# The hub models that are defaults as they are, with no shipped folder to pin them.
_ZERO_SHOT_REVISIONS = {
    "HuggingFaceTB/SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
}


def shipped_models() -> list[ModelFolder]:
    return [read_folder(path) for path in sorted(SHIPPED.iterdir()) if is_model_folder(path)]


def find_folder(name: str) -> ModelFolder | None:
    """Return the sctg model of that path or shipped name. None means a plain transformers model."""
    if is_model_folder(Path(name)):
        return read_folder(Path(name))
    if (Path(name) / CHECKPOINT_FILE).exists():
        raise ModelError(f"{name} holds unfinished training; go on with sctg-train --resume")
    return next((folder for folder in shipped_models() if folder.name == name), None)


def weights_source(model: ModelFolder | str) -> str:
    """Return the hub id or the folder that holds the full weights and the tokenizer."""
    if isinstance(model, str):
        return str(Path(model).resolve()) if Path(model).is_dir() else model
    return str(model.path.resolve()) if model.tuning == "full" else str(model.base)


def weights_revision(model: ModelFolder | str) -> str | None:
    """Return the commit that the model is pinned to. A default's base has that pin wherever it is named."""
    if isinstance(model, ModelFolder) and model.tuning != "full" and model.revision:
        return model.revision
    pins = _ZERO_SHOT_REVISIONS | {folder.base: folder.revision for folder in shipped_models() if folder.base}
    return pins.get(weights_source(model))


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
