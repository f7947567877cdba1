import csv
import io
import json
import os
import pty
import re
import shutil
import subprocess
from html import escape, unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import ENVIRONMENT, HIT, LABELLED, MISS, fails, jsonl, ok, read, run, written

import sctg
from sctg.core.text import one_line
from sctg.rendering import markdown

HOSTILE = '</li><script>document.title = 1</script><img src="missing.png"> {{ 7 * 7 }} $x_ & ' + "long" * 60
DRAFT = {**written(HIT, MISS), "units": [{"text": "It closed.", "role": "main_event"}]}


def test_generated_text_is_always_marked_as_machine_written():
    record = {**written(HIT, MISS, text="It shut. It shut."), "text": "The source."}
    shown = ok("sctg-render", stdin=[record]).stdout
    assert shown.endswith("\n\nMain Event   It shut.\nConsequence  It shut. [reads as: none]\n\n")
    prose = ok("sctg-render", "--no-roles", stdin=[record]).stdout
    assert prose.endswith("\n\nIt shut. It shut.\n\n")
    assert all(text.startswith("Mill shuts\n[Machine-written.") for text in (shown, prose))
    assert ok("sctg-render", "--source", stdin=[record]).stdout == "Mill shuts\n\nThe source.\n\n"


def test_text_cannot_steer_the_terminal():
    record = {"title": "A\x1b]0;x\x07", "schema": "own", "units": [{"text": "B\x1b[2J\x9b\u202e\rC", "role": "r\x1b"}]}
    assert ok("sctg-render", stdin=[record]).stdout == "A]0;x\n\nr  B[2J C\n\n"


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_is_for_terminals(no_color, coloured):
    ours, theirs = pty.openpty()
    first = LABELLED.read_bytes().splitlines()[0]
    subprocess.run(["sctg-render"], input=first, stdout=theirs, env={**ENVIRONMENT, "NO_COLOR": no_color}, check=True)
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"Main Event" in shown
    assert (b"\x1b[31mMain Event" in shown and b"\x1b[32mConsequence" in shown) == coloured


@given(st.lists(st.sampled_from([*"ab1 _*#-+=.)[](<>!`|&;~\\", "amp", "1. "])).map("".join).map(one_line).filter(bool))
def test_text_stays_text_in_markdown(text):
    shown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown.escape(text))
    assert shown == f"<p>{escape(text)}</p>\n"


def test_markdown_has_roles_the_notice_and_any_scores():
    scores = ok("sctg-score", "--metric", "accuracy", stdin=[DRAFT]).records
    shown = ok("sctg-render", "--format", "markdown", stdin=[DRAFT, *scores]).stdout
    assert shown.startswith("## Mill shuts\n\n> Machine-written.")
    assert "- **Consequence:** It shut. *(reads as: none)*\n" in shown
    assert re.search(r"\| accuracy +\| 0.500", shown)
    assert "not a score" in fails("sctg-render", stdin=[{**scores[0], "low": "x"}])


def test_the_page_has_scores_and_heat_maps_for_each_system(tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(jsonl([DRAFT]))
    page = ok("sctg-render", "--format", "html", "a", "b", "--plot", "maps.svg", cwd=tmp_path).stdout
    assert re.findall(r"<caption>(\w+) <small>\((\d)", page) == [("Source", "1"), ("a", "1"), ("b", "1")]
    main_event = re.search(r'<th scope="row">Main Event</th>(.*)', page)[1]
    assert re.findall(r">(\d+)</td>", main_event) == [*"00000", "100", *"0000"]
    assert (page.count("× missed, reads as: none"), page.count("Machine-written")) == (2, 2)
    assert '<th scope="row">b</th><td>0.500 (0.500 to 0.500)</td>' in page
    assert "Source (1)" in (tmp_path / "maps.svg").read_text()
    assert "no roles to plot" in fails("sctg-render", "--plot", tmp_path / "none.png", stdin=[{"text": "It shut."}])


MEASURE = """<iframe src="page.html" width="%d" style="border: 0" onload="
const page = this.contentDocument, sides = page.querySelectorAll('article')[0].querySelectorAll('section');
document.body.textContent = JSON.stringify({
  beside: sides[0].offsetTop == sides[1].offsetTop, title: page.querySelector('article h2').textContent,
  overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  active: page.querySelectorAll('script, img, link, [src], [href]').length,
  summaryFirst: page.getElementById('summary').offsetTop < sides[0].offsetTop})"></iframe>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_in_a_browser(width, tmp_path):
    hostile = {**written((HOSTILE, HOSTILE), MISS, labeler=HOSTILE), "title": HOSTILE, "text": HOSTILE}
    ok("sctg-render", "--format", "html", "-o", tmp_path / "page.html", stdin=[hostile, DRAFT, *read(LABELLED)])
    (tmp_path / "frame.html").write_text(MEASURE % width)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    flags += " --disable-component-update --allow-file-access-from-files" + " --no-sandbox" * (os.geteuid() == 0)
    profile, frame = f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "frame.html").as_uri()
    dumped = run("chromium", *flags.split(), profile, "--dump-dom", frame).stdout
    seen = json.loads(unescape(re.search(r"<body>(.*)</body>", dumped)[1]))
    assert seen == {"beside": width > 1000, "title": HOSTILE, "overflow": False, "active": 0, "summaryFirst": True}


JUG = {"id": 7, "title": "Heron jug", "shelf": "B2", "facts": {"maker": "Zoë Kerrow", "date": "1841"}}
RIGHT, WRONG = ({**JUG, "generated": {"text": f"Zoë Kerrow made it,\n\nin {year}."}} for year in (1841, 1814))


def rows(*records, **options):
    sheet = "".join(sctg.render(*records, format="csv", **options))
    assert sheet.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(sheet[1:], newline="")))


def test_csv_has_a_row_for_each_record_with_what_the_check_found():
    right, wrong, unchecked, bare = rows([*sctg.check([RIGHT, WRONG]), RIGHT, {"title": "Bare"}])
    assert list(right.values())[:8] == ["7", "Heron jug", "B2", RIGHT["generated"]["text"], "passed", "", "", ""]
    assert (wrong["check"], wrong["unsupported"][-6:], wrong["omitted"]) == ("failed", ": 1814", "date: 1841")
    assert (unchecked["check"], bare["id"], bare["draft"], bare["notice"]) == ("not checked", "", "", "")
    assert rows([]) == []
    assert [row["system"] for row in rows([RIGHT], [WRONG])] == ["system 1", "system 2"]
    assert rows([{**RIGHT, "text": "Its own."}], source=True)[0]["text"] == "Its own."
    assert rows([{**RIGHT, "notes": "Ours"}])[0]["notes (record)"] == "Ours"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "\r\n\n =1", "\u200b=1", "\u202e=1", "＝1"])
def test_no_cell_of_the_csv_is_a_formula(text):
    record = {"id": text, "title": text, "=own": text, "facts": {text: "Vey"}, "generated": {"text": text}}
    (row,) = rows(sctg.check([record]))
    assert {row[name][0] for name in ("id", "title", "'=own", "draft")} == {"'"}
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for cell in row.values())


@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv"])
def test_the_notice_can_be_left_out_but_not_the_findings(form):
    records = [DRAFT, *sctg.check([WRONG])]
    marked, approved = ("".join(sctg.render(records, format=form, notice=notice)) for notice in (True, False))
    assert (marked.lower().count("machine-written"), approved.lower().count("machine-written")) == (2, 0)
    assert "omitted" in approved and "date: 1841" in approved and 'class="notice"' not in approved


def test_only_a_draft_that_sctg_invented_is_called_invented():
    others, ours = ({**JUG, "generated": RIGHT["generated"] | keys} for keys in ({"model": "x"}, {"mode": "past"}))
    shown = sctg.render([RIGHT, *sctg.check([RIGHT, others, ours])])
    assert [("invented" in one, "may be machine-written" in one) for one in shown] == [(0, 1)] * 3 + [(1, 0)]
