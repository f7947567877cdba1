"""Real architectures with random weights, for a machine that cannot reach the hub."""

from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

EXAMPLES = Path(__file__).parent.parent / "examples" / "labelled.jsonl"
_END = "<|endoftext|>"
_AUTO_CLASSES = {"bert": "AutoModel", "t5": "AutoModelForSeq2SeqLM"}


def save_random(folder: Path, architecture: str, **sizes: Any) -> str:
    """The tokenizer is learned from the examples. Return the folder's path."""
    learned = ByteLevelBPETokenizer()
    learned.train([str(EXAMPLES)], vocab_size=2000, min_frequency=1, special_tokens=[_END], show_progress=False)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=learned, eos_token=_END, pad_token=_END)
    ends = dict.fromkeys(("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id"), 0)
    config = transformers.AutoConfig.for_model(architecture, **{"vocab_size": len(tokenizer), **ends, **sizes})
    torch.manual_seed(0)
    auto_class = getattr(transformers, _AUTO_CLASSES.get(architecture, "AutoModelForCausalLM"))
    auto_class.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
