"""sctg-order-facts, with every method."""

import json
import random
import re
import sys
from itertools import groupby

import pytest
from support import MUSEUM, fails, ok, read, run

from sctg.core.errors import ConstraintError
from sctg.ordering.constraints import Constraints
from sctg.ordering.examples import read_ordering_example
from sctg.ordering.methods import load_orderer, save_orderer, train_orderer
from sctg.ordering.records import order_facts
from sctg.runtime.folder import read_folder
from sctg.runtime.workspace import Workspace

METHODS = ("ranker", "tree", "knn", "majority", "fixed")
TYPES = ["kind", "period", "date", "maker", "gallery", "neverSeen", "größe", "名前", ""]
JUG = {"facts": {"material": "clay", "kind": "jug", "period": "Late Orley", "gallery": "Room 2"}}
LINKED = [
    {"subject": "Varn", "type": "country", "value": "Orland"},
    {"subject": "Ansa_Kerrow", "type": "birthPlace", "value": "Varn"},
    {"subject": "Heron Jug", "type": "maker", "value": "Ansa Kerrow"},
    {"subject": "Ansa_Kerrow", "type": "born", "value": 1811},
    {"subject": "Heron Jug", "type": "material", "value": "clay"},
]


def types_of(record):
    return [fact["type"] for fact in record["facts"]]


def random_facts(chance):
    names = ["", "Varn", "Tessick", "Pell"][: chance.randint(1, 4)]
    return [
        {"type": chance.choice(TYPES), "value": chance.choice([*names, 7, None]), "own": {"number": number}}
        | ({"subject": subject} if (subject := chance.choice(names)) else {})
        for number in range(chance.choice([0, 1, 2, 3, 5, 7, 8, 15]))
    ]


@pytest.fixture(scope="module")
def orderers():
    lessons = [read_ordering_example(record) for record in read(MUSEUM)[:90]]
    return {None: None} | {method: train_orderer(lessons, method, ["kind", "date"]) for method in METHODS}


@pytest.mark.parametrize("method", [None, *METHODS])
def test_any_set_comes_out_whole_and_alike_however_it_came_in(orderers, method):
    chance = random.Random(0)
    for _ in range(60):
        facts = random_facts(chance)
        ordered = order_facts({"id": 1, "facts": facts}, orderers[method], explain=True)
        assert sorted(ordered["facts"], key=lambda fact: fact["own"]["number"]) == facts
        assert len([reason for reason in ordered["order_reasons"] if reason]) == len(facts)
        again = order_facts({"facts": chance.sample(facts, len(facts))}, orderers[method])
        assert [fact | {"own": 0} for fact in again["facts"]] == [fact | {"own": 0} for fact in ordered["facts"]]


@pytest.mark.parametrize("method", [None, *METHODS])
def test_constraints_always_hold(orderers, method):
    chance = random.Random(1)
    for _ in range(60):
        first, last, a, b, c = chance.sample(TYPES[:-1], 5)
        constraints = Constraints(first, last, [(a, b), (b, c)])
        types = types_of(order_facts({"facts": random_facts(chance)}, orderers[method], constraints, explain=True))
        assert types == sorted(types, key=lambda name: (name == last) - (name == first))
        bound = [name for name in types if name in (a, b, c)]
        assert bound == sorted(bound, key=[a, b, c].index)


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_orderer_orders_as_it_did(orderers, method, tmp_path):
    save_orderer(orderers[method], method, Workspace(tmp_path), {})
    loaded, chance = load_orderer(read_folder(tmp_path)), random.Random(2)
    assert loaded.rules() == orderers[method].rules()
    for record in [*read(MUSEUM)[-10:], *({"facts": random_facts(chance)} for _ in range(20))]:
        assert order_facts(record, loaded, explain=True) == order_facts(record, orderers[method], explain=True)


def test_with_no_model_an_entity_is_introduced_and_then_described():
    (record,) = ok("sctg-order-facts", "--explain", stdin=[{"facts": LINKED}]).records
    assert types_of(record) == ["material", "maker", "born", "birthPlace", "country"]
    assert record["order_reasons"][2] == "it describes Ansa_Kerrow, which maker introduced"
    assert "order_reasons" not in ok("sctg-order-facts", stdin=[record]).records[0]


def test_with_no_model_each_entity_stays_together_even_in_a_ring():
    chance = random.Random(3)
    for _ in range(200):
        subjects = [fact.get("subject") for fact in order_facts({"facts": random_facts(chance)})["facts"]]
        assert len(list(groupby(subjects))) == len(set(subjects))


def test_an_object_comes_out_as_a_list_in_the_fixed_order():
    record = {"id": 12345678901234567890, "facts": {"size": [3, 4], "kind": "jug", "made, when": None, "age": 9}}
    (ordered,) = ok("sctg-order-facts", "--order", 'Kind, "made, when", size,', stdin=[record]).records
    names = ["kind", "made, when", "size", "age"]
    assert ordered == record | {"facts": [{"type": name, "value": record["facts"][name]} for name in names]}


def test_flags_bind_a_trained_model_and_torch_is_never_imported(tmp_path):
    python = (sys.executable, "-X", "importtime", "-m", "sctg")
    trained = run(*python, "train", "orderer", "-o", tmp_path, stdin=read(MUSEUM)[:60])
    free = run(*python, "order-facts", "--model", tmp_path, stdin=[JUG])
    assert types_of(free.records[0]) == ["kind", "period", "material", "gallery"]
    assert not re.search(r"\| +torch$", trained.stderr + free.stderr, re.MULTILINE)
    flags = ("--first", "gallery", "--last", "kind", "--before", "material,absent,period")
    bound = ok("sctg-order-facts", "--model", tmp_path, *flags, stdin=[JUG])
    assert types_of(bound.records[0]) == ["gallery", "material", "period", "kind"]
    assert "is an orderer, not a generator" in fails("sctg-generate", "--model", tmp_path, stdin=[JUG])


@pytest.mark.parametrize(
    ("demands", "cause"),
    [
        (("a", "A"), "both first and last"),
        (("a", None, [("b", "a")]), "a cannot be first, and also after b"),
        ((None, "a", [("a", "b")]), "a cannot be last, and also before b"),
        ((None, None, [("a", "a")]), "no order has a before a"),
        ((None, None, [("a", "b"), ("b", "c"), ("c", "a")]), "no order has . before . before . before ."),
    ],
)
def test_contradictions_are_named(demands, cause):
    with pytest.raises(ConstraintError, match=cause):
        Constraints(*demands)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--before a,b --before b,a", "contradict each other"),
        ("--first a --first b", "cannot all be first"),
        ("--before a", "two or more types"),
        ("--order ,", "holds no name"),
        ("--order a --model b", "not both"),
    ],
)
def test_wrong_flags_are_refused_before_any_input(flags, cause):
    assert cause in fails("sctg-order-facts", *flags.split(), status=2)


def test_bad_sets_are_named_and_skipped():
    bad = {
        'no "facts"': {},
        '"facts" is a string': {"facts": "jug"},
        '"facts[0]" is a string': {"facts": ["jug"]},
        'no "facts[0].value"': {"facts": [{"type": "kind"}]},
        '"facts[0].type" is a number': {"facts": [{"type": 1, "value": 1}]},
        "the limit is 2000": {"facts": dict.fromkeys(map(str, range(2001)), 1)},
    }
    result = run("sctg-order-facts", "--on-error", "skip", stdin=[*bad.values(), {"facts": []}])
    assert (result.status, result.records) == (3, [{"facts": []}])
    assert all(cause in line for cause, line in zip(bad, result.stderr.splitlines(), strict=True))


def test_a_wrong_or_damaged_model_is_one_line(tmp_path):
    assert "is a labeler, not an orderer" in fails("sctg-order-facts", "--model", "news-labeler", stdin=[JUG])
    assert "from sctg-train orderer" in fails("sctg-order-facts", "--model", "absent", stdin=[JUG])
    ok("sctg-train", "orderer", "-o", tmp_path, stdin=[JUG])
    (tmp_path / "orderer.json").write_text(json.dumps({"weights": 1}))
    assert "is damaged" in fails("sctg-order-facts", "--model", tmp_path, stdin=[JUG])


def test_reasons_are_shown_under_their_facts():
    ordered = ok("sctg-order-facts", "--order", "kind", "--explain", stdin=[{"facts": {"age": 9, "kind": "jug"}}])
    shown = ok("sctg-render", stdin=ordered.records).stdout
    assert shown == "kind: jug\n    it is number 1 in the fixed order\nage: 9\n    it is the only fact left\n\n"
