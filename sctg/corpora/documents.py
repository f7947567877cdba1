"""Plain text and Markdown, a record for each file."""

import json
import re
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import yaml

from sctg.core.errors import RecordError
from sctg.core.lines import MAX_LINE_BYTES, STDIN, Line, open_bytes
from sctg.core.records import JsonObject, string_at
from sctg.corpora.entries import DEFAULT_ENCODING, entry, files_under, unpacked, whole_text
from sctg.corpora.markdown import is_markdown, paragraphs
from sctg.english.headlines import is_headline

_MARKDOWN = (".md", ".markdown")
_FRONT_MATTER = re.compile(
    r"""(---|\+\+\+)[ \t]*\n(?=(?:\s*#.*\n)*+\s*(?:["']?[\w-]+(?: \w+)?["']? *[:=]|\1))"""
    r"((?s:.*?))^(?:\1|\.\.\.)[ \t]*$",
    re.MULTILINE,
)
# People leave such a title unquoted, though YAML refuses "Mill: a history" and ends "Mill #2" at "Mill".
_BARE_TITLE = re.compile(r"(?im)^(title: +)(\w.*(?:: | #\S).*)$")
_HEADING = re.compile(r"#{1,6}[ \t]+(.+?)(?:[ \t]#+)?[ \t]*(?:\n|\Z)|(.+)\n(?:={3,}|-{3,})[ \t]*(?:\n|\Z)")


def _stated_title(fence: str, matter: str) -> str:
    matter = _BARE_TITLE.sub(lambda found: found[1] + json.dumps(found[2], ensure_ascii=False), matter)
    try:
        # This loader makes only strings, so "No" and "1.10" stay as they are.
        stated = tomllib.loads(matter) if fence == "+++" else yaml.load(matter, yaml.BaseLoader)
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        raise RecordError(f"its front matter cannot be read: {' '.join(str(error).split())[:200]}") from None
    keys = {key.lower(): value for key, value in stated.items()} if isinstance(stated, dict) else {}
    return next((" ".join(string_at(keys, key).split()) for key in ("title", "headline") if keys.get(key)), "")


def parse_document(content: str, markdown: bool | None = None, first_line: str | None = None) -> JsonObject:
    """`first_line` is "title" or "text". It and `markdown` are judged from the content if they are None."""
    if not (content := content.strip()):
        raise RecordError("the file is empty")
    title, heading, plain = "", False, True
    if front := _FRONT_MATTER.match(content):
        title, content = _stated_title(front[1], front[2]), content[front.end() :].strip()
    if markdown or (markdown is None and (front or is_markdown(content))):
        tags, texts = zip(*list(paragraphs(content)) or [("p", "")], strict=True)
        # "## Background" is no title if other sections stand level with it.
        heading = tags[0] == "h1" or (tags[0][0] == "h" and not any("h1" <= tag <= tags[0] for tag in tags[1:]))
        plain = tags[0] == "p"
        content = "\n\n".join([texts[0].replace("\n", " ") if heading else texts[0], *texts[1:]])
    elif marked := _HEADING.match(content):
        heading, content = True, f"{marked[1] or marked[2]}\n{content[marked.end() :]}"
    first, _, rest = content.partition("\n")
    first = first.strip()
    if title:
        is_title = first == title
    else:
        is_title = first_line == "title" if first_line else heading or (plain and is_headline(first, rest))
    return {"title": first, "text": rest.strip()} if is_title else {"title": title, "text": content.strip()}


def _record(name: str | None, raw: bytes, encoding: str, first_line: str | None) -> JsonObject:
    suffix = Path(name or "").suffix.lower()
    markdown = True if suffix in _MARKDOWN else False if suffix == ".txt" else None
    return {**({"id": name} if name else {}), **parse_document(whole_text(raw, encoding), markdown, first_line)}


def read_documents(path: str, encoding: str = DEFAULT_ENCODING, first_line: str | None = None) -> Iterator[Line]:
    """A record's id is its file's name, or its path within the folder that was named."""
    root = Path(path)
    named = [(path, None if path == STDIN else unpacked(root).name)]
    if path != STDIN and root.is_dir():
        named = [(str(file), str(unpacked(file).relative_to(root))) for file in files_under(root, (".txt", *_MARKDOWN))]
    for file, name in named:
        with open_bytes(file) as stream:
            raw = stream.read(MAX_LINE_BYTES + 1)
        yield entry(file, 1, raw, partial(_record, name, raw, encoding, first_line))
