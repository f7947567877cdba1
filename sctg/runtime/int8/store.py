"""Keep packed networks on disk, so that the next run skips the imports, the merging and the quantising."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub.constants import HF_HUB_CACHE
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from sctg.core.version import __version__
from sctg.runtime.aliases import Tokenizer
from sctg.runtime.catalog import weights_revision, weights_source
from sctg.runtime.folder import ModelFolder
from sctg.runtime.int8.packed import PackedNetwork
from sctg.runtime.int8.saved_tokenizer import SavedTokenizer
from sctg.runtime.int8.tiles import PANEL_WIDTH

_MOST_BYTES = 4 * 2**30
_PACKING = Path(__file__).with_name("packing.py")


def _entry(model: ModelFolder | str, context: int | None) -> Path | None:
    """The name is a digest of all that the arrays depend on. Only a base with a pinned revision cannot change."""
    revision = weights_revision(model)
    if revision is None:
        return None
    files = [_PACKING]
    settings = [__version__, PANEL_WIDTH, HF_HUB_CACHE, weights_source(model), revision, context]
    if isinstance(model, ModelFolder):
        files += sorted(model.path.glob("adapter_*"))
        settings += [model.tuning, model.settings.get("depth")]
    digest = hashlib.sha256(b"".join([repr(settings).encode(), *(file.read_bytes() for file in files)])).hexdigest()
    return Path(os.environ.get("SCTG_CACHE") or user_cache_path("sctg")) / "int8" / f"{digest[:32]}.safetensors"


def recall(model: ModelFolder | str, context: int | None = None) -> tuple[PackedNetwork, SavedTokenizer] | None:
    """A decoder is packed for one `context`, and an encoder for none."""
    if path := _entry(model, context):
        with suppress(OSError, SafetensorError), safe_open(path, "numpy") as file:
            config, tokenizer = (json.loads(file.metadata()[name]) for name in ("config", "tokenizer"))
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            with suppress(OSError):
                os.utime(path)
            return PackedNetwork(config, arrays), SavedTokenizer(**tokenizer)
    return None


def remember(
    model: ModelFolder | str, network: PackedNetwork, tokenizer: Tokenizer, context: int | None = None
) -> None:
    """A cache that cannot be written only costs time. The entries that were used longest ago make way."""
    path = _entry(model, context)
    if not path or not tokenizer.is_fast or sum(array.nbytes for array in network.arrays.values()) > _MOST_BYTES:
        return
    described = {
        "config": json.dumps(vars(network.config)),
        "tokenizer": json.dumps(SavedTokenizer.describe(tokenizer)),
    }
    with suppress(OSError, SafetensorError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:  # The commands of a pipeline start together.
            save_file(network.arrays, draft := Path(folder) / path.name, described)
            with draft.open("rb") as file:
                os.fsync(file.fileno())
            draft.replace(path)
        total = 0
        for entry in sorted(path.parent.rglob("*.safetensors"), key=lambda one: -one.stat().st_mtime_ns):
            if (total := total + entry.stat().st_size) > _MOST_BYTES:
                entry.unlink()
