import random
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INCIDENT_SCHEMA, LABELLED, Scripted, fails, ok, read

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.core.plans import Example
from sctg.core.schema import load_schema
from sctg.generation.writer import Writer
from sctg.planning.chain import ChainPlanner
from sctg.planning.plans import TemplatePlanner, load_planner, plan
from sctg.scoring.plans import compare_plans

TITLES = [{"id": number, "title": "Orley mill shuts"} for number in range(30)]


def test_plans_vary_and_follow_from_the_record_and_the_seed():
    plans = [record["plan"] for record in ok("sctg-plan", stdin=TITLES).records]
    assert len(set(map(tuple, plans))) == len(TITLES)
    assert sum(one[0] == "main_event" for one in plans) > len(plans) / 2
    assert [record["plan"] for record in ok("sctg-plan", stdin=TITLES[::-1]).records] == plans[::-1]
    assert ok("sctg-plan", "--seed", "1", stdin=TITLES[:1]).records[0]["plan"] != plans[0]


def test_a_length_and_a_template_are_kept_to():
    assert {len(record["plan"]) for record in ok("sctg-plan", "--length", "7", stdin=TITLES).records} == {7}
    (done,) = ok("sctg-plan", "--template", "Inverted Pyramid", "--length", "2", stdin=TITLES[:1]).records
    assert done == {**TITLES[0], "schema": "news", "plan": ["main_event", "historical_event"]}
    assert "it has brief, inverted-pyramid, analysis" in fails("sctg-plan", "--template", "ode", stdin=TITLES)
    assert "not both" in fails("sctg-plan", "--template", "brief", "--model", "news-planner", status=2)


def test_a_recipe_with_more_ingredients_gets_more_steps():
    planner = load_planner(load_schema("recipe"))
    few, many = (statistics.fmean(len(planner.draw(random.Random(n), None, k)) for n in range(50)) for k in (3, 16))
    assert many > 1.3 * few


def test_a_shipped_planner_is_never_used_for_another_schema(tmp_path):
    (tmp_path / "news.toml").write_text(INCIDENT_SCHEMA.replace('"incident"', '"news"'))
    own = ("sctg-plan", "--schema", tmp_path / "news.toml")
    assert ok(*own, stdin=TITLES[:1]).records[0]["plan"] == ["impact", "cause"]
    assert "trained for the schema news" in fails(*own, "--model", "news-planner", stdin=TITLES[:1])


def test_a_trained_planner_has_its_archives_lengths(tmp_path):
    (report,) = ok("sctg-train", "planner", LABELLED, "-o", tmp_path / "desk").records
    assert report["sampled_length"] == pytest.approx(report["length"], rel=0.1)
    lengths = {sum(unit["role"] != "none" for unit in record["units"]) for record in read(LABELLED)}
    assert {len(one["plan"]) for one in ok("sctg-plan", "--model", tmp_path / "desk", stdin=TITLES).records} == lengths
    (tmp_path / "desk" / "planner.json").write_text("{}")
    assert "damaged" in fails("sctg-plan", "--model", tmp_path / "desk", stdin=TITLES)


def test_sampled_plans_have_the_runs_and_the_places_of_their_examples(news):
    chance = random.Random(0)
    runs = {"main_event": (1, 2), "journalist_evaluation": (3, 9), "historical_event": (0, 4), "consequence": (1, 1)}
    examples = [Example([role for role in runs for _ in range(chance.randint(*runs[role]))], 0) for _ in range(200)]
    figures = compare_plans(ChainPlanner.learn(examples), examples, news, 0)
    assert figures["divergence"] < 0.04
    assert figures["sampled_run"] == pytest.approx(figures["run"], rel=0.1)


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=9), min_size=1, max_size=4), st.integers(1, 60))
def test_any_planner_gives_a_plan_of_any_length_from_roles_that_it_knows(archive, length):
    for planner in (ChainPlanner.learn(Example(roles, 0) for roles in archive), TemplatePlanner(tuple(archive[0]))):
        drawn = planner.draw(random.Random(0), length)
        assert len(drawn) == length
        assert set(drawn) <= {role for roles in archive for role in roles}


def test_a_title_alone_is_written_to_the_plan_that_sctg_plan_gives(news):
    planner = load_planner(news)
    writer = Writer(
        Scripted(["It shut."]), resolve_config(GenerationOptions(), "scripted", news, can_rank=False), planner=planner
    )
    (done,) = writer.generate(TITLES[:1])
    assert [unit["planned"] for unit in done["generated"]["units"]] == plan(TITLES[0], planner, news)["plan"]
