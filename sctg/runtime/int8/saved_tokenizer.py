"""The part of a transformers tokenizer that inference uses, over the `tokenizers` library alone."""

from collections.abc import Iterable, Sequence
from typing import Any

import tokenizers

from sctg.runtime.aliases import Tokenizer


class SavedTokenizer:
    """It has no chat template."""

    def __init__(self, description: str, eos_token_id: int, unk_token_id: int, all_special_ids: list[int]) -> None:
        self.eos_token_id, self.unk_token_id, self.all_special_ids = eos_token_id, unk_token_id, all_special_ids
        self._inner = inner = tokenizers.Tokenizer.from_str(description)
        inner.no_padding()
        inner.no_truncation()
        inner.encode_special_tokens = True  # As `split_special_tokens` does.
        self.added_tokens_decoder, self.get_vocab = inner.get_added_tokens_decoder(), inner.get_vocab
        self._size: int = inner.get_vocab_size()

    @staticmethod
    def describe(tokenizer: Tokenizer) -> dict[str, Any]:
        """Return the arguments that make its like."""
        ids = {name: getattr(tokenizer, name) for name in ("eos_token_id", "unk_token_id", "all_special_ids")}
        return {"description": tokenizer.backend_tokenizer.to_str(), **ids}

    def __len__(self) -> int:
        return self._size

    def __call__(self, texts: Sequence[str], max_length: int, **_: object) -> dict[str, list[list[int]]]:
        self._inner.enable_truncation(max_length)
        encoded = [self.encode(text) for text in texts]
        self._inner.no_truncation()
        return {"input_ids": encoded}

    def encode(self, text: str, add_special_tokens: bool = True, **_: object) -> list[int]:
        return list(self._inner.encode(text, add_special_tokens=add_special_tokens).ids)

    def decode(self, ids: list[int], skip_special_tokens: bool, **_: object) -> str:
        return str(self._inner.decode(ids, skip_special_tokens))

    def convert_ids_to_tokens(self, ids: int | Iterable[int]) -> Any:
        return self._inner.id_to_token(ids) if isinstance(ids, int) else [*map(self._inner.id_to_token, ids)]
