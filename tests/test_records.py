import json
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sctg.core.errors import RecordError
from sctg.core.jsonl import decode_record, encode_record
from sctg.core.records import Fields, units_of

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text(), VALUES, max_size=4))
def test_any_record_comes_back_the_same_on_one_line(record):
    line = encode_record(decode_record(json.dumps(record).encode())).decode()
    assert len(line.splitlines()) == 1
    assert json.loads(line) == record


@pytest.mark.parametrize("number", ["12345678901234567890", "0.1000000000000000000001", "1e400", "-2.5e-400", "1.10"])
def test_numbers_keep_their_value(number):
    line = encode_record(decode_record(f'{{"n": {number}}}'.encode()))
    assert json.loads(line, parse_float=Decimal)["n"] == Decimal(number)


def test_line_separators_and_half_an_emoji_survive():
    line = rb'{"t": "a\u2028b\u2029c\u0085d\ud83d"}'
    assert encode_record(decode_record(line)) == line


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"n": NaN}', "NaN"),
        (b"{", "one line"),
        ('{"a": 1}'.encode("utf-16"), "UTF-8"),
        (b'{"a": ' + b"[" * 100_000, "nested"),
        (b'{"n": ' + b"9" * 5000 + b"}", "too large"),
    ],
    ids=["nan", "indented", "utf-16", "deep", "huge"],
)
def test_a_bad_line_names_its_cause(line, cause):
    with pytest.raises(RecordError, match=cause):
        decode_record(line)


def test_the_title_falls_back_on_the_headline():
    assert Fields().title({"title": None, "headline": "Mill shuts"}) == "Mill shuts"
    assert Fields().title({"title": "", "headline": "Mill shuts"}) == "Mill shuts"
    assert Fields().title({"title": ""}, required=True) == Fields().title({}) == ""
    with pytest.raises(RecordError, match="--title-field"):
        Fields().title({}, required=True)


@pytest.mark.parametrize("units", ["text", ["text"], [{}], [{"text": 1}], [{"text": "a", "role": 1}]])
def test_malformed_units_are_refused(units):
    with pytest.raises(RecordError, match="units"):
        units_of({"units": units})
