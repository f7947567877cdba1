from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--metric": "What to measure. The flag can be repeated. The default is every metric that needs no model and "
        "that the records allow.",
        "--format": "Write lines for programs, or a table for people.",
        "--system NAME": "Name the system of each FILE, in order. Files with the same name are seeds of one system.",
        "--per-record": 'Write the records in place of the score lines, each with its own "scores".',
        **shared.SCHEMA,
        "--seed": "The seed for the intervals, the tests and the shuffles.",
    },
    "Settings of the metrics": {
        "--bins": "How many parts each document is cut into for divergence.",
        "--smoothing": "How divergence treats a role with no count: as the paper does, or as its authors' code does.",
        "--reference FILE": "Measure divergence from these labelled records, in place of each record's own units.",
        "--rouge-variant": "Which ROUGE to report, by its name in the rouge-score package.",
        "--perplexity-model NAME|DIR": "The causal language model that measures perplexity.",
        "--rater NAME|DIR": "The instruction-tuned model that rates fluency and coherence.",
        "--context": "How many tokens of a text the rater reads. The default is 1024, or 4096 with --endpoint.",
        **shared.DEVICE,
        "--batch-size": "How many texts a local model reads at once.",
    },
    "Comparing with people": {
        "--human": "Also score the records' own text, and that text shuffled, by accuracy, divergence and ingredients.",
        "--model NAME|DIR": "The labeller for --human. The default is the one that labelled the generated text.",
        "--correlate KEY": "Also report how each metric correlates with the rating under this key.",
        "--rating-sheet FILE": "Write the texts to a new CSV file for people to rate, shuffled and unattributed.",
        "--ratings FILE": "Read a rating sheet that has been filled in. The flag can be repeated.",
        **shared.ENCODING,
    },
    **shared.SERVER,
    **shared.FILTER,
}
EXAMPLE = """echo '{"text": "The mill shut on Monday.", "generated": {"text": "The mill shut on Friday."}}' |
  sctg-score --format table"""


@declare(sctg.score, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Measure generated text, labels or orders of facts.

    accuracy is the share of generated units in which the labeller found the planned role. divergence says how far
    the roles in each part of the drafts are from those of the reference. bleu and rouge compare a draft with the
    record's own text, and bleu with all its "references" instead if it has any.
    novelty is the share of content words that are new to their document.
    labels compares "role" with "gold", and order compares "facts" with "orders". ingredients is
    the share of a recipe's ingredients that its steps use. grounding is the share of drafts that pass sctg-check.

    Each score has a 95% interval, and a signature that records its settings. Several files are several systems, and
    each is tested against the first. The command reads its whole input before it writes.
    """
    sctg.score(sctg.read(*files), output=output, **flags)
