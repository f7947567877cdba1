"""Load, adapt and save the transformers network inside a model."""

import inspect
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import torch
import transformers
from accelerate.utils import patch_environment
from safetensors.torch import save_file
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.pytorch_utils import Conv1D

from sctg.core.errors import ModelError, SctgError
from sctg.runtime.aliases import Network, Tokenizer
from sctg.runtime.catalog import find_folder, weights_revision, weights_source
from sctg.runtime.folder import ModelFolder
from sctg.runtime.hub import cache_first, downloaded_revision
from sctg.runtime.isolation import quiet
from sctg.runtime.training_config import Tuning

Loaded = TypeVar("Loaded")
_FEWEST_TOKENS = 8


@contextmanager
def loading(name: object) -> Iterator[None]:
    """Turn whatever the hub, transformers or safetensors raise into one line."""
    try:
        # A repository with only a pickle would be sent to an outside service, to be converted.
        with quiet(), torch.random.fork_rng([]), patch_environment(disable_safetensors_conversion="1"):
            yield
    except SctgError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].removesuffix(" Please do not set `use_safetensors=True`.")
        raise ModelError(f"cannot load the model {name}: {cause}") from error


def _load(model: ModelFolder | str, read: Callable[[str, dict[str, Any]], Loaded]) -> Loaded:
    """`read` takes the source and the options for `from_pretrained`."""
    source, revision = weights_source(model), weights_revision(model)
    if Path(source).is_absolute() and not Path(source).is_dir():
        raise ModelError(f"cannot load the model {source}: no such folder")
    options = {"trust_remote_code": False, "revision": revision}
    with loading(source):
        return cache_first(source, lambda local: read(source, options | {"local_files_only": local}), revision)


def load_tokenizer(model: ModelFolder | str) -> Tokenizer:
    return _load(model, _read_tokenizer)


def _read_tokenizer(source: str, options: dict[str, Any]) -> Tokenizer:
    tokenizer = AutoTokenizer.from_pretrained(source, **options)
    # With no files, transformers makes one of special tokens and little else.
    if len(tokenizer) - len(tokenizer.added_tokens_decoder) < _FEWEST_TOKENS:
        raise OSError("it has no tokenizer files, such as tokenizer.json")
    return tokenizer


def _read_weights(kind: Any, source: str, options: dict[str, Any], encodes: bool = False) -> Network:
    """Refuse weights that the files lack, which transformers would leave random."""
    # Whatever the other options say, transformers would ask the hub whether the model is an adapter.
    probe = {name: options[name] for name in ("local_files_only", "revision")}
    network, report = kind.from_pretrained(
        source, dtype=torch.float32, use_safetensors=True, adapter_kwargs=probe, output_loading_info=True, **options
    )
    unused = ("pooler.", "decoder.") if encodes else ()
    if missing := sorted(name for name in report["missing_keys"] if not name.startswith(unused)):
        raise ValueError(f"its files lack {len(missing)} of the weights, such as {missing[0]}")
    return network.get_encoder() if encodes and hasattr(network, "decoder") else network


def _network_class(source: str, config: Any, writes_text: bool) -> Any:
    saved_as = next(iter(config.architectures or ()), "")
    if not writes_text:
        if saved_as.endswith(("Stack", "Encoder")):  # The first half of an encoder-decoder has no Auto class.
            return getattr(inspect.getmodule(transformers.MODEL_MAPPING[type(config)]), saved_as, AutoModel)
        return AutoModel
    looks_ahead = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not getattr(config, "is_decoder", False)
    if saved_as.endswith(("Classification", "XLNetLMHeadModel")) or (looks_ahead and not config.is_encoder_decoder):
        raise ModelError(f"{source} is an encoder, and cannot write text")
    return AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM


def _keep_layers(config: Any, depth: int) -> None:
    for name, value in list(vars(config).items()):
        if isinstance(value, list) and len(value) == config.num_hidden_layers:  # A setting for each layer.
            setattr(config, name, value[:depth])
    config.num_hidden_layers = depth


def _load_pretrained(
    model: ModelFolder | str, writes_text: bool, depth: int = 0, classifies: bool = False
) -> tuple[Network, Tokenizer]:
    if isinstance(model, ModelFolder):
        depth = model.settings.get("depth") or depth

    def read(source: str, options: dict[str, Any]) -> tuple[Network, Tokenizer]:
        config = AutoConfig.from_pretrained(source, **options)
        if depth and depth < config.num_hidden_layers:
            _keep_layers(config, depth)
        kind = (
            transformers.AutoModelForSequenceClassification
            if classifies
            else _network_class(source, config, writes_text)
        )
        network = _read_weights(kind, source, {"config": config, **options}, encodes=not (writes_text or classifies))
        tokenizer = _read_tokenizer(source, options)
        if tokenizer.vocab_size > getattr(config, "vocab_size", tokenizer.vocab_size):
            raise ValueError(f"its tokenizer has {tokenizer.vocab_size} tokens, and its network {config.vocab_size}")
        if writes_text and config.is_encoder_decoder and network.generation_config.decoder_start_token_id is None:
            raise ValueError("its configuration has no decoder_start_token_id")
        return network, tokenizer

    return _load(model, read)


@torch.no_grad()
def dry_run(network: Network) -> None:
    """Run a few tokens through the network, so that a broken one fails now and not in the middle of the work."""
    ids = torch.arange(_FEWEST_TOKENS, device=network.device)[None]
    body = network.base_model
    decodes = "decoder_input_ids" in inspect.signature(body.forward).parameters
    body(input_ids=ids, **({"decoder_input_ids": ids} if decodes else {}))


def _with_adapter(network: Network, folder: ModelFolder, trainable: bool) -> Network:
    from peft import PeftModel  # Slow to import, and a frozen encoder does not need it.

    # Without this file peft would try a pickle, and then the hub.
    if not (folder.path / "adapter_model.safetensors").is_file():
        raise ModelError(f"{folder.path} has no adapter_model.safetensors")
    with loading(folder.path):
        return PeftModel.from_pretrained(network, str(folder.path), is_trainable=trainable)


def load_network(model: ModelFolder | str, writes_text: bool, classifies: bool = False) -> tuple[Network, Tokenizer]:
    """Load for inference, with any adapter merged in."""
    network, tokenizer = _load_pretrained(model, writes_text, classifies=classifies)
    if isinstance(model, ModelFolder) and model.tuning == "lora":
        network = _with_adapter(network, model, trainable=False).merge_and_unload()
    return network.eval(), tokenizer


def load_for_training(
    base: str, tuning: Tuning, writes_text: bool, classifies: bool = False
) -> tuple[Network, Tokenizer, str, str | None]:
    """Return the network with its trainable part set up, its tokenizer, and the source and revision of its weights.

    A base that is itself an sctg adapter goes on from that adapter's weights.
    """
    start = find_folder(base) or base
    network, tokenizer = _load_pretrained(start, writes_text, tuning.depth, classifies)
    if isinstance(start, ModelFolder) and start.tuning == "lora":
        if tuning.method == "frozen":
            raise ModelError(f"{base} is an adapter; go on from it with --tune lora or --tune full")
        network = _with_adapter(network, start, trainable=True)
        if tuning.method == "full":
            network = network.merge_and_unload()
    elif tuning.method == "lora":
        with loading(base):
            network = _add_adapter(network, tuning)
            dry_run(network.get_base_model())
    if tuning.method != "lora":
        network.requires_grad_(tuning.method == "full")
    source = weights_source(start)
    return network, tokenizer, source, weights_revision(start) or downloaded_revision(source)


def _add_adapter(network: Network, tuning: Tuning) -> Network:
    from peft import LoraConfig, get_peft_model

    targets: dict[str, torch.nn.Module] = {}
    for stack_name, stack in network.named_modules():
        inside_a_stack = any(part.isdigit() for part in stack_name.split("."))
        if isinstance(stack, torch.nn.ModuleList) and not inside_a_stack:
            for number, layer in list(enumerate(stack))[-tuning.layers :]:
                modules = layer.named_modules(prefix=f"{stack_name}.{number}")
                targets |= {name: module for name, module in modules if isinstance(module, torch.nn.Linear | Conv1D)}
    config = LoraConfig(
        r=tuning.rank,
        lora_alpha=2 * tuning.rank,
        # Mamba's kernels read these weights directly, so peft refuses to adapt them.
        target_modules=[name for name in targets if not name.endswith(("mixer.out_proj", "mamba.out_proj"))],
        fan_in_fan_out=any(isinstance(module, Conv1D) for module in targets.values()),
    )
    return get_peft_model(network, config)


@quiet()
def save_network(network: Network, tokenizer: Tokenizer, method: str, path: Path) -> None:
    if method == "full":
        network.save_pretrained(path)
        tokenizer.save_pretrained(path)
    elif method == "lora":
        from peft import get_peft_model_state_dict

        save_fp16(get_peft_model_state_dict(network, save_embedding_layers=False), path / "adapter_model.safetensors")
        config = network.peft_config["default"].to_dict()
        (path / "adapter_config.json").write_text(json.dumps(config, indent=2, default=sorted) + "\n", encoding="utf-8")


def save_fp16(weights: dict[str, torch.Tensor], path: Path) -> None:
    """Store in 16 bits. Heads and adapters are read back into 32."""
    save_file({name: tensor.detach().cpu().half().contiguous() for name, tensor in weights.items()}, path)
