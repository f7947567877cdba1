from importlib import import_module
from keyword import iskeyword

import click

from sctg.cli.flags import SETTINGS, example_section, version

COMMANDS = """import clean split segment label annotate plan order-facts make-instructions train generate check
review profile score render models""".split()
EXAMPLE = """echo '{"title": "Mill shuts", "text": "Orley mill shut on Monday. It opened in 1911."}' |
  sctg segment | sctg label | sctg generate --mode past | sctg render"""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = cmd_name.replace("-", "_") + ("_" if iskeyword(cmd_name) else "")
        found: click.Command = import_module(f"sctg.cli.{module}").command
        return found


@click.group("sctg", cls=_Commands, epilog=example_section(EXAMPLE), context_settings=SETTINGS)
@version
def command() -> None:
    """Find, plan, write and measure the structure of a document.

    Each command reads and writes JSON Lines, and can also be run as sctg-COMMAND.
    Text written from a headline alone is invented, and can make false claims about real people.
    """
