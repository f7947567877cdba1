"""The loss of a model that writes text."""

import inspect
from collections.abc import Iterator, Sequence

import torch
from torch.nn.functional import cross_entropy, softplus
from torch.nn.utils.rnn import pad_sequence

from sctg.runtime.aliases import Network
from sctg.runtime.attention import use_plain_products
from sctg.runtime.batch_limit import BatchLimit
from sctg.runtime.devices import freeze_in_precision, mixed_precision
from sctg.runtime.distributed import ProcessGroup
from sctg.runtime.sequences import IGNORED, CausalExample, GeneratorExample

# Padded tokens in one forward pass. A CPU gains nothing from a bigger pass, and pays for the padding.
_PASS_TOKENS = {"cpu": 512, "mps": 2048, "cuda": 8192}


class GeneratorTask:
    buckets = True

    def __init__(
        self, network: Network, device: torch.device, precision: str = "fp32", discriminative: float = 0
    ) -> None:
        self.processes, self.limit, self._precision = ProcessGroup(device), BatchLimit(), precision
        self.network, self.pass_tokens = network.to(device), _PASS_TOKENS[device.type]
        self._device, self._discriminative = device, discriminative
        # Only where examples are read twice, since it rounds differently, and other runs must stay repeatable.
        if discriminative and precision == "bf16" and device.type == "cpu":
            use_plain_products(network)
        freeze_in_precision(network, precision)
        bare = network.get_base_model() if hasattr(network, "get_base_model") else network
        self._skips_logits = "logits_to_keep" in inspect.signature(bare.forward).parameters

    def losses(self, batch: Sequence[GeneratorExample]) -> Iterator[torch.Tensor]:
        waiting = sorted(batch, key=lambda example: example.tokens, reverse=True)
        while waiting:
            size = min(self.limit.size, max(1, self.pass_tokens // waiting[0].tokens))
            part, waiting = waiting[:size], waiting[size:]
            causal = [example for example in part if isinstance(example, CausalExample)]
            with mixed_precision(self._precision, self._device):
                loss = self._causal(causal) if causal else self._seq2seq(part)
            yield loss

    def metrics(self, examples: Sequence[GeneratorExample]) -> dict[str, float]:
        summed = sum(loss.item() for loss in self.losses(examples))
        return {"loss": summed / sum(example.targets for example in examples)}

    def _padded(self, rows: Sequence[Sequence[float]], value: int = 0) -> torch.Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value).to(self._device)

    def _causal(self, part: Sequence[CausalExample]) -> torch.Tensor:
        # Padding is on the right, where no real token looks, so it needs no mask.
        inputs = {"input_ids": self._padded([example.ids for example in part])}
        labels = self._padded([example.labels for example in part], IGNORED)
        if any(any(example.branches) for example in part):
            branches = self._padded([example.branches for example in part])
            visible = ((branches[:, None, :] == 0) | (branches[:, None, :] == branches[:, :, None])).tril()
            inputs["attention_mask"] = torch.where(visible, 0.0, torch.finfo(torch.float32).min)[:, None]
            inputs["position_ids"] = self._padded([example.positions for example in part])
        kept = (labels != IGNORED).any(0)
        if self._skips_logits:
            logits = self.network(**inputs, logits_to_keep=kept.nonzero()[:, 0], use_cache=False).logits
        else:
            logits = self.network(**inputs, use_cache=False).logits[:, kept]
        losses = torch.zeros(labels.shape, device=self._device)
        losses[:, kept] = _token_losses(logits, labels[:, kept])
        loss = (losses * self._padded([example.weights for example in part])).sum()
        for row, example in zip(losses, part, strict=True):
            # As in GeDi: the cross-entropy of telling the unit's own role from the wrong one by Bayes' rule.
            for wrong, own, length in example.contrasts:
                gap = row[own : own + length].sum() - row[wrong : wrong + length].sum()
                loss = loss + self._discriminative * example.weights[own] * softplus(gap)
        return loss

    def _seq2seq(self, part: Sequence[GeneratorExample]) -> torch.Tensor:
        labels = self._padded([example.labels for example in part], IGNORED)
        ids = self._padded([example.ids for example in part])
        mask = self._padded([[1] * len(example.ids) for example in part])
        logits = self.network(input_ids=ids, attention_mask=mask, labels=labels, use_cache=False).logits
        return _token_losses(logits, labels).sum()


def _token_losses(logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    losses = cross_entropy(logits.flatten(0, 1).float(), labels.flatten(), ignore_index=IGNORED, reduction="none")
    return losses.view_as(labels)
