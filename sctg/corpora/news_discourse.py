"""NewsDiscourse: a .txt file of numbered sentences for each article, and its labels in a .ann file beside it."""

import re
import tomllib
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import IO

from sctg.core.errors import RecordError, SctgError
from sctg.core.lines import MAX_LINE_BYTES, STDIN, Line, is_gzip, open_bytes
from sctg.core.records import JsonObject
from sctg.corpora.entries import DEFAULT_ENCODING, entry, files_under, is_hidden, open_seekable, unpacked, whole_text

_SENTENCE = re.compile(r"^(S\d+) +(\S.*)$", re.MULTILINE)
_LABEL = re.compile(r"^T\d+\t(\S+) [^\t]*\t(S\d+)", re.MULTILINE)
_OTHER_LAYER = "Speech"
_ROLES: dict[str, str] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def parse_article(text: str, annotations: str) -> JsonObject:
    """A sentence that the annotators passed over gets no role."""
    roles = {}
    for label, sentence in _LABEL.findall(annotations):
        if label != _OTHER_LAYER:
            if label not in _ROLES:
                raise RecordError(f"{sentence} has the label {label}, which is not one of NewsDiscourse's")
            roles[sentence] = _ROLES[label]
    paragraphs = filter(None, map(_SENTENCE.findall, re.split(r"\n\s*\n", text)))
    units = [
        {"text": sentence.strip(), "paragraph": number, **({"role": roles[name]} if name in roles else {})}
        for number, paragraph in enumerate(paragraphs)
        for name, sentence in paragraph
    ]
    if not units:
        raise RecordError('no sentences such as "S1 ...", so it is not in this layout')
    title, url = (re.search(rf"^{mark} +(.*)", text, re.MULTILINE) for mark in ("H", "URL"))
    groups = groupby(units, lambda unit: unit["paragraph"])
    return {
        "title": title[1].strip() if title else "",
        "text": "\n\n".join(" ".join(unit["text"] for unit in group) for _, group in groups),
        "units": units,
        "schema": "news",
        **({"url": url[1].strip()} if url else {}),
    }


def _entry(shown: str, name: str, read: Callable[[str], bytes], encoding: str) -> Line:
    raw = read(name)

    def make() -> JsonObject:
        labels = str(unpacked(name).with_suffix(".ann.gz" if is_gzip(name) else ".ann"))
        try:
            annotations = whole_text(read(labels), encoding)
        except (FileNotFoundError, KeyError):
            raise RecordError(f"no {Path(labels).name} beside it") from None
        return {"id": unpacked(name).stem, **parse_article(whole_text(raw, encoding), annotations)}

    return entry(shown, 1, raw, make)


def _limited(open_file: Callable[[str], AbstractContextManager[IO[bytes]]], name: str) -> bytes:
    with open_file(name) as stream:
        return stream.read(MAX_LINE_BYTES + 1)


def read_news_discourse(path: str, encoding: str = DEFAULT_ENCODING) -> Iterator[Line]:
    """`path` is the archive, a folder, or one .txt file."""
    if path == STDIN:
        raise SctgError("NewsDiscourse is many files; name its .zip or its folder")
    if Path(path).is_dir() or unpacked(path).suffix == ".txt":
        for name in map(str, files_under(Path(path), (".txt",)) if Path(path).is_dir() else [path]):
            yield _entry(name, name, partial(_limited, open_bytes), encoding)
        return
    try:
        with open_seekable(path) as file, zipfile.ZipFile(file) as archive:
            for name in sorted(name for name in archive.namelist() if name.endswith(".txt") and not is_hidden(name)):
                yield _entry(f"{path}/{name}", name, partial(_limited, archive.open), encoding)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise SctgError(f"{path}: {error}; name NewsDiscourse's .zip, its folder or one .txt file") from None
