"""Headers, quotation marks and titles are found where they are, or asked for."""

import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sctg.core.errors import RecordError, SctgError
from sctg.core.streams import RecordStream
from sctg.corpora.documents import parse_document, read_documents
from sctg.corpora.spreadsheet import Spreadsheet

JUGS = "name,kind,price\nHeron jug,jug,5\nPsalter,text,9\nEel jug,jug,7\n"


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    """Return the rows, each as one dict, and the numbers of the bad lines."""
    path = tmp_path_factory.mktemp("sheets") / "sheet.csv"

    def read(text, **options):
        path.write_text(text, encoding="utf-8")
        bad = []
        records = RecordStream([str(path)], bad.append, reader=Spreadsheet(facts=True, **options).read)
        rows = [{fact["type"]: fact["value"] for fact in record.pop("facts")} | record for record in records]
        return rows, [one.line.number for one in bad]

    return read


@pytest.mark.parametrize(
    "table",
    [
        JUGS,
        "name,kind\nPsalter,text\nMap,plan\nDeed,title\n",
        "name,kind,use,price\nHeron jug,jug,wine,5\nPsalter,text,title,9\n",
        "name,kind,price\nPsalter,text,unknown\nEel jug,jug,7\n",
        "name,2023,2024\nPsalter,text,lost\nEel jug,4,7\n",
        "name,note\nHeron jug,a;title;text\nEel jug,b|id\n",
        "name,kind\nHeron jug,jug\n\nPsalter,text\n",
        "name\nHeron jug\ntext\nEel jug\n",
    ],
)
@pytest.mark.parametrize("above", ["", "\n\n", "Our jugs\n\n"])
def test_a_cell_that_reads_like_a_name_does_not_move_the_header(table, above, sheet):
    if above.strip() and "," not in table:
        with pytest.raises(SctgError, match="--header-line"):
            sheet(above + table)
    else:
        assert sheet(above + table) == (list(csv.DictReader(table.splitlines())), [])


@pytest.mark.parametrize(
    "above",
    ["Our jugs,,\n", "Our jugs, spring list\n", "Museum,Orley,\nExported,3 May,\n,,\n", '"Spring list\n', "sep=,\n"],
)
def test_what_stands_above_the_header_is_passed_over(above, sheet):
    assert sheet(above + JUGS) == sheet(JUGS)


@pytest.mark.parametrize(
    ("table", "line", "first"),
    [
        ("Museum,Orley\ntitle,text\nMill,It shut.\n", 2, {"title": "Mill", "text": "It shut."}),
        ("name,kind,\nHeron,jug,chipped\n", 1, {"name": "Heron", "kind": "jug", "column 3": "chipped"}),
        (",price\nHeron,5\n", 1, {"column 1": "Heron", "price": "5"}),
        ("size,10,12\nsmall,1,2\n", 1, {"size": "small", "10": "1", "12": "2"}),
        ("a,1\n" * 40 + "name,price\nHeron,5\n", 41, {"name": "Heron", "price": "5"}),
    ],
)
def test_a_header_in_doubt_is_asked_for(table, line, first, sheet):
    with pytest.raises(SctgError, match="--header-line"):
        sheet(table)
    assert sheet(table, header_line=line) == ([first], [])


@pytest.mark.parametrize("row", ["Total,,21", ",Grand total:,£21.00", ",(cm),£", "```"])
def test_totals_and_units_are_no_records(row, sheet):
    assert sheet(JUGS + row) == (sheet(JUGS)[0], [5])


def test_a_header_that_is_not_there_or_is_broken_is_refused(sheet):
    with pytest.raises(SctgError, match="no header on line 9"):
        sheet(JUGS, header_line=9)
    with pytest.raises(SctgError, match="line 1: a cell opens"):
        sheet('name,"kind\nHeron,jug\nEel,jug\n')


@given(st.lists(st.lists(st.sampled_from(["title", "text", "id", "plan", "jug", "5"]), min_size=3, max_size=3)))
def test_no_cells_make_a_row_vanish(sheet, rows):
    try:
        read, _ = sheet("\n".join(map(",".join, [["name", "kind", "use"], *rows])))
    except SctgError as error:
        assert "--header-line" in str(error)
    else:
        assert [list(row.values()) for row in read] == rows


@pytest.mark.parametrize("last", ["sound", '"sound, mostly"', '12"', '12" wide'])
def test_an_unclosed_quote_costs_its_own_line(last, sheet):
    rows, bad = sheet(f'title,note\nA,"chipped\nB,sound\nC,{last}\nD,fine\n')
    assert ([row["title"] for row in rows], bad) == (["B", "C", "D"], [2])


def test_the_pieces_of_a_broken_cell_are_no_records(sheet):
    rows, bad = sheet('title,note,shelf\nA,"One.\n\nHe said "no".\nThe end.",4\nB,sound,5\nC,sound\n')
    assert ([row["title"] for row in rows], bad) == (["B", "C"], [2, 4, 5])


def test_a_cell_may_hold_rows_if_the_user_says_so(sheet):
    assert sheet('title,note\nA,"Scores\nOrley,3"\n', trust_quotes=True) == (
        [{"title": "A", "note": "Scores\nOrley,3"}],
        [],
    )


@pytest.mark.parametrize(
    "rows",
    [
        [['"Heron" jug', "sound"], ["Eel jug", '"Drink," it says']],
        [["A", '"chipped'], ["B", "sound"], ["C", '12"']],
        [['"Heron jug', '12"'], ["B", '"']],
    ],
)
def test_quotation_marks_between_tabs_are_text(rows, sheet):
    wanted = [{"title": title, "note": note} for title, note in rows]
    assert sheet("\n".join(map("\t".join, [["title", "note"], *rows]))) == (wanted, [])


def test_long_cells_are_read_and_the_callers_limit_stays(sheet):
    limit, long = csv.field_size_limit(), "It shut, burned, fell, and sank.\n" * 5000
    assert sheet(f'name,note\nMill,"{long}"\n') == ([{"name": "Mill", "note": long.strip()}], [])
    assert csv.field_size_limit() == limit < len(long)


@pytest.mark.parametrize(
    "text",
    [
        "The mill shut on Monday.",
        "the mill shut on monday",
        "The mill shut on Monday.\n\nNobody was told.",
        "The mill at Orley shut on\nMonday, and nobody in the town or the valley was told of it.",
        "The mill was shut last week by its owner, Ansa\nKerrow, who told nobody in the town or valley.",
        "The mill shut\nwithout warning.",
        "“Why was nobody told?”\n\nThe miller asked it twice.",
        "Dear Ansa,\n\nThe mill shut.",
        "It is 2*3*4 <cm>.\n\n1841. That was the year.\n\n    It shut.",
    ],
)
def test_a_text_with_no_headline_stays_whole(text):
    assert parse_document(text) == {"title": "", "text": text}


@pytest.mark.parametrize("title", ["Mill shuts", "Will the mill reopen?", "Mill sold to the U.S.", "St. Orley wins"])
def test_a_headline_is_the_title(title):
    assert parse_document(f"{title}\n\nIt shut.") == {"title": title, "text": "It shut."}


def test_the_user_can_say_what_the_first_line_is():
    assert parse_document("Mill shuts\nIt shut.")["title"] == "Mill shuts"
    assert parse_document("Mill shuts\nIt shut.", first_line="text")["title"] == ""
    assert parse_document("Mill shuts.\nIt shut.", first_line="title") == {"title": "Mill shuts.", "text": "It shut."}


@pytest.mark.parametrize(
    ("matter", "title"),
    [
        ("---\ntitle: >-\n  Mill\n  shuts\n---", "Mill shuts"),
        ("---\n# draft\npub-date: 2026\nTitle: 'Ansa''s mill' # short\n...", "Ansa's mill"),
        ("---\ntitle: No\n---\n# No", "No"),
        ("---\ntitle: Mill #2: a history\n---", "Mill #2: a history"),
        ("---\nimage:\n  title: A bridge\ntitle:\n---\n# Mill", "Mill"),
        ('+++\ntitle = "Mill"\n+++', "Mill"),
        ("---\n---", ""),
    ],
)
def test_front_matter(matter, title):
    assert parse_document(f"{matter}\nIt shut.") == {"title": title, "text": "It shut."}


@pytest.mark.parametrize("matter", ['title: "Mill', "title: [Mill, shuts]"])
def test_bad_front_matter_is_named(matter):
    with pytest.raises(RecordError, match=r"front matter|title"):
        parse_document(f"---\n{matter}\n---\nIt shut.")


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("![The bridge on Friday. It fell.](b.jpg)\n\nIt shut.", "It shut."),
        ("**It shut.** See [the *mill*](http://orley.test) &amp; `kiln`\\*.", "It shut. See the mill & kiln*."),
        ("## Background\nIt shut.\n\n- One\n- [x] Two\n\n> Three", "Background\n\nIt shut.\n\nOne\n\nTwo\n\nThree"),
        ("It shut.[^k] It fell.\n\n[^k]: In May.", "It shut. It fell.\n\nIn May."),
        ("<!-- check -->\n\n<span>It shut<br>on ~~Friday~~ Monday.</span>", "It shut\non Monday."),
        ("| Jug | Price |\n|---|---|\n| Heron | 5 |", "Jug; Price\n\nHeron; 5"),
        ("![The bridge. Friday.](the bridge.jpg)\n1841. It shut.", "1841. It shut."),
        ("Ask <Name>.[^a]\n\n[^b]: In May.\n\n<div>It <b>shut</b>.</div>", "Ask <Name>.\n\nIn May.\n\nIt shut."),
        ("    It is 2*3*4 cm, and 1 < 2.", "It is 2*3*4 cm, and 1 < 2."),
    ],
)
def test_markdown_becomes_plain_text(markdown, text):
    assert parse_document(f"![](logo.png)\n\n# The *mill*\n\n{markdown}") == {"title": "The mill", "text": text}


def test_a_section_or_a_list_item_is_no_title():
    assert parse_document("## Before\nIt ran.\n## After\nIt shut.")["title"] == ""
    assert parse_document("- Leeks\n- Salt", markdown=True) == {"title": "", "text": "Leeks\n\nSalt"}


def test_only_markdown_files_lose_their_marks(tmp_path):
    for name in ("a.md", "b.txt"):
        (tmp_path / name).write_text("It **shut**.")
    assert [one["text"] for one in RecordStream([str(tmp_path)], reader=read_documents)] == ["It shut.", "It **shut**."]
