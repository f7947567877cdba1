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
    "Columns, or the keys of JSON": {
        "--facts": "Turn the columns other than id, title and text into the record's facts. Nested ones are flattened.",
        "--fact NAME=PATH": "Make a fact of this name from a column, or in JSON and Parquet from a JMESPath "
        "expression, such as 'maker=makers[0].name'. Repeat it for each fact.",
        "--keep A,B": "Of the other columns, keep only these: as facts with --facts, and otherwise as keys.",
        "--drop A,B": "Leave out these columns.",
        "--carry A,B": "Carry these columns along as keys of the record, and do not make them facts.",
        "--id-field KEY": 'Read the id from this column, in place of "id".',
    },
    "Spreadsheets": {
        "--sheet NAME": "For xlsx, the sheet's name, or its number from 1. The default is the first visible one.",
        "--header-line": "Take the header from this line, for a file in which it cannot be found.",
        "--trust-quotes": "Accept a quoted cell even if it holds lines that look like rows.",
    },
    **shared.FILTER,
}
EXAMPLE = """printf 'Title;Maker;Made\\nHeron jug;Ansa Kerrow;1841\\n' | sctg-import --from csv --facts"""


@declare(sctg.import_, FLAGS, EXAMPLE)
def command(files: tuple[str, ...] = (), output: str = "-", **flags: Any) -> None:
    """Turn a corpus, a spreadsheet, JSON or text files into records.

    A csv file may use commas, semicolons or tabs, and may have a title above its header. Its columns id, title and
    text become those keys, and --title-field and --text-field name other columns for them.

    An xlsx sheet is read in the same way, with dates and numbers as its cells show them. With json, a file is an
    array of objects or JSON Lines, and numbers keep their written form. Any FILE whose name ends in .gz is unpacked.

    With text, each .txt or .md file becomes a record. The title comes from front matter or an opening headline, and
    Markdown becomes plain text. For text and news-discourse, a FILE may be a folder, and for news-discourse a .zip.
    """
    sctg.import_(*files, output=output, **flags)
