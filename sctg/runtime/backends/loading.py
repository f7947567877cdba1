"""Choose and load the back end for a local model. One that was packed in an earlier run needs no torch."""

from collections.abc import Callable
from functools import partial

from sctg.core.errors import ModelError
from sctg.core.generation_config import DEFAULT_BATCH_SIZE, GenerationConfig
from sctg.runtime.accelerators import prefers_int8
from sctg.runtime.aliases import Network, Tokenizer
from sctg.runtime.backend import Backend
from sctg.runtime.backends.cached import CachedBackend
from sctg.runtime.backends.local import LocalModel
from sctg.runtime.cache import cached_by_model
from sctg.runtime.engines.proxy_engine import ProxyEngine
from sctg.runtime.engines.spans import Engine
from sctg.runtime.folder import ModelFolder
from sctg.runtime.int8.saved_tokenizer import SavedTokenizer
from sctg.runtime.tokens import Codec

# Each back end has an engine of its own, since an engine holds caches.
_NewEngine = Callable[[], Engine]


def load_backend(
    model: ModelFolder | str,
    settings: GenerationConfig,
    device: str = "auto",
    batch_size: int | None = DEFAULT_BATCH_SIZE,
    precision: str = "auto",
) -> Backend:
    """If `batch_size` is None, a CUDA device gets as many documents as fill its memory."""
    searches, chat = settings.decoding.beams > 1, not settings.trained and settings.layout == "paper"
    options = settings.context, searches, device, precision
    network, tokenizer, new_engine = _load(model, *options)
    networks: tuple[Network, ...] = (network,)
    if chat and isinstance(tokenizer, SavedTokenizer):  # Only transformers can apply a chat template.
        from sctg.runtime.networks import load_tokenizer

        tokenizer = load_tokenizer(model)
    codec = Codec(network, tokenizer, settings.context, chat)
    if settings.large_model:
        networks, new_engine = _proxy_engine(model, settings.large_model, options)
    if batch_size is None and str(network.device).startswith("cuda"):
        from sctg.runtime.backends.memory import batch_that_fills, memory_of

        batch_size = batch_that_fills(memory_of(network.device), networks, settings)
    backend = _backend(network, codec, batch_size or DEFAULT_BATCH_SIZE, new_engine, searches)
    backend.language = settings.language
    return backend  # type: ignore[return-value]


def _backend(network: Network, codec: Codec, size: int, new_engine: _NewEngine | None, searches: bool) -> LocalModel:
    if new_engine:
        return CachedBackend(network, codec, size, new_engine)
    from sctg.runtime.backends.encoder_decoder import EncoderDecoderBackend
    from sctg.runtime.backends.transformers_generate import TransformersBackend

    if codec.encoder_decoder and not searches:
        return EncoderDecoderBackend(network, codec, size)
    return TransformersBackend(network, codec)


def _proxy_engine(
    model: ModelFolder | str, large: str, options: tuple[int, bool, str, str]
) -> tuple[tuple[Network, ...], _NewEngine]:
    if not isinstance(model, ModelFolder) or model.tuning != "lora":
        raise ModelError("--large-model needs a generator that is a LoRA adapter")
    networks, tokenizers, makers = zip(*(_load(one, *options) for one in (large, model, str(model.base))), strict=True)
    if not all(makers):
        raise ModelError("--large-model needs causal models with plain attention, such as Llama, and no --beams")
    sizes = {len(network.get_output_embeddings().weight) for network in networks}
    if len(sizes) > 1 or tokenizers[0].get_vocab() != tokenizers[1].get_vocab():
        raise ModelError(f"{large} does not have the vocabulary of {model.base}, so {model.name} cannot steer it")
    return networks, lambda: ProxyEngine(*(new_engine() for new_engine in makers))


@cached_by_model
def _load(
    model: ModelFolder | str, context: int, searches: bool, device: str, precision: str
) -> tuple[Network, Tokenizer, _NewEngine | None]:
    if not searches and prefers_int8(device, precision):
        from sctg.runtime.engines.int8_engine import Int8Engine
        from sctg.runtime.int8.store import recall

        if kept := recall(model, context):
            return *kept, partial(Int8Engine, kept[0])
    return _load_afresh(model, context, searches, device, precision)


def _load_afresh(
    model: ModelFolder | str, context: int, searches: bool, device: str, precision: str
) -> tuple[Network, Tokenizer, _NewEngine | None]:
    from sctg.runtime.devices import choose_device, choose_precision, set_precision
    from sctg.runtime.engines.torch_engine import TorchEngine, has_plain_attention
    from sctg.runtime.networks import load_network

    where = choose_device(device, precision)
    network, tokenizer = load_network(model, writes_text=True)
    usable = Codec(network, tokenizer, context).context
    has_engine = not searches and has_plain_attention(network, usable)
    if has_engine and prefers_int8(device, precision):
        from sctg.runtime.engines.int8_engine import Int8Engine
        from sctg.runtime.int8.packing import is_packable_decoder, pack_decoder
        from sctg.runtime.int8.store import remember

        if is_packable_decoder(network):
            remember(model, packed := pack_decoder(network, usable), tokenizer, context)
            return packed, tokenizer, partial(Int8Engine, packed)
    set_precision(network, choose_precision(precision, where))
    return network.to(where), tokenizer, partial(TorchEngine, network) if has_engine else None
