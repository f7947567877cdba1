"""Choose and load the back end for a local model."""

from sctg.generation.backend import Backend
from sctg.generation.cache import has_plain_attention
from sctg.generation.cached_backend import CachedBackend
from sctg.generation.settings import Settings
from sctg.generation.transformers_backend import TransformersBackend
from sctg.models.devices import choose_device
from sctg.models.folder import ModelFolder
from sctg.models.networks import load_network
from sctg.models.tokens import Codec


def load_backend(model: ModelFolder | str, settings: Settings, device: str = "auto", batch_size: int = 16) -> Backend:
    where = choose_device(device)
    network, tokenizer = load_network(model, writes_text=True)
    network.to(where)
    codec = Codec(network, tokenizer, settings.context, chat=not settings.trained and settings.layout == "paper")
    if settings.decoding.beams == 1 and has_plain_attention(network, codec.context):
        return CachedBackend(network, codec, batch_size)
    return TransformersBackend(network, codec)
