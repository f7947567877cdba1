"""The shipped models, through the real commands."""

from pathlib import Path

import pytest
from support import CASES, RECIPES, fails, ok, read, run, shell

import sctg
from sctg.english.splitting import split_sentences

PLAN = ["main_event", "historical_event", "future_consequences"]


def write(records, **options):
    return list(sctg.generate(records, candidates=1, **options))


def assert_follows(generated, plan):
    assert [unit["planned"] for unit in generated["units"]] == plan
    for unit in generated["units"]:
        assert unit.keys() == {"text", "planned"}
        assert split_sentences(unit["text"]) == [unit["text"]]
        assert unit["text"].rstrip("\"”'’)")[-1] in ".?!"
        assert not any(mark in unit["text"] for mark in ("[Main", "<|", "</s>", "\n"))
    assert generated["text"].split() == " ".join(unit["text"] for unit in generated["units"]).split()


@pytest.mark.slow
def test_odd_records_go_through_the_whole_pipeline():
    result = shell(f"cat {CASES / 'odd-records.jsonl'} | sctg-segment | sctg-label | sctg-generate --candidates 2")
    for before, after in zip(read(CASES / "odd-records.jsonl"), result.records, strict=True):
        assert {key: after[key] for key in before} == before
        assert_follows(after["generated"], [unit["role"] for unit in after["units"] if unit["role"] != "none"])
        assert (after["generated"]["model"], after["generated"]["ranker"]) == ("news-generator", "news-ranker")
    assert ok("sctg-render", stdin=result.stdout.encode()).stdout.count("Machine-written") == 7


@pytest.mark.slow
def test_the_library_gives_the_scores_that_the_commands_give(tmp_path):
    news = tmp_path / "news.jsonl"
    sctg.write([{"title": "Orley mill shuts", "text": "The Orley mill shut on Monday. It opened in 1911."}], news)
    articles = sctg.label(sctg.segment(sctg.read(news)))
    drafts = sctg.label(sctg.generate(articles, mode="past", seed=1))
    piped = news.read_bytes()
    for line in ("segment", "label", "generate --mode past --seed 1", "label"):
        piped = ok("sctg", *line.split(), stdin=piped).stdout.encode()
    assert sctg.score(drafts, metric="accuracy") == ok("sctg-score", "--metric", "accuracy", stdin=piped).records


@pytest.mark.slow
def test_recipes_go_through_the_whole_pipeline():
    script = f"cat {RECIPES} | sctg-segment | sctg-label --schema recipe | sctg-generate --mode past"
    drafts = shell(f"{script} | sctg-label").records
    for done in drafts:
        assert (done["labeler"], done["generated"]["model"]) == ("rules", "recipe-generator")
        assert [unit["planned"] for unit in done["generated"]["units"]] == [unit["role"] for unit in done["units"]]
        assert "\ufffd" not in done["generated"]["text"]
    scores = {line["metric"]: line["value"] for line in ok("sctg-score", stdin=drafts).records}
    assert min(scores["accuracy"], scores["ingredients"]) > 0.6


@pytest.mark.parametrize("mode", ["local", "full"])
@pytest.mark.slow
def test_the_other_modes_work(mode):
    (done,) = write([{"title": "Orley mill shuts after a century", "plan": PLAN}], mode=mode)
    assert_follows(done["generated"], PLAN)
    assert done["generated"]["mode"] == mode


@pytest.mark.slow
def test_the_seed_and_the_record_alone_decide_the_text():
    records = [{"id": number, "title": "Orley mill shuts", "plan": PLAN[:1]} for number in (1, 2)]
    first = write(records)
    assert write(records[::-1]) == first[::-1]
    assert len({done["generated"]["text"] for done in [*first, *write(records[:1], seed=1)]}) == 3


@pytest.mark.slow
def test_paragraphs_outlast_a_small_context_and_a_bad_record_stops_the_run():
    records = [{"title": "Orley mill shuts"}, {"id": "long", "title": "word " * 2000}, {"title": "Never written"}]
    flags = ["--plan", ", ".join(PLAN), "--unit", "paragraph", "--candidates", "1", "--context", "192", "--seed", "1"]
    result = run("sctg-generate", *flags, "--mode", "full", stdin=records)
    (done,) = (record["generated"] for record in result.records)
    assert (result.status, done["mode"], done["seed"]) == (1, "full", 1)
    assert [unit["planned"] for unit in done["units"]] == PLAN
    assert len(split_sentences(done["units"][0]["text"])) > 1
    assert result.stderr.startswith("sctg-generate: line 2 (id long): the title and other inputs need more")


@pytest.mark.slow
def test_an_encoder_decoder_writes_zero_shot():
    flags = ["--model", "google/flan-t5-small", "--beams", "2"]
    record = {"title": "Orley mill shuts after a century", "plan": PLAN[:2]}
    (done,) = ok("sctg-generate", *flags, "--candidates", "1", stdin=[record]).records
    assert_follows(done["generated"], PLAN[:2])


def test_wrong_requests_are_refused_before_a_model_loads():
    record = [{"title": "Orley mill shuts"}]
    assert "it has main_event" in fails("sctg-generate", "--plan", "main_event,lede", stdin=record, status=2)
    assert "finite" in fails("sctg-generate", "--temperature", "nan", status=2)
    assert 'no "title"' in fails("sctg-generate", "--plan", "main_event", stdin=[{}])
    assert "facts" in fails("sctg-generate", "--plan", "main_event", stdin=[{"title": "", "facts": [{}]}])
    assert "not a generator" in fails("sctg-generate", "--model", "news-labeler", "--plan", "main_event", stdin=record)


def test_the_shipped_models_are_small_plain_and_have_cards():
    models = ok("sctg-models").records
    assert {(model["name"], model["kind"], model["schema"], model["default"]) for model in models} == {
        ("claim-checker", "checker", None, True),
        ("fact-verifier", "verifier", None, True),
        ("fact-writer", "writer", None, True),
        ("news-generator", "generator", "news", True),
        ("news-judge", "labeler", "news", False),
        ("news-labeler", "labeler", "news", True),
        ("news-planner", "planner", "news", True),
        ("news-ranker", "labeler", "news", True),
        ("recipe-generator", "generator", "recipe", True),
        ("recipe-labeler", "labeler", "recipe", False),
        ("recipe-planner", "planner", "recipe", True),
    }
    assert len({model["base"] for model in models if (model["kind"], model["schema"]) == ("labeler", "news")}) == 3
    files = [file for model in models for file in Path(model["path"]).iterdir()]
    assert sum(file.stat().st_size for file in files) < 50e6
    assert {file.suffix for file in files} == {".json", ".md", ".safetensors"}
    for model in models:
        card = (Path(model["path"]) / "README.md").read_text()
        assert all(heading in card for heading in ("## Data", "## Validation", "## Limits"))
