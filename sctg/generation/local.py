"""What the back ends that run a model in this process share."""

from sctg.models.networks import Network
from sctg.models.tokens import Codec


class LocalModel:
    def __init__(self, network: Network, codec: Codec) -> None:
        self.network, self.codec = network, codec
        self.count, self.prompt_room = codec.count, codec.prompt_room
        tokenizer, configured = codec.tokenizer, network.generation_config.eos_token_id
        ends = {tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])}
        vocabulary = range(network.get_output_embeddings().weight.shape[0])
        special = {token for token, added in tokenizer.added_tokens_decoder.items() if added.special}
        unnamed = vocabulary[len(tokenizer) :]
        self.end_tokens = sorted(token for token in ends if token in vocabulary)
        self.never = sorted(
            token for token in {*special, *tokenizer.all_special_ids, *unnamed} - ends if token in vocabulary
        )
        line_breaks = {ids[0] for ids in map(codec.encode, ("\n", "\n\n")) if len(ids) == 1}
        self.never_first = sorted({*self.end_tokens, *line_breaks})
