"""Keeping an earlier run's drafts."""

import sys

import pytest
from support import Scripted, fails, jsonl, ok, read, run

import sctg
from sctg.api.generate import _Writers
from sctg.core.errors import SctgError

JUG = {"title": "Heron jug", "facts": {"maker": "Ansa Kerrow", "date": "1841"}}
EWER = {"title": "Varn ewer", "facts": {"maker": "Tom Vey"}}


@pytest.fixture(autouse=True)
def loaded(monkeypatch):
    backends = []

    def backend(*_):
        backends.append(Scripted(["It was sold for £9."]))
        return backends[-1]

    monkeypatch.setattr(_Writers, "_backend", backend)
    return backends


def edited(record, text="Edited.", **more):
    return {**record, "generated": {"text": text}, **more}


def texts(records, reuse, **options):
    return [record["generated"]["text"] for record in sctg.generate(records, reuse=reuse, **options)]


def test_only_new_and_changed_records_are_written():
    changed, renamed = {**JUG, "facts": {"maker": "Ansa Kerrow", "date": "1842"}}, {**JUG, "title": "Egret jug"}
    new, kept, other, last, _ = texts([EWER, JUG, changed, renamed, JUG], [edited(JUG)])
    assert (kept, "Tom Vey" in new, "1842" in other, "Egret jug" in last) == ("Edited.", True, True, True)


def test_nothing_new_loads_no_model_and_other_keys_are_those_of_the_input(loaded):
    earlier = [edited(JUG, id=1, shelf="A", ratings={"fluency": 4}), edited(EWER, "Too.", id=2)]
    done = list(sctg.generate([{**EWER, "id": 1}, {**JUG, "shelf": "B"}], reuse=earlier))
    assert done == [edited(EWER, "Too.", id=1), edited(JUG, shelf="B", ratings={"fluency": 4})]
    assert not loaded


def test_nothing_new_imports_no_torch(tmp_path):
    (tmp_path / "old").write_bytes(jsonl([edited(JUG)]))
    code = f"import sctg, sys; list(sctg.generate([{JUG}], reuse='old')); print('torch' in sys.modules)"
    assert ok(sys.executable, "-c", code, cwd=tmp_path).stdout == "False\n"


def test_twins_are_told_apart_by_id_and_then_by_order():
    earlier = [edited(JUG, "A.", id=1), edited(JUG, "B.", id=2), edited(JUG, "C.", id=2), edited(EWER, "D.", id=2)]
    tonight = [{**EWER, "id": 2}, {**JUG, "id": "2"}, {**JUG, "id": 1}, {**JUG, "id": 2}]
    assert texts(tonight, earlier) == ["D.", "B.", "A.", "C."]
    assert texts([JUG] * 3, [edited(JUG, "A."), edited(JUG, "B.")]) == ["A.", "B.", "A."]


def test_indexes_follow_facts_that_have_moved():
    draft = {"text": "By Ansa Kerrow.", "units": [{"text": "By Ansa Kerrow.", "facts": [0]}], "omitted": [1]}
    moved = {**JUG, "facts": [{"type": "date", "value": 1841}, {"type": "maker", "value": "Ansa Kerrow"}]}
    (done,) = sctg.generate([moved], reuse=[{**JUG, "generated": draft}])
    assert (done["generated"]["units"][0]["facts"], done["generated"]["omitted"]) == ([1], [0])


def test_a_draft_to_a_plan_is_kept_while_the_plan_is(loaded):
    record = {"title": "Mill shuts", "plan": ["main_event"]}
    assert (texts([record], [edited(record)]), loaded) == (["Edited."], [])
    assert texts([{**record, "plan": []}], [edited(record)], candidates=1) == [""]


def test_an_edit_in_the_input_is_not_replaced():
    assert texts([edited(JUG)], [edited(JUG)]) == ["Edited."]
    with pytest.raises(SctgError, match="--overwrite"):
        texts([edited(JUG, "Newer.")], [edited(JUG)])


def test_the_first_night(tmp_path):
    result = run("sctg-generate", "--reuse", "old", stdin=[JUG], cwd=tmp_path)
    assert result.status == 0 and "no old to reuse" in result.stderr
    assert not ok("sctg-generate", "--reuse", "old", "-o", "./old", stdin=[JUG], cwd=tmp_path).stderr
    assert [read(path) for path in tmp_path.iterdir()] == [result.records]


@pytest.mark.parametrize("name", ["drafts.jsonl", "drafts.jsonl.gz"])
def test_the_output_is_replaced_only_by_a_run_that_ends_well(name, tmp_path):
    path, command = tmp_path / name, ["sctg-generate", "--reuse", name, "-o", name]
    sctg.write([edited(JUG)], path)
    before = path.read_bytes()
    assert "left as it was" in fails(*command, cwd=tmp_path)
    assert "also the input" in fails(*command, name, cwd=tmp_path, status=2)
    assert "line 2" in run(*command, stdin=[EWER, {"facts": 3}, JUG], cwd=tmp_path).stderr
    assert path.read_bytes() == before
    ok(*command, "--resume", stdin=[EWER, JUG], cwd=tmp_path)
    assert [record["generated"]["text"] == "Edited." for record in sctg.read(path)] == [False, True]
    assert {one.name: one.read_bytes() for one in tmp_path.iterdir() if one != path} == {f"previous.{name}": before}


def test_a_shard_looks_through_the_whole_file():
    assert texts([JUG, EWER], [edited(EWER, "Too."), edited(JUG)], shard="1/2") == ["Edited."]


def test_a_broken_file_stops_the_run_at_the_call(tmp_path):
    (old := tmp_path / "old").write_bytes(jsonl([edited(JUG)]) + b'{"title": "A "quoted" word"}\n')
    with pytest.raises(SctgError, match=r"--reuse: .*old: line 2: not valid JSON"):
        sctg.generate([JUG], reuse=old, on_error="skip")
    for wrong in ({"reuse": "-"}, {"reuse": tmp_path}, {"reuse": 3}, {"reuse": old, "rejects": old}):
        with pytest.raises(SctgError):
            sctg.generate([JUG], **wrong)
