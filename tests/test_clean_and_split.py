import random
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import fails, ok, read, run

from sctg.core.errors import Dropped
from sctg.corpora.cleaning import Cleaner
from sctg.corpora.splitting import part_of, sample

BODY = " ".join(["The mill in Orley shut on 3 May, and 1,250 people lost their jobs."] * 8)
STEPS = " ".join(["Cut the leek into rings, and stir it into the broth."] * 5)


def tidied(text, **keys):
    return Cleaner(off=["length", "characters", "reports", "comments"]).clean({"text": text, **keys})["text"]


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("source", "ORLEY  —   It shut."),
        ("source", "PORT SELWYN, Ariz., May 3 (Orley Wire) - It shut."),
        ("source", "(CNN)It shut. (AP)"),
        ("bylines", "By Ada Okafor and Jan van Roe, Orley Times\n\nIt shut."),
        ("bylines", "By ADA OKAFOR It shut."),
        ("bylines", "It shut.\n\nAda Okafor contributed reporting from Orley. (Editing by Jan Roe)"),
        ("emoji", "🎉 It👩‍👩‍👧shut 🇬🇧❤️."),
        ("spaces", " It \t\xa0 shut. \r\n"),
    ],
)
def test_each_clean_up_and_its_switch(rule, text):
    assert tidied(text, author="Ada Okafor") == "It shut."
    assert Cleaner(off=["length", rule]).clean({"text": text, "author": "Ada Okafor"})["text"] != "It shut."


@pytest.mark.parametrize(
    "text",
    [
        "OMA — Orley's mill agency — said so.",
        "OMA (Orley Mill Agency) Director Ada Okafor quit.",
        "By Christmas Eve\nthe mill had shut.",
        "By Monday, Ada Okafor had left.\n\nIt shut.",
        "Ada Okafor contributed to this report on mills, she told Reuters.",
        "Millco™ paid 1\xa0250 € for #1, ½ of ©Roe's 20° → 30° scheme.\n\nمی\u200cخواهم",
    ],
)
def test_the_body_is_left_alone(text):
    assert tidied(text) == text


@given(st.lists(st.sampled_from(["Zoë", "7", "1,5", ".5", " ", "  ", "\n", "🎉", "✔", "1️⃣", "👍🏽"])))
def test_no_number_or_name_changes(pieces):
    text = "It had " + "".join(pieces)
    assert re.findall(r"\w+(?:[.,]\d\w*)*", tidied(text)) == re.findall(r"\w+(?:[.,]\d\w*)*", text)


@pytest.mark.parametrize(
    ("rule", "record"),
    [
        ("characters", {"text": f"{BODY} Write to ada@orley.test."}),
        ("length", {"text": "It shut."}),
        ("length", {"text": BODY * 8}),
        ("comments", {"text": f"{BODY}\n\n12 comments\n\nSo sad"}),
        ("reports", {"text": f"ORLEY — {BODY} SELWYN (AP) — It sank.\nHARROW — It rained."}),
        ("irrelevant", {"text": f"{STEPS} My husband loved this!", "ingredients": ["leek"]}),
        ("irrelevant", {"text": f"{STEPS} Visit leeks.com.", "schema": "recipe"}),
        ("length", {"text": STEPS * 7, "ingredients": ["leek"]}),
    ],
)
def test_each_filter_and_its_switch(rule, record):
    with pytest.raises(Dropped, match=f"^{rule}: "):
        Cleaner().clean(record)
    assert Cleaner(off=[rule]).clean(record).keys() == record.keys()


def test_dropping_is_no_error_and_is_counted_and_kept(tmp_path):
    recipe = {"text": f"{STEPS} Add 1 + 1.", "ingredients": ["leek"]}
    news = {"headline": "Mill shuts | Orley Times", "publication": "Orley Times", "text": f"ORLEY — {BODY}"}
    records = [recipe, {"id": 5, "text": "Short."}, {**recipe, "text": recipe["text"].upper()}, news]
    assert ok("sctg-clean", stdin=records).records == [recipe, {**news, "headline": "Mill shuts", "text": BODY}]
    stats = run("sctg-clean", "--stats", "--rejects", tmp_path / "out", stdin=records).stderr
    assert all(part in stats for part in ("length: dropped 1", "duplicates: dropped 1", "source: changed 1", "kept 2"))
    assert [(one["line"], one["reason"].split(":")[0]) for one in read(tmp_path / "out")] == [
        (2, "length"),
        (3, "duplicates"),
    ]
    assert "before sctg-segment" in fails("sctg-clean", stdin=[{**news, "units": [{"text": "It shut."}]}])


def articles(count):
    draw = random.Random(0)
    return [{"id": n, "text": " ".join(f"w{draw.randrange(999)}" for _ in range(60))} for n in range(count)]


def test_a_sample_is_seeded_uniform_and_in_order():
    records = articles(50)
    first, again, other = (ok("sctg-split", "--sample", 9, "--seed", n, stdin=records).records for n in (1, 1, 2))
    assert first == again != other
    assert (len(first), first) == (9, [record for record in records if record in first])
    counts = Counter(record["id"] for seed in range(2000) for record in sample(records[:10], 3, seed))
    assert all(520 < counts[number] < 680 for number in range(10))
    assert "only 50 records" in run("sctg-split", "--sample", 200, stdin=records).stderr


def test_the_files_hold_every_record_and_share_no_duplicate(tmp_path):
    records = articles(500)
    records += [{"id": f"copy {one['id']}", "text": one["text"].upper().replace(" ", ",\n")} for one in records[:100]]
    ok("sctg-split", "--into", tmp_path, "--shares", "60%,40%,0", stdin=records)
    train, validation, test = (
        {one["id"] for one in read(tmp_path / f"{part}.jsonl")} for part in ("train", "validation", "test")
    )
    assert (len(train) + len(validation), train | validation, test) == (600, {one["id"] for one in records}, set())
    assert 300 < len(train) < 420
    assert all((number in train) == (f"copy {number}" in train) for number in range(100))
    assert "also the input" in fails("sctg-split", tmp_path / "train.jsonl", "--into", tmp_path, status=2)
    assert "either" in fails("sctg-split", status=2)


def test_near_duplicates_mostly_stay_together():
    pairs = [(one, {"text": f"By Roe {one['text']}"}) for one in articles(300)]
    assert sum(part_of(one, [1, 1, 1]) == part_of(other, [1, 1, 1]) for one, other in pairs) > 285
    facts = [{"type": "kind", "value": "jug"}, {"type": "maker", "value": "Roe"}]
    assert part_of({"facts": facts}, [1] * 999) == part_of({"facts": facts[::-1]}, [1] * 999)
