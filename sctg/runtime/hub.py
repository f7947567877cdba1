"""Use what is in the hub's cache without the network, and go to the hub only for what is not."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import httpx2
from huggingface_hub import constants, get_hf_file_metadata, get_session, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import OfflineModeIsEnabled

from sctg.core.errors import ModelError
from sctg.runtime.catalog import weights_revision

Loaded = TypeVar("Loaded")

# A model with none of these in the cache has not been downloaded.
_VOCABULARIES: tuple[str, ...] = ("tokenizer.json", "tokenizer_config.json", "vocab.txt", "vocab.json")
_VOCABULARIES += ("spiece.model", "spm.model", "tokenizer.model", "sentencepiece.bpe.model")
_PATIENCE_SECONDS = 5


def cache_first(source: str, load: Callable[[bool], Loaded], revision: str | None = None) -> Loaded:
    """`load` is told whether to keep to local files."""
    if Path(source).is_dir():
        return load(True)
    if _is_downloaded(source, revision):
        try:
            return load(True)
        except OSError:
            pass  # Only a part of it is in the cache.
    _require_hub(source)
    return load(False)


def require_model(source: str) -> None:
    """Refuse a name that is neither a folder nor a model on the hub, without downloading it."""
    try:
        if not (Path(source).is_dir() or _is_downloaded(source, weights_revision(source))):
            _require_hub(source)
            get_hf_file_metadata(hf_hub_url(source, "config.json"))
    except (OSError, ValueError, httpx2.HTTPError):
        raise ModelError(f"cannot load the model {source}: no such folder, and the hub does not offer it") from None


def downloaded_revision(source: str) -> str | None:
    """Return the commit of a hub model's main branch, as it is in the cache."""
    found = None if Path(source).is_dir() else try_to_load_from_cache(source, "config.json")
    return Path(found).parent.name if isinstance(found, str) else None


def _is_downloaded(source: str, revision: str | None) -> bool:
    return any(isinstance(try_to_load_from_cache(source, name, revision=revision), str) for name in _VOCABULARIES)


def _require_hub(source: str) -> None:
    """The hub's client would retry each file for minutes."""
    try:
        get_session().head(constants.ENDPOINT, timeout=_PATIENCE_SECONDS, follow_redirects=False)
    except (httpx2.TransportError, OfflineModeIsEnabled) as error:
        cause = "HF_HUB_OFFLINE is set" if constants.HF_HUB_OFFLINE else f"the hub cannot be reached ({error})"
        raise ModelError(
            f"cannot load the model {source}: it is not downloaded, and {cause}; "
            "with a network, sctg-models --download fetches what the defaults need"
        ) from None
