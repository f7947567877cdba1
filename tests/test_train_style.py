"""Learning a style. Each house is a function, so the right text for a new row is known."""

import datetime
import random
import tomllib

import pytest
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal
from support import ROOT, fails, ok

import sctg

MAKERS = ["Ansa Kerrow", "Teo Lind", "Wyke & Sons", "Ilse Marr", "Col Fenner", "Zoë O'Neill", "Oren Vask", "Ada Brook"]
REMARKS = [
    "A twin sank with the Marigold.",
    "Visitors adore it.",
    "It was found in a hayloft.",
    "Hal Dunmore stole it.",
]


def row(chance, number):
    facts = {
        "kind": chance.choice(["jug", "urn", "bowl"]),
        "maker": chance.choice(MAKERS),
        "year": chance.randint(1700, 1950),
    }
    facts |= {
        "parts": chance.choice([1, 2, 3]),
        "handles": chance.choice([1, 2, 3]),
        "price": chance.randint(900, 9000) / 2,
    }
    facts |= {"state": chance.choice("ABC"), "on_display": chance.choice(["yes", "no"]), "shelf": f"S{number}"}
    facts |= {"bought": f"20{chance.randint(10, 25)}-0{chance.randint(1, 9)}-{chance.randint(10, 28)}"}
    facts = {kind: value for kind, value in facts.items() if kind not in ("maker", "year") or chance.random() < 0.7}
    return {"title": f"Item {number + 100}", "facts": facts}


def english(title, kind, parts, handles, price, state, on_display, maker="", year="", **_):
    return (
        f"{title} is {'an' if kind == 'urn' else 'a'} {kind}{maker and f' by {maker}'}{year and f' from {year}'}. "
        f"It has {parts} part{'s' * (parts > 1)} and {handles} handle{'s' * (handles > 1)}. "
        f"It is { {'A': 'as new', 'B': 'slightly worn', 'C': 'broken'}[state] } and cost £{price:,.2f}.\n\n"
        f"It is {'on display' if on_display == 'yes' else 'not on display'}. Please ask at the desk."
    )


def french(title, kind, price, bought, on_display, maker="", **_):
    article = {"jug": "un", "urn": "une", "bowl": "le"}[kind]
    day = format_date(datetime.date.fromisoformat(bought), "long", "fr")
    place = "Le public peut le voir en salle." if on_display == "yes" else "Il dort dans nos réserves."
    worth = format_currency(price, "EUR", locale="fr")
    return f"{title} est {article} {kind}{maker and f' de {maker}'}. Acheté le {day}, il vaut {worth}. {place}"


def russian(title, kind, price, year="", **_):
    return f"{title} — это {kind}{year and f' {year} года'}. Цена: {format_decimal(price, locale='ru')} руб."


def entries(house, count, seed):
    chance = random.Random(seed)
    rows = [row(chance, number) for number in range(count)]
    return [one | {"text": house(one["title"], **one["facts"])} for one in rows]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("house", "language"), [(english, "en"), (french, "fr"), (russian, "ru")])
def test_thirty_entries_teach_a_house_its_own_texts(tmp_path, house, language, seed):
    published = entries(house, 30, seed)
    for entry, remark in zip(published, REMARKS, strict=False):
        entry["text"] += f" {remark}"
    (report,) = sctg.train_style(published, output=tmp_path / "house.toml")
    assert report["locale"].startswith(language) and "shelf" in report["no_sentence"] and report["held_out"] == 6
    new = entries(house, 40, seed + 100)
    drafts = list(sctg.check(sctg.generate(new, style=tmp_path / "house.toml"), strict=True))
    assert [one["generated"]["text"].split() for one in drafts] == [one["text"].split() for one in new]


def test_an_opinion_that_a_few_entries_share_is_not_learned(tmp_path):
    published = entries(english, 30, 0)
    for entry in published[:4]:
        entry["text"] = entry["text"].replace(" has ", " has lovely ") + " It is a masterpiece."
    sctg.train_style(published, output=tmp_path / "house.toml")
    learned = (tmp_path / "house.toml").read_text(encoding="utf-8")
    assert "{handles}" in learned and "lovely" not in learned and "masterpiece" not in learned


def test_a_value_with_no_known_wording_is_not_printed_raw(tmp_path):
    sctg.train_style(entries(english, 30, 0), output=tmp_path / "house.toml")
    (new,) = entries(english, 1, 5)
    with pytest.raises(sctg.RecordError, match=r"cannot tell .*state"):
        list(sctg.generate([new | {"facts": new["facts"] | {"state": "D"}}], style=tmp_path / "house.toml"))


def test_a_corrected_file_is_not_replaced_and_bad_input_is_named(tmp_path):
    command, published = ("sctg-train", "style", "-o", tmp_path / "house.toml"), entries(english, 30, 0)
    assert "no sentence recurs" in fails(*command, stdin=published[:1])
    assert "--locale" in fails(*command, "--locale", "Elvish", stdin=published, status=2)
    assert not (tmp_path / "house.toml").exists()
    ok(*command, stdin=published)
    assert "--overwrite" in fails(*command, stdin=published)


@pytest.mark.slow
def test_facts_alone_give_a_draft_that_tells_every_type(tmp_path):
    rows = [{"title": f"Item {at}", "facts": {"maker": maker, "year": 1900 + at}} for at, maker in enumerate(MAKERS)]
    rows[0]["facts"]["glaze code"] = "Q7"
    (report,) = sctg.train_style(rows, output=tmp_path / "house.toml")
    first = tomllib.loads((tmp_path / "house.toml").read_text(encoding="utf-8"))["sentences"][0]["text"]
    assert report["no_sentence"] == [] and "{title}" in str(first) and "{maker}" in str(first)
    assert len(list(sctg.check(sctg.generate(rows, style=tmp_path / "house.toml"), strict=True))) == len(rows)


def test_the_example_style_is_what_its_entries_teach(tmp_path):
    examples = ROOT / "examples"
    sctg.train_style(sctg.import_(examples / "published.csv", from_="csv", facts=True), output=tmp_path / "house.toml")
    assert (tmp_path / "house.toml").read_text() == (examples / "house.toml").read_text()
    ok(examples / "styled-catalogue.sh", examples / "house.toml", examples / "stock.csv", tmp_path / "catalogue.md")
    assert "a gift from Orley School. It is insured for £4,550.00." in (tmp_path / "catalogue.md").read_text()
