from typing import Any

import sctg
from sctg.cli import shared
from sctg.cli.flags import declare

FLAGS = {
    "Options": {
        "--from": "The format of the input.",
        **shared.ENCODING,
        "--first-line": "For text, whether each file's first line is its title. The default is to judge by its form.",
    },
    "Spreadsheets": {
        "--facts": "Turn the columns other than id, title and text into the record's facts.",
        "--keep A,B": "Of those other columns, keep only these.",
        "--drop A,B": "Leave out these columns.",
        "--header-line": "Take the header from this line, for a file in which it cannot be found.",
        "--trust-quotes": "Accept a quoted cell even if it holds lines that look like rows.",
    },
    **shared.FILTER,
}
EXAMPLE = """printf 'Title;Maker;Made\\nHeron jug;Ansa Kerrow;1841\\n' | sctg-import --from csv --facts"""


@declare(sctg.import_, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Turn a corpus, a spreadsheet or text files into records.

    A csv file may use commas, semicolons or tabs, and may have a title above its header. Its columns id, title and
    text become those keys, and --title-field and --text-field name other columns for them.

    With text, each .txt or .md file becomes a record. The title comes from front matter or an opening headline, and
    Markdown becomes plain text. For text and news-discourse, a FILE may be a folder, and for news-discourse a .zip.
    """
    sctg.import_(*files, output=output, **flags)
