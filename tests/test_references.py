from itertools import zip_longest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics.bleu import BLEU

import sctg
from sctg.core.errors import SctgError

TEXT = st.lists(st.sampled_from(["mill", "shut", "on", "Monday."]), min_size=1, max_size=14).map(" ".join)
DRAFT = {"generated": {"text": "The mill shut on Monday."}}


@settings(max_examples=15, deadline=None)
@given(st.lists(st.tuples(TEXT | st.just(""), st.lists(TEXT, min_size=1, max_size=4)), min_size=1, max_size=6))
def test_bleu_against_references_is_that_of_sacrebleu(pairs):
    records = [{"text": "Unused.", "references": some, "generated": {"text": text}} for text, some in pairs]
    (line,), bleu = sctg.score(records, metric="bleu"), BLEU()
    wanted = bleu.corpus_score([text for text, _ in pairs], list(zip_longest(*(some for _, some in pairs))))
    assert line["value"] == pytest.approx(wanted.score, abs=1e-5)
    assert line["signature"].startswith(str(bleu.get_signature()).partition("version")[0])


def test_a_record_without_references_is_compared_with_its_text():
    text = DRAFT["generated"]["text"]
    records = [{**DRAFT, "references": ["No.", text]}, {**DRAFT, "references": [" "], "text": text}]
    assert next(line["value"] for line in sctg.score(records) if line["metric"] == "bleu") == 100
    with pytest.raises(SctgError, match='"references" is a string'):
        sctg.score([{**DRAFT, "references": text}], metric="bleu")
