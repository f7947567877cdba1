import csv
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import fails, ok, read, run, start

from sctg.core.streams import RecordStream
from sctg.corpora.spreadsheet import Spreadsheet

SHEET = 'id,title,text,desk\n007,Zoë\'s mill,"It shut; then, ""sadly"", it burned.\n\nIt cost £1,250.50.",local\n8,Ferry,It sank.,\n'  # noqa: E501
ROWS = list(csv.reader(io.StringIO(SHEET)))
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
ARTICLE = "URL http://orley.test/1\n\nH Mill shuts\n\nS1 It shut.\n\nS2 “Sad,” he said.\nS3 By a reporter\n"
LABELS = "T1\tMain 1 3\tS1\nE1\tMain:T1\nT2\tCause_General 4 6\tS2\nT3\tSpeech 4 6\tS2\nT4\tNA 7 9\tS3\n"


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheets") / "sheet.csv"

    def read_sheet(text, **options):
        path.write_bytes(text.encode(options.get("encoding", "utf-8")))
        return list(RecordStream([str(path)], reader=Spreadsheet(**options).read))

    return read_sheet


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        SHEET.rstrip(),
        "\ufeff" + saved(ROWS, delimiter=";"),
        saved(ROWS, delimiter="\t", lineterminator="\r"),
        "sep=;\n" + saved(ROWS, delimiter=";", quoting=csv.QUOTE_ALL),
        saved([[" ID", "Headline ", "TEXT", "Desk"], *ROWS[1:]]),
        '"Spring" list, by Ada, for the desk, 2026, draft\n;;;\n' + saved(ROWS, delimiter=";"),
        saved([["Exported", "3 May"], [], ROWS[0], [""] * 4, ROWS[1], [], ROWS[0], [*ROWS[2], "", ""]]),
        saved([["", *row, "", ""] for row in ROWS]),
    ],
)
def test_a_sheet_as_people_save_it_gives_the_same_records(text, imported):
    assert imported(text) == RECORDS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for_and_then_read(encoding):
    data = SHEET.encode(encoding)
    assert "--encoding" in fails("sctg-import", "--from", "csv", stdin=data)
    assert ok("sctg-import", "--from", "csv", "--encoding", encoding, stdin=data).records == RECORDS


@given(st.lists(st.lists(st.text('ab ,;|\t"\né1'), min_size=3, max_size=3), max_size=4), st.sampled_from(",;\t"))
def test_any_cells_come_through(imported, rows, separator):
    header = ["title", "text", "note"]
    stripped = [[cell.strip() for cell in row] for row in rows if (row[0] + row[1]).strip()]
    wanted = [dict(zip(header, row, strict=True)) for row in stripped]
    assert imported(saved([header, *stripped], delimiter=separator)) == wanted


def test_a_lone_column_keeps_its_commas(imported):
    assert imported("Title\nMill shuts, burns; sinks\n") == [{"title": "Mill shuts, burns; sinks"}]


def test_other_columns_become_facts():
    data = b"Our jugs, 2026\n\nName;birthPlace;PRICE;Shelf\nHeron jug;Orley;1,5;\nEel jug;;2,5;B\n"

    def facts(*flags):
        records = ok("sctg-import", "--from", "csv", "--facts", *flags, stdin=data).records
        return [{fact["type"]: fact["value"] for fact in record["facts"]} for record in records]

    assert facts()[0] == {"name": "Heron jug", "birthPlace": "Orley", "price": "1,5"}
    assert facts("--title-field", "name", "--drop", "Price") == [{"birthPlace": "Orley"}, {"shelf": "B"}]
    assert list(facts("--keep", "shelf, price")[1]) == ["shelf", "price"]
    assert 'no column "colour"' in fails("sctg-import", "--from", "csv", "--facts", "--keep", "colour", stdin=data)
    assert "--title-field" in fails("sctg-import", "--from", "csv", stdin=data)


def test_lists_are_split_and_no_column_takes_another_keys_place(imported):
    (record,) = imported('title,ingredients,plan,units\nSoup,"½ leek, cut\n1 l water","mixing, final",litres\n')
    lists = {"ingredients": ["½ leek, cut", "1 l water"], "plan": ["mixing", "final"]}
    assert record == {"title": "Soup", **lists, "column units": "litres"}


def test_bad_rows_are_named_by_their_line_and_kept(tmp_path):
    data = b'title,text\nA,"one\ntwo"\nB,shut, then burned\nC,"Sad" he said\n'
    data += b'D,caf\xe9\nE,fine\n,,9\nF,"never closed\nG,x\n'
    result = run("sctg-import", "--from", "csv", "--on-error", "skip", "--rejects", tmp_path / "bad", stdin=data)
    assert (result.status, [record["title"] for record in result.records]) == (3, ["A", "E", "G"])
    rejects = read(tmp_path / "bad")
    assert [reject["line"] for reject in rejects] == [4, 5, 6, 8, 9]
    assert rejects[-1]["raw"] == 'F,"never closed'


def test_a_row_of_totals_is_no_record():
    assert "totals" in fails("sctg-import", "--from", "csv", "--facts", stdin=b"title,price\n,9\n")


def test_what_is_no_table_is_refused():
    assert "save the sheet as CSV" in fails("sctg-import", "--from", "csv", stdin=b"PK\3\4\x14\0")
    assert 'named "title"' in fails("sctg-import", "--from", "csv", stdin=b"title,Title,text\n")
    assert "16 MB" in fails("sctg-import", "--from", "csv", "/dev/zero")
    assert "no text encoding" in fails("sctg-import", "--from", "csv", "--encoding", "zip", status=2)
    assert ok("sctg-import", "--from", "csv").stdout == ""


def test_a_row_leaves_before_the_next_arrives():
    with start("sctg-import", "--from", "csv") as process:
        process.stdin.write(b"title,text\nMill,It shut.\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline()) == {"title": "Mill", "text": "It shut."}


def test_news_discourse_from_its_archive_or_its_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "train.zip", "w") as archive:
        archive.writestr("train 2/mill.txt", ARTICLE.replace("\n", "\r\n"))
        archive.writestr("train 2/mill.ann", LABELS)
        archive.writestr("__MACOSX/train 2/._mill.txt", b"\0\5")
        archive.extractall(tmp_path)
    (record,) = ok("sctg-import", "--from", "news-discourse", tmp_path / "train.zip").records
    assert ok("sctg-import", "--from", "news-discourse", tmp_path).records == [record]
    assert (record["id"], record["title"]) == ("mill", "Mill shuts")
    assert record["text"] == "It shut.\n\n“Sad,” he said. By a reporter"
    places = [(unit["paragraph"], unit["role"]) for unit in record["units"]]
    assert places == [(0, "main_event"), (1, "current_context"), (1, "none")]
    (tmp_path / "train 2" / "mill.ann").unlink()
    assert "no mill.ann" in fails("sctg-import", "--from", "news-discourse", tmp_path)


def test_all_the_news():
    header = ["", "id", "title", "publication", "author", "year", "content"]
    row = [0, 17, "Mill - Orley - The Orley Times", "Orley Times", "", "2016.0", "It shut. " * 20_000]
    (record,) = ok("sctg-import", "--from", "all-the-news", stdin=saved([header, row]).encode()).records
    kept = {"id": 17, "publication": "Orley Times", "year": 2016}
    assert record == {**kept, "title": "Mill - Orley", "text": row[-1].strip()}
    assert 'no column "content"' in fails("sctg-import", "--from", "all-the-news", stdin=SHEET.encode())


def test_both_recipe_corpora_give_the_same_record():
    ingredients, steps = ["½ leek"], ["Cut it.", "Bake at 350°."]
    wanted = {"id": 3, "title": "Leek", "ingredients": ingredients, "text": "\n\n".join(steps), "schema": "recipe"}
    table = saved([["", "title", "ingredients", "directions"], [3, "Leek", json.dumps(ingredients), json.dumps(steps)]])
    assert ok("sctg-import", "--from", "recipenlg", stdin=table.encode()).records == [wanted]
    item = {"id": 3, "title": "Leek", "ingredients": [{"text": "½ leek"}], "instructions": [{"text": s} for s in steps]}
    array = json.dumps([item, item], indent=1).encode("utf-8-sig")
    assert ok("sctg-import", "--from", "recipe1m", stdin=array).records == [wanted] * 2
    cut = run("sctg-import", "--from", "recipe1m", stdin=array[:-20])
    assert (cut.status, cut.records, "after recipe 1" in cut.stderr) == (1, [wanted], True)
    assert "not one JSON array" in fails("sctg-import", "--from", "recipe1m", stdin=[item])


def test_text_files_have_their_first_line_as_the_title(tmp_path):
    files = {
        "a.txt": "\ufeff\r\nC# mill\r\n\r\nIt shut.\r\n",
        "b.MD": "# C# mill #\nIt shut.",
        "c/d.md": "C# mill\n====\n\nIt shut.",
        "e.md": '---\ndate: 2026\ntitle: "C# mill"\n---\nIt shut.',
    }
    for name, content in {**files, "._a.txt": "\0", "photo.jpg": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
    wanted = [{"id": name, "title": "C# mill", "text": "It shut."} for name in files]
    assert ok("sctg-import", "--from", "text", tmp_path).records == wanted
    assert "--encoding" in fails("sctg-import", "--from", "text", stdin="Zoë".encode("cp1252"))
