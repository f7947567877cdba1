"""The flags of sctg-score that choose and set up its metrics."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.cli.server_options import ask_server
from sctg.core.errors import SctgError
from sctg.core.records import Record
from sctg.core.schema import Schema
from sctg.generation.asking import Ask, ask
from sctg.generation.settings import Wishes, settle
from sctg.models.catalog import find_folder
from sctg.scoring.metric import Metric

MODEL_FREE = ("accuracy", "divergence", "bleu", "rouge", "repetition", "labels", "order", "ingredients", "grounding")
RATED = ("fluency", "coherence")
NAMES = (*MODEL_FREE, "perplexity", *RATED)

metric_flags = options.stack(
    click.option("--bins", type=click.IntRange(1, 1000), metavar="N", default=10, help="Positions, for divergence."),
    click.option(
        "--smoothing",
        type=click.Choice(["add-one", "epsilon"]),
        default="add-one",
        help="For divergence: as in the paper, or as in its authors' code.",
    ),
    click.option(
        "--reference", metavar="FILE", help="For divergence: labelled records to use, and not each record's own."
    ),
    click.option(
        "--rouge-variant",
        type=click.Choice(["rougeL", "rougeLsum", "rouge1", "rouge2"]),
        default="rougeL",
        help="As the rouge-score package names them.",
    ),
    click.option("--perplexity-model", metavar="NAME|DIR", default="openai-community/gpt2", help="Any causal model."),
    click.option("--rater", metavar="NAME|DIR", help="The instruction-tuned model that rates fluency and coherence."),
    click.option(
        "--context",
        type=click.IntRange(32, 2**17),
        metavar="N",
        show_default="1024, or 4096 with --endpoint",
        help="Tokens that the rater reads. A longer text loses its end.",
    ),
    options.schema,
    options.device,
    click.option(
        "--batch-size",
        type=options.POSITIVE,
        metavar="N",
        default=1,
        help="Texts that a local language model reads at once.",
    ),
)


@dataclass
class MetricMaker:
    """Makes each metric when it is asked for, so that nothing is imported or loaded in vain."""

    job: Job
    first: Record
    server: dict[str, Any] | None
    bins: int
    smoothing: str
    reference: str | None
    rouge_variant: str
    perplexity_model: str
    rater: str | None
    context: int | None
    schema_name: str | None
    device: str
    batch_size: int

    @cached_property
    def schema(self) -> Schema:
        return options.schema_for_run(options.given_schema(self.schema_name), self.first)

    def make(self, name: str, asked: bool = True) -> Metric:
        from sctg.scoring.accuracy import Accuracy, Labels
        from sctg.scoring.divergence import Divergence
        from sctg.scoring.grounding import Grounding, Ingredients
        from sctg.scoring.order import Order
        from sctg.scoring.overlap import Bleu, Repetition, Rouge
        from sctg.scoring.rating import Rating

        makers: dict[str, Callable[[], Metric]] = {
            "accuracy": Accuracy,
            "divergence": lambda: Divergence(self.schema, self.bins, self.smoothing, self._reference_roles()),
            "bleu": lambda: Bleu(self.job.fields),
            "rouge": lambda: Rouge(self.rouge_variant, self.job.fields),
            "repetition": Repetition,
            "labels": Labels,
            "order": Order,
            "ingredients": lambda: Ingredients(self.job.fields),
            "grounding": lambda: Grounding(self.job.fields, asked),
            "perplexity": self._perplexity,
            **dict.fromkeys(RATED, lambda: Rating(name, self.schema, str(self.rater), self._ask)),
        }
        return makers[name]()

    def _reference_roles(self) -> Sequence[list[str]] | None:
        from sctg.scoring.divergence import role_sequence

        if self.reference is None:
            return None
        sequences = list(self.job.read([self.reference]).map(partial(role_sequence, schema=self.schema)))
        if not any(sequences):
            raise SctgError(f"the reference {self.reference} has no unit with a role")
        return sequences

    def _perplexity(self) -> Metric:
        from sctg.scoring.perplexity import Perplexity

        return Perplexity(find_folder(self.perplexity_model) or self.perplexity_model, self.device, self.batch_size)

    @cached_property
    def _ask(self) -> Ask:
        rater = str(self.rater)
        if self.server:
            return ask_server(self.server, rater, self.schema, self.context)
        from sctg.generation.loading import load_backend

        settings = settle(Wishes(temperature=0, context=self.context), rater, self.schema, can_rank=False)
        return partial(ask, load_backend(rater, settings, self.device, self.batch_size))
