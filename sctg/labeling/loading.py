"""Choose and load a labeller: a trained one, a schema's rules, or a model that reads the definitions."""

from pathlib import Path

from sctg.core.schema import Schema
from sctg.labeling.records import RoleModel
from sctg.labeling.rules import RULES, RuleLabeler
from sctg.runtime.cache import cached_by_model
from sctg.runtime.catalog import default_folder, find_folder, require_folder
from sctg.runtime.folder import ModelFolder

ZERO_SHOT_LABELER = "google/flan-t5-base"


def find_labeler(name: str) -> ModelFolder | str:
    """Return the folder of a trained labeller, or else `rules` or the name of a plain transformers model."""
    is_plain = "/" in name or (Path(name) / "config.json").is_file()
    if name == RULES or (is_plain and find_folder(name) is None):
        return name
    return require_folder(name, "labeler")


def default_labeler(schema: Schema) -> ModelFolder | str:
    return RULES if schema.has_verbs else default_folder("labeler", schema) or ZERO_SHOT_LABELER


@cached_by_model
def load_labeler(
    model: ModelFolder | str, schema: Schema | None, device: str = "auto", batch_size: int = 32, precision: str = "auto"
) -> RoleModel:
    """A folder has a schema of its own, and needs none."""
    if isinstance(model, ModelFolder):
        model.require("labeler", schema)
        from sctg.labeling.labeler import Labeler

        return Labeler(model, device, batch_size, precision)
    if schema is None:
        raise TypeError(f"{model} needs a schema")
    if model == RULES:
        return RuleLabeler(schema, batch_size)
    from sctg.labeling.zero_shot import ZeroShotLabeler

    return ZeroShotLabeler(model, schema, device, batch_size, precision)
