"""The script that runs the paper's experiment, with tiny models."""

import csv
import gzip

import pytest
from support import LABELLED, RECIPES, ROOT, jsonl, ok, read, run

pytestmark = pytest.mark.slow
SCRIPT = ROOT / "examples" / "experiment.sh"


def write_all_the_news(path):
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["", "id", "title", "publication", "content"])
        for number, record in enumerate(read(ROOT / "examples" / "news.jsonl")):
            rows.writerow([number, number, record["title"], "Orley Post", f"{record['text']}\n\n" * 2])


def test_it_goes_from_a_raw_corpus_to_a_report_and_on_after_a_failure(tiny, tmp_path):
    raw, held_out, folder = tmp_path / "raw news.csv", tmp_path / "held-out.jsonl.gz", tmp_path / "my run"
    write_all_the_news(raw)
    record = b'{"title": "Mill shuts", "units": [{"text": "It shut.", "role": "main_event"}]}'
    held_out.write_bytes(gzip.compress(record))
    settings = {"JUDGE": tiny("bert"), "GUIDE": tiny("bert"), "GPT": tiny("gpt2"), "PERPLEXITY": tiny("gpt2")}
    settings |= dict.fromkeys(("JUDGE_STEPS", "GUIDE_STEPS", "GPT_STEPS", "DOCUMENTS", "ARTICLES"), "1")
    settings["UNIT_TOKENS"] = "8"
    command = (SCRIPT, "small", folder, LABELLED, held_out, raw)

    broken = run(*command, env={**settings, "SYSTEMS": "absent"})
    assert (broken.status, broken.stderr) == (2, "no system absent\n")
    labelled_at = (folder / "silver.jsonl").stat().st_mtime_ns
    table = ok(*command, env={**settings, "SYSTEMS": "gpt-guided"}).stdout

    assert (folder / "silver.jsonl").stat().st_mtime_ns == labelled_at
    (draft,) = (done["generated"] for done in read(folder / "drafts" / "gpt-guided-1.judged.jsonl"))
    assert [draft[key] for key in ("mode", "guide", "ranker", "labeler")] == ["none", "guide", None, "judge"]
    assert [line.split()[0] for line in table.splitlines()[2:5]] == ["gpt-guided", "human", "shuffled"]
    assert {line["metric"] for line in read(folder / "scores.jsonl")} >= {"accuracy", "divergence", "perplexity"}
    assert "Mill shuts" in (folder / "report.html").read_text()
    assert (folder / "roles.png").read_bytes().startswith(b"\x89PNG")


def test_it_takes_recipes(tiny, tmp_path):
    recipe = {**read(RECIPES)[0], "text": f"Whisk {'the milk and ' * 17}the egg.\nBake the batter."}
    (tmp_path / "recipes.jsonl").write_bytes(jsonl([recipe]))
    settings = {"JUDGE": tiny("bert"), "ZERO_SHOT": tiny("t5"), "PERPLEXITY": tiny("gpt2"), "SYSTEMS": "zero-shot-past"}
    settings |= {"JUDGE_STEPS": "1", "DOCUMENTS": "1", "ARTICLES": "1", "UNIT_TOKENS": "8"}
    table = ok(SCRIPT, "small", "run", "rules", "recipes.jsonl", "recipes.jsonl", env=settings, cwd=tmp_path).stdout
    (draft,) = read(tmp_path / "run" / "drafts" / "zero-shot-past-1.judged.jsonl")
    assert [unit["planned"] for unit in draft["generated"]["units"]] == ["mixing", "cooking"]
    assert (draft["labeler"], draft["generated"]["labeler"]) == ("rules", "judge")
    assert "ingredients" in table
