from dataclasses import asdict

import pytest
from support import Scripted, run

from sctg.api.generation_options import GenerationOptions, resolve_config, resolve_fact_config
from sctg.core.errors import RecordError
from sctg.core.schema import load_schema
from sctg.generation.scheduler import write_in_order
from sctg.generation.writer import Writer
from sctg.labeling.records import label, labeling_stage
from sctg.labeling.rules import RuleLabeler
from sctg.ordering.records import order_facts
from sctg.ordering.stepwise import FixedOrder
from sctg.planning.plans import TemplatePlanner, plan
from sctg.scoring.overlap import Bleu
from sctg.scoring.scores import Run, with_scores
from sctg.scoring.systems import group_files
from sctg.segmentation.units import segment
from sctg.writing.draft import WritingOptions
from sctg.writing.writer import FactWriter

NEWS, RECIPE = load_schema("news"), load_schema("recipe")
RULES = RuleLabeler(RECIPE)
ARTICLE = {"title": "Mill shuts", "units": [{"text": "The mill shut."}]}
SOUP = {"title": "Soup", "text": "Chop the leeks. Boil them.", "ingredients": ["2 leeks"]}


def drafted(record, text="The mill shut.", **options):
    settings = resolve_config(GenerationOptions(**{"candidates": 1, **options}), "scripted", NEWS, can_rank=True)
    writer = Writer(Scripted([text] * settings.candidates), settings)
    return next(writer.generate([{"title": "Mill shuts", **record}], ["main_event"]))


def sctg(records, *flags):
    result = run("sctg", *flags, stdin=records)
    return result.status, result.records, result.stderr


def test_rules_do_not_make_news_a_recipe():
    status, records, message = sctg([ARTICLE], "label", "--model", "rules")
    assert (status, records) == (1, []) and "--schema" in message
    status, records, message = sctg([segment(SOUP), ARTICLE], "label", "--model", "rules")
    assert (status, [one["title"] for one in records]) == (1, ["Soup"]) and "seems to be news" in message
    assert sctg([ARTICLE], "label", "--model", "rules", "--schema", "recipe")[1][0]["schema"] == "recipe"


@pytest.mark.parametrize("name", ["label", "plan"])
def test_a_recipe_is_not_made_news(name):
    assert sctg([segment(SOUP)], name)[1][0]["schema"] == "recipe"


@pytest.mark.parametrize(
    "held",
    [
        {"units": [{"text": "It shut.", "role": "main_event"}, {"text": "Boil it."}]},
        {**ARTICLE, "plan": ["main_event"]},
        {"generated": {"units": [{"text": "It shut.", "planned": "main_event"}]}},
    ],
)
def test_no_schema_is_named_that_lacks_the_roles_of_the_record(held):
    with pytest.raises(RecordError, match="'main_event' is no role of the schema recipe"):
        next(label([held], RULES))


def test_a_labeller_that_fills_gaps_does_not_take_all_the_credit():
    record = {"labeler": "desk", "units": [{"text": "Chop it.", "role": "mixing"}, {"text": "Boil it."}]}
    assert next(label([record], RULES))["labeler"] == "desk+rules"
    again = next(label([{**record, "scores": {"labels/macro_f1": 1, "bleu": 9}}], RULES, relabel=True))
    assert (again["labeler"], again["scores"]) == ("rules", {"bleu": 9})


def test_a_confidence_of_zero_is_done():
    assert labeling_stage(relabel=True).is_done({"units": [{"text": "By Ada", "role": "none", "confidence": 0.0}]})


def test_segmenting_again_keeps_the_roles_or_refuses():
    labelled = next(label([segment(SOUP)], RULES))
    assert segment(labelled) == labelled
    assert len(segment(segment(SOUP), "paragraph")["units"]) == 1
    for record in (labelled, {**SOUP, "units": "metric"}, {**SOUP, "units": [{"text": "Chop", "note": "Ask Ada"}]}):
        with pytest.raises(RecordError, match="--overwrite"):
            segment(record, "paragraph")
    assert segment(labelled, overwrite=True) == {**segment(SOUP), "schema": "recipe"}


def test_a_plan_is_replaced_only_when_that_is_asked_for():
    planner = TemplatePlanner(("main_event",))
    planned = plan(ARTICLE, planner, NEWS)
    assert plan(planned, planner, NEWS) == planned
    with pytest.raises(RecordError, match="--overwrite"):
        plan({**ARTICLE, "plan": ["consequence"]}, planner, NEWS)
    assert plan({**ARTICLE, "plan": ["mian_event"]}, planner, NEWS, overwrite=True) == planned


def test_a_new_draft_takes_nothing_over_from_the_old_and_the_same_one_loses_nothing():
    old = drafted({}) | {"scores": {"bleu": 9, "order": 1}}
    old["generated"] |= {"labeler": "desk", "unsupported": [], "omitted": []}
    old["generated"]["units"][0]["role"] = "consequence"
    assert drafted(old) == old
    assert drafted(old, "Jobs went.") == drafted({"scores": {"order": 1}}, "Jobs went.")


def test_what_people_wrote_edited_or_rated_is_replaced_only_when_that_is_asked_for():
    old = drafted({})
    edited = {"generated": old["generated"] | {"text": "The old mill shut."}}
    for record in (edited, {"generated": {"text": "Mine."}}, {"generated": "May"}, old | {"ratings": {"fluency": 4}}):
        with pytest.raises(RecordError, match="--overwrite"):
            drafted(record, "Jobs went.")
        done = drafted(record, "Jobs went.", overwrite=True)
        assert done["generated"]["text"] == "Jobs went." and not done.get("ratings")


@pytest.mark.parametrize("wish", [{"candidates": 2}, {"temperature": 0.3}, {"top_k": 7}, {"max_tokens": 20}])
def test_runs_that_were_decoded_differently_are_not_seeds_of_one_system(wish):
    def systems(*runs):
        return len(group_files([(str(number), [record]) for number, record in enumerate(runs)]))

    first, second = drafted({}, seed=1), drafted({}, seed=2)
    second["generated"]["decoding"] = dict(reversed(second["generated"]["decoding"].items()))
    assert (systems(first, second), systems(first, drafted({}, seed=2, **wish))) == (1, 2)
    del first["generated"]["decoding"]
    assert systems(first, second) == 2
    del second["generated"]["decoding"]
    assert systems(first, second) == 1


def test_a_grounded_draft_says_how_it_was_decoded():
    settings = resolve_fact_config(GenerationOptions(temperature=0.2, candidates=1), "scripted", NEWS, chat=False)
    author = FactWriter(Scripted(*[["The jug is made of clay."]] * 9), settings, options=WritingOptions(strict=False))
    (done,) = write_in_order([{"title": "The jug", "facts": {"material": "clay"}}], lambda _: author)
    assert done["generated"]["decoding"].items() >= (asdict(settings.decoding) | {"candidates": 1}).items()


def test_a_draft_points_to_the_same_facts_after_they_are_reordered():
    draft = {"units": [{"text": "It is clay.", "facts": [0]}], "omitted": [1, 2]}
    record, orderer = {"facts": {"material": "clay", "kind": "jug", "year": 1911}}, FixedOrder(["kind", "year"])
    done = order_facts({**record, "generated": draft}, orderer, explain=True)
    assert done["generated"] == {"units": [{"text": "It is clay.", "facts": [2]}], "omitted": [0, 1]}
    assert order_facts(done, orderer, explain=True) == done
    retold = {**draft, "ground": "text"}
    assert order_facts({**record, "generated": retold}, orderer)["generated"] == retold


def test_scores_of_the_users_own_are_not_overwritten():
    with pytest.raises(RecordError, match="rename it"):
        next(with_scores([Run(Bleu(), [drafted({"text": "Orley won.", "scores": "3-1"})])]))
