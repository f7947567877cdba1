import gzip
import json
import zlib

import pytest

import sctg
from sctg.core.errors import SctgError
from sctg.core.output import Output

RECORDS = [{"id": number, "title": "Mill", "text": f"Mill {number} shut. Zoë left."} for number in range(40)]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS).encode()


def test_the_same_records_give_the_same_bytes_under_any_name(tmp_path):
    first, second, third = (tmp_path / name for name in ("a.jsonl.gz", "b.GZ", "c.gz"))
    sctg.write(RECORDS, first)
    sctg.write(RECORDS, second)
    sctg.split(sctg.read(first), sample=40, output=third)
    assert first.read_bytes() == second.read_bytes() == third.read_bytes()
    assert gzip.decompress(first.read_bytes()) == LINES
    assert first.read_bytes()[4:8] == bytes(4), "no time is stored"
    assert first.stat().st_size < len(LINES) / 2


def test_a_record_can_be_unpacked_as_soon_as_it_is_written(tmp_path):
    output = Output(str(path := tmp_path / "a.gz"))
    output.write({"id": 1})
    assert zlib.decompressobj(31).decompress(path.read_bytes()) == b'{"id": 1}\n'
    output.close()


def test_a_run_that_stops_leaves_whole_files_and_one_with_no_rejects_an_empty_one(tmp_path):
    output, rejects = tmp_path / "out.gz", tmp_path / "bad.gz"
    with pytest.raises(SctgError, match="record 2"):
        sctg.segment([RECORDS[0], {"id": 9}], output=output, rejects=rejects)
    assert [[record["id"] for record in sctg.read(path)] for path in (output, rejects)] == [[0], [9]]
    sctg.segment(RECORDS, output=output, rejects=rejects)
    assert zlib.decompress(rejects.read_bytes(), 31) == b""


def test_a_file_that_is_cut_short_fails_after_its_whole_records(tmp_path):
    source, output = tmp_path / "in.gz", tmp_path / "out"
    source.write_bytes(gzip.compress(LINES)[:-40])
    with pytest.raises(SctgError, match=r"in\.gz: the gzip file is cut short"):
        sctg.segment(sctg.read(source), output=output, on_error="skip")
    ids = [record["id"] for record in sctg.read(output)]
    assert ids == list(range(len(ids))) != []


@pytest.mark.parametrize("form", ["csv", "json", "text", "xlsx", "parquet", "recipe1m", "news-discourse"])
def test_a_file_that_is_not_gzip_is_named_once(tmp_path, form):
    (path := tmp_path / "plain.gz").write_bytes(LINES)
    with pytest.raises(SctgError, match="not gzip as its name says") as caught:
        list(sctg.import_(path, from_=form))
    assert str(caught.value).count("plain.gz") == 1


@pytest.mark.parametrize(
    ("form", "name", "text"),
    [
        ("csv", "a.csv", "title,text\nMill,It shut.\n"),
        ("json", "a.json", '[{"title": "Mill", "text": "It shut."}]'),
        ("text", "a.md", "# Mill\n\nIt *shut*.\n"),
    ],
)
def test_an_import_is_the_same_packed_or_not(tmp_path, form, name, text):
    (tmp_path / name).write_text(text)
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    (record,) = sctg.import_(tmp_path / f"{name}.gz", from_=form)
    assert ([record], record["text"]) == (list(sctg.import_(tmp_path / name, from_=form)), "It shut.")


def test_a_run_resumes_from_any_cut_to_the_same_bytes(tmp_path):
    records = [{"units": [{"text": f"Chop {count} onions."}]} for count in range(4)]
    path = tmp_path / "out.jsonl.gz"

    def label(some):
        sctg.label(some, schema="recipe", model="rules", output=path, resume=True)
        return path.read_bytes()

    whole = label(records)
    for size in [0, *range(2, len(whole), 7), len(whole) - 1, len(whole)]:
        path.write_bytes(whole[:size])
        assert label(records) == whole
    assert gzip.decompress(label(records * 2)) == gzip.decompress(whole) * 2
    path.write_bytes(whole[:-9])
    with pytest.raises(SctgError):
        label(records[1:])
    assert path.read_bytes() == whole[:-9]
