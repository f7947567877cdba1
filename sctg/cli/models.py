"""sctg-models"""

from sctg.cli import options
from sctg.cli.base import Output
from sctg.models.catalog import describe, shipped_models


@options.command("models", example="sctg-models")
@options.output
def command(output: str) -> None:
    """List the models that ship with sctg.

    Writes one line for each: its name, kind, schema, base (a hub id), whether it is a default, and the
    path of its folder, where README.md is its card.
    """
    listing = Output(output)
    for folder in shipped_models():
        listing.write(describe(folder))
    listing.close()
