"""A cross-encoder that says whether a premise entails a claim."""

from collections.abc import Sequence

import torch

from sctg.core.errors import ModelError
from sctg.runtime.aliases import Network, Tokenizer
from sctg.runtime.attention import use_near_positions
from sctg.runtime.cache import cached_by_model
from sctg.runtime.devices import choose_device, set_precision
from sctg.runtime.folder import ModelFolder
from sctg.runtime.networks import load_network

Pair = tuple[str, str]
_TOKENS = 512


class EntailmentNetwork:
    def __init__(self, network: Network, tokenizer: Tokenizer, name: str) -> None:
        self.network, self._tokenizer = network, tokenizer
        columns = {label.lower(): column for column, label in network.config.id2label.items()}
        if "entailment" not in columns:
            raise ModelError(f"{name} is no entailment model: it has no class named entailment")
        self.column = columns["entailment"]
        use_near_positions(network)

    def count(self, pair: Pair) -> int:
        return int(self._encode([pair])["input_ids"].shape[1])

    def logits(self, pairs: Sequence[Pair]) -> torch.Tensor:
        return torch.as_tensor(self.network(**self._encode(pairs)).logits).float()

    @torch.inference_mode()
    def probabilities(self, pairs: Sequence[Pair]) -> list[float]:
        return self.logits(pairs).softmax(1)[:, self.column].tolist()

    def _encode(self, pairs: Sequence[Pair]) -> dict[str, torch.Tensor]:
        premises, claims = (list(side) for side in zip(*pairs, strict=True))
        options = {"padding": True, "truncation": True, "max_length": _TOKENS, "split_special_tokens": True}
        return dict(self._tokenizer(premises, claims, return_tensors="pt", **options).to(self.network.device))


@cached_by_model
def load_entailment(model: ModelFolder | str, device: str = "auto") -> EntailmentNetwork:
    where, (network, tokenizer) = choose_device(device), load_network(model, writes_text=False, classifies=True)
    # Only DeBERTa's verdicts have been measured in int8.
    if where.type == "cpu" and network.config.model_type == "deberta-v2":
        set_precision(network, "int8")
    return EntailmentNetwork(network.to(where), tokenizer, model if isinstance(model, str) else model.name)
