"""The verb rules, the splitting of steps, and the ingredients."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INCIDENT_SCHEMA, RECIPES, fails, ok, read

from sctg.core.schema import load_schema
from sctg.english.ingredients import unlisted, unused
from sctg.labeling.labeler import Labeler
from sctg.labeling.rules import RuleLabeler
from sctg.runtime.catalog import require_folder
from sctg.segmentation.units import segment

RULES = RuleLabeler(load_schema("recipe"))
STEPS = {
    "Peel and chop the leeks.": "pre_processing",
    "Stir in the brown sugar.": "mixing",
    "Stir the flour and salt together.": "mixing",
    "Stir well.": "pre_processing",
    "Stir-fry the beans.": "cooking",
    "Pour the batter into a baking dish.": "transferring",
    "Roast the roots, then serve.": "cooking",
    "Broil for two minutes.": "cooking",
    "Poach the pears.": "cooking",
    "Sauté the onion.": "mixing",
    "Add the chopped, toasted nuts.": "mixing",
    "Remove from the heat.": "post_processing",
    "Cool on a rack.": "post_processing",
    "Serve warm.": "final",
    "SERVE WITH A SLICE OF TOAST": "final",
    "Any apple will do.": "general",
}


@pytest.mark.parametrize(("step", "role"), STEPS.items())
def test_only_verbs_count_and_cooking_decides(step, role):
    assert RULES.role_of(step) == role


@given(st.text(max_size=60))
def test_any_text_gets_a_role_and_a_cooking_order_decides_it(text):
    assert RULES.role_of(text) in RULES.schema.role_ids
    assert RULES.role_of(f"Bake the pie. {text}") == "cooking"


@pytest.mark.slow
def test_the_shipped_labeller_mostly_agrees_with_the_rules():
    (found,) = Labeler(require_folder("recipe-labeler", "labeler")).predict([("", list(STEPS))])
    assert sum(role == right for (role, _), right in zip(found, STEPS.values(), strict=True)) >= 0.75 * len(STEPS)


def test_steps_are_split_at_lines_and_not_at_measures():
    numbered, bare = ([unit["text"] for unit in segment(recipe)["units"]] for recipe in read(RECIPES))
    assert numbered[0] == "1. Preheat the oven to 180°C (350 degrees F.) and grease a baking dish."
    assert numbered[3:5] == ["4. Bake for approx. 25 min. until golden.", "Cool on a rack."]
    assert (len(numbered), len(bare)) == (6, 5)
    oven = {"ingredients": ["salt"], "text": "Heat the oven to 350 degrees F. Add 2 tbsp. Dijon mustard."}
    assert [unit["text"] for unit in segment(oven)["units"]][1:] == ["Add 2 tbsp. Dijon mustard."]


def test_the_rules_need_no_hub_and_lines_can_be_switched_off(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    steps = ok("sctg-segment", RECIPES).records
    soup = ok("sctg-label", "--model", "rules", stdin=steps, env=offline, process=True).records[1]
    assert [unit["role"] for unit in soup["units"]] == ["pre_processing", "cooking", "cooking", "mixing", "final"]
    assert len(ok("sctg-segment", "--no-lines", RECIPES).records[1]["units"]) == 1
    assert "no rules" in fails("sctg-label", "--model", "rules", "--schema", "news", stdin=[soup])


def test_any_schema_can_have_verbs(tmp_path):
    (tmp_path / "own.toml").write_text(INCIDENT_SCHEMA + 'verbs = ["restart"]')
    record = {"units": [{"text": "We restarted the server."}, {"text": "Mail was slow after the restart."}]}
    (done,) = ok("sctg-label", "--schema", tmp_path / "own.toml", stdin=[record]).records
    assert [unit["role"] for unit in done["units"]] == ["cause", "none"]


def test_an_ingredient_is_known_by_its_short_name():
    listed = ["Sauce:", "2 cups chicken broth", "3 jalapeños", "½ cup grated Parmesan cheese", "1 egg"]
    steps = "Boil the stock or broth with a jalapeno. Add the cheese and the eggplant."
    assert unused(listed, steps) == [4]
    assert [mention.text for mention in unlisted(listed, steps)] == ["eggplant"]


def test_the_metric_counts_used_and_unlisted_ingredients():
    recipe = {"ingredients": ["2 leeks", "1 cup milk"], "generated": {"text": "Fry the leek with garlic and bacon."}}
    scores = ok("sctg-score", "--metric", "ingredients", stdin=[recipe]).records
    assert {line["metric"]: line["value"] for line in scores} == {"ingredients": 0.5, "ingredients/unlisted": 2}
