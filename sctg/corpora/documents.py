"""Plain text and Markdown, a record for each file."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sctg.core.errors import RecordError
from sctg.core.lines import MAX_LINE_BYTES, STDIN, Line
from sctg.core.records import Record
from sctg.corpora.entries import DEFAULT_ENCODING, entry, files_under, open_bytes, whole_text

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=\w+:)(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_STATED_TITLE = re.compile(r"""^title:[ \t]*(["']?)(.+)\1[ \t]*$""", re.MULTILINE)
_UNDERLINE = re.compile(r"\A(?:={3,}|-{3,})[ \t]*(?:\n|\Z)")


def parse_document(content: str) -> Record:
    """The title is the first line that is not blank, unless Markdown's front matter states one."""
    content = content.strip()
    if front := _FRONT_MATTER.match(content):
        content = content[front.end() :].strip()
        if stated := _STATED_TITLE.search(front[1]):
            return {"title": stated[2].strip(), "text": content}
    if not content:
        raise RecordError("the file is empty")
    first, _, rest = content.partition("\n")
    title = re.sub(r"^#{1,6}\s+(.*?)(?:\s#+)?$", r"\1", first.strip())
    return {"title": title, "text": _UNDERLINE.sub("", rest).strip()}


def _record(name: str | None, raw: bytes, encoding: str) -> Record:
    return {**({"id": name} if name else {}), **parse_document(whole_text(raw, encoding))}


def read_documents(path: str, encoding: str = DEFAULT_ENCODING) -> Iterator[Line]:
    """A record's id is its file's name, or its path within the folder that was named."""
    root = Path(path)
    named = [(path, None if path == STDIN else root.name)]
    if path != STDIN and root.is_dir():
        named = [(str(file), str(file.relative_to(root))) for file in files_under(root, (".txt", ".md"))]
    for file, name in named:
        with open_bytes(file) as stream:
            raw = stream.read(MAX_LINE_BYTES + 1)
        yield entry(file, 1, raw, partial(_record, name, raw, encoding))
