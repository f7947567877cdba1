"""A labeller's network in torch, which can learn, and runs on any device."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file

from sctg.core.text import one_line
from sctg.labeling.config import HEAD_FILE, LabelerConfig
from sctg.labeling.encoder import SentenceEncoder, WindowEncoder
from sctg.labeling.head import RoleHead
from sctg.labeling.inputs import Inputs
from sctg.runtime.accelerators import prefers_int8
from sctg.runtime.aliases import Network, Tokenizer
from sctg.runtime.devices import choose_device, choose_precision, set_precision
from sctg.runtime.folder import ModelFolder
from sctg.runtime.networks import load_network, loading

if TYPE_CHECKING:
    from sctg.labeling.packed import PackedLabelerNetwork


class LabelerNetwork(torch.nn.Module):
    stack = staticmethod(torch.stack)

    def __init__(self, network: Network, tokenizer: Tokenizer, config: LabelerConfig) -> None:
        super().__init__()
        inputs = Inputs(network, tokenizer, config.cues, config.window)
        self.encoder = (WindowEncoder if config.window else SentenceEncoder)(network, inputs)
        sizes = self.encoder.hidden_size, len(config.cues), len(config.classes), config.readers
        self.head = RoleHead(*sizes, config.neighbours, centred=bool(config.window))

    def count_tokens(self, texts: Sequence[str]) -> int:
        return sum(map(len, self.encoder.inputs.token_ids([one_line(text) for text in texts])))

    def vectors(self, documents: Sequence[Sequence[str]], batch_size: int = 32) -> list[torch.Tensor]:
        """Encode documents, each its title and then its units."""
        return self.encoder.documents([list(map(one_line, texts)) for texts in documents], batch_size)

    def probabilities(self, documents: Sequence[torch.Tensor], temperature: float = 1.0) -> NDArray[np.float32]:
        return self.head.probabilities(documents, temperature).cpu().numpy()


def load_labeler_network(folder: ModelFolder, device: str, precision: str) -> "LabelerNetwork | PackedLabelerNetwork":
    """Load for inference. An encoder that the CPU can run without torch is packed, and kept for the next run."""
    where = choose_device(device, precision)
    with loading(folder.path):
        config = LabelerConfig(**folder.settings)
        encoder, tokenizer = load_network(folder, writes_text=False)
        network = LabelerNetwork(encoder, tokenizer, config)
        network.head.load_state_dict(load_file(folder.path / HEAD_FILE))
        if prefers_int8(device, precision):  # Training and a GPU have no need of numba.
            from sctg.labeling.packed import PackedLabelerNetwork
            from sctg.runtime.int8.packing import ENCODERS, is_packable_encoder, pack_encoder
            from sctg.runtime.int8.store import remember

            if is_packable_encoder(encoder):
                remember(folder, packed := pack_encoder(encoder), tokenizer)
                return PackedLabelerNetwork(packed, tokenizer, folder)
            if encoder.config.model_type in ENCODERS:
                precision = "int8"
        set_precision(encoder, choose_precision(precision, where))
        return network.to(where).eval().requires_grad_(False)
