"""The script that runs the paper's experiment, with tiny models."""

import csv
import gzip

from support import LABELLED, ROOT, fails, ok, read

SCRIPT = ROOT / "examples" / "experiment.sh"


def write_all_the_news(path):
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["", "id", "title", "publication", "content"])
        for number, record in enumerate(read(ROOT / "examples" / "news.jsonl")):
            rows.writerow([number, number, record["title"], "Orley Post", record["text"]])


def test_it_goes_from_a_raw_corpus_to_a_report_and_on_after_a_failure(tiny, tmp_path):
    raw, held_out, folder = tmp_path / "raw news.csv", tmp_path / "held-out.jsonl.gz", tmp_path / "my run"
    write_all_the_news(raw)
    held_out.write_bytes(
        gzip.compress(b'{"title": "Mill shuts", "units": [{"text": "It shut.", "role": "main_event"}]}')
    )
    settings = {"JUDGE": tiny("bert"), "PERPLEXITY": tiny("gpt2"), "SYSTEMS": "t5-past", "DOCUMENTS": "1"}
    settings |= {"JUDGE_STEPS": "1", "T5_STEPS": "1", "UNIT_TOKENS": "8"}
    command = (SCRIPT, "small", folder, LABELLED, held_out, raw)

    assert "absent" in fails(*command, env={**settings, "T5": str(tmp_path / "absent")})
    judged_at = (folder / "silver.jsonl").stat().st_mtime_ns
    table = ok(*command, env={**settings, "T5": tiny("t5")}).stdout

    assert (folder / "silver.jsonl").stat().st_mtime_ns == judged_at
    assert [line.split()[0] for line in table.splitlines()[2:5]] == ["t5-past", "human", "shuffled"]
    assert {line["metric"] for line in read(folder / "scores.jsonl")} >= {"accuracy", "divergence", "perplexity"}
    assert "Mill shuts" in (folder / "report.html").read_text()
    assert (folder / "roles.png").read_bytes().startswith(b"\x89PNG")
