"""Choose and load the back end for a local model."""

from sctg.generation.backend import Backend
from sctg.generation.cached_backend import CachedBackend
from sctg.generation.encoder_decoder_backend import EncoderDecoderBackend
from sctg.generation.engines.spans import Engine
from sctg.generation.engines.torch_engine import TorchEngine, has_plain_attention
from sctg.generation.settings import DEFAULT_BATCH_SIZE, Settings
from sctg.generation.transformers_backend import TransformersBackend
from sctg.models.devices import choose_device, choose_precision, set_precision
from sctg.models.folder import ModelFolder
from sctg.models.networks import Network, load_network
from sctg.models.tokens import Codec


def load_backend(
    model: ModelFolder | str,
    settings: Settings,
    device: str = "auto",
    batch_size: int = DEFAULT_BATCH_SIZE,
    precision: str = "auto",
) -> Backend:
    where = choose_device(device, precision)
    network, tokenizer = load_network(model, writes_text=True)
    codec = Codec(network, tokenizer, settings.context, chat=not settings.trained and settings.layout == "paper")
    if settings.decoding.beams == 1 and has_plain_attention(network, codec.context):
        return CachedBackend(network, codec, batch_size, make_engine(network, codec.context, device, precision))
    set_precision(network, choose_precision(precision, where))
    if settings.decoding.beams == 1 and codec.encoder_decoder:
        return EncoderDecoderBackend(network.to(where), codec, batch_size)
    return TransformersBackend(network.to(where), codec)


def make_engine(network: Network, context: int, device: str = "auto", precision: str = "auto") -> Engine:
    """The network, which must have plain attention, is changed in place and belongs to the engine."""
    where = choose_device(device, precision)
    if where.type == "cpu" and precision in ("auto", "int8"):
        from sctg.generation.engines.int8_engine import Int8Engine, has_int8_engine

        if has_int8_engine(network):
            return Int8Engine(network, context)
    set_precision(network, choose_precision(precision, where))
    return TorchEngine(network.to(where))
