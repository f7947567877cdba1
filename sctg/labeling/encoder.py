"""A vector for each sentence, from any transformers encoder."""

from collections.abc import Iterator, Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from sctg.labeling.cues import cues_of
from sctg.models.devices import mixed_precision
from sctg.models.networks import Network, Tokenizer

POOLS = 3
_MAX_TOKENS = 128
_MAX_CHARACTERS = 16 * _MAX_TOKENS
# Padded tokens in one pass. A processor gains nothing from a bigger pass, and pays for the padding.
_PROCESSOR_PASS_TOKENS = 512


class SentenceEncoder(torch.nn.Module):
    """Pools three depths, since the last layer keeps a sentence's topic and drops its tense. Then come the cues."""

    def __init__(self, network: Network, tokenizer: Tokenizer, cues: Sequence[str]) -> None:
        super().__init__()
        self.network, self.tokenizer = network, tokenizer
        self.training_precision = "fp32"
        self.hidden_size: int = network.config.hidden_size
        self._cue_columns = {cue: column for column, cue in enumerate(cues)}
        # RoBERTa keeps two positions for itself.
        self._max_tokens = min(_MAX_TOKENS, getattr(network.config, "max_position_embeddings", 10**6) - 2)

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        heads = [text[:_MAX_CHARACTERS] for text in texts]
        encoded = self.tokenizer(heads, truncation=True, max_length=self._max_tokens, split_special_tokens=True)
        return [ids or [0] for ids in encoded["input_ids"]]

    def forward(self, texts: Sequence[str], batch_size: int = 32) -> torch.Tensor:
        ids = self.token_ids(texts)
        order = sorted(range(len(ids)), key=lambda index: len(ids[index]))
        pooled = torch.cat([self._pool(rows) for rows in self._batches([ids[index] for index in order], batch_size)])
        cues = torch.zeros(len(texts), len(self._cue_columns))
        for row, text in enumerate(texts):
            found = cues_of(text[:_MAX_CHARACTERS]) & self._cue_columns.keys()
            cues[row, [self._cue_columns[cue] for cue in found]] = 1.0
        return torch.cat([pooled[torch.tensor(order).argsort()], cues.to(pooled.device)], dim=1)

    def _batches(self, shortest_first: list[list[int]], size: int) -> Iterator[list[list[int]]]:
        on_processor = next(self.network.parameters()).is_cpu
        batch: list[list[int]] = []
        for row in shortest_first:
            if len(batch) == size or (on_processor and batch and (len(batch) + 1) * len(row) > _PROCESSOR_PASS_TOKENS):
                yield batch
                batch = []
            batch.append(row)
        yield batch

    def _pool(self, rows: list[list[int]]) -> torch.Tensor:
        device = next(self.network.parameters()).device
        padding = self.tokenizer.pad_token_id or 0
        ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=padding).to(device)
        lengths = torch.tensor([len(row) for row in rows], device=device)[:, None]
        mask = torch.arange(ids.shape[1], device=device) < lengths
        with mixed_precision(self.training_precision, device):
            states = self.network(input_ids=ids, attention_mask=mask.long(), output_hidden_states=True).hidden_states
        depth, real = len(states) - 1, mask[:, :, None]
        early = states[depth // 3].float().masked_fill(~real, -torch.inf).amax(1)
        middle, last = ((states[layer].float() * real).sum(1) / lengths for layer in (2 * depth // 3, depth))
        return torch.cat([early, middle, last], dim=1)
