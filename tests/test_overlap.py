from difflib import SequenceMatcher
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.distance import edit_distance
from rouge_score.rouge_scorer import RougeScorer

from sctg.core.repetition import UnitHistory, stutters
from sctg.core.words import words_of
from sctg.scoring.order import EDITS, TAU, compare
from sctg.scoring.overlap import Repetition, Rouge

WORDS = "mill kiln shut sold weir barge toll quay lock".split()
SENTENCES = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=24), min_size=1, max_size=6)
VARIANTS = ["rougeL", "rougeLsum", "rouge1", "rouge2"]


def figure(metric, generated, text=""):
    return metric.figures(metric.count([{"text": text, "generated": generated}])[0])[metric.name]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    ("own", "new"), [("मिल दिन काम", "माल दान कीमा"), ("கல் பல்", "கால் பால்"), ("ดี มี", "ดู มู"), ("كَتَبَ عَلِمَ", "كُتُب عِلْم")]
)
def test_words_that_differ_in_their_marks_are_other_words(variant, own, new):
    assert figure(Rouge(variant), {"text": new}, own) == 0
    assert figure(Rouge(variant), {"text": own}, own) == 100
    assert figure(Repetition(), {"units": [{"text": own}, {"text": new}]}) == 0
    said = UnitHistory()
    said.add(own)
    assert said.overlap(new) == 0


def test_a_word_keeps_its_marks_and_joiners():
    assert words_of("Cafe\u0301, می\u200cروم a_b 3.5 ❤️") == ["café", "می\u200cروم", "a", "b", "3", "5"]
    assert not stutters("मिल माल मेल मोल")


@given(SENTENCES, SENTENCES, st.sampled_from(VARIANTS))
def test_rouge_is_that_of_the_package(own, new, variant):
    own, new = ("\n\n".join(map(" ".join, sentences)) for sentences in (own, new))
    wanted = 100 * RougeScorer([variant]).score(own, new)[variant].fmeasure
    assert figure(Rouge(variant), {"text": new}, own) == pytest.approx(wanted)


@given(st.lists(st.lists(st.sampled_from(WORDS[:5]), min_size=1, max_size=12), min_size=1, max_size=25))
def test_repetition_is_that_of_comparing_every_pair(units):
    def is_repeat(index):
        return any(SequenceMatcher(None, one, units[index], autojunk=False).ratio() >= 0.7 for one in units[:index])

    wanted = sum(map(is_repeat, range(len(units)))) / len(units)
    assert figure(Repetition(), {"units": [{"text": " ".join(unit)} for unit in units]}) == wanted


@given(st.permutations(WORDS))
def test_an_order_is_measured_as_by_comparing_every_pair(types):
    measures = compare(tuple(types), [tuple(WORDS)])
    signs = [1 if WORDS.index(one) < WORDS.index(other) else -1 for one, other in combinations(types, 2)]
    assert (measures[EDITS], measures[TAU]) == (edit_distance(types, WORDS), pytest.approx(sum(signs) / len(signs)))
