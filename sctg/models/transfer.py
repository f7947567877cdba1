"""Bring in what the shipped models need, and write a generator out for a server."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sctg.core.errors import ModelError
from sctg.models.catalog import ENTAILMENT_MODEL, GROUNDED_WRITER, ZERO_SHOT_LABELER, ZERO_SHOT_WRITER
from sctg.models.folder import ModelFolder, read_folder
from sctg.models.networks import load_classifier, load_network, save_network
from sctg.models.workspace import Workspace


def download(folders: Iterable[ModelFolder]) -> None:
    """Fetch the folders' bases, and the hub models that are used as they are.

    Loading fetches the files that are needed and no others, and shows that they work.
    """
    bases = {folder.base: folder.kind == "generator" for folder in folders if folder.base}
    for base, writes_text in (
        bases | dict.fromkeys((GROUNDED_WRITER, ZERO_SHOT_WRITER, ZERO_SHOT_LABELER), True)
    ).items():
        load_network(base, writes_text)
    load_classifier(ENTAILMENT_MODEL)


def export(folder: ModelFolder, target: Path) -> ModelFolder:
    """Write full weights in transformers' format, with any adapter merged in. It is still an sctg model too."""
    folder.require("generator")
    if target.exists() and any(not entry.name.startswith(".") for entry in target.iterdir()):
        raise ModelError(f"{target} is not empty; choose another folder")
    network, tokenizer = load_network(folder, writes_text=True)
    with Workspace(target).finishing() as path:
        save_network(network, tokenizer, "full", path)
        replace(folder, path=path, tuning="full").write()
        if (card := folder.path / "README.md").exists():
            (path / card.name).write_bytes(card.read_bytes())
    return read_folder(target)
