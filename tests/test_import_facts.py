"""Facts from JSON, workbooks and Parquet, and the choice of columns."""

import gzip
import json
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sctg
from sctg.core.errors import SctgError, UsageError
from sctg.core.jsonl import encode_record
from sctg.corpora import json_files

JUG = {
    "ref": "J7",
    "Title": "Heron jug",
    "size": {"heightCm": 21, "depth": None},
    "glazes": ["tin", "", "salt"],
    "makers": [{"name": "Ansa Kerrow", "born": 1801}, {"name": "Zoë Pell"}],
    "shown": False,
    "note": " ",
}
CSV = "Ref,Title,Maker,Shelf,Unit price\n007,Heron jug,Ansa Kerrow,B2,£12.50\n"


@pytest.fixture
def imported(tmp_path):
    def read(content, from_="json", **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "input").write_bytes(text.encode(options.get("encoding", "utf-8")))
        return list(sctg.import_(tmp_path / "input", from_=from_, **options))

    return read


def facts_of(record):
    return [(fact["type"], fact["value"]) for fact in record["facts"]]


def save(path, rows, formats=(), **properties):
    book = openpyxl.Workbook()
    vars(book).update(properties)
    for row in rows:
        book.active.append(row)
    for cell, form in dict(formats).items():
        book.active[cell].number_format = form
    book.save(path)
    return path


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([JUG, JUG]),
        "\ufeff\n" + json.dumps([JUG, JUG], indent=2).replace("\n", "\r\n"),
        f"{json.dumps(JUG)}\n\n{json.dumps(JUG)}",
        f"{json.dumps(JUG, indent=1)}\n" * 2,
    ],
)
def test_nested_objects_are_flattened_in_any_layout(imported, text):
    first, second = imported(text, facts=True, id_field="ref")
    assert (first, first["id"], first["title"]) == (second, "J7", "Heron jug")
    assert facts_of(first) == [
        ("size heightCm", 21),
        ("glazes", ["tin", "salt"]),
        ("makers name", "Ansa Kerrow"),
        ("makers born", 1801),
        ("makers 2 name", "Zoë Pell"),
        ("shown", False),
    ]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.recursive(st.none() | st.booleans() | st.integers() | st.text(), st.lists, max_leaves=4), max_size=3),
    st.integers(1, 9),
    st.sampled_from([None, 1]),
)
def test_an_array_is_the_same_wherever_its_chunks_end(values, size, indent):
    items = [{"value": value} for value in values]
    text = json.dumps(items, indent=indent)
    lines = json_files._values("-", (text[at : at + size] for at in range(0, len(text), size)))
    assert [json.loads(line.content) for line in lines] == items


def test_numbers_keep_their_written_form(imported):
    text = '[{"id": 12345678901234567890, "title": 1.10, "prices": [12.50, 1e3], "change": -0.0}]'
    picks = ["top=max(prices)", "low=join('', ['£', to_string(prices[0])])"]
    (record,) = imported(text, facts=True, fact=picks)
    assert (record["id"], record["title"]) == (12345678901234567890, "1.10")
    assert encode_record([value for _, value in facts_of(record)]).decode() == '[1e3, "£12.50", [12.50, 1e3], -0.0]'


def test_facts_are_picked_and_named(imported):
    picks = ["Maker=makers[0].name", "others=makers[?born==null].name", "lost=join(', ', owners)"]
    (record,) = imported([JUG], fact=picks, keep="ref")
    assert facts_of(record) == [("Maker", "Ansa Kerrow"), ("others", ["Zoë Pell"])]
    assert list(record) == ["title", "ref", "facts"]
    (record,) = imported([JUG], fact="by=makers[0].name", facts=True, keep="shown,makers.name", carry="size.heightCm")
    assert facts_of(record) == [("by", "Ansa Kerrow"), ("shown", False), ("makers 2 name", "Zoë Pell")]
    assert record["size"] == {"heightCm": 21}


def test_a_name_that_fits_no_object_is_reported(imported, monkeypatch):
    monkeypatch.setattr("sctg.corpora.objects.warn", (warnings := []).append)
    (record,) = imported([JUG], facts=True, drop="makers.born,glaze", title_field="makers[0].name")
    assert (record["title"], "makers born" in dict(facts_of(record))) == ("Ansa Kerrow", False)
    assert [warning.partition(": ")[2] for warning in warnings] == ['no object has "glaze"']


def test_records_in_an_array_stay_as_they_are(imported):
    records = [{"id": 0, "title": "Zoë", "facts": [{"type": "a", "value": 1}], "Desk": {"floor": None}}]
    assert imported(json.dumps(records, ensure_ascii=False), encoding="utf-16") == records


def test_bad_items_are_skipped_and_kept(imported, tmp_path):
    options = {"on_error": "skip", "rejects": tmp_path / "bad"}
    assert len(imported('[{"title": "A"},\n7, {"title": NaN},\n{"title": "B"}]', **options)) == 2
    bad = list(sctg.read(tmp_path / "bad"))
    assert [(one["line"], one["raw"]) for one in bad] == [(2, "7"), (2, '{"title": NaN}')]
    assert bad[1]["reason"].startswith("item 3")
    assert imported('{"title": "A\n{"title": "B"}\n', **options) == [{"title": "B"}]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ('[{"title": "A"},\n{"title": "B"}', {}, "line 2: .*cut short"),
        ('[{"title": "A",\n"text" "It shut on Monday."}]', {}, "line 2: not valid JSON"),
        ('```json\n[{"title": "A"}]\n```', {}, "line 1: .*Markdown fence"),
        ('{"name": "A"}', {}, "--title-field"),
        ('{"title": {"en": "A"}}', {}, "an object.*--title-field"),
        ('{"title": "A"}', {"id_field": "stock no"}, 'no "stock no"'),
        ('{"title": "A"}', {"fact": "n=abs(title)"}, r"line 1: abs\(title\)"),
    ],
)
def test_bad_json_is_explained(imported, text, options, message):
    with pytest.raises(SctgError, match=message):
        imported(text, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"fact": "maker"},
        {"fact": "maker=makers[0"},
        {"fact": "maker=first(makers)"},
        {"sheet": "Stock"},
        {"header_line": 2},
        {"carry": "a", "drop": "A"},
        {"from_": "text", "id_field": "ref"},
    ],
)
def test_a_wrong_argument_is_refused_at_the_call(options):
    with pytest.raises(UsageError):
        sctg.import_(__file__, **{"from_": "json", **options})


def test_columns_are_carried_untold(imported):
    (record,) = imported(CSV, "csv", facts=True, id_field="REF", carry="shelf")
    assert (record["id"], record["shelf"]) == ("007", "B2")
    assert facts_of(record) == [("maker", "Ansa Kerrow"), ("unit price", "£12.50")]
    assert imported(CSV, "csv", facts=True, keep="shelf") == [
        {"title": "Heron jug", "facts": [{"type": "shelf", "value": "B2"}]}
    ]
    assert imported(CSV, "csv", fact="price=Unit price", keep="shelf") == [
        {"title": "Heron jug", "shelf": "B2", "facts": [{"type": "price", "value": "£12.50"}]}
    ]


SHOWN = [
    (1250.5, '"£"#,##0.00', "£1,250.50"),
    (-1234, "#,##0_);[Red](#,##0)", "(1,234)"),
    (1234.5, '_-* #,##0.00\\ "€"_-', "1,234.50 €"),
    (0.285, "0%", "29%"),
    (7, "00000", "00007"),
    (0.1 + 0.2, "General", "0.3"),
    (5012345678900, "General", "5012345678900"),
    (900, '0 "sq ft"', "900 sq ft"),
    (True, "General", "TRUE"),
    ("POA", "#,##0.00", "POA"),
    ("007", "@", "007"),
    (date(2026, 3, 4), "d mmmm yyyy", "4 March 2026"),
    (date(2026, 3, 4), "dd.mm.yyyy", "04.03.2026"),
    (date(2026, 3, 4), "ddd, mmm d, yyyy", "Wed, Mar 4, 2026"),
    (date(2026, 3, 4), "mm-dd-yy", "2026-03-04"),
    (date(1841, 3, 4), "dd/mm/yyyy", "1841-03-04"),
    (datetime(2026, 3, 4, 8, 20), "dd/mm/yy hh:mm", "04/03/26 08:20"),
    (time(19, 45), "h:mm AM/PM", "7:45 PM"),
    (timedelta(hours=36, minutes=10), "[h]:mm", "36:10"),
    (timedelta(seconds=83.45), "mm:ss.00", "01:23.45"),
]


@pytest.mark.parametrize("epoch", [datetime(1899, 12, 30), datetime(1904, 1, 1)])
def test_cells_come_out_as_they_show(tmp_path, epoch):
    rows = [["Title", "Value"], *(["Jug", value] for value, _, _ in SHOWN)]
    formats = {f"B{number}": form for number, (_, form, _) in enumerate(SHOWN, 2)}
    records = sctg.import_(save(tmp_path / "a.xlsx", rows, formats, _epoch=epoch), from_="xlsx")
    assert [record["value"] for record in records] == [shown for _, _, shown in SHOWN]


def test_a_sheet_gives_what_its_csv_gives(imported, tmp_path):
    header, row = (line.split(",") for line in CSV.splitlines())
    path = save(tmp_path / "a.xlsx", [["Spring stock"], [], header, row, [], header])
    (packed := tmp_path / "a.xlsx.gz").write_bytes(gzip.compress(path.read_bytes()))
    expected = imported(CSV, "csv", facts=True)
    assert list(sctg.import_(path, from_="xlsx", facts=True)) == expected
    assert list(sctg.import_(packed, from_="xlsx", facts=True, header_line=3)) == expected
    with pytest.raises(SctgError, match=r"save it as \.xlsx"):
        imported(CSV, "xlsx")


def test_a_sheet_is_chosen_by_name_or_number(tmp_path):
    book = openpyxl.Workbook()
    for name in ("Stock", "1"):
        book.create_sheet(name).append(["title"])
        book[name].append([f"From {name}"])
    book.active.sheet_state = "hidden"
    book.save(path := tmp_path / "a.xlsx")
    titles = [next(sctg.import_(path, from_="xlsx", sheet=sheet))["title"] for sheet in (None, "stock", "1", "2", 3)]
    assert titles == ["From Stock", "From Stock", "From 1", "From Stock", "From 1"]
    with pytest.raises(SctgError, match="the workbook has: Sheet, Stock, 1"):
        next(sctg.import_(path, from_="xlsx", sheet="Sales"))


def test_a_formula_needs_a_stored_value_if_its_column_is_used(tmp_path):
    rows = [["title", "total"], ["A", "=1+1"], ["B", "=2+2"], ["C", "=3+3"], ["D", "#DIV/0!"]]
    path, bad = tmp_path / "stored.xlsx", tmp_path / "bad"
    with zipfile.ZipFile(save(tmp_path / "a.xlsx", rows)) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            xml = old.read(name).replace(b"<v />", b"<v></v>").replace(b"2+2</f><v>", b"2+2</f><v>4")
            new.writestr(name, xml.replace(b'<c r="B4"', b'<c r="B4" t="str"'))
    assert [one["total"] for one in sctg.import_(path, from_="xlsx", on_error="skip", rejects=bad)] == ["4", ""]
    first, second = (one["reason"] for one in sctg.read(bad))
    assert first.startswith("cell B2 has a formula with no stored value")
    assert second == "cell B5 shows the error #DIV/0!"
    assert len(list(sctg.import_(path, from_="xlsx", drop="total"))) == 4


def test_parquet_is_read_as_json_is(imported, tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(arrow.Table.from_pylist([JUG]), path := tmp_path / "a.parquet")
    assert list(sctg.import_(path, from_="parquet", facts=True)) == imported([JUG], facts=True)
    columns = {
        "price": [Decimal("12.50")],
        "kg": arrow.array([0.1], arrow.float32()),
        "lost": [float("nan")],
        "sold": [datetime(2026, 3, 4)],
        "marks": arrow.array([[("base", "AK")]], arrow.map_(arrow.string(), arrow.string())),
        "photo": [b"\xff\xd8"],
    }
    parquet.write_table(arrow.table(columns), path)
    (record,) = sctg.import_(path, from_="parquet", facts=True, drop="photo")
    assert encode_record([value for _, value in facts_of(record)]) == b'[12.50, 0.1, "2026-03-04", "AK"]'
    with pytest.raises(SctgError, match="binary data"):
        list(sctg.import_(path, from_="parquet", facts=True))
    with pytest.raises(SctgError, match="cannot be read as Parquet"):
        imported(CSV, "parquet")
