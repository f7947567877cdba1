"""Find a model by name or path, among those that ship and the user's own."""

from pathlib import Path

from sctg.core.errors import ModelError
from sctg.core.records import Record
from sctg.core.schema import Schema
from sctg.models.folder import DESCRIPTION_FILE, ModelFolder, is_model_folder, read_folder

SHIPPED = Path(__file__).parent / "shipped"
CHECKPOINT_FILE = "checkpoint.safetensors"
# Hub models that are used as they are, where no shipped one suits.
ZERO_SHOT_LABELER = "google/flan-t5-base"
ZERO_SHOT_WRITER = "HuggingFaceTB/SmolLM2-360M-Instruct"
GROUNDED_WRITER = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-small"


def shipped_models() -> list[ModelFolder]:
    return [read_folder(path) for path in sorted(SHIPPED.iterdir()) if is_model_folder(path)]


def describe(folder: ModelFolder) -> Record:
    is_named = folder.name in (_default_name(job, folder.schema) for job in (folder.kind, "ranker"))
    return {
        "name": folder.name,
        "kind": folder.kind,
        "schema": folder.schema.name,
        "base": folder.base,
        "default": is_named and not (folder.kind == "labeler" and folder.schema.has_verbs),
        "path": str(folder.path),
    }


def find_folder(name: str) -> ModelFolder | None:
    """Return the sctg model of that path or shipped name. None means a plain transformers model."""
    if is_model_folder(Path(name)):
        return read_folder(Path(name))
    if (Path(name) / CHECKPOINT_FILE).exists():
        raise ModelError(f"{name} holds unfinished training; go on with sctg-train --resume")
    return next((folder for folder in shipped_models() if folder.name == name), None)


def _default_name(kind: str, schema: Schema) -> str:
    return f"{schema.name}-{kind}"


def default_folder(kind: str, schema: Schema) -> ModelFolder | None:
    """Return the shipped default, if there is one for a schema of this name with these roles."""
    for folder in shipped_models():
        if folder.name == _default_name(kind, schema) and set(folder.schema.role_ids) == set(schema.role_ids):
            return folder
    return None


def default_ranker(schema: Schema) -> ModelFolder | None:
    """Not the labeller that sctg-label takes by default, so that the default pipeline does not score itself."""
    return default_folder("ranker", schema) or default_folder("labeler", schema)


def require_folder(name: str, kind: str) -> ModelFolder:
    folder = find_folder(name)
    if folder is None:
        shipped = ", ".join(model.name for model in shipped_models() if model.kind == kind)
        others = f", or: {shipped}" if shipped else f" {kind}"
        raise ModelError(f"no {kind} {name!r}; give a folder with {DESCRIPTION_FILE} from sctg-train{others}")
    folder.require(kind)
    return folder
