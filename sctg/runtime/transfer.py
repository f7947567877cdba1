"""Write a generator or a writer out for a server."""

from dataclasses import replace
from pathlib import Path

from sctg.core.errors import ModelError
from sctg.runtime.folder import ModelFolder, read_folder
from sctg.runtime.networks import load_network, save_network
from sctg.runtime.workspace import Workspace


def export(folder: ModelFolder, target: Path) -> ModelFolder:
    """Write full weights in transformers' format, with any adapter merged in. It is still an sctg model too."""
    if target.exists() and any(not entry.name.startswith(".") for entry in target.iterdir()):
        raise ModelError(f"{target} is not empty; choose another folder")
    network, tokenizer = load_network(folder, writes_text=True)
    with Workspace(target).finishing() as path:
        save_network(network, tokenizer, "full", path)
        replace(folder, path=path, tuning="full").write()
        if (card := folder.path / "README.md").exists():
            (path / card.name).write_bytes(card.read_bytes())
    return read_folder(target)
