from collections.abc import Mapping
from typing import Any

import click

import sctg
from sctg.api.train_checker import CHECKER_RATES
from sctg.api.train_generator import LEARNING_RATES as GENERATOR_RATES
from sctg.api.train_labeler import LEARNING_RATES as LABELER_RATES
from sctg.api.train_writer import VERIFIER_RATES, WRITER_RATES
from sctg.cli import shared
from sctg.cli.flags import SETTINGS, Flags, declare, example_section, version

EXAMPLE = """echo '{"title": "Mill shuts", "units": [{"text": "Orley mill shut.", "role": "main_event"}]}' |
  sctg-train KIND -o my-KIND"""
INPUT = {"Input": shared.BAD_RECORDS}
FOLDER = {
    "-o --output DIR": "The model folder to write.",
    "--overwrite": "Replace the model in the folder, once the new one is finished.",
    "--validation FILE": "Also report how the model does on these records.",
}


def network_flags(own: Mapping[str, str], examples: str, rates: Mapping[str, float], has_schema: bool = True) -> Flags:
    usual_rates = ", ".join(f"{rate:g} for {method}" for method, rate in rates.items())
    return {
        "Common options": {
            **FOLDER,
            "--resume": "Go on from the checkpoint in the folder, or start if there is none.",
            "--base NAME|DIR": "The hub model or the folder to start from.",
            **(shared.SCHEMA if has_schema else {}),
            "--seed": "The seed for the first weights, the order of the data and dropout.",
        },
        **({"What it learns": own} if own else {}),
        "Optimisation": {
            "--tune": "How much of the base model learns: a LoRA adapter, all of it, or (for a labeller) none of it.",
            "--lora-rank": "The rank of the adapter.",
            "--lora-layers": "Adapt only the top N layers, which is faster. The default is all of them.",
            "--epochs": "How many passes to make over the input.",
            "--steps": "Stop after this many updates, in place of --epochs.",
            "--batch-size": f"How many examples each update has. An example is {examples}.",
            "--learning-rate": f"The highest learning rate of AdamW. The default is {usual_rates}.",
            "--schedule": "decay warms the rate up, holds it, and lets it fall to zero. constant keeps it the same.",
            "--weight-decay": "The weight decay of AdamW.",
            "--report-every": "How many steps pass between reports of the loss.",
            "--checkpoint-every": "How many steps pass between checkpoints.",
            **shared.DEVICE,
            "--precision": "The number format of the forward pass. auto is bf16 where the hardware has it.",
        },
        **INPUT,
    }


LABELER = {
    "--neighbours/--no-neighbours": "Read each unit with the title and its neighbours, or alone as in the paper.",
    "--spans": "Learn from parts of units too, without neighbours. Such a labeller suits sctg-generate --guide.",
    "--window": "Let the encoder read N tokens of a document at once, in place of one unit. This suits --tune lora.",
    "--depth": "Keep only the first N layers of the encoder, for a faster labeller.",
    "--moved": "The share of documents to read with some units moved, so that the labeller leans less on position.",
    "--anchor ROLE": "A role that nearly every document has. The labeller then favours its likeliest unit for it.",
    "--readers": "How many small networks vote on each role, on top of the encoder.",
    "--head-learning-rate": "The learning rate of those networks, when the encoder learns too.",
}


@declare(
    sctg.train_labeler,
    network_flags(LABELER, "a document, or a unit with --no-neighbours", LABELER_RATES),
    EXAMPLE.replace("KIND", "labeler"),
)
def labeler(files: tuple[str, ...] = (), **flags: Any) -> None:
    """Train a labeller on records whose units have roles.

    It reads the whole input into memory, and reports the loss on stdout, one JSON line at a time.
    """
    sctg.train_labeler(sctg.read(*files), **flags)


GENERATOR = {
    "--mode": f"{shared.MODE_HELP} Records take the given modes in turn, so repeat one to give it more weight. The "
    "default is local, past and full. Pairs have their own mode.",
    "--layout": "How the prompt is laid out. The default is that of the pairs, or inline, or paper for T5.",
    **shared.DEFINITIONS,
    "--unit": "What the units of the records are.",
    "--context": "How many tokens the model sees at once.",
    "--max-unit-tokens": "Learn only the first N tokens of each unit.",
    "--min-confidence": "Show a unit without its role if the labeller's confidence in that role is below this.",
    "--role-dropout": "Show this share of the other units without a role too. sctg-generate --guidance-scale needs it.",
    "--balance": "Give rare roles more weight in the loss: with 0 each unit counts alike, and with 1 each role does.",
    "--discriminative": "The weight of a second loss, which makes a unit likelier under its own role than a wrong one.",
}


@declare(
    sctg.train_generator,
    network_flags(GENERATOR, "a document in the inline layout, and a unit in the paper layout", GENERATOR_RATES),
    EXAMPLE.replace("KIND", "generator"),
)
def generator(files: tuple[str, ...] = (), **flags: Any) -> None:
    """Train a generator on labelled records, or on pairs from sctg-make-instructions.

    The base may be a causal model, such as GPT-2 or SmolLM2, or an encoder-decoder, such as Flan-T5.
    It reads the whole input into memory, and reports the loss on stdout, one JSON line at a time.
    """
    sctg.train_generator(sctg.read(*files), **flags)


WRITER_EXAMPLE = """echo '{"title": "Varn ewer", "facts": {"maker": "Teo Lind"}, "text": "Varn ewer is by Teo Lind."}' |
  sctg-train KIND -o my-KIND"""


@declare(
    sctg.train_writer,
    network_flags({}, "one text", WRITER_RATES, has_schema=False),
    WRITER_EXAMPLE.replace("KIND", "writer"),
)
def writer(files: tuple[str, ...] = (), **flags: Any) -> None:
    """Train a fact writer on records that have "facts", and "references" or "text".

    It learns from the sentences that tell their facts exactly, and reports how many those are.
    It reads the whole input into memory, and reports the loss on stdout, one JSON line at a time.
    """
    sctg.train_writer(sctg.read(*files), **flags)


@declare(
    sctg.train_verifier,
    network_flags({}, "a sentence with its facts", VERIFIER_RATES, has_schema=False),
    WRITER_EXAMPLE.replace("KIND", "verifier"),
)
def verifier(files: tuple[str, ...] = (), **flags: Any) -> None:
    """Train a verifier, which judges whether a sentence tells its facts rightly.

    It takes the same records as a writer does, and makes the wrong sentences itself. The base is an entailment model.
    It reads the whole input into memory, and reports the loss on stdout, one JSON line at a time.
    """
    sctg.train_verifier(sctg.read(*files), **flags)


CHECKER_EXAMPLE = """printf '{"text": "The mill shut.", "generated": {"text": "It %s."}, "faithful": %s}\\n' \\
  closed true opened false | sctg-train checker -o my-checker"""


@declare(
    sctg.train_checker, network_flags({}, "a claim with its evidence", CHECKER_RATES, has_schema=False), CHECKER_EXAMPLE
)
def checker(files: tuple[str, ...] = (), **flags: Any) -> None:
    """Train a checker for sctg-check --entail, on records that have a source, "generated" and "faithful".

    "faithful" is true if the source supports all of the draft. Drafts of one sentence teach the most.
    It reads the whole input into memory, and reports the loss on stdout, one JSON line at a time.
    """
    sctg.train_checker(sctg.read(*files), **flags)


STYLE = {
    "-o --output FILE": "The style file to write.",
    "--overwrite": "Replace the file, with any corrections that were made in it.",
    "--validation FILE": "Report how much of these records the style can tell. The default is to hold out a fifth.",
    "--locale NAME": "The locale of the texts, such as en_GB or de_DE. The default is a guess from the texts.",
    "--model NAME|DIR": "The fact writer that drafts a style when the records have no texts.",
    **shared.DEVICE,
    "--seed": "The seed for the sample, if there are more than 3,000 texts.",
}
STYLE_EXAMPLE = """printf '{"title": "%s", "facts": {"maker": "%s"}, "text": "%s is by %s."}\\n' \\
  Jug Lind Jug Lind Ewer Marr Ewer Marr | sctg-train style -o house.toml"""


@declare(sctg.train_style, {"Options": STYLE, **INPUT}, STYLE_EXAMPLE)
def style(files: tuple[str, ...] = (), **flags: Any) -> None:
    """Learn a house style from records that have "facts", and "references" or "text".

    It keeps the sentences that recur, in a file that an editor can correct and sctg-generate --style can write with.
    If no record has a text, the fact writer drafts some. It reads the whole input into memory.
    """
    sctg.train_style(sctg.read(*files), **flags)


PLANNER = {**FOLDER, **shared.SCHEMA, "--seed": "The seed for the plans in the report. Training itself needs none."}


@declare(sctg.train_planner, {"Options": PLANNER, **INPUT}, EXAMPLE.replace("KIND", "planner"))
def planner(files: tuple[str, ...] = (), **flags: Any) -> None:
    """Learn from labelled records which roles tend to follow which.

    It reads the whole input into memory, then draws 200 plans and reports how much they resemble the records.
    """
    sctg.train_planner(sctg.read(*files), **flags)


ORDERER = {
    **FOLDER,
    "--method": "How to learn. The default is ranker. tree is CART, where the paper has C4.5. Repeat the flag to "
    "compare methods with --folds; the first one is kept.",
    "--order A,B,C": "The order of types for the method fixed.",
    "--folds": "Cross-validate in N folds, with paired t-tests against majority, and fixed if --order is given.",
    "--group-by KEY": "Keep the records that have the same value under this key in one fold.",
    "--plot FILE": "Draw the accuracy at each position, as PNG, SVG or PDF.",
    "--rules": "Print what was learned, as rules that a person can read.",
    "--format": "Report for programs or for people. The default is jsonl, or table with --rules.",
    "--seed": "The seed for the folds and the intervals.",
}
ORDERER_EXAMPLE = """echo '{"facts": {"kind": "jug", "period": "Late Orley", "material": "clay"}}' |
  sctg-train orderer -o my-orderer"""


@declare(sctg.train_orderer, {"Options": ORDERER, **INPUT}, ORDERER_EXAMPLE)
def orderer(files: tuple[str, ...] = (), **flags: Any) -> None:
    """Learn in what order facts are best told.

    It reads records with "facts", or the text files of sctg-render --format facts, all into memory.
    The right orders are those in "orders", or else the order in which the facts stand.
    """
    sctg.train_orderer(sctg.read(*files), **flags)


@click.group(
    "train",
    commands=[labeler, generator, planner, orderer, writer, verifier, checker, style],
    epilog=example_section(EXAMPLE.replace("KIND", "labeler")),
    context_settings=SETTINGS,
)
@version
def command() -> None:
    """Train a model and write it to a folder.

    Training reads the whole input into memory. It reports on stdout, one JSON line at a time.
    """
