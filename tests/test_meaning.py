"""Values that are easy to misread: codes, blanks, signs, dates and articles. The writer and the check must agree."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_grounded import write

import sctg
from sctg.checking.check import find_faults
from sctg.core.concordance import Concordance
from sctg.core.jsonl import decode_record
from sctg.english.articles import article_for
from sctg.rendering.view import generated_passage


def check(draft, **facts):
    unsupported, omitted = find_faults({"title": "Orley Hall", "facts": facts, "generated": {"text": draft}})
    return [one["text"] for one in unsupported], omitted


def told(kind, value, *answers, **options):
    return write({"title": "Orley Hall", "facts": {kind: value}}, *answers, **options)["text"]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        *[("country", code) for code in ("NO", "no", "IN", "AT", "NA")],
        *[("language", "no"), ("element", "No"), ("pollutant", "NO"), ("made in", "NO"), ("band", "Yes")],
        *[("wing", "N"), ("grade", "A"), ("allergens", "None"), ("owner", "Nan"), ("surname", "Null"), ("sign", "-")],
    ],
)
def test_a_code_or_a_name_is_told_as_it_is(kind, value):
    assert told(kind, value).endswith(f" {value}.")
    assert check(f"Orley Hall has no {kind}, and it is in a town at last.", **{kind: value})[1] == [0]


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("lift", "No", "has no lift"),
        ("country", False, "has no country"),
        ("listed", "NO", "is not listed"),
        ("Heated?", "Y", "is heated"),
        ("garden", "Y", "has a garden"),
        ("furnished", "N", "is unfurnished"),
        ("has_code", "yes", "has a code"),
        ("for sale", "FALSE", "is not for sale"),
    ],
)
def test_an_answer_is_read_as_one(kind, value, text):
    assert told(kind, value, [f"Orley Hall {text}."]) == f"Orley Hall {text}."


@pytest.mark.parametrize("cell", ["n/a", " N/A ", "#N/A", "n.a.", "NA", "-", "—", "--", "?", "NULL", "None", ["n/a"]])
def test_a_cell_with_no_value_is_listed_and_not_told(cell):
    record = {"title": "Orley Hall", "facts": {"height": cell, "owner": "Teo Lind"}}
    generated = write(record)
    assert (generated["text"], generated["blank"]) == ("The owner of Orley Hall is Teo Lind.", [0])
    assert generated_passage({**record, "generated": generated}).gaps == ("no value: height",)


def test_unknown_is_nobodys_name():
    assert told("architect", "unknown") == "The architect of Orley Hall is unknown."


def test_a_number_keeps_its_written_form():
    assert "1250.50" in write(decode_record(b'{"title": "Varn ewer", "facts": {"price": 1250.50}}'))["text"]


@pytest.mark.parametrize(
    "below",
    ["-7 °C", "−7 °C", "–7°C", "minus 7 °C", "minus seven degrees Celsius", "negative 7 °C", "7 °C below zero"],
)
def test_a_sign_is_part_of_its_number(below):
    assert check(f"It was {below}.", low="-7 °C") == check("It was -7 °C.", low=below) == ([], [])
    assert check(f"It was {below}.", low="7 °C") == ([below], [0])
    assert check("It was 7 °C.", low=below) == (["7 °C"], [0])


@pytest.mark.parametrize(
    ("value", "draft"),
    [
        ("£-40", "minus £40"),
        ("+7", "7"),
        ("±3%", "plus or minus 3%"),
        ("5–7 kg", "5 to 7 kg"),
        ("14–16 June 2022", "from 14 June to 16 June 2022"),
        ("14-16 June 2022", "June 14–16, 2022"),
        ("June 14 to 16, 2022", "between the 14th and the 16th of June 2022"),
        ("2022-06-14/2022-06-16", "Tuesday 14 to Thursday 16 June 2022"),
        ("14/06/2022-16/06/2022", "June 14 through June 16, 2022"),
        ("14, 15 and 16 June", "14 June, 15 June and 16 June"),
        ("28 Dec – 3 Jan 2022", "28 December 2021 until 3 January 2022"),
        ("June–August 2022", "June 2022 to August 2022"),
        ("1914–18", "from 1914 to 1918"),
        *[(one, "October 2019") for one in ("2019-10", "Oct-19", "10/2019", "Oct-2019")],
        *[
            (one, "9 October 2019")
            for one in """09-Oct-19|9-OCT-2019|09OCT2019|9 Oct 19|09/10/19|10/9/19|09.10.19|2019.10.09|2019-Oct-09
            |Oct-09-2019|2019-10-09T00:00:00|2019-10-09 00:00:00|2019-10-09T00:00:00.000Z|2019-10-09T14:30:00+01:00
            |10/9/2019 0:00|10/9/2019 12:00:00 AM|Wednesday, 9 October 2019""".split("|")
        ],
    ],
)
def test_one_value_in_two_forms(value, draft):
    assert check(f"It was {draft}.", when=value) == ([], [])
    assert check("It was then.", when=value) == ([], [0])
    assert value.strip() in told("date", value)


@pytest.mark.parametrize(
    ("value", "draft", "wrong"),
    [
        ("14–16 June 2022", "from 13 June to 16 June 2022", ["13 June"]),
        ("14–16 June 2022", "June 14–17, 2022", ["17, 2022"]),
        ("14–16 June 2022", "14–16 July 2022", ["14", "16 July 2022"]),
        ("09-Oct-19", "19 October 2009", ["19 October 2009"]),
        ("2019-10-09T00:00:00", "10 September 2019", ["10 September 2019"]),
        ("1914–18", "1914 to 1919", ["1919"]),
        ("£40", "−£40", ["−£40"]),
        ("7 °C", "7 °F", ["7 °F"]),
    ],
)
def test_another_value_is_found(value, draft, wrong):
    assert check(f"It was {draft}.", when=value) == (wrong, [0])


def test_a_count_beside_a_date_is_no_range():
    assert check("It shut on June 14 and 20 people left.", when="14 June", people="20") == ([], [])


@given(st.dates().map(lambda day: day.replace(1950 + day.year % 90, day=day.day % 28 + 1)), st.integers(0, 40))
def test_a_date_in_any_format_supports_its_own_day_alone(day, days_later):
    draft = f"It opened on {day + timedelta(days_later):%d %B %Y}."
    for form in ("%d-%b-%y", "%Y-%m-%dT%H:%M:%S", "%B %d, %Y", "%d%b%Y"):
        assert (check(draft, opened=day.strftime(form)) == ([], [])) == (days_later == 0)


@pytest.mark.parametrize(
    "phrase",
    [
        *["a ewer", "an heirloom", "an 18th-century jug", "an 8-inch dish", "an 1880s quilt", "a 180 cm rule"],
        *["a 1,100 kg bell", "an étagère", "a one-off", "an MP3 player", "a European jug", "an urn", "an £8 token"],
    ],
)
def test_an_article_goes_by_sound(phrase):
    article, rest = phrase.split(maxsplit=1)
    assert article_for(rest) == article


def test_articles_are_right_by_rule_in_a_template_and_from_a_model():
    assert told("kind", "18th-century inn", ["Orley Hall is a 18th-century inn."]).endswith("an 18th-century inn.")
    assert told("kind", "heirloom", templates={"kind": "It is a {value}."}) == "It is an heirloom."
    assert told("job", "engineer", ["Orley Hall is a engineer."]) == "Orley Hall is an engineer."
    assert told("kind", "ewer", ["Orley Hall is truly an ewer."], strict=False) == "Orley Hall is truly a ewer."
    assert told("note", "an historic inn", ["Orley Hall is an historic inn."], strict=False).endswith(
        "an historic inn."
    )


@given(*[st.lists(st.sampled_from("abc"), min_size=1, max_size=size).map(" ".join) for size in (60, 6)])
def test_the_concordance_finds_what_a_search_does(text, phrase):
    assert list(Concordance(text).find(phrase)) == [at for at in range(len(text)) if text.startswith(phrase, at)]


def against(source, draft):
    (done,) = sctg.check([{"text": source, "generated": {"text": draft}}])
    return [fault["text"] for fault in done["generated"]["unsupported"]]


@pytest.mark.parametrize(
    ("given", "wrong"),
    [
        *[("350°F", "350°C"), ("50 mcg", "50 mg"), ("12 acres", "12 hectares"), ("1,5", "5,1"), ("5 mW", "5 MW")],
        *[("40 mph", "40 km/h"), ("90 square feet", "90 square metres"), ("8 GB", "8 MB"), ("3 pints", "3 gallons")],
        *[("4,987", "5,000"), ("about 5,000", "4,987"), ("31.5 cm", "14 inches"), ("$40", "€40")],
        *[("Julia Roe", "Julian Roe"), ("Ann Martin", "Ann Martini")],
    ],
)
def test_another_unit_figure_or_name_is_found(given, wrong):
    assert against(f"They got {given} today.", f"They got {wrong} today.") == [wrong]


@pytest.mark.parametrize(
    ("given", "right"),
    [
        *[("350°F", "177°C"), ("350°F", "180 °C"), ("12 acres", "4.9 hectares"), ("31.5 cm", "12.4 inches")],
        *[("1.2 kg", "1,200 g"), ("40 mph", "40 miles per hour"), ("50 mcg", "50 micrograms"), ("1,5 kg", "1.5 kg")],
        *[
            ("4,987", "about 5,000"),
            ("4,987", "nearly 5,000"),
            ("4,987", "more than 4,900"),
            ("12 km", "some 7.5 miles"),
        ],
    ],
)
def test_a_right_conversion_or_an_avowed_rounding_is_no_alarm(given, right):
    assert against(f"They got {given} today.", f"They got {right} today.") == []
    assert check(f"They got {right} today.", amount=given) == ([], [])


@pytest.mark.parametrize("wrong", ["more than 5,000", "nearly 4,900", "about 6,000"])
def test_a_rounding_has_to_be_true(wrong):
    assert against("They got 4,987 today.", f"They got {wrong} today.") == [wrong.rpartition(" ")[2]]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("It is a one-bedroom flat with a garden.", {"beds": 1, "garden": "Y"}),
        ("It has a garden but no garage, shed or pond.", {"garden": True, "garage": "N", "shed": "no", "pond": False}),
        ("It is unfurnished, and pets aren't allowed.", {"furnished": "no", "pets_allowed": "no"}),
        ("It is gluten-free and nut-free.", {"gluten_free": "yes", "nuts": "no"}),
    ],
)
def test_an_answer_in_words_is_told_and_its_opposite_is_found(text, facts):
    assert check(text, **facts) == ([], [])
    kind = list(facts)[-1]
    found, omitted = check(text, **facts | {kind: facts[kind] not in (True, "Y", "yes")})
    assert (len(found), omitted) == (1, [len(facts) - 1])
