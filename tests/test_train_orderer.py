"""Teaching an orderer, and measuring orders."""

import random
import sys
from collections import Counter

import pytest
from scipy.stats import kendalltau, ttest_rel
from support import MUSEUM, ROOT, fails, jsonl, ok, read, run

from sctg.api.cross_validation import cross_validate, deal_folds, validate
from sctg.core.fact_sheet import write_set
from sctg.ordering.examples import read_ordering_example
from sctg.ordering.methods import train_orderer
from sctg.ordering.records import order_facts
from sctg.ordering.stepwise import FixedOrder
from sctg.scoring.order import compare, kendall_tau

USUAL = "kind,portrays,purpose,period,date,material,maker,technique,inscription,findspot,condition,donor,gallery"
LESSONS = [read_ordering_example(record) for record in read(MUSEUM)]


def facts(*types):
    return {"facts": [{"type": name, "value": "x"} for name in types]}


def taught(records, method="ranker"):
    orderer = train_orderer([read_ordering_example(record) for record in records], method)
    return lambda record: [fact["type"] for fact in order_facts(record, orderer)["facts"]]


def test_the_museum_file_is_what_its_script_writes():
    assert ok(sys.executable, ROOT / "scripts" / "make_museum.py").records == read(MUSEUM)


def test_on_held_out_exhibits_the_ranker_beats_the_papers_methods_and_they_beat_the_majority():
    tau = {
        method: validate(train_orderer(LESSONS[:180], method), LESSONS[180:])["validation_tau"]
        for method in ("ranker", "tree", "knn", "majority")
    }
    assert tau["ranker"] > max(tau["tree"], tau["knn"]) >= min(tau["tree"], tau["knn"]) > tau["majority"]


@pytest.mark.parametrize("method", ["ranker", "tree", "knn"])
def test_an_order_that_depends_on_a_third_fact_is_learned(method):
    order = taught([facts("a", "b", "c"), facts("b", "a", "d")] * 10, method)
    assert (order(facts(*"cba")), order(facts(*"dab"))) == (["a", "b", "c"], ["b", "a", "d"])


@pytest.mark.parametrize("size", [2, 6, 12, 30])
def test_one_example_is_enough_to_get_it_back(size):
    names = random.Random(size).sample([f"field{chr(97 + n % 26) * (1 + n // 26)}" for n in range(30)], size)
    assert taught([facts(*names)])(facts(*sorted(names))) == names


def test_the_words_of_a_name_place_a_type_that_was_never_seen():
    order = taught([facts(f"start{end}", f"finish_{end.lower()}") for end in ("Date", "Place", "Time")] * 3)
    assert order(facts("finishHeight", "startHeight")) == ["startHeight", "finishHeight"]


def test_an_order_that_is_no_permutation_is_counted_and_left_out(tmp_path):
    record = facts("a", "b") | {"orders": [["b", "a"], ["a"], ["a", "b", "c"]]}
    (tmp_path / "held-out").write_bytes(jsonl([record]))
    (report,) = ok("sctg-train", "orderer", "--validation", tmp_path / "held-out", stdin=[record]).records
    assert (report["orders"], report["left_out"], report["validation_accuracy"]) == (1, 2, 1)
    assert "nothing to learn from" in fails("sctg-train", "orderer", "-o", tmp_path / "m", stdin=[facts("a")])


def test_a_finished_orderer_is_replaced_only_on_request(tmp_path):
    ok("sctg-train", "orderer", "-o", tmp_path, stdin=[facts("b", "a")])
    again = ("sctg-train", "orderer", "--method", "fixed", "--order", "a,b", "-o", tmp_path)
    assert "--overwrite" in fails(*again, stdin=[facts("b", "a")])
    ok(*again, "--overwrite", stdin=[facts("b", "a")])
    assert ok("sctg-order-facts", "--model", tmp_path, stdin=[facts("b", "a")]).records == [facts("a", "b")]
    assert {file.suffix for file in tmp_path.iterdir()} == {".json", ".md", ".txt"}


def test_rules_read_as_sentences():
    assert "kind comes first (240 of 240 examples)." in ok("sctg-train", "orderer", MUSEUM, "--rules").stdout
    tree = train_orderer([read_ordering_example(one) for one in [facts(*"ab"), facts(*"bad")] * 2], "tree").rules()
    assert tree[:4] == [
        "For fact 1:",
        "  if d remains:",
        "    take b (2 of 2 examples)",
        "  else take a (2 of 2 examples)",
    ]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "give -o DIR"),
        ("--rules --method fixed", "needs --order"),
        ("--rules --order a,b", "--order is for"),
        ("--rules --method tree --method knn", "only be compared"),
        ("--rules --group-by exhibit", "need --folds"),
        ("--folds 2 --plot figure.doc", "must end in"),
    ],
)
def test_flags_that_would_be_ignored_are_refused(flags, cause):
    assert cause in fails("sctg-train", "orderer", *flags.split(), status=2)


def test_folds_are_stratified_and_keep_groups_whole():
    folds = deal_folds(LESSONS, 10)
    assert sorted(index for fold in folds for index in fold) == list(range(240))
    seconds = [Counter(LESSONS[index].orders[0][1] for index in fold) for fold in folds]
    assert all(abs(one[name] - other[name]) <= 1 for one in seconds for other in seconds for name in one)
    exhibits = [record["exhibit"] for record in read(MUSEUM)]
    assert [len({exhibits[index] for index in fold}) for fold in deal_folds(LESSONS, 10, exhibits)] == [4] * 10


def test_the_t_test_pairs_the_folds():
    orders = {"one": USUAL.split(","), "other": ["kind", "period"]}
    folds, trainers = deal_folds(LESSONS, 5), {name: lambda _, o=order: FixedOrder(o) for name, order in orders.items()}
    means = [
        [validate(FixedOrder(order), [LESSONS[index] for index in fold])["validation_accuracy"] for fold in folds]
        for order in orders.values()
    ]
    test, expected = next(cross_validate(LESSONS, folds, trainers, ["other"]))["against"]["other"], ttest_rel(*means)
    assert (test["t"], test["p"]) == pytest.approx((expected.statistic, expected.pvalue), rel=1e-3)


def test_cross_validation_reports_as_lines_a_table_and_a_figure(tmp_path):
    command = ("sctg-train", "orderer", MUSEUM, "--method", "tree", "--order", USUAL, "--folds", 10)
    _, *lines = ok(*command, "--group-by", "exhibit", "--plot", tmp_path / "figure.svg").records
    found = {(line["system"], line["metric"]): line for line in lines}
    assert {system for system, _ in found} == {"tree", "majority", "fixed"}
    assert found["tree", "order/stage_1"]["value"] == found["tree", "order/stage_6"]["value"] == 1
    assert found["tree", "order/position_6"]["value"] < 1
    assert found["tree", "order/stage_3"]["against"]["majority"]["p"] < 0.005
    assert found["tree", "order/stage_1"]["against"]["fixed"] == {"difference": 0, "t": None, "p": 1}
    assert "<svg" in (tmp_path / "figure.svg").read_text()
    table = ok(*command, "--group-by", "exhibit", "--format", "table").stdout
    assert f"{found['tree', 'order/stage_3']['value']:.3f}*" in table
    assert 'no "shelf" to group by' in fails(*command, "--group-by", "shelf")
    assert "cannot make 10 folds of 1 sets" in fails("sctg-train", "orderer", "--folds", 10, stdin=[facts("a", "b")])


def test_a_sheet_reordered_in_a_windows_editor_teaches_its_order(tmp_path):
    odd = ["# of parts", "size: inner", "a|b", "== c", "{d}", "back\\slash"]
    record = {
        "id": 7,
        "title": "Jug",
        "facts": [{"type": name, "value": "1:2\n| 3", "subject": "A: B"} for name in odd],
    }
    lines = ok("sctg-render", "--format", "facts", stdin=[record]).stdout.strip().splitlines()
    assert lines[-7] == "== Jug [7]"
    edited = "\r\n".join([*lines[:-6], *(f"  {line} \r\n" for line in reversed(lines[-6:]))])
    (tmp_path / "sets.txt").write_bytes(edited.strip().encode("utf-8-sig"))
    ok("sctg-train", "orderer", tmp_path / "sets.txt", "-o", tmp_path / "m")
    assert (
        ok("sctg-order-facts", "--model", tmp_path / "m", stdin=[record]).records[0]["facts"] == record["facts"][::-1]
    )


def test_a_bad_line_in_a_sheet_is_named_and_its_set_is_kept(tmp_path):
    sheet = f"kind: stray\n== Jug\nkind: jug\nmade of clay\n{write_set(facts('b', 'a'))}".encode()
    result = run(
        "sctg-train", "orderer", "-o", tmp_path / "m", "--on-error", "skip", "--rejects", tmp_path / "r", stdin=sheet
    )
    assert (result.status, result.records[0]["sets"]) == (3, 1)
    stray, broken = read(tmp_path / "r")
    assert (stray["line"], broken["line"], broken["raw"]) == (1, 4, "== Jug\nkind: jug\nmade of clay")
    assert "no heading" in stray["reason"]
    assert "type: value" in broken["reason"]


def test_tau_is_scipys():
    chance = random.Random(0)
    for size in range(2, 12):
        order = chance.sample(range(size), size)
        assert kendall_tau(tuple(order), tuple(range(size))) == pytest.approx(kendalltau(order, range(size)).statistic)


def test_each_measure_takes_the_best_order():
    assert compare(tuple("abab"), [tuple("baba"), tuple("aabb"), tuple("c")]) == pytest.approx(
        {"order": 0, "order/edit_distance": 2, "order/tau": 2 / 3}
        | {f"order/position_{place}": right for place, right in enumerate([1, 0, 0, 1], 1)}
    )


def test_score_compares_facts_with_orders():
    records = [facts(*"abc") | {"orders": [[*"cba"], [*"abc"]]}, facts(*"cba") | {"orders": [[*"abc"]]}]
    lines = ok("sctg-score", "--metric", "order", stdin=[*records, facts("a") | {"orders": [["a"]]}]).records
    assert [(line["metric"], round(line["value"], 2), line["documents"]) for line in lines] == [
        ("order", 0.67, 3),
        ("order/tau", 0, 2),
        ("order/edit_distance", 0.67, 3),
        ("order/position_1", 0.67, 3),
        ("order/position_2", 1, 2),
        ("order/position_3", 0.5, 2),
    ]
    assert all(line["low"] <= line["value"] <= line["high"] for line in lines)
    assert 'no "orders"' in fails("sctg-score", "--metric", "order", stdin=[facts("a")])
