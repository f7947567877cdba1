"""Writing in a house style, and checking what it wrote."""

import json
import sys
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mock_server import completion
from support import ROOT, fails, jsonl, ok, run

import sctg
from sctg.writing.styles.cover import Situation, cover
from sctg.writing.styles.style import style_from_table

HOUSE = """
name = "harbour-museum"
locale = "en_GB"
omit = ["shelf"]

[formats]
price = "currency:GBP"
acquired = "date:long"

[values.on_display]
yes = "on display"
no = "in store"

[[sentences]]
text = "{title} is a {kind}[ made by {maker}][ in {year}]."

[[sentences]]
text = "It cost {price}[ on {acquired}]."

[[sentences]]
paragraph = true
text = ["It is {on_display}.", "The piece is now {on_display}."]
"""
GERMAN = """
locale = "de"
formats = { preis = "currency:EUR", hoehe = "number" }
[[sentences]]
text = "Der Krug {title} kostet {preis}."
[[sentences]]
text = "Seine Höhe beträgt z. B. {hoehe} Zentimeter, laut Inventar 7."
"""


@pytest.fixture
def style(tmp_path):
    def saved(text=HOUSE, encoding="utf-8"):
        (tmp_path / "house.toml").write_text(text, encoding=encoding)
        return tmp_path / "house.toml"

    return saved


def written(path, facts, title="Heron", **options):
    (record,) = sctg.generate([{"title": title, "facts": facts}], style=path, **options)
    return record


def text_of(path, facts, **options):
    return written(path, facts, **options)["generated"]["text"]


def faults(record):
    (checked,) = sctg.check([record])
    return [fault["text"] for fault in checked["generated"]["unsupported"]], checked["generated"]["omitted"]


def test_sentences_parts_formats_wordings_and_paragraphs(style):
    facts = {"On display": "NO", "Shelf": "B4", "price": 1250.5, "kind": "urn", "year": 1905, "acquired": "2021-05-03"}
    record = written(style(HOUSE.replace("\n", "\r\n"), "utf-8-sig"), facts)
    first, second = record["generated"]["text"].split("\n\n")
    assert first == "Heron is an urn in 1905. It cost £1,250.50 on 3 May 2021."
    assert second in ("It is in store.", "The piece is now in store.")
    assert [unit["facts"] for unit in record["generated"]["units"]] == [[3, 4], [2, 5], [0]]
    assert faults(record) == ([], [])


@pytest.mark.parametrize(
    ("price", "text"),
    [
        ("1250.5", "£1,250.50"),
        ("1,250", "£1,250.00"),
        (0.125, "£0.125"),
        ("POA", "POA"),
        ("$4", "$4"),
        ("1e999", "1e999"),
    ],
)
def test_a_format_never_changes_what_a_value_says(style, price, text):
    assert text_of(style(), {"price": price}) == f"It cost {text}."


def test_a_number_that_two_locales_read_differently_is_refused(style):
    assert text_of(style(GERMAN), {"preis": 1.125}) == "Der Krug Heron kostet 1,125\xa0€."
    assert text_of(style(GERMAN), {"preis": "1.250,5"}) == "Der Krug Heron kostet 1.250,50\xa0€."
    with pytest.raises(sctg.RecordError, match=r"preis: 1\.250 could be"):
        text_of(style(GERMAN), {"preis": "1.250"})


@pytest.mark.parametrize(("rooms", "text"), [(1, "1 pokój"), (3, "3 pokoje"), (12, "12 pokoi"), (1.5, "1.5 pokoju")])
def test_plurals_follow_the_locale(style, rooms, text):
    path = style('locale = "pl"\n[[sentences]]\ntext = "Ma {rooms} {rooms|pokój|pokoje|pokoi|pokoju}."')
    assert text_of(path, {"rooms": rooms}) == f"Ma {text}."


def test_a_list_and_a_repeated_type_are_joined(style):
    assert text_of(style(), {"kind": "jug", "maker": ["Lind", "Marr", "Vask Ltd."]}).endswith(
        "Lind, Marr and Vask Ltd."
    )
    facts = [{"type": "kind", "value": "jug"}, {"type": "maker", "value": "Lind"}, {"type": "maker", "value": "Marr"}]
    assert text_of(style(), facts) == "Heron is a jug made by Lind and Marr."


def test_a_fact_about_another_subject_is_not_told_of_the_title(style):
    facts = [{"type": "kind", "value": "jug"}, {"subject": "Varn", "type": "kind", "value": "town"}]
    assert text_of(style(), facts) == "Heron is a jug.\n\nVarn is a town."


@given(st.text(st.sampled_from("{}[]|~%$ak.\\"), min_size=1).map(lambda text: f"x{text}x"))
def test_a_value_is_never_read_as_a_pattern(tmp_path_factory, value):
    path = tmp_path_factory.getbasetemp() / "plain.toml"
    path.write_text('[[sentences]]\ntext = "See [[{a}]] {{here}}."')
    assert text_of(path, {"a": value}) == f"See [{value}] {{here}}."


def test_a_rows_variant_depends_on_the_seed_and_on_no_other_row(style):
    rows = [{"id": at, "title": f"Jug {at}", "facts": {"on_display": True}} for at in range(40)]

    def texts(records, seed=0):
        return [one["generated"]["text"] for one in sctg.generate(records, style=style(), seed=seed)]

    assert len(set(texts(rows))) == 2
    assert texts([row | {"id": 0} for row in rows[::-1]]) == texts(rows)[::-1] != texts(rows[::-1], seed=1)


TYPES = st.frozensets(st.sampled_from("abcde"), min_size=1)


@settings(max_examples=150)
@given(st.lists(TYPES, min_size=1, max_size=7), TYPES)
def test_the_sentences_tell_as_many_facts_as_any_choice_could_and_none_twice(sentences, facts):
    table = {"sentences": [{"text": " ".join(f"{{{kind}}}" for kind in sorted(one))} for one in sentences]}
    chosen = cover(style_from_table(table, "").sentences, Situation(facts, tuple(range(len(sentences)))))
    told = [kind for choice in chosen for kind in choice.types]
    ways = ([kind for one in way for kind in one] for way in product(*([one, ()] for one in sentences)))
    assert (
        len(told) == len(set(told)) == max(len(way) for way in ways if len(way) == len(set(way)) and facts >= set(way))
    )


def test_a_sentence_for_one_value_and_only_one_opening(style):
    path = style(
        """sentences = [{ opening = true, text = "{title} has {beds} beds." },
        { opening = true, text = "{title} is in {town}." },
        { text = "It is in {town}." }, { when = { garden = true }, text = "It has a garden." }]"""
    )
    assert (
        text_of(path, {"town": "Varn", "beds": 2, "garden": "Y"}) == "Heron has 2 beds. It is in Varn. It has a garden."
    )
    with pytest.raises(sctg.RecordError, match="cannot tell garden"):
        text_of(path, {"beds": 2, "garden": "N"})


def test_a_fact_that_the_style_cannot_tell(style, server):
    record = {"title": "Heron", "facts": {"colour": "blue", "kind": "jug"}}
    assert "line 1: the style cannot tell colour" in fails("sctg-generate", "--style", style(), stdin=[record])
    left_out = written(style(), record["facts"], uncovered="omit")
    assert (left_out["generated"]["text"], left_out["generated"]["omitted"]) == ("Heron is a jug.", [0])
    assert faults(left_out) == ([], [0])
    server.usual = lambda body: completion(body, ["Heron is blue."])
    flags = "--style", style(), "--uncovered", "write", "--verifier", "rules"
    (mixed,) = ok(*server.generate, *flags, stdin=[record]).records
    assert [(unit["facts"], unit["fallback"]) for unit in mixed["generated"]["units"]] == [([1], False), ([0], True)]
    assert (mixed["generated"]["text"], faults(mixed)) == ("Heron is a jug. Heron is blue.", ([], []))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('price = "currency', 'pirce = "currency', "formats.pirce: no sentence has {pirce}; did you mean price?"),
        ("currency:GBP", "currency:pounds", 'formats.price: "currency:pounds" is no format'),
        ("date:long", "date:lng", "formats.acquired"),
        ("en_GB", "English", 'locale: "English" is not known'),
        ("paragraph", "paragraf", "sentences[2].paragraf: there is no such key; did you mean paragraph?"),
        ("{year}]", "{year}", "sentences[0].text: a [ is never closed"),
        ("{kind}", "{kind", "sentences[0].text: the { at character 14"),
        ("{price}", "{price} {price|a|b|c}", "sentences[1].text: a plural needs two forms"),
        ('no = "in store"', "no = 0", "values.on_display: it must be a string"),
        ('["shelf"]', '["maker"]', "omit: maker is never to be told"),
        ("{maker}", "{makr}", 'its sentences[0] has "makr"; did you mean maker?'),
        ('name = "harbour-museum"', "name = harbour", "not TOML"),
    ],
)
def test_a_mistake_is_named_with_its_key_before_anything_is_written(style, right, wrong, message):
    record = {"title": "Heron", "facts": {"kind": "jug", "maker": "Lind"}}
    result = run("sctg-generate", "--style", style(HOUSE.replace(right, wrong)), stdin=[record])
    assert (result.status, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize("where", ["text", "everywhere"])
@pytest.mark.parametrize(("old", "new", "omitted"), [("1.250,50", "1.250,05", [0]), ("1,5", "5,1", [1])])
def test_the_check_passes_any_locale_and_finds_a_later_edit(style, where, old, new, omitted):
    record = written(style(GERMAN), {"preis": 1250.5, "hoehe": 1.5})
    assert faults(record) == ([], [])
    generated = record["generated"]
    edited = json.loads(json.dumps(generated).replace(old, new))
    found, left_out = faults(
        record | {"generated": generated | {"text": edited["text"]} if where == "text" else edited}
    )
    assert any(new in text for text in found)
    assert left_out == omitted or where == "everywhere"


def test_approval_ends_when_a_fact_changes_but_not_when_it_moves(style):
    record = written(style(GERMAN), {"preis": 1250.5, "hoehe": 1.5})
    assert faults(record | {"facts": {"hoehe": 1.5, "preis": 1250.5}}) == ([], [])
    assert faults(record | {"facts": {"preis": 990, "hoehe": 1.5}})[1] == [0]


def test_no_model_is_loaded(style):
    code = "import sctg, sys; list(sctg.generate(sctg.read(), style=sys.argv[1])); print(*sys.modules)"
    loaded = ok(sys.executable, "-c", code, style(), stdin=jsonl([{"title": "A", "facts": {"kind": "urn"}}])).stdout
    assert {"torch", "transformers"}.isdisjoint(loaded.split())


def test_the_match_reports_example():
    printed = ok(ROOT / "examples" / "match-reports.sh", ROOT / "examples" / "matches.json").stdout
    assert "Es trafen Jonas Wehrle, Emre Kaldun und Piet Sommerau." in printed
    assert "am 8. März 2026 zu Hause mit 0:1 gegen SC Brindel verloren. Es traf Luka Ferringer." in printed
    assert "vor 4.180 Zuschauern" in printed
