"""transformers' own `generate`, one request at a time: for beams and unusual architectures."""

import sys
from dataclasses import replace
from typing import Any

import torch
from transformers import GenerationConfig, LogitsProcessorList, StoppingCriteriaList

from sctg.runtime.aliases import Network
from sctg.runtime.backend import Request
from sctg.runtime.backends.local import LocalModel
from sctg.runtime.batch_limit import smaller_batch
from sctg.runtime.isolation import quiet, seeded
from sctg.runtime.tokens import Codec


class TransformersBackend(LocalModel):
    capacity = 1

    def __init__(self, network: Network, codec: Codec) -> None:
        super().__init__(network, codec)
        # A model's own defaults, such as a repetition penalty, would act behind the user's flags.
        network.generation_config = GenerationConfig(
            eos_token_id=self.end_tokens or None,
            pad_token_id=next(iter(self.end_tokens), 0),
            decoder_start_token_id=network.generation_config.decoder_start_token_id,
            suppress_tokens=self.never or None,
            begin_suppress_tokens=self.never_first or None,
        )
        self._waiting: dict[int, Request] = {}
        self._most_samples = sys.maxsize

    def submit(self, document: int, request: Request) -> None:
        self._waiting[document] = request

    def collect(self) -> dict[int, list[str]]:
        document, request = self._waiting.popitem()
        texts: list[str] = []
        while len(texts) < request.count:
            # A search cannot be done in parts, but samples can.
            count = min(request.count - len(texts), self._most_samples if request.decoding.samples else request.count)
            try:
                with quiet(), seeded(request.seed + len(texts), self.network.device):
                    texts += self._generate(replace(request, count=count))
            except RuntimeError as error:
                self._most_samples = smaller_batch(count if request.decoding.samples else 1, error)
        return {document: texts}

    def release(self, document: int) -> None:
        self._waiting.pop(document, None)

    @torch.inference_mode()
    def _generate(self, request: Request) -> list[str]:
        prompt = torch.tensor([self.codec.prompt_ids(request.prompt)], device=self.network.device)
        start = 1 if self.codec.encoder_decoder else prompt.shape[1]

        def texts(rows: torch.Tensor) -> list[str]:
            return [self.codec.decode(row) for row in rows[:, start:].tolist()]

        def finished(rows: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
            return torch.tensor([request.finished(text) for text in texts(rows)], device=rows.device)

        def adjust(rows: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            lowered = scores.clone()
            for row, written in zip(lowered, rows[:, start:].tolist(), strict=True):
                for tokens, amount in self.penalties(prompt[0].tolist(), written, request):
                    row[tokens] -= amount
                if request.guidance or request.allows:
                    steered = row.float().cpu().numpy()
                    if request.guidance:
                        self.steer(steered, written, request.guidance)
                    if request.allows and not request.finished(self.codec.decode(written)):
                        self.constrain(steered, written, request.allows, 4 * decoding.beams)
                    row.copy_(torch.from_numpy(steered))
            return lowered

        decoding = request.decoding
        search: dict[str, Any] = {"do_sample": False, "num_beams": decoding.beams}
        if decoding.samples:
            temperature = max(float(decoding.temperature), 1e-6)
            search = {"do_sample": True, "temperature": temperature, "top_p": decoding.top_p, "top_k": decoding.top_k}
        rows = self.network.generate(
            input_ids=prompt,
            attention_mask=torch.ones_like(prompt),
            max_new_tokens=request.max_tokens,
            num_return_sequences=request.count,
            logits_processor=LogitsProcessorList([adjust]),
            stopping_criteria=StoppingCriteriaList([finished]),
            **search,
        )
        return texts(rows)
