"""How many documents fill a GPU."""

from collections.abc import Sequence

import torch

from sctg.core.generation_config import GenerationConfig
from sctg.runtime.aliases import Network
from sctg.runtime.backends.document_cache import slots_needed

# The rest is for the activations, and for a ranker or a verifier.
_SHARE = 0.8
_SAMPLING_BYTES = 64  # For each logit of each candidate: its copies, its rank and its mass.


def memory_of(device: torch.device) -> int:
    """All of it, and not what is free: the batch changes rounding, so it must be the same in each run."""
    return int(torch.cuda.get_device_properties(device).total_memory)


def batch_that_fills(memory: int, networks: Sequence[Network], settings: GenerationConfig) -> int:
    slots = slots_needed(
        settings.context, settings.candidates, settings.max_tokens, settings.decoding.guidance_scale > 1
    )
    room, each = _SHARE * memory, 0
    for network in networks:
        config, output = network.config.get_text_config(decoder=True), network.get_output_embeddings().weight
        heads = getattr(config, "num_attention_heads", 1)
        features = getattr(config, "head_dim", None) or output.shape[1] // heads
        width = (getattr(config, "num_key_value_heads", None) or heads) * features
        room -= sum(weight.nbytes for weight in network.parameters())
        each += 2 * getattr(config, "num_hidden_layers", 1) * width * slots * output.element_size()
        each += settings.candidates * len(output) * _SAMPLING_BYTES
    return max(1, int(room / each))
