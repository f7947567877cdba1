"""Runs that nobody watches: resuming, shards, no network, and the example jobs."""

import os
import shlex
import socket
import subprocess

import pytest
from mock_server import completion
from support import ENVIRONMENT, ROOT, fails, jsonl, ok, read, run, shell, start, wait_until

from sctg.core.output import Output

# Ids repeat, and so do whole records: neither may confuse a resumed run.
RECORDS = [{"id": number % 3, "title": "Ørley mill shuts", "plan": ["main_event"]} for number in range(7)]
ARTICLES = [{"id": number, "title": f"Mill {number} shuts", "text": "The mill shut."} for number in range(3)]


@pytest.fixture
def job(server, tmp_path):
    (tmp_path / "in").write_bytes(jsonl(RECORDS))
    return [*server.generate, tmp_path / "in", "-o", tmp_path / "out", "--resume"]


@pytest.fixture
def whole(server):
    written = ok(*server.generate, stdin=RECORDS).stdout.encode()
    server.seen.clear()
    return written


def test_a_killed_run_goes_on_and_a_second_run_is_kept_out(server, job, whole, tmp_path):
    server.script = [completion] * 3 + [server.hang]
    with start(*job, "--concurrency", "1") as first:
        wait_until(lambda: len(server.seen) == 4, first)
        for second in (job, job[:-1]):
            assert "another run" in fails(*second)
        first.kill()
    assert len(read(tmp_path / "out")) == 3
    for _ in range(2):
        ok(*job)
        assert ((tmp_path / "out").read_bytes(), len(server.seen)) == (whole, 8)


def test_a_full_disk_loses_nothing(job, whole, tmp_path):
    assert "too large" in fails("bash", "-c", f"ulimit -f 1; exec {shlex.join(map(str, job))}")
    assert (tmp_path / "out").read_bytes() == whole[:1024]
    ok(*job)
    assert (tmp_path / "out").read_bytes() == whole


@pytest.mark.parametrize("padding", [b"", b"\0\0\0"])
def test_a_file_cut_at_any_byte_keeps_its_whole_records(padding, tmp_path):
    lines = ['{"title": "Ørley", "id": 12}\n'.encode()] * 2
    for length in range(2 * len(lines[0]) + 1):
        (tmp_path / "out").write_bytes(b"".join(lines)[:length] + padding)
        output = Output(str(tmp_path / "out"), resume=True)
        kept = len(list(output.earlier_records()))
        output.close()
        assert kept == (length + (not padding)) // len(lines[0])
        assert (tmp_path / "out").read_bytes() == b"".join(lines[:kept])


def test_a_file_of_other_work_is_left_alone(server, job, whole, tmp_path):
    other = whole.replace(b"mill shuts", b"mill opens") + b'{"half'
    cases = {b"My notes": "line 1", jsonl(RECORDS): "not written by", other: "input has changed", whole * 2: "record 8"}
    for content, message in cases.items():
        (tmp_path / "out").write_bytes(content)
        assert message in fails(*job)
        assert (tmp_path / "out").read_bytes() == content
    assert "needs -o" in fails(*server.generate, "--resume", status=2)


def test_skipped_records_do_not_shift_a_resumed_run(job, whole, tmp_path):
    (tmp_path / "in").write_bytes(
        b"oops\n" + jsonl([RECORDS[0], {"title": "No such role", "plan": ["lede"]}, *RECORDS[1:]])
    )
    (tmp_path / "out").write_bytes(b"".join(whole.splitlines(keepends=True)[:3]))
    assert run(*job, "--on-error", "skip", "--rejects", tmp_path / "bad").status == 3
    assert (tmp_path / "out").read_bytes() == whole
    assert [reject["line"] for reject in read(tmp_path / "bad")] == [1, 3]


def test_a_labellers_last_digit_does_not_stop_a_resumed_pipeline(server, tmp_path):
    for count, confidence in ((1, 0.512), (2, 0.513)):
        record = {
            "title": "Mill shuts",
            "units": [{"text": "It shut.", "role": "main_event", "confidence": confidence}],
        }
        ok(*server.generate, "-o", tmp_path / "out", "--resume", stdin=[record] * count)
    assert [record["units"][0]["confidence"] for record in read(tmp_path / "out")] == [0.512, 0.513]


def test_labelling_resumes_within_a_shard(tiny_defaults, tmp_path):
    records = [{"id": number, "units": [{"text": "The mill shut."}]} for number in range(6)]
    earlier = {"id": 1, "units": [{"text": "The mill shut.", "role": "consequence", "confidence": 1}], "schema": "news"}
    (tmp_path / "out").write_bytes(jsonl([earlier]) + b'{"id": 3, "un')
    ok("sctg-label", "--shard", "2/2", "-o", tmp_path / "out", "--resume", stdin=records)
    first, *rest = read(tmp_path / "out")
    assert (first, [(record["id"], record["labeler"]) for record in rest]) == (
        earlier,
        [(3, "news-labeler"), (5, "news-labeler")],
    )


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "a/b"])
def test_a_wrong_shard_is_refused(shard):
    assert "K from 1 to N" in fails("sctg-generate", "--shard", shard, status=2)


@pytest.mark.slow
def test_the_sharded_example_writes_what_one_run_writes(tmp_path):
    plans = [{**RECORDS[0], "id": number, "plan": ["main_event", "consequence"][number % 2 :]} for number in range(3)]
    (tmp_path / "plans.jsonl").write_bytes(jsonl(plans))
    ok(ROOT / "examples" / "sharded.sh", "2", "plans.jsonl", "drafts.jsonl", cwd=tmp_path)
    assert (tmp_path / "drafts.jsonl").read_text() == ok("sctg-generate", stdin=plans).stdout


@pytest.mark.slow
def test_the_cron_example_survives_a_kill_and_needs_no_network(server, tmp_path):
    assert len(ok("sctg-models", "--download").records) == 11
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox" / "monday news.jsonl").write_bytes(jsonl(ARTICLES))
    (tmp_path / "nightly.sh").symlink_to(ROOT / "examples" / "nightly.sh")
    jobs = (ROOT / "examples" / "crontab").read_text().splitlines()
    line = next(job for job in jobs if "nightly.sh" in job).split(maxsplit=5)[5]
    watched = {"DESK": str(tmp_path), "HF_ENDPOINT": server.url, "OPENAI_BASE_URL": server.url}
    partial, drafts = (tmp_path / "drafts" / name for name in ("monday news.jsonl.part", "monday news.jsonl"))
    with subprocess.Popen(["sh", "-c", line], env={**ENVIRONMENT, **watched}, start_new_session=True) as first:
        wait_until(partial.exists, first)
        os.killpg(first.pid, 9)
    for _ in range(2):
        assert shell(line, env=watched).stdout == ""
        assert [record["id"] for record in read(drafts) if record["generated"]["model"]] == [0, 1, 2]
    assert server.seen == []


@pytest.mark.parametrize("flags", [["--model", "orley/writer"], pytest.param([], marks=pytest.mark.slow)])
def test_an_unreachable_hub_is_one_line(flags, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        nowhere = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}", "HF_HUB_CACHE": str(tmp_path)}
        message = fails("sctg-generate", *flags, stdin=RECORDS, env={**nowhere, "HF_HUB_OFFLINE": "0"}, process=True)
    assert "the hub cannot be reached" in message
    assert "sctg-models --download" in message
