"""The loop over a plan, with a model whose answers are scripted."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Scripted

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.core.errors import ModelError, RecordError
from sctg.core.schema import Decoding, load_schema
from sctg.english.quotes import balance_quotes
from sctg.english.splitting import split_sentences
from sctg.generation.writer import Writer
from sctg.instructions.extraction import Extractor
from sctg.runtime.catalog import require_folder

NEWS = load_schema("news")
EXTRACTOR = Extractor(NEWS, "sentence", first_line_only=False)


class LikesLength:
    name = "likes-length"

    def follow(self, title):
        return self

    def fit(self, written, candidates, role):
        return [len(text) / 40 for text in candidates]


def writer(backend, **options):
    return Writer(backend, resolve_config(GenerationOptions(**options), "scripted", NEWS, can_rank=True), LikesLength())


def write(backend, record, plan=None, **options):
    (done,) = writer(backend, **options).generate([{"title": "Mill shuts", **record}], plan)
    return done["generated"]


@pytest.mark.parametrize(
    ("raw", "sentence"),
    [
        (" Dr. Vey left the U.S. Navy. She", "Dr. Vey left the U.S. Navy."),
        ("[Main Event] The mill shut.\n[Consequence]", "The mill shut."),
        ("Sure! Here is the next sentence:\n\n**Main Event:** The mill shut.", "The mill shut."),
        ("“We will fight. We will win,” he said.", "“We will fight.”"),
        ("5 boats sank.", "5 boats sank."),
        ("-4 degrees was the low.", "-4 degrees was the low."),
        ("The mill shut and", None),
        ("The mill was sold to Mr.", None),
        ("The mill (which shut.", None),
        ("It shut [Consequence] today.", None),
        ("Write the next sentence of the news article.", None),
        (" \n...", None),
    ],
)
def test_exactly_one_whole_sentence_is_taken(raw, sentence):
    assert EXTRACTOR.unit(raw) == sentence


@given(
    st.lists(
        st.sampled_from([*' .?"“”()[]\n,:*', "Mill", " shut", " The", "Mr.", "[Main Event]", "1. ", "U.S."]),
        max_size=14,
    ).map("".join)
)
def test_whatever_is_taken_is_one_sentence_without_tags(raw):
    for text in filter(None, (EXTRACTOR.unit(raw), EXTRACTOR.closed_by_force(raw))):
        assert split_sentences(text) == [text]
        assert "[Main Event]" not in text
        assert text.rstrip("\"”')]")[-1] in ".?"


def test_a_sentence_is_finished_only_when_the_next_has_surely_begun():
    assert not EXTRACTOR.finished("He joined the U.S. A")
    assert not EXTRACTOR.finished("He joined the U.S. Army in")
    assert EXTRACTOR.finished("He joined the army. It was")
    assert EXTRACTOR.finished("He joined the army.\n")


def test_quotations_are_closed_and_opened():
    assert balance_quotes('We will win," he said.') == '"We will win," he said.'
    assert balance_quotes("She said, “We will win.") == "She said, “We will win.”"
    assert balance_quotes('A 12" pipe burst.') == 'A 12" pipe burst.'


def test_the_best_fit_that_is_no_repeat_is_kept():
    lead = "The old mill at Orley shut on Monday."
    backend = Scripted(
        ["It shut.", lead], ["The old mill at Orley shut on Monday night.", "Jobs went.", "Forty jobs went."]
    )
    generated = write(backend, {"plan": ["main_event", "none", "consequence"]}, candidates=3)
    assert generated.pop("decoding")["candidates"] == 3
    assert generated == {
        "text": f"{lead} Forty jobs went.",
        "units": [{"text": lead, "planned": "main_event"}, {"text": "Forty jobs went.", "planned": "consequence"}],
        "model": "scripted",
        "ranker": "likes-length",
        "mode": "past",
        "seed": 0,
    }


def test_more_rounds_are_drawn_only_until_a_candidate_fits():
    rounds = ["Jobs went."], ["It shut."], ["The old mill at Orley shut on Monday."]
    for most, text, requests in ((2, "Jobs went.", 2), (9, rounds[2][0], 3)):
        backend = Scripted(*rounds)
        assert write(backend, {"plan": ["main_event"]}, rounds=most)["text"] == text
        assert len({request.seed for request in backend.requests}) == len(backend.requests) == requests


def test_empty_cut_off_and_looping_candidates_are_drawn_again():
    backend = Scripted([""], ["The mill shut and"], ["It is very old and it is very old."], ["The mill shut."])
    generated = write(backend, {"plan": ["main_event"]}, candidates=1)
    assert (generated["text"], generated["ranker"]) == ("The mill shut.", None)
    assert len({request.seed for request in backend.requests}) == 4


def test_a_step_with_an_unlisted_food_is_drawn_again():
    for ingredients, text in ((["2 leeks"], "Fry the leeks."), ([], "Fry the bacon.")):
        backend = Scripted(["Fry the bacon."], ["Fry the leeks."])
        assert write(backend, {"plan": ["main_event"], "ingredients": ingredients}, candidates=1)["text"] == text


def test_a_model_that_never_ends_a_sentence_is_closed_and_marked():
    units = write(Scripted(["The mill shut, and then the"]), {"plan": ["main_event"]})["units"]
    assert units == [{"text": "The mill shut.", "planned": "main_event", "forced": True}]
    with pytest.raises(RecordError, match="no usable sentence"):
        write(Scripted([""]), {"plan": ["main_event"]})


def test_the_plan_comes_from_the_flag_then_the_plan_then_the_units():
    units = [{"text": "Secret.", "role": "consequence", "paragraph": number} for number in (0, 0, 1)]
    record = {"text": "Secret.", "units": units, "plan": ["historical_event"]}
    backend = Scripted(["One came."], ["Two left."], ["Three stayed."])
    assert write(backend, {**record, "plan": None})["text"] == "One came. Two left.\n\nThree stayed."
    assert write(backend, record)["units"][0]["planned"] == "historical_event"
    assert write(backend, record, ["main_event"])["units"][0]["planned"] == "main_event"
    assert write(backend, {"units": [{"text": "By A. Vey", "role": "none"}]})["units"] == []
    assert not any("Secret" in piece for request in backend.requests for piece in request.prompt)


def test_a_paragraph_keeps_its_whole_sentences():
    generated = write(Scripted(["It shut. Jobs went. And then"]), {"plan": ["main_event"]}, unit="paragraph")
    assert generated["text"] == "It shut. Jobs went."


def test_records_and_their_errors_leave_in_order():
    plans = [["main_event"] * 3, ["absent"], [], ["main_event"], ["consequence"] * 2]
    records = [{"id": number, "title": "", "plan": plan} for number, plan in enumerate(plans)]
    outcomes = list(writer(Scripted(["It shut."])).outcomes(records))
    assert "'absent' is no role" in str(outcomes.pop(1))
    assert [(done["id"], len(done["generated"]["units"])) for done in outcomes] == [(0, 3), (2, 0), (3, 1), (4, 2)]


def test_decoding_defaults_come_from_the_schema():
    shipped = require_folder("news-generator", "generator")
    # Only a generator that has learned to write with no role can be guided.
    own = NEWS.decoding if shipped.settings.get("guidance") else replace(NEWS.decoding, guidance_scale=1)
    plain = replace(own, opening_temperature=0, stop_penalty=0)
    assert resolve_config(GenerationOptions(), shipped, NEWS, True).decoding == own == shipped.schema.decoding
    assert resolve_config(GenerationOptions(top_k=5), shipped, NEWS, True).decoding == replace(plain, top_k=5)
    zero_shot = replace(plain, guidance_scale=1, presence_penalty=0, history=0)
    assert resolve_config(GenerationOptions(), "any", NEWS, True).decoding == zero_shot
    assert [resolve_config(GenerationOptions(candidates=count), shipped, NEWS, True).rounds for count in (None, 4)] == [
        3,
        1,
    ]
    beamed = replace(NEWS, decoding=Decoding(beams=2))
    assert resolve_config(GenerationOptions(), "any", beamed, True).candidates == 2
    assert resolve_config(GenerationOptions(temperature=0.5), "any", beamed, True).decoding.samples
    assert resolve_config(GenerationOptions(temperature=0), "any", NEWS, True).candidates == 1
    with pytest.raises(ModelError, match="--beams 3"):
        resolve_config(GenerationOptions(candidates=3), "any", beamed, True)
    with pytest.raises(ModelError, match="--ranker"):
        resolve_config(GenerationOptions(candidates=3), "any", NEWS, False)
