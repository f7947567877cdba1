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
