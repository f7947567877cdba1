import csv
import io
import json
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, fails, ok, read, run

import sctg

UNITS = [
    {"text": "By Ana Oke 🖋", "role": "none", "confidence": 0.9},
    {"text": "The mill\nshut, for good.", "role": "consequence", "confidence": 0.3},
    {"text": "=Forty jobs went."},
]
RECORDS = [{"id": 7, "title": "Mill shuts", "units": UNITS, "labeler": "judge"}, {"units": [{"text": "Café opens."}]}]
FIXED = [UNITS[0], {"text": UNITS[1]["text"], "role": "main_event"}, UNITS[2] | {"role": "consequence"}]
EXPECTED = [RECORDS[0] | {"units": FIXED, "labeler": "judge+corrected", "schema": "news"}, RECORDS[1]]


def sheet(**flags):
    text = "".join(sctg.annotate(RECORDS, to="csv", **flags))
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))


def filled_in(second="Main Event", third="consequence"):
    rows = sheet()
    rows[2][1], rows[3][1] = second, third
    return rows


def save(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def corrected(*files, **flags):
    return list(sctg.annotate(RECORDS, corrections=files, **flags))


def test_a_sheet_has_a_row_for_each_unit_and_can_start_with_the_least_sure():
    header, *rows = sheet()
    assert header == ["item", "role", "text", "before", "title", "confidence"]
    assert rows[1][1:] == ["Consequence", "The mill shut, for good.", "By Ana Oke 🖋", "Mill shuts", "0.30"]
    assert rows[2][1:3] == ["", "'=Forty jobs went."]
    assert sheet(least_sure_first=True)[1:] == [rows[2], rows[3], rows[1], rows[0]]


@pytest.mark.parametrize("typed", ["main_event", "Main Event", " MAIN EVENT\u00a0", "main-event", "Main_Event"])
def test_a_role_may_be_typed_in_any_way(tmp_path, typed):
    assert corrected(save(tmp_path / "roles.csv", filled_in(typed))) == EXPECTED


def test_a_sheet_comes_back_however_it_was_saved(tmp_path):
    header, *rows = filled_in()
    moved = [["Notes", *map(str.title, header[::-1])], *(["", *row[::-1]] for row in rows[::-1]), [""] * 7]
    assert corrected(save(tmp_path / "a.csv", moved, "utf-8-sig", delimiter=";")) == EXPECTED
    assert corrected(save(tmp_path / "b.txt", [header, *rows], "cp1252", delimiter="\t"), encoding="cp1252") == EXPECTED
    book = openpyxl.Workbook()
    for row in moved:
        book.active.append(row)
    book.save(tmp_path / "c.XLSX")
    assert corrected(tmp_path / "c.XLSX") == EXPECTED
    assert (
        corrected(save(tmp_path / "d.csv", [header, rows[1]]), save(tmp_path / "e.csv", [header, rows[2]])) == EXPECTED
    )
    assert corrected(save(tmp_path / "f.csv", sheet())) == RECORDS


def test_a_bad_row_is_named_and_can_be_skipped(tmp_path):
    save(tmp_path / "roles.csv", filled_in(second="main evnt"))
    command = "sctg-annotate", "--corrections", "roles.csv"
    assert "roles.csv: line 3: this row has the role 'main evnt', which is unknown" in fails(
        *command, stdin=RECORDS, cwd=tmp_path
    )
    skipping = run(*command, "--on-error", "skip", stdin=RECORDS, cwd=tmp_path)
    assert (skipping.status, skipping.records[0]["units"]) == (3, [*UNITS[:2], FIXED[2]])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: [*rows, [rows[2][0], "none"]], "given two roles, main_event and none"),
        (lambda rows: [row[1:] for row in rows], 'needs the columns "item" and "role"'),
        (lambda rows: [*rows, ["4", "none"]], "not as sctg-annotate wrote it"),
        (lambda rows: rows[:1], "hold no role"),
        (lambda rows: [rows[0], ["t000000000000-1", "none"]], "1 of 1 roles are for a title and units that none"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused(tmp_path, change, message):
    assert message in fails(
        "sctg-annotate", "--corrections", save(tmp_path / "a.csv", change(filled_in())), stdin=RECORDS
    )


def spans_of(text):
    """As people drag them: a little short, and a little long."""
    second, third = text.index("The mill"), text.index("=Forty")
    return [(0, 4, "none"), (second + 2, third + 3, "MAIN EVENT"), (third + 4, len(text), "Consequence")]


def test_doccano_gets_a_span_for_each_role_and_its_export_comes_back(tmp_path):
    first, second = sctg.annotate(RECORDS, to="doccano")
    shown = [(first["text"][start:end], label) for start, end, label in first["label"]]
    assert shown == [("By Ana Oke 🖋", "none"), ("The mill shut, for good.", "Consequence")]
    assert second == {"text": "Untitled\n\nCafé opens.", "label": []}
    spans = spans_of(first["text"])
    entities = [{"id": 1, "start_offset": start, "end_offset": end, "label": name} for start, end, name in spans]
    for export in ({"label": spans, "Comments": []}, {"entities": entities, "relations": []}):
        sctg.write([{"id": 1, "text": first["text"], **export}, second], tmp_path / "admin.jsonl")
        assert corrected(tmp_path / "admin.jsonl") == EXPECTED
    sctg.write([first | {"label": [[13, 15, "none"]]}], tmp_path / "admin.jsonl")
    with pytest.raises(sctg.SctgError, match="only a small part of its line"):
        corrected(tmp_path / "admin.jsonl")


def test_label_studio_gets_predictions_that_fit_its_setup_and_both_exports_come_back(tmp_path):
    first, second = json.loads(ok("sctg-annotate", "--to", "label-studio", stdin=RECORDS).stdout)
    setup = ElementTree.fromstring(ok("sctg-annotate", "--to", "label-studio-setup", stdin=RECORDS).stdout)
    text, (prediction,) = first["data"]["text"], first["predictions"]
    for result in prediction["result"]:
        assert (result["from_name"], result["to_name"]) == (setup[0].get("name"), setup[1].get("name"))
        assert result["value"]["labels"][0] in [label.get("value") for label in setup[0]]
        assert text[result["value"]["start"] : result["value"]["end"]] == result["value"]["text"]
    values = [{"start": start, "end": end, "labels": [name]} for start, end, name in spans_of(text)]
    submitted = {"result": [{"type": "labels", "value": value} for value in values]}
    full = first | {"annotations": [{"was_cancelled": True, "result": prediction["result"]}, submitted]}
    for export in ([full, second], [{"text": text, "id": 1, "role": values}]):
        (tmp_path / "project.json").write_text(json.dumps(export))
        assert corrected(tmp_path / "project.json") == EXPECTED
    for export, message in (([first], "submit each task"), ([{"data": 3}], "not a task")):
        (tmp_path / "project.json").write_text(json.dumps(export))
        assert message in fails("sctg-annotate", "--corrections", tmp_path / "project.json", stdin=RECORDS)


@given(st.text(max_size=9), st.lists(st.text(max_size=9).map("x{}".format), min_size=1, max_size=4))
def test_any_text_goes_out_and_comes_back(tmp_path_factory, title, texts):
    roles = ["main_event", "none", "consequence", "current_context"][: len(texts)]
    labelled = {
        "title": title,
        "units": [{"text": text, "role": role} for text, role in zip(texts, roles, strict=True)],
    }
    for form, name in (("csv", "any.csv"), ("doccano", "any.jsonl")):
        sctg.write(sctg.annotate([labelled], to=form), path := tmp_path_factory.getbasetemp() / name)
        (back,) = sctg.annotate([{"title": title, "units": [{"text": text} for text in texts]}], corrections=path)
        assert back["units"] == labelled["units"]


@pytest.mark.slow
def test_zero_shot_says_none_for_a_greeting_and_ignores_position_unless_asked(tmp_path):
    schema, letter = ROOT / "examples" / "apology.toml", read(ROOT / "benchmarks" / "letters.jsonl")[0]
    texts = [unit["text"] for unit in letter["units"]]

    def labels(texts, schema):
        (done,) = sctg.label([{"units": [{"text": text} for text in texts]}], schema=schema)
        return {unit["text"]: (unit["role"], unit["confidence"]) for unit in done["units"]}

    found = labels(texts, schema)
    assert found == labels(texts[::-1], schema)
    assert [found[text][0] for text in (*texts[:2], *texts[-2:])] == ["none", "apology", "none", "none"]
    (ordered := tmp_path / "apology.toml").write_text(f"in_order = true\n{schema.read_text()}")
    assert labels(texts, ordered) != labels(texts[::-1], ordered)
