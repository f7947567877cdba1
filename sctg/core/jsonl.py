"""One record to and from one line of JSON."""

import json
import re
from typing import Any, NoReturn, cast

import simplejson

from sctg.core.errors import RecordError
from sctg.core.records import Record, describe_type

# Legal inside a JSON string, but a line break to readers such as Python's splitlines.
_LINE_BREAKS = ("\x85", "\u2028", "\u2029")


class WrittenNumber(float):
    """A float that prints as it was written, such as 1250.50 or 1e3."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


# JMESPath's functions know a number by the name of its class.
WrittenNumber.__name__ = "float"


def _float(text: str) -> float:
    return number if repr(number := float(text)) == text else WrittenNumber(text)


def _integer(text: str) -> float:
    return WrittenNumber(text) if text == "-0" else int(text)


def _as_written(value: Any) -> Any:
    """The encoder would write any kind of float in its shortest form."""
    if isinstance(value, dict):
        return dict(zip(value, map(_as_written, value.values()), strict=True))
    if isinstance(value, list):
        return list(map(_as_written, value))
    return simplejson.RawJSON(repr(value)) if isinstance(value, WrittenNumber) else value


def _refuse_constant(name: str) -> NoReturn:
    raise RecordError(f"not valid JSON: {name} is no JSON value; write null instead")


_DECODER = json.JSONDecoder(parse_float=_float, parse_int=_integer, parse_constant=_refuse_constant)


def decode_text(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig").strip()
    except UnicodeDecodeError as error:
        cause = f"not UTF-8 text (byte 0x{error.object[error.start]:02x})"
        raise RecordError(f"{cause}; save the file as UTF-8, or unpack it if it is compressed") from None


def decode_record(line: bytes) -> Record:
    """Parse a line. `str` of any number in it gives the form in which it was written."""
    try:
        value = _DECODER.decode(decode_text(line))
    except json.JSONDecodeError as error:
        if re.search(r"}[ \t]*\r\s*{", error.doc):
            raise RecordError(r"its lines end in CR alone; convert them with: tr '\r' '\n' < FILE") from None
        if error.doc.startswith(("#", "//", "```")):
            raise RecordError("not valid JSON but a comment or a Markdown fence; delete the line") from None
        if error.doc == "{":
            raise RecordError("not valid JSON: a record must be on one line; convert with: jq -c . FILE") from None
        raise RecordError(f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}") from None
    except ValueError:
        raise RecordError("holds a number too large to read") from None
    except RecursionError:
        raise RecordError("nested too deeply to read") from None
    if not isinstance(value, dict):
        raise RecordError(f"not a JSON object but {describe_type(value)}")
    return cast(Record, value)


def encode_record(record: Any) -> bytes:
    """Return the record as UTF-8 that is one line to any reader, without the newline."""
    text = simplejson.dumps(_as_written(record), ensure_ascii=False, allow_nan=False, use_decimal=True)
    for character in _LINE_BREAKS:
        text = text.replace(character, f"\\u{ord(character):04x}")
    # Half of a surrogate pair has no UTF-8 form, so it goes back out as the escape it came in as.
    return text.encode("utf-8", "backslashreplace")
