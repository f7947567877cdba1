"""Sets of facts as plain text, a fact a line, for a curator to reorder in any editor."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sctg.core.errors import RecordError
from sctg.core.facts import MAX_FACTS, Triple, as_text, listed_facts, read_fact
from sctg.core.jsonl import decode_text, encode_record
from sctg.core.lines import Line, Pause, read_lines
from sctg.core.records import DEFAULT_FIELDS, Fields, JsonObject, Record

_PREFACE = """\
# Under each heading, move the lines into the order in which they are best told.
# Delete any set that you have not put in order. Then run: sctg-train orderer FILE -o DIR

"""
_HEADING = re.compile(r"={2,}\s*(?P<title>.*?)\s*(?:\[(?P<id>[^\[\]]*)\])?")
_NAME = r"(?:\\.|[^\\|:])*+"
_FACT = re.compile(rf"(?:(?P<subject>{_NAME})\|)?(?P<type>{_NAME}):(?P<value>.*)")
_SPECIAL = re.compile(r"[\\|:]|^[#={]")


def _escaped(name: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", name)


def _unescaped(name: str) -> str:
    return re.sub(r"\\(.)", r"\1", name.strip())


def fact_line(fact: Triple) -> str:
    subject = f"{_escaped(fact.subject)} | " if fact.subject else ""
    return f"{subject}{_escaped(fact.type)}: {fact.value}".rstrip()


def write_set(record: Record, fields: Fields = DEFAULT_FIELDS) -> str:
    identity = "" if record.get("id") is None else f"[{as_text(record['id'])}]"
    heading = " ".join(filter(None, ["==", as_text(fields.title(record)), identity]))
    return "\n".join([heading, *(fact_line(read_fact(fact)) for fact in listed_facts(record))]) + "\n\n"


def with_preface(sets: Iterable[str]) -> Iterator[str]:
    return (text if number else _PREFACE + text for number, text in enumerate(sets))


def _read_fact(text: str) -> JsonObject:
    found = _FACT.fullmatch(text)
    if not found:
        raise RecordError('not a fact; write "type: value" or "subject | type: value", all on one line')
    subject = {"subject": _unescaped(found["subject"])} if found["subject"] else {}
    return {"type": _unescaped(found["type"]), "value": found["value"].strip(), **subject}


def _as_json(lines: list[Line]) -> Line:
    """Turn a heading and the lines under it into one line of JSON. One bad line makes the whole set bad."""
    line = lines[0]
    try:
        heading = _HEADING.fullmatch(decode_text(line.content))
        record: JsonObject = {key: text for key, text in (heading.groupdict() if heading else {}).items() if text}
        record["facts"] = []
        for line in lines[1:]:
            record["facts"].append(_read_fact(decode_text(line.content)))
    except RecordError as error:
        return replace(line, content=b"\n".join(one.content for one in lines), fault=str(error))
    return replace(lines[0], content=encode_record(record))


def read_sheet_or_records(path: str) -> Iterator[Line | Pause]:
    """Like `read_lines`, but a set in a sheet comes as the line of JSON that it stands for."""
    in_set: list[Line] = []
    for line in read_lines(path):
        if isinstance(line, Pause):
            yield line
            continue
        start = line.content.decode("utf-8-sig", "replace").strip()
        if in_set and (start.startswith(("==", "{")) or line.fault):
            yield _as_json(in_set)
            in_set = []
        if line.fault:
            yield line
        elif not start or start.startswith("#"):
            continue
        elif in_set or start.startswith("=="):
            # One fact more than the limit is enough to have the set refused.
            in_set += [line] if len(in_set) <= MAX_FACTS + 1 else []
        elif start[0].isalnum() and _FACT.fullmatch(start):
            yield replace(line, fault='a fact with no heading above it; start each set with a line such as "== Jug"')
        else:
            yield line
    if in_set:
        yield _as_json(in_set)
