import csv
import io
import random

import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from scipy.stats import pearsonr, spearmanr
from sklearn.metrics import f1_score
from support import HIT, LABELLED, MISS, fails, jsonl, ok, read, run, written

from sctg.core.schema import Role, Schema
from sctg.scoring.accuracy import Accuracy, Labels
from sctg.scoring.divergence import Divergence
from sctg.scoring.human_rows import as_draft
from sctg.scoring.overlap import Bleu, Repetition, Rouge
from sctg.scoring.scores import Scored, score
from sctg.scoring.systems import System

PAIRS = [
    ("The mill shut on Monday. Forty people left.", "Forty people left. The Orley mill shut on Monday."),
    ("A ferry sank off the pier, and nobody drowned.", "The ferry sank off the pier at dawn."),
    ("", "It rained."),
]
TEXTS = [{"text": own, "generated": {"text": new}} for new, own in PAIRS]


def values(lines):
    return {line["metric"]: line["value"] for line in lines}


def units(roles):
    return [{"text": "It shut.", "role": role} for role in roles]


def files(folder, **systems):
    for name, records in systems.items():
        (folder / name).write_bytes(jsonl(records))
    return list(systems)


def test_accuracy_pools_units_and_resamples_documents():
    lines = ok(
        "sctg-score", "--metric", "accuracy", stdin=[written(HIT), written(HIT, MISS, MISS, MISS), written()]
    ).records
    assert [(line["metric"], line["value"], line["documents"]) for line in lines] == [
        ("accuracy", 0.4, 2),
        ("accuracy/consequence", 0, 1),
        ("accuracy/main_event", 1, 2),
    ]
    assert (lines[0]["low"], lines[0]["high"]) == (0.25, 1)
    assert lines[0]["signature"].startswith("labeler:judge|ranker:picker|")


def test_the_interval_has_the_width_that_theory_gives():
    line = ok("sctg-score", stdin=[written(HIT), written(MISS)] * 200).records[0]
    assert (line["low"], line["high"]) == pytest.approx((0.5 - 0.049, 0.5 + 0.049), abs=0.008)


def test_several_files_are_several_systems(tmp_path):
    (tmp_path / "a").write_bytes(jsonl([written(HIT)]))
    (tmp_path / "b").write_bytes(jsonl([written(MISS)]))
    lines = ok("sctg-score", "a", "b", cwd=tmp_path).records
    assert {line["system"]: line["value"] for line in lines if line["metric"] == "accuracy"} == {"a": 1, "b": 0}


def test_a_labeller_that_scores_its_own_choices_gets_a_warning():
    result = run("sctg-score", stdin=[written(HIT, ranker="judge")])
    assert result.status == 0
    assert "judge both picked the candidates and labelled them" in result.stderr


def test_unlabelled_or_no_units_are_not_scored():
    assert "run sctg-label first" in fails("sctg-score", "--metric", "accuracy", stdin=[written(("main_event", None))])
    assert "nothing to score" in fails("sctg-score", stdin=[written()])


@pytest.mark.parametrize(
    ("generated", "reference", "roles", "bins", "wanted"),
    [
        (["12110224005"], ["111100233055"], 6, 3, (0.075311, 2.978562)),
        (["001011"], ["011001"], 2, 2, (0.081093, 0.231049)),
        (["0011"], ["0111"], 2, 2, (0.071921, 4.258597)),
        (["012", "02122"], ["0112", "002"], 3, 10, (0.052611, 6.734469)),
    ],
)
def test_divergence_has_its_worked_values(generated, reference, roles, bins, wanted):
    schema = Schema("digits", "row", tuple(Role(str(n), str(n), "") for n in range(roles)))
    pairs = zip(generated, reference, strict=True)
    records = [{"units": units(["none", *own]), "generated": {"units": units([*new, "none"])}} for new, own in pairs]
    for smoothing, value in zip(("add-one", "epsilon"), wanted, strict=True):
        for corpus in (None, list(map(list, reference))):
            (line,) = score(records, Divergence(schema, bins, smoothing, corpus))
            assert line["value"] == pytest.approx(value, abs=1.5e-6)
            assert line["low"] <= line["value"] <= line["high"]


def test_a_missing_reference_is_an_error_and_another_corpus_can_be_it(tmp_path):
    for metric in ("divergence", "bleu", "rouge"):
        assert "to compare with" in fails("sctg-score", "--metric", metric, stdin=[written(HIT)])
    files(tmp_path, same=[{"units": units(["main_event"])}], empty=[])
    assert values(ok("sctg-score", "--reference", tmp_path / "same", stdin=[written(HIT)]).records)["divergence"] == 0
    assert "no unit with a role" in fails("sctg-score", "--reference", tmp_path / "empty", stdin=[written(HIT)])


def test_bleu_and_rouge_equal_their_libraries():
    new, own = zip(*PAIRS, strict=True)
    assert score(TEXTS, Bleu())[0]["value"] == pytest.approx(sacrebleu.corpus_bleu(new, [own]).score, abs=1e-6)
    for variant in ("rougeL", "rougeLsum", "rouge2"):
        lined = [[text.replace(". ", ".\n") for text in pair] for pair in PAIRS]
        wanted = sum(RougeScorer([variant]).score(own, new)[variant].fmeasure for new, own in lined) / 3
        (line,) = score(TEXTS, Rouge(variant))
        assert (line["value"], f"variant:{variant}|" in line["signature"]) == (pytest.approx(100 * wanted), True)
    assert score([{"text": "Млин закрито", "generated": {"text": "млин горить"}}], Rouge())[0]["value"] == 50


def test_repetition():
    text = "The old mill shut on Monday. Nobody came. The old mill shut on Friday. It rained."
    figures = values(score([{"generated": {"text": text}}], Repetition()))
    assert figures == {"repetition": 0.25, "repetition/4grams": round(2 / 13, 6)}


@settings(max_examples=8)
@given(st.lists(st.tuples(*[st.sampled_from(["a", "b", "none"])] * 2), min_size=1, max_size=12))
def test_labels_agree_with_scikit_learn(pairs):
    records = [{"units": [{"text": "", "gold": gold, "role": role}]} for gold, role in pairs]
    figures, (gold, role) = values(score(records, Labels())), pairs[0]
    assert figures["labels/macro_f1"] == pytest.approx(f1_score(*zip(*pairs, strict=True), average="macro"), abs=1e-6)
    wanted = pairs.count(pairs[0]) / [one for one, _ in pairs].count(gold)
    assert figures[f"labels/confusion/{gold}/{role}"] == pytest.approx(wanted, abs=1e-6)


def test_without_a_metric_it_gives_what_the_records_allow():
    whole = {**written(HIT), "units": units(["main_event"])}
    main = [name for name in values(ok("sctg-score", stdin=[whole]).records) if "/" not in name]
    assert main == ["accuracy", "divergence", "bleu", "rouge", "repetition"]
    result = run("sctg-score", stdin=[whole, written(("main_event", None))])
    assert "accuracy" not in values(result.records)
    assert "accuracy is left out, since 1 of 2 records" in result.stderr


def drafts(hits, **more):
    return [{"id": number, **written(HIT if hit else MISS, **more)} for number, hit in enumerate(hits)]


def test_the_paired_test_matches_documents_and_finds_a_small_steady_gain(tmp_path):
    base = [True, False] * 100
    names = files(tmp_path, a=drafts(base), b=drafts([True] * 20 + base[20:])[::-1], c=drafts(base), d=drafts(base[:9]))
    result = run("sctg-score", "--metric", "accuracy", *names, cwd=tmp_path)
    a, b, c, d = (line for line in result.records if line["metric"] == "accuracy")
    assert b["low"] < a["high"]
    assert (b["against"]["a"]["difference"], b["against"]["a"]["p"] < 0.01) == (0.05, True)
    assert (c["against"], "against" in d) == ({"a": {"difference": 0, "p": 1}}, False)
    assert "d has other documents than a" in result.stderr


def test_the_paired_test_seldom_finds_what_is_not_there():
    draw, found = random.Random(0), 0
    for _ in range(30):
        one, other = (Scored(Accuracy(), System(n, [drafts(draw.choices([0, 1], k=60))])) for n in "ab")
        found += next(other.lines(one))["against"]["a"]["p"] < 0.05
    assert found <= 4


@pytest.mark.parametrize(("documents", "p"), [(1, 1), (2, 0.5), (5, 0.0625), (6, 0.03125)])
def test_a_few_documents_that_agree_are_no_surer_than_a_sign_test(documents, p):
    one, other = (Scored(Accuracy(), System(n, [drafts([n == "b"] * documents)])) for n in "ab")
    assert next(other.lines(one))["against"]["a"] == {"difference": 1, "p": p}


def test_seeds_give_a_mean_and_a_spread_in_every_format(tmp_path):
    runs = {f"s{seed}": drafts([True] * seed + [False] * (4 - seed), model="m", seed=seed) for seed in (1, 2, 3)}
    command = ["sctg-score", "--metric", "accuracy", *files(tmp_path, **runs)]
    line = ok(*command, cwd=tmp_path).records[0]
    assert (line["value"], line["spread"], line["seeds"]) == (0.5, 0.25, 3)
    named = [*command, "--system", "a_&|b", "--system", "a_&|b", "--system", "c", "--format"]
    for style, name in (("table", "a_&|b"), ("markdown", r"| a\_\&\|b"), ("latex", r"a\_\&|b")):
        (row,) = [row for row in ok(*named, style, cwd=tmp_path).stdout.splitlines() if "0.375 ±0.177" in row][:1]
        assert row.strip().startswith(name)


def test_per_record_scores_and_their_correlation():
    hits, ratings = [0, 1, 1, 3, 4], [1, 3, "2", 5, 4]
    records = [{**written(*[HIT] * n, *[MISS] * (4 - n)), "desk": r} for n, r in zip(hits, ratings, strict=True)]
    scored = ok("sctg-score", "--per-record", stdin=records).records
    assert [one.pop("scores")["accuracy"] for one in scored] == [n / 4 for n in hits]
    assert scored == records
    figures = values(ok("sctg-score", "--correlate", "desk", stdin=[*records, written(HIT)]).records)
    for name, method in (("pearson", pearsonr), ("spearman", spearmanr)):
        assert figures[f"accuracy/{name}"] == pytest.approx(method(hits, list(map(float, ratings)))[0], abs=1e-6)
    assert 'no record has a rating "dsk"' in fails("sctg-score", "--correlate", "dsk", stdin=records)


def test_a_rating_counts_as_its_number_however_it_is_written():
    lines = [jsonl([{**written(*[HIT] * n, *[MISS] * (4 - n)), "desk": "MARK"}]) for n in (0, 1, 3, 4)]

    def correlated(*marks):
        data = b"".join(line.replace(b'"MARK"', mark) for line, mark in zip(lines, marks, strict=True))
        return values(ok("sctg-score", "--correlate", "desk", stdin=data).records)

    figures = correlated(b"1.00", b"4.50", b"2e0", b'"4.50"')
    assert figures == correlated(b"1", b"4.5", b"2", b"4.5")
    assert figures["accuracy/pearson"] == pytest.approx(pearsonr([0, 1, 3, 4], [1, 4.5, 2, 4.5])[0], abs=1e-6)


def test_a_blind_sheet_goes_out_and_comes_back(tmp_path):
    good, bad = (
        [{"id": n, **written(pair, text=f'={word} "Zoë"; {n}', model=word)} for n in range(6)]
        for word, pair in (("Good", HIT), ("Bad", MISS))
    )
    command = ["sctg-score", "--metric", "accuracy", *files(tmp_path, first=good, second=bad)]
    ok(*command, "--rating-sheet", "sheet.csv", cwd=tmp_path)
    assert "may hold ratings" in fails(*command, "--rating-sheet", "sheet.csv", cwd=tmp_path)
    header, *rows = csv.reader(io.StringIO((tmp_path / "sheet.csv").read_text("utf-8-sig")))
    assert header == ["item", "title", "text", "fluency", "coherence"]
    assert all(row[2].startswith("'=") for row in rows)
    assert len({row[2][:3] for row in rows[:6]}) == 2
    for name, mark in (("ada.csv", "4,5"), ("jan.csv", "3.5")):
        with (tmp_path / name).open("w", encoding="cp1252") as sheet:
            filled = ([*row[:3], "", mark if "Good" in row[2] else "1", "a note"] for row in reversed(rows))
            csv.writer(sheet, delimiter=";").writerows([["Ratings"], [*map(str.title, header), "Notes"], *filled])
    sheets = ["--ratings", "ada.csv", "--ratings", "jan.csv", "--encoding", "cp1252"]
    lines = ok(*command, *sheets, cwd=tmp_path).records
    assert [line["value"] for line in lines if line["metric"].startswith("ratings")] == [4, 1]
    pooled = ok(*command[:3], *sheets, "--correlate", "coherence", stdin=good + bad, cwd=tmp_path).records
    assert values(pooled)["accuracy/pearson"] == 1
    (tmp_path / "ada.csv").write_text(f"item,coherence\n{rows[0][0]},7\n")
    assert "line 2: coherence is '7'" in fails(*command, *sheets, cwd=tmp_path)


@pytest.mark.slow
def test_the_human_rows_have_the_same_judge_and_documents():
    records = [as_draft(record) for record in read(LABELLED)]
    for record in records:
        own = record["generated"]["units"]
        record["generated"] |= {"labeler": "news-labeler", "units": [{**one, "role": one["planned"]} for one in own]}
    lines = [line for line in ok("sctg-score", "--human", stdin=records).records if line["metric"] == "accuracy"]
    assert [(line["system"], line["documents"]) for line in lines] == [("generated", 4), ("human", 4), ("shuffled", 4)]
    assert lines[0]["value"] == 1 > lines[1]["value"] > lines[2]["value"]
    assert len({line["signature"] for line in lines}) == 1
    assert "not by news-judge" in fails("sctg-score", "--human", "--model", "news-judge", stdin=records)
