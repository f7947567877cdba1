"""sctg-train"""

import click

from sctg.cli import options, train_generator, train_labeler, train_orderer, train_planner
from sctg.cli.training_options import training_example


@click.group("train", epilog=options.example_section(training_example("labeler")), context_settings=options.SETTINGS)
@options.version
def command() -> None:
    """Train a model and write it to a folder.

    Training reads the whole input into memory. It reports on stdout, one JSON line at a time.
    """


command.add_command(train_labeler.command)
command.add_command(train_generator.command)
command.add_command(train_planner.command)
command.add_command(train_orderer.command)
