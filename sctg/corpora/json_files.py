"""The objects of a JSON file, one at a time: an array, JSON Lines, or indented objects one after another."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from sctg.core.errors import RecordError, SctgError
from sctg.core.jsonl import decode_record
from sctg.core.lines import CHUNK_BYTES, MAX_LINE_BYTES, TOO_LONG, Line, file_prefix, open_bytes, split_lines
from sctg.core.messages import warn
from sctg.core.records import JsonObject
from sctg.corpora.entries import entry, wrong_encoding
from sctg.corpora.objects import Objects

_SPANS_LINES = re.compile(r"\s*(?:\[|\{(?:[^\r\n]*[{\[,:])?[ \t]*[\r\n])")
_GAP = re.compile(r"[\s,\ufeff]*")
# This only finds where a value ends. ijson would give the values too, but not numbers as they were written.
_SCANNER = json.JSONDecoder(parse_int=str, strict=False)
_LONGEST_TOKEN = len(r"\ud83d\ude00")


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _values(path: str, chunks: Iterator[str]) -> Iterator[Line]:
    """Yield each item of an array, or each value outside one, with the line on which it starts."""
    text, at, line, in_array = "", 0, 1, False
    while True:
        start = _GAP.match(text, at).end()  # type: ignore[union-attr]
        at, line = start, line + text.count("\n", at, start)
        if text.startswith("]" if in_array else "[", at):
            at, in_array = at + 1, not in_array
            continue
        try:
            end = _SCANNER.raw_decode(text, at)[1]
        except RecursionError:
            raise SctgError(f"{file_prefix(path)}line {line}: nested too deeply to read") from None
        except json.JSONDecodeError as error:
            fault = f"not valid JSON: {error.msg.removesuffix(' at')}"
            if error.pos + _LONGEST_TOKEN < len(text) and not error.msg.startswith("Unterminated"):
                line += text.count("\n", at, error.pos)
            elif len(text) - at > MAX_LINE_BYTES:
                fault = TOO_LONG
            elif chunk := next(chunks, ""):
                text, at = text[at:] + chunk, 0
                continue
            elif at == len(text) and not in_array:
                return
            else:
                fault += "; the file may be cut short"
            raise SctgError(f"{file_prefix(path)}line {line}: {fault}") from None
        yield Line(path, line, _utf8(text[at:end]), opens_file=False)
        at, line = end, line + text.count("\n", at, end)


def _items(path: str, encoding: str) -> Iterator[Line]:
    with open_bytes(path) as stream:
        raw = iter(partial(stream.read1, CHUNK_BYTES), b"")
        chunks: Iterator[str] = codecs.iterdecode(raw, encoding, "surrogateescape")
        head = ""
        for chunk in chunks:
            head = (head + chunk).removeprefix("\ufeff")
            if _SPANS_LINES.match(head) or "\n" in head.lstrip() or len(head) > CHUNK_BYTES:
                break
        if "\0" in head[:8]:
            raise UnicodeError
        chunks = chain(filter(None, [head]), chunks)
        if _SPANS_LINES.match(head):
            yield from _values(path, chunks)
        else:
            yield from (one for one in split_lines(path, chain(map(_utf8, chunks), [b""])) if isinstance(one, Line))


def read_items(path: str, encoding: str) -> Iterator[Line]:
    """Yield the items of a JSON array, or the lines of JSON Lines."""
    try:
        yield from _items(path, encoding)
    except UnicodeError:
        raise SctgError(file_prefix(path) + wrong_encoding(encoding)) from None


def read_json(path: str, objects: Objects) -> Iterator[Line]:
    item: JsonObject = {}
    count, last_line, encoding = 0, 0, objects.table.encoding

    def make(raw: bytes) -> JsonObject:
        nonlocal item
        try:
            raw.decode()
        except UnicodeError:
            raise RecordError(wrong_encoding(encoding)) from None
        item = dict(decode_record(raw))
        return objects.make(item)

    for count, line in enumerate(read_items(path, encoding), 1):
        made = line if line.fault else entry(path, line.number, line.content, partial(make, line.content))
        # A whole array may be on one line.
        is_unclear, last_line = made.fault and line.number == last_line, line.number
        yield replace(made, fault=f"item {count}: {made.fault}") if is_unclear else made
    if count:
        objects.finish(path)
    lists = [key for key, value in item.items() if isinstance(value, list) and value[1:] and isinstance(value[0], dict)]
    if count == len(lists) == 1 and not objects.table.picked and not any(isinstance(one, str) for one in item.values()):
        warn(f"{file_prefix(path)}it is one object; for a record an item, pipe in: jq '.\"{lists[0]}\"' FILE")
