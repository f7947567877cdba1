"""Choose and load the back end for a local model."""

from sctg.core.errors import ModelError
from sctg.core.generation_config import DEFAULT_BATCH_SIZE, GenerationConfig
from sctg.runtime.backend import Backend
from sctg.runtime.backends.cached import CachedBackend
from sctg.runtime.backends.encoder_decoder import EncoderDecoderBackend
from sctg.runtime.backends.transformers_generate import TransformersBackend
from sctg.runtime.cache import cached_by_model
from sctg.runtime.devices import choose_device, choose_precision, set_precision
from sctg.runtime.engines.proxy_engine import ProxyEngine
from sctg.runtime.engines.spans import Engine
from sctg.runtime.engines.torch_engine import TorchEngine, has_plain_attention
from sctg.runtime.folder import ModelFolder
from sctg.runtime.networks import Network, Tokenizer, load_network
from sctg.runtime.tokens import Codec


def load_backend(
    model: ModelFolder | str,
    settings: GenerationConfig,
    device: str = "auto",
    batch_size: int = DEFAULT_BATCH_SIZE,
    precision: str = "auto",
) -> Backend:
    searches = settings.decoding.beams > 1
    network, tokenizer, engine = _load(model, settings.context, searches, device, precision)
    codec = Codec(network, tokenizer, settings.context, chat=not settings.trained and settings.layout == "paper")
    if settings.large_model:
        engine = _proxy_engine(model, settings.large_model, (settings.context, searches, device, precision))
    backend: CachedBackend | EncoderDecoderBackend | TransformersBackend
    if engine:
        backend = CachedBackend(network, codec, batch_size, engine)
    elif codec.encoder_decoder and not searches:
        backend = EncoderDecoderBackend(network, codec, batch_size)
    else:
        backend = TransformersBackend(network, codec)
    backend.language = settings.language
    return backend


def _proxy_engine(model: ModelFolder | str, large: str, options: tuple[int, bool, str, str]) -> Engine:
    if not isinstance(model, ModelFolder) or model.tuning != "lora":
        raise ModelError("--large-model needs a generator that is a LoRA adapter")
    networks, tokenizers, engines = zip(*(_load(one, *options) for one in (large, model, str(model.base))), strict=True)
    if not all(engines):
        raise ModelError("--large-model needs causal models with plain attention, such as Llama, and no --beams")
    sizes = {network.config.vocab_size for network in networks}
    if len(sizes) > 1 or tokenizers[0].get_vocab() != tokenizers[1].get_vocab():
        raise ModelError(f"{large} does not have the vocabulary of {model.base}, so {model.name} cannot steer it")
    return ProxyEngine(*engines)


@cached_by_model
def _load(
    model: ModelFolder | str, context: int, searches: bool, device: str, precision: str
) -> tuple[Network, Tokenizer, Engine | None]:
    where = choose_device(device, precision)
    network, tokenizer = load_network(model, writes_text=True)
    context = Codec(network, tokenizer, context).context
    if not searches and has_plain_attention(network, context):
        return network, tokenizer, make_engine(network, context, device, precision)
    set_precision(network, choose_precision(precision, where))
    return network.to(where), tokenizer, None


def make_engine(network: Network, context: int, device: str = "auto", precision: str = "auto") -> Engine:
    """The network, which must have plain attention, is changed in place and belongs to the engine."""
    where = choose_device(device, precision)
    if where.type == "cpu" and precision in ("auto", "int8"):
        from sctg.runtime.engines.int8_engine import Int8Engine, has_int8_engine

        if has_int8_engine(network):
            return Int8Engine(network, context)
    set_precision(network, choose_precision(precision, where))
    return TorchEngine(network.to(where))
