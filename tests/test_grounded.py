"""Writing from facts: with a model whose answers are scripted, and then the example jobs with the real one."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mock_server import completion
from support import ROOT, Scripted, fails, ok, read

import sctg
from sctg.api.generation_options import GenerationOptions, resolve_fact_config
from sctg.checking.check import find_faults
from sctg.core.errors import SctgError
from sctg.core.schema import load_schema
from sctg.core.streams import raise_errors
from sctg.generation.scheduler import write_in_order
from sctg.writing.draft import WritingOptions
from sctg.writing.templates import load_templates
from sctg.writing.writer import FactWriter

EXAMPLES = ROOT / "examples"
SETTINGS = resolve_fact_config(GenerationOptions(), "scripted", load_schema("news"), chat=False)
TRAINED = replace(SETTINGS, layout="facts")
LIE = ["It was sold to Tom Vey for £9."]


def write(record, *answers, ground="facts", settings=SETTINGS, **options):
    """Only the rules vet, unless `strict` asks for the verifier too."""
    author = FactWriter(Scripted(*answers or [LIE]), settings, ground, WritingOptions(**{"strict": False} | options))
    (done,) = raise_errors(write_in_order([record], lambda _: author))
    assert find_faults(done) == ([], done["generated"].get("omitted", []))
    return done["generated"]


def test_a_failing_candidate_is_drawn_again():
    record = {"title": "Varn ewer", "facts": {"price": "£1,250.50"}}
    (unit,) = write(record, ["The Varn ewer costs £1,250.5."], ["The Varn ewer costs £1,250.50."])["units"]
    assert unit == {"text": "The Varn ewer costs £1,250.50.", "planned": None, "facts": [0], "fallback": False}


@pytest.mark.parametrize(
    "wrong",
    [
        "The mayor of Orley is not Ada Okafor.",
        "Orley has a mayor.",
        "Ada Okafor is the mayor.",
        "Ada Okafor is the mayor of Orley, her town.",
        "Ada Okafor is the mayor of Orley, a charming seaside town full of history.",
        "The mayor of Orley is Ada Okafor. Orley has a mayor.",
        "The mayor of Orley is Ada Okafor, and the mayor is Ada Okafor.",
        "The mayor of Orley is Ada Okafor",
        "Orley has a mayor, and it is so, and that is Ada Okafor.",
    ],
)
def test_a_sentence_that_breaks_a_rule_falls_back(wrong):
    (unit,) = write({"facts": [{"subject": "Orley", "type": "mayor", "value": "Ada_Okafor"}]}, [wrong])["units"]
    assert (unit["text"], unit["fallback"]) == ("The mayor of Orley is Ada Okafor.", True)


@pytest.mark.parametrize(
    ("kind", "text", "passes"),
    [("sqft", "has 900 square feet", True), ("area", "has 900 square feet", False), ("price", "costs £900", False)],
)
def test_a_measure_must_come_from_the_fact(kind, text, passes):
    (unit,) = write({"title": "Flat B", "facts": {kind: 900}}, [f"Flat B {text}."])["units"]
    assert unit["fallback"] != passes


def test_the_fallback_is_the_facts_text_then_a_template_then_a_plain_sentence():
    facts = [
        {"type": "maker", "value": "Zoë O'Neill", "text": "Zoë O'Neill made it"},
        {"type": "maker", "value": "{title} & Co"},
        {"type": "wallThickness", "value": "0.5 mm"},
    ]
    generated = write({"title": "Varn ewer", "facts": facts}, templates={"maker": "{value} had a hand in {subject}."})
    first, second, third = (unit["text"] for unit in generated["units"])
    assert (first, third) == ("Zoë O'Neill made it.", "Its wall thickness is 0.5 mm.")
    assert second == "{title} & Co had a hand in Varn ewer."


def test_a_template_cannot_bring_in_a_name():
    warnings = []
    record = {"title": "Varn ewer", "facts": {"price": "£5"}}
    text = write(record, templates={"price": "Tessick sells it for {value}."}, warn=warnings.append)["text"]
    assert (text, len(warnings)) == ("The price of Varn ewer is £5.", 1)


def test_a_mistake_in_the_templates_is_named(tmp_path):
    (tmp_path / "own.toml").write_text('birthPlace = "{subject} is from {value}."', encoding="utf-8-sig")
    assert load_templates(str(tmp_path / "own.toml")) == {"birth place": "{subject} is from {value}."}
    (tmp_path / "own.toml").write_text('price = "It costs {value.__class__}."')
    with pytest.raises(SctgError, match="the template for price has"):
        load_templates(str(tmp_path / "own.toml"))


@pytest.mark.parametrize(
    ("kind", "value", "text"),
    [
        ("status", "open", "Its status is open."),
        ("education", "PhD", "Its education is PhD."),
        ("room", 204, "Its room is 204."),
        ("beds", 3, 'Its entry under "beds" is 3.'),
        ("fragile", True, 'Its entry under "fragile" is yes.'),
        ("garden", "N", 'Its entry under "garden" is no.'),
        ("is_vegan", "0", "It is not vegan."),
        ("assigned_to", "Teo Lind", 'Its entry under "assigned to" is Teo Lind.'),
        ("motto", "By tide and toil", 'Its motto is "By tide and toil".'),
    ],
)
def test_the_last_fallback_guesses_nothing_about_a_type(kind, value, text):
    generated = write({"title": "Ticket 42", "facts": {"queue": "B7", kind: value}})
    assert generated["text"] == f"The queue of Ticket 42 is B7. {text}"


def test_a_fallback_never_calls_a_person_it():
    assert "Its" not in write({"title": "Teo Lind", "facts": {"age": 40, "town": "Varn"}})["text"]


def test_a_trained_writer_chooses_which_facts_share_a_sentence():
    told = {"birthDate": "1931-04-09", "birthPlace": "Orley", "almaMater": "Varn_College"}
    facts = [{"subject": "Teo_Lind", "type": kind, "value": value} for kind, value in told.items()]
    answers = ["2: Teo Lind was born in Orley on 1931-04-09.\n"], [" Lind studied at Varn College.\n"]
    units = write({"facts": facts}, *answers, settings=TRAINED)["units"]
    assert [(unit["facts"], unit["fallback"]) for unit in units] == [([0, 1], False), ([2], False)]


def test_a_kind_that_the_title_gives_is_not_told_again():
    (unit,) = write({"title": "Varn ewer", "facts": {"kind": "ewer", "age": 4}}, ["The Varn ewer is aged 4."])["units"]
    assert (unit["facts"], unit["fallback"]) == ([0, 1], False)


def test_facts_with_roles_follow_the_plan_and_a_role_that_none_fills_is_skipped():
    roles = {"consequence": "40 jobs went", "historical_event": "It opened in 1911", "main_event": "The mill shut"}
    facts = [{"type": "note", "value": text, "text": text, "role": role} for role, text in roles.items()]
    generated = write({"facts": facts, "plan": ["main_event", "future_consequences", "consequence"]})
    assert generated["text"] == "The mill shut. 40 jobs went. It opened in 1911."
    assert generated["skipped"] == ["future_consequences"]


def test_an_article_is_retold_under_another_plan():
    units = [
        {"text": "ORLEY (AP) — The mill of Ysolde Okafor shut on Monday.", "role": "main_event"},
        {"text": "But Okafor will sell the site next year.", "role": "future_consequences"},
    ]
    generated = write({"units": units, "plan": ["future_consequences", "consequence"]}, ground="text")
    assert (generated["text"], generated["skipped"]) == ("Ysolde Okafor will sell the site next year.", ["consequence"])
    assert (generated["units"][0]["facts"], generated["omitted"]) == ([1], [0])


def test_what_a_retelling_cut_is_shown_and_holds_it_back_unless_that_is_allowed():
    roles = {"By Ana Oke": "none", "The mill shut on Monday.": "main_event", "It opened in 1911.": "historical_event"}
    record = {"units": [{"text": text, "role": role} for text, role in roles.items()], "plan": ["historical_event"]}
    record["generated"] = write(record, ground="text")
    assert "omitted: The mill shut on Monday." in ok("sctg-render", stdin=[record]).stdout
    assert "it cuts 1 of the article's units" in fails("sctg-check", "--strict", stdin=[record], status=4)
    assert ok("sctg-check", "--strict", "--allow-cuts", stdin=[record]).records[0]["generated"]["omitted"] == [1]
    record["generated"]["text"] += " The mill shut on Monday."
    assert ok("sctg-check", "--strict", stdin=[record]).records[0]["generated"]["omitted"] == []


VALUES = ["£1,250.50", "0.5 mm", "Zoë O'Neill", "3 May 2021", "Acme Co. Ltd", "-4", "oak", "[Main Event]", "No. 7", 15]
FIGURES = r"-?\d+(?:[.,]\d+)*"
FACT = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["maker", "height", "date", "birthPlace", "quote", "kind", "number_of_pages"]),
        "value": st.sampled_from(VALUES),
        "subject": st.sampled_from([None, "Teo_Lind", "Varn", "Route 66"]),
    }
)


@settings(max_examples=60)
@given(
    st.lists(FACT, max_size=6), st.sampled_from(["", "Heron jug", "Mill shuts"]), st.sampled_from([SETTINGS, TRAINED])
)
def test_whatever_the_model_says_each_fact_is_told_in_order_and_nothing_else(facts, title, settings):
    """Judged by plain comparisons, since the writer vets its sentences with the check."""
    near = ["Varn is oak.", "It is 15.", "", "Varn is 150 high.", "Varn is 4 high.", "Varn was made by Zoë Vey."]
    near += [f"Varn {verb} {value}, says Tom." for verb in ("was made by", "dates from") for value in VALUES]
    near += ["Varn dates from 4 May 2021.", "Varn is 0.5 mm high and 7 mm wide.", "Varn is £1,250.5 high."]
    units = write({"title": title, "facts": facts}, [*LIE, *near, *(f"2: {one}" for one in near)], settings=settings)[
        "units"
    ]
    assert [index for unit in units for index in unit["facts"]] == list(range(len(facts)))
    for unit in units:
        own = [facts[index] for index in unit["facts"]]
        source = " ".join([title, *(f"{fact['subject'] or ''} {fact['value']}" for fact in own)]).replace("_", " ")
        assert all(str(fact["value"]).lower() in unit["text"].lower() for fact in own)
        assert set(re.findall(FIGURES, unit["text"])) <= set(re.findall(FIGURES, source))
        assert set(re.findall(r"\b[A-Z]\w+", unit["text"])) <= {
            "The",
            "It",
            "Its",
            "For",
            "Oak",
            *re.findall(r"\w+", source),
        }


def test_a_server_may_word_things_freely_under_the_same_guarantee(server):
    free = "Zoë O'Neill crafted the Varn ewer, which sells for £1,250.50."
    server.usual = lambda body: completion(body, [free if "Varn ewer" in str(body) else LIE[0]])
    facts = {"maker": "Zoë O'Neill", "price": "£1,250.50"}
    good, bad = ok(
        *server.generate,
        "--verifier",
        "rules",
        stdin=[{"title": one, "facts": facts} for one in ("Varn ewer", "Orley jug")],
    ).records
    assert good["generated"]["units"] == [{"text": free, "planned": None, "facts": [0, 1], "fallback": False}]
    assert [unit["fallback"] for unit in bad["generated"]["units"]] == [True, True]
    assert "run sctg-segment" in fails(*server.generate, "--ground", "text", stdin=[{"text": "It shut."}])


@pytest.mark.slow
def test_the_catalogue_example(tmp_path):
    (tmp_path / "my sheet.csv").write_bytes(b"".join((EXAMPLES / "catalogue.csv").read_bytes().splitlines(True)[:3]))
    ok(EXAMPLES / "catalogue.sh", "my sheet.csv", "out", cwd=tmp_path)
    units = [unit for entry in read(tmp_path / "out" / "entries.jsonl") for unit in entry["generated"]["units"]]
    assert sum(unit["fallback"] for unit in units) <= len(units) / 5
    page = (tmp_path / "out" / "catalogue.md").read_text()
    assert all(value in page for value in ("£1,250.50", "Zoë O'Neill", "24.5 cm"))


@pytest.mark.slow
def test_the_brief_example(tmp_path):
    (tmp_path / "notes.jsonl").write_bytes((EXAMPLES / "notes.jsonl").read_bytes().splitlines()[2])
    ok(EXAMPLES / "brief.sh", "notes.jsonl", "out", cwd=tmp_path)
    (brief,) = (record["generated"] for record in read(tmp_path / "out" / "briefs.jsonl"))
    assert ([unit["facts"] for unit in brief["units"]], brief["skipped"]) == ([[0], [2], [3], [1]], ["consequence"])
    assert "Varn council voted 9 to 4" in (tmp_path / "out" / "briefs.txt").read_text()


@pytest.mark.parametrize(
    ("drawn", "is_kept"),
    [
        ('The talks resume in Port Selwyn "at once".', True),
        ("The talks resume in Port Selwyn at once.", False),
        ('The talks resume "at once".', False),
        ('The talks do not resume in Port Selwyn "at once".', False),
    ],
)
def test_a_note_keeps_its_names_and_quotations(drawn, is_kept):
    note = {"type": "note", "value": "talks", "text": 'talks resume in Port Selwyn "at once"'}
    assert write({"facts": [note]}, [drawn])["text"] == (drawn if is_kept else f"T{note['text'][1:]}.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("facts", "right", "wrong"),
    [
        ({"mayor": "Ada Okafor"}, "Ada Okafor is the mayor of Orley.", "Orley is the mayor of Ada Okafor."),
        (
            {"founded": 1840, "abandoned": 1931},
            "Orley was founded in 1840 and abandoned in 1931.",
            "Orley was founded in 1931 and abandoned in 1840.",
        ),
        (
            {"pier": "Y", "station": "N"},
            "Orley has a pier but no station.",
            "Orley has a station but no pier.",
        ),
        ({"architect": "Teo Lind"}, "Orley was designed by Teo Lind.", "Orley is owned by Teo Lind."),
    ],
)
def test_a_right_value_in_a_wrong_relation_is_refused_from_any_model(server, facts, right, wrong):
    record = {"title": "Orley", "facts": facts}
    for text in (right, wrong):
        server.usual = lambda body, text=text: completion(body, [text])
        (served,) = ok(*server.generate, stdin=[record]).records
        assert served["generated"]["text"] == write(record, [text], strict=True)["text"]
        assert (served["generated"]["text"] == text) == (text == right)


@pytest.mark.slow
def test_the_shipped_writer_words_a_table_that_it_has_never_seen():
    facts = {"beds": 3, "sqft": "1,040", "garden": "Y", "parking": "N", "price": "POA", "agent": "Wyke & Sons"}
    (done,) = sctg.check(sctg.generate([{"title": "7 Marl Lane", "facts": facts}]), strict=True)
    generated = done["generated"]
    assert generated["model"] == "fact-writer" and not any(unit["fallback"] for unit in generated["units"])
    assert all(words in generated["text"] for words in ("3 bed", "1,040 square feet", "a garden", "no parking"))
