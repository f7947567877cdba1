"""Names for what transformers loads. Importing them does not import transformers, which takes seconds."""

from typing import Any

# Networks and tokenizers come from transformers' Auto classes, which have no common static type.
Network = Any
Tokenizer = Any
# A row of scores for each of some tokens: a numpy array, or a tensor that is still on its device.
Logits = Any
