import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sctg.core.errors import RecordError
from sctg.core.facts import listed_facts, read_fact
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


@given(st.from_regex(r"-?(0|[1-9][0-9]{0,22})(\.[0-9]{1,22})?([eE][-+]?[0-9]{1,3})?", fullmatch=True))
def test_any_number_keeps_its_form(number):
    line = f'{{"n": [{{"m": {number}}}]}}'.encode()
    assert encode_record(copy.deepcopy(decode_record(line))) == line


@pytest.mark.parametrize("number", ["1250.50", "1e3", "-0.0", "-0", "100.00", "0.00001", "1e400"])
def test_a_number_is_told_as_written_and_counts_as_a_float(number):
    record = decode_record(f'{{"facts": {{"price": {number}}}}}'.encode())
    price = record["facts"]["price"]
    assert str(price) == f"{price}" == read_fact(listed_facts(record)[0]).value == number
    assert isinstance(price, float) and price + 0.5 == float(number) + 0.5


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
