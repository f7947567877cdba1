"""A wrapper around a transformers tokenizer, with which users' text never becomes a special token."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from sctg.core.errors import ModelError
from sctg.runtime.aliases import Network, Tokenizer
from sctg.runtime.replies import with_thinking_closed

_PLACEHOLDER = "SCTGPROMPT"
_ASCII_FORMS = str.maketrans({"⁄": "/", "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-"})
# What is dropped here would change a quantity: "½" must not become "12", nor "<5" become "5".
_SPELLED_OUT = {"<": " less than ", "~": " about ", "{": "(", "}": ")", "¥": " yen ", "₹": " rupees ", "×": "x"}
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9\s]")


class Codec:
    """A generator's tokenizer. With `chat`, a prompt is one user turn of the model's chat template."""

    def __init__(self, network: Network, tokenizer: Tokenizer, context: int, chat: bool = False) -> None:
        self.tokenizer = tokenizer
        self.encoder_decoder = bool(network.config.is_encoder_decoder)
        self.context = min(context, getattr(network.config, "max_position_embeddings", None) or context)
        self.encode = lru_cache(maxsize=4096)(self._encode)
        self._safe_form = lru_cache(maxsize=4096)(self._find_safe_form)
        # Byte-level tokenizers can write anything. T5's cannot.
        self._lossy = self.decode(self._raw_ids("{½東")).strip() != "{½東"
        self.prefix, self.suffix = self._frame(chat and bool(tokenizer.chat_template) and not self.encoder_decoder)

    def _raw_ids(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False))

    def _encode(self, text: str) -> tuple[int, ...]:
        if self._lossy:
            text = _NOT_PLAIN.sub(lambda found: self._safe_form(found[0]), _spell_fractions(text))
        return tuple(self._raw_ids(text))

    def _find_safe_form(self, character: str) -> str:
        bare = "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
        for form in (character, _SPELLED_OUT.get(character, bare.translate(_ASCII_FORMS))):
            if self.tokenizer.unk_token_id not in self._raw_ids(form):
                return form
        return character

    def _frame(self, chat: bool) -> tuple[list[int], list[int]]:
        """Return the special tokens that go before and after a prompt."""
        if chat:
            turn = [{"role": "user", "content": _PLACEHOLDER}]
            # A model that thinks first would spend its few tokens on that.
            options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
            framed = self.tokenizer.apply_chat_template(turn, **options)
            before, _, after = with_thinking_closed(framed).partition(_PLACEHOLDER)
            prefix, suffix = (self.tokenizer.encode(part, add_special_tokens=False) for part in (before, after))
            return prefix, suffix
        bare, framed = self._raw_ids("a"), self.tokenizer.encode("a")
        if not bare or bare[0] not in framed:
            raise ModelError("the model has no usable tokenizer")
        start = framed.index(bare[0])
        return framed[:start], framed[start + len(bare) :] if self.encoder_decoder else []

    def count(self, text: str) -> int:
        return len(self.encode(text))

    def prompt_ids(self, pieces: Iterable[str]) -> list[int]:
        """Encode each piece apart, so that a prompt that grows keeps the tokens it had."""
        return [*self.prefix, *(token for piece in pieces for token in self.encode(piece)), *self.suffix]

    def prompt_room(self, completion_tokens: int) -> int:
        """Return how many tokens a prompt's pieces may take. An encoder has the context to itself."""
        return self.context - len(self.prefix) - len(self.suffix) - (0 if self.encoder_decoder else completion_tokens)

    def opens_word(self, token: int) -> bool:
        """Byte-level tokenizers write the space before a word as Ġ, and SentencePiece as ▁."""
        return str(self.tokenizer.convert_ids_to_tokens(token)).startswith(("Ġ", "▁"))

    def decode(self, ids: Iterable[int]) -> str:
        return str(self.tokenizer.decode(list(ids), skip_special_tokens=True, clean_up_tokenization_spaces=False))


def _spell_fractions(text: str) -> str:
    """Write "1½" as "1 1/2"."""
    apart = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    spelled = re.sub("[¼-¾⅐-⅞]", lambda found: unicodedata.normalize("NFKC", found[0]), apart)
    return spelled.replace("⁄", "/")
