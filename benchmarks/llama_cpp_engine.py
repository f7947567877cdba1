"""llama.cpp at Q8_0 as an engine under our own loop, so that it gets the same prompts, kept cache and batching."""

import ctypes
import tempfile
import weakref
from pathlib import Path

import gguf
import llama_cpp
import numpy as np
import torch
from numpy.typing import NDArray

from sctg.runtime.aliases import Network
from sctg.runtime.engines.spans import Span

_LONGEST_BATCH = 8192
_SILENCE = llama_cpp.llama_log_callback(lambda *_: None)


def write_gguf(network: Network, path: Path) -> None:
    config = network.config
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_vocab_size(config.vocab_size)
    writer.add_tokenizer_model("none")
    names, q8 = (
        gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers),
        gguf.GGMLQuantizationType.Q8_0,
    )
    for name, parameter in network.named_parameters():
        weight, target = parameter.detach().numpy(), names.get_name(name, try_suffixes=(".weight",))
        if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbouring features, and transformers halves.
            weight = weight.reshape(-1, 2, config.head_dim // 2, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
        if weight.ndim == 1:
            writer.add_tensor(target, weight)
        else:
            writer.add_tensor(target, gguf.quantize(weight, q8), raw_dtype=q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


class _Sequence:
    def __init__(self, number: int, capacity: int) -> None:
        self.number, self.capacity = number, capacity

    def move(self, slots: list[int], start: int) -> None:
        if slots != list(range(start, start + len(slots))):
            raise ValueError("this engine takes one candidate")


class LlamaCppEngine:
    """With `unified`, all sequences share one cache, and otherwise each has its own."""

    pads = False

    def __init__(
        self, network: Network, context: int, sequences: int, flash: bool = True, unified: bool = False
    ) -> None:
        llama_cpp.llama_log_set(_SILENCE, ctypes.c_void_p())
        llama_cpp.llama_backend_init()
        with tempfile.TemporaryDirectory() as folder:
            write_gguf(network, path := Path(folder) / "model.gguf")
            model = llama_cpp.llama_model_load_from_file(bytes(path), llama_cpp.llama_model_default_params())
        settings = llama_cpp.llama_context_default_params()
        settings.n_ctx, settings.n_seq_max, settings.n_batch = context * sequences, sequences, _LONGEST_BATCH
        settings.n_threads = settings.n_threads_batch = torch.get_num_threads()
        settings.flash_attn_type, settings.kv_unified = int(flash), unified
        self._context = llama_cpp.llama_init_from_model(model, settings)
        self._batch = llama_cpp.llama_batch_init(_LONGEST_BATCH, 0, 1)
        self._free, self._vocabulary = set(range(sequences)), network.config.vocab_size

    def new_cache(self, slots: int) -> _Sequence:
        sequence = _Sequence(min(self._free), slots)
        self._free.remove(sequence.number)
        weakref.finalize(sequence, self._free.add, sequence.number)
        return sequence

    def logits(self, spans: list[Span]) -> NDArray[np.float32]:
        batch, memory, rows = self._batch, llama_cpp.llama_get_memory(self._context), {}
        batch.n_tokens = 0
        # llama.cpp batches only sequences that come in the order of their numbers.
        for span in sorted(spans, key=lambda span: span.cache.number):
            llama_cpp.llama_memory_seq_rm(memory, span.cache.number, span.positions[0], -1)
            for token, position in zip(span.ids, span.positions, strict=True):
                row = batch.n_tokens
                batch.token[row], batch.pos[row], batch.logits[row] = token, position, False
                batch.n_seq_id[row], batch.seq_id[row][0] = 1, span.cache.number
                batch.n_tokens += 1
            rows[span.cache.number] = range(batch.n_tokens - span.wanted, batch.n_tokens)
        wanted = [row for span in spans for row in rows[span.cache.number]]
        for row in wanted:
            batch.logits[row] = True
        if status := llama_cpp.llama_decode(self._context, batch):
            raise RuntimeError(f"llama_decode returned {status}")
        pointers = (llama_cpp.llama_get_logits_ith(self._context, row) for row in wanted)
        return np.stack([np.ctypeslib.as_array(pointer, (self._vocabulary,)) for pointer in pointers])
