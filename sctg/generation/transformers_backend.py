"""transformers' own `generate`, one request at a time: for beams, encoder-decoders and unusual architectures."""

from typing import Any

import torch
from transformers import GenerationConfig, LogitsProcessorList, StoppingCriteriaList

from sctg.generation.backend import Request
from sctg.generation.local import LocalModel
from sctg.models.networks import Network
from sctg.models.tokens import Codec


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

    def submit(self, document: int, request: Request) -> None:
        self._waiting[document] = request

    def collect(self) -> dict[int, list[str]]:
        document, request = self._waiting.popitem()
        return {document: self._generate(request)}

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

        def penalise(rows: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            histories = (prompt[0].tolist() + row for row in rows[:, start:].tolist())
            pairs = zip(scores, histories, strict=True)
            return torch.stack([self.penalise_phrases(row, ids, decoding.phrase_penalty) for row, ids in pairs])

        decoding = request.decoding
        search: dict[str, Any] = {"do_sample": False, "num_beams": decoding.beams}
        if decoding.samples:
            temperature = max(float(decoding.temperature), 1e-6)
            search = {"do_sample": True, "temperature": temperature, "top_p": decoding.top_p, "top_k": decoding.top_k}
        torch.manual_seed(request.seed)
        rows = self.network.generate(
            input_ids=prompt,
            attention_mask=torch.ones_like(prompt),
            max_new_tokens=request.max_tokens,
            num_return_sequences=request.count,
            logits_processor=LogitsProcessorList([penalise]),
            stopping_criteria=StoppingCriteriaList([finished]),
            **search,
        )
        return texts(rows)
