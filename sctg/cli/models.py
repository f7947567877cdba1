"""sctg-models"""

from pathlib import Path

import click

from sctg.cli import options
from sctg.cli.output import Output
from sctg.models.catalog import describe, require_folder, shipped_models


@options.command("models", example="sctg-models")
@click.option(
    "--download", is_flag=True, help="Fetch every hub model that a default needs, so that no network is needed later."
)
@click.option(
    "--export",
    type=(str, click.Path(file_okay=False, path_type=Path)),
    metavar="NAME DIR",
    help="Write this generator to a new folder with its adapter merged in, for a server to load.",
)
@options.output
def command(download: bool, export: tuple[str, Path] | None, output: str) -> None:
    """List, download or export the models that ship with sctg.

    Writes one line for each: its name, kind, schema, base (a hub id), whether it is a default, and the
    path of its folder, where README.md is its card.
    """
    folders = shipped_models()
    exported = require_folder(export[0], "generator") if export else None
    if download or export:
        from sctg.models import transfer

        if download:
            transfer.download(folders)
        if export and exported:
            folders = [transfer.export(exported, export[1])]
    listing = Output(output)
    for folder in folders:
        listing.write(describe(folder))
    listing.close()
