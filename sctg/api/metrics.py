"""Make the metrics that `score` is asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Literal, get_args

from sctg.api.arguments import Context, Device, FilePath, Positive, Range, Records
from sctg.api.defaults import given_schema, schema_for_run
from sctg.api.job import Job
from sctg.api.loading import asker, check_device, check_model
from sctg.api.server import Server
from sctg.core.errors import SchemaError, SctgError
from sctg.core.records import Record
from sctg.core.schema import Schema
from sctg.runtime.catalog import find_folder
from sctg.scoring.metric import Metric

ModelFree = Literal[
    "accuracy", "divergence", "bleu", "rouge", "repetition", "novelty", "labels", "order", "ingredients", "grounding"
]
Rated = Literal["fluency", "coherence"]
MetricName = ModelFree | Literal["perplexity"] | Rated


@dataclass(frozen=True)
class MetricOptions:
    bins: Annotated[int, Range(1, 1000)] = 10
    smoothing: Literal["add-one", "epsilon"] = "add-one"
    reference: FilePath | Records | None = None
    rouge_variant: Literal["rougeL", "rougeLsum", "rouge1", "rouge2"] = "rougeL"
    perplexity_model: FilePath = "openai-community/gpt2"
    rater: FilePath | None = None
    context: Context | None = None
    schema: FilePath | None = None
    device: Device = "auto"
    batch_size: Positive = 1

    def check(self, names: Sequence[str], server: Server | None) -> None:
        """Refuse a schema, device or model that is not there, without loading it."""
        given_schema(self.schema)
        check_device(self.device)
        if "perplexity" in names:
            check_model(find_folder(str(self.perplexity_model)) or str(self.perplexity_model))
        check_model(str(self.rater) if self.rater and not server else None)


@dataclass
class MetricMaker:
    """Makes each metric when it is asked for, so that nothing is imported or loaded in vain."""

    job: Job
    first: Record
    server: Server | None
    options: MetricOptions

    @cached_property
    def schema(self) -> Schema:
        return schema_for_run(given_schema(self.options.schema), self.first)

    def make(self, name: str, asked: bool = True) -> Metric:
        from sctg.api.grounding import Grounding
        from sctg.scoring.accuracy import Accuracy, Labels
        from sctg.scoring.divergence import Divergence
        from sctg.scoring.faithfulness import Ingredients
        from sctg.scoring.novelty import Novelty
        from sctg.scoring.order import Order
        from sctg.scoring.overlap import Bleu, Repetition, Rouge

        options, fields = self.options, self.job.fields
        makers: dict[str, Callable[[], Metric]] = {
            "accuracy": Accuracy,
            "divergence": lambda: Divergence(self.schema, options.bins, options.smoothing, self._reference_roles()),
            "bleu": lambda: Bleu(fields),
            "rouge": lambda: Rouge(options.rouge_variant, fields),
            "repetition": Repetition,
            "novelty": Novelty,
            "labels": Labels,
            "order": Order,
            "ingredients": lambda: Ingredients(fields),
            "grounding": lambda: Grounding(fields, asked),
            "perplexity": self._perplexity,
            **dict.fromkeys(get_args(Rated), lambda: self._rating(name)),
        }
        return makers[name]()

    def model_free(self) -> Iterator[Metric]:
        for name in get_args(ModelFree):
            try:
                yield self.make(name, asked=False)
            except SchemaError:
                if self.options.schema or self.options.reference:
                    raise

    def _reference_roles(self) -> Sequence[list[str]] | None:
        from sctg.scoring.divergence import role_sequence

        if self.options.reference is None:
            return None
        sequences = list(self.job.read_other(self.options.reference).map(partial(role_sequence, schema=self.schema)))
        if not any(sequences):
            raise SctgError("the reference has no unit with a role")
        return sequences

    def _perplexity(self) -> Metric:
        from sctg.scoring.perplexity import Perplexity

        name = str(self.options.perplexity_model)
        return Perplexity(find_folder(name) or name, self.options.device, self.options.batch_size)

    def _rating(self, name: str) -> Metric:
        from sctg.scoring.rating import Rating

        options, rater = self.options, str(self.options.rater)
        ask = asker(rater, self.schema, self.server, options.context, options.device, options.batch_size)
        return Rating(name, self.schema, rater, ask)
