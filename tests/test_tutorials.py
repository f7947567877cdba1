"""Each tutorial's commands work as they are printed, and give what its text says."""

import re

import pytest
from support import ROOT, read, shell

pytestmark = pytest.mark.slow


def follow(page, folder):
    """Run a tutorial from a folder that looks like a checkout. Return what it printed, and where it wrote."""
    (folder / "examples").symlink_to(ROOT / "examples")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    return shell("\n".join(blocks), cwd=folder).stdout, folder / "work"


def test_the_research_tutorial_compares_two_systems(tmp_path):
    printed, work = follow("tutorial-research.md", tmp_path)
    for system, ranker in (("single", None), ("ranked", "news-ranker")):
        records = read(work / f"{system}-judged.jsonl")
        assert [record["id"] for record in records] == ["ferry", "school"]
        for record in records:
            draft, plan = record["generated"], [unit["role"] for unit in record["units"] if unit["role"] != "none"]
            assert [unit["planned"] for unit in draft["units"]] == plan
            assert (draft["ranker"], draft["labeler"]) == (ranker, "news-judge")
    scores = {(line["system"], line["metric"]): line for line in read(work / "scores.jsonl")}
    for metric in ("accuracy", "divergence"):
        assert metric in printed
        assert "against" in scores["ranked", metric] and "against" not in scores["single", metric]
    assert "Storm closes Port Selwyn" in (work / "report.html").read_text(encoding="utf-8")
    assert "stories against articles" in printed and (work / "roles.png").exists()
    units = [unit for record in read(work / "corrected.jsonl") for unit in record["units"]]
    assert [unit["role"] for unit in units if "confidence" not in unit] == ["anecdotal_event"]


def test_the_desk_tutorial_writes_entries_and_a_brief(tmp_path):
    printed, work = follow("tutorial-desk.md", tmp_path)
    catalogue = (work / "catalogue.md").read_text(encoding="utf-8")
    assert all(value in catalogue for value in ("Ansa Kerrow", "1841", "31.5 cm", "£1,250.50"))
    assert read(work / "held.jsonl") == []
    (edited,) = read(work / "edited.jsonl")
    assert [fault["text"] for fault in edited["generated"]["unsupported"]] == ["1814"]
    assert edited["generated"]["omitted"] == [1]
    (brief,) = read(work / "briefs.jsonl")
    assert [unit["planned"] for unit in brief["generated"]["units"]] == brief["plan"]
    assert "£5.2 million" in printed
    assert "first comes in sentence 8" in printed and "Gap:" in (work / "review.html").read_text(encoding="utf-8")
    assert "It is made of oak and stands 39 cm high." in (work / "styled.md").read_text(encoding="utf-8")
