"""Writing through a server: the faults against a mock, and the whole path against a real one."""

import socket
import subprocess
import threading
import time
from email.utils import formatdate
from functools import partial

import pytest
from mock_server import THINKERS, THOUGHT, MockServer, completion, refusal, reply, thinker
from support import ENVIRONMENT, Scripted, answer, fails, ok, read, request, run, wait_until

from sctg.api.generation_options import GenerationOptions, resolve_config
from sctg.core.errors import EndpointError, ModelError, RecordError
from sctg.core.schema import Decoding
from sctg.generation.writer import Writer
from sctg.instructions.extraction import Extractor
from sctg.labeling.asked import AskedLabeler
from sctg.runtime import asking
from sctg.runtime.catalog import require_folder
from sctg.runtime.server import client
from sctg.runtime.server.backend import ServerBackend
from sctg.runtime.server.endpoint import Endpoint
from sctg.scoring.rating import Rating
from sctg.scoring.scores import score

RECORD = {"title": "Orley mill shuts", "plan": ["main_event", "consequence"]}
KEY = "sk-made-up-for-this-test"


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(client.time, "sleep", asked.append)
    return asked


@pytest.fixture
def ask(server, news, waits):
    def send(model="mock", count=1, prompt="The mill", **endpoint):
        settings = resolve_config(GenerationOptions(), model, news, can_rank=True)
        backend = ServerBackend(Endpoint(server.url, "mock", **endpoint), settings)
        return answer(backend, {0: request([prompt], Decoding(0.7), count)})[0]

    return send


def test_a_zero_shot_model_gets_chat_and_the_key(server):
    (done,) = ok(*server.generate, stdin=[RECORD], env={"OPENAI_API_KEY": f"{KEY}\r\n"}).records
    assert [unit["planned"] for unit in done["generated"]["units"]] == RECORD["plan"]
    assert {(seen.path, seen.headers["Authorization"]) for seen in server.seen} == {
        ("/v1/chat/completions", f"Bearer {KEY}")
    }
    assert done["generated"]["units"][0]["text"] in server.seen[-1].body["messages"][0]["content"]


def test_a_draft_names_no_setting_that_the_server_does_not_apply(server, news):
    local = ("phrase_penalty", "opening_temperature", "stop_penalty")
    trained = ["sctg-generate", "--endpoint", server.url, "--candidates", "1"]
    for command in (server.generate, trained):
        decoding = ok(*command, stdin=[RECORD]).records[0]["generated"]["decoding"]
        assert [decoding[name] for name in local] == [0, 0, 0]
        assert decoding["temperature"] == server.seen[-1].body["temperature"] == news.decoding.temperature


def test_the_key_is_never_shown(server, tmp_path):
    for status in (400, 401):
        server.usual = refusal(status, f"Bad key {KEY}")
        flags = ["--rejects", tmp_path / "bad"]
        message = fails(*server.generate, *flags, stdin=[RECORD], env={"OPENAI_API_KEY": KEY})
        assert "Bad key [key]" in message
        assert KEY not in (tmp_path / "bad").read_text()
    url = server.url.replace("//", f"//me:{KEY}@")
    assert KEY not in fails("sctg-generate", "--endpoint", url, status=2)


def test_concurrency_is_reached_and_kept_to_and_the_order_holds(server):
    together, lock, now, most = threading.Barrier(3, timeout=60), threading.Lock(), [], []

    def in_threes(body):
        with lock:
            now.append(body)
            most.append(len(now))
        together.wait()
        with lock:
            now.remove(body)
        return completion(body)

    records = [{**RECORD, "id": number, "plan": ["main_event"]} for number in range(9)]
    alone = ok(*server.generate, "--concurrency", "1", stdin=records)
    server.usual = in_threes
    assert ok(*server.generate, "--concurrency", "3", stdin=records).stdout == alone.stdout
    assert max(most) == 3


def test_passing_faults_are_retried_with_longer_waits(server, ask, waits):
    html = (200, {"Content-Type": "text/html"}, b"<html>Sign in</html>")
    server.script = [refusal(503), lambda body: None, lambda body: html, lambda body: (200, {}, {"choices": []})]
    assert len(ask()) == 1
    assert len(waits) == 4
    assert waits == sorted(waits)


def test_retry_after_is_honoured_as_seconds_or_as_a_date(server, ask, waits):
    headers = ("7", formatdate(time.time() + 200, usegmt=True), "soon")
    server.script = [refusal(429, headers={"Retry-After": header}) for header in headers]
    assert len(ask()) == 1
    assert waits[0] == 7
    assert 100 < waits[1] <= 200
    assert waits[2] <= 2


@pytest.mark.parametrize(
    ("fault", "tries", "message"),
    [
        (refusal(500, "broken"), 3, r"answered 500: broken \(3 tries\)"),
        (refusal(429, code="insufficient_quota"), 1, "quota is spent"),
        (refusal(429, headers={"Retry-After": "86400"}), 1, "wait of 86400 seconds"),
        (refusal(404, "no such model"), 1, "no such model; check the URL"),
    ],
)
def test_retries_are_bounded_and_spent_only_on_what_may_pass(server, ask, fault, tries, message):
    server.usual = fault
    with pytest.raises(EndpointError, match=message):
        ask(retries=2)
    assert len(server.seen) == tries


def test_a_silent_server_times_out(server, ask):
    server.usual = server.hang
    with pytest.raises(EndpointError, match=r"timed out after 0\.2 seconds \(2 tries\)"):
        ask(timeout=0.2, retries=1)


def test_a_redirect_is_not_followed(server, ask):
    with MockServer() as other:
        server.usual = refusal(307, headers={"Location": f"{other.url}/v1/chat/completions"})
        with pytest.raises(EndpointError, match="307"):
            ask()
        assert other.seen == []


@pytest.mark.parametrize("given_n", [lambda body: completion({**body, "n": 1}), refusal(422, "n is not supported")])
def test_a_server_that_ignores_or_refuses_n_still_gives_every_candidate(server, ask, given_n):
    server.usual = lambda body: (given_n if "n" in body else completion)(body)
    assert len(set(ask(count=3))) == 3


def test_stop_is_given_up_if_it_empties_the_text(server, ask):
    server.usual = lambda body: completion(body, [""] if "stop" in body else [" It shut.\n[Main Event]"])
    assert ask(require_folder("news-generator", "generator")) == [" It shut.\n[Main Event]"]
    assert [(seen.path, seen.body["prompt"]) for seen in server.seen] == [("/v1/completions", "The mill")] * 2


def test_a_prompt_that_the_server_cut_is_noticed(server, ask):
    server.usual = lambda body: completion(body, usage={"prompt_tokens": 64})
    cut = ask(prompt="mill " * 200)
    assert isinstance(cut, RecordError)
    assert "lower --context" in str(cut)


def test_a_refused_record_can_be_skipped_but_a_dead_server_ends_the_run(server, tmp_path):
    records = [{**RECORD, "id": number, "plan": ["main_event"]} for number in range(4)]
    server.script, server.usual = [completion, refusal(400, "filtered"), completion], refusal(502)
    flags = ["--on-error", "skip", "--concurrency", "1", "--retries", "0", "--rejects", tmp_path / "bad"]
    result = run(*server.generate, *flags, stdin=records)
    assert (result.status, [record["id"] for record in result.records]) == (1, [0, 2])
    assert [reject["id"] for reject in read(tmp_path / "bad")] == [1]


SENTENCE = "Orley mill shut on Monday."
JOBS = {"write": (SENTENCE, SENTENCE), "label": ("Main Event", "main_event"), "rate": ("4", 4)}


@pytest.fixture
def do(server, news):
    settings = resolve_config(GenerationOptions(), "mock", news, can_rank=False)
    served = ServerBackend(Endpoint(server.url, "mock"), settings)

    def work(job, backend=served):
        ask = partial(asking.ask, backend)
        if job == "label":
            return AskedLabeler("mock", news, ask).predict([("Mill shuts", [SENTENCE])])[0][0][0]
        if job == "rate":
            return score([{"generated": {"text": SENTENCE}}], Rating("fluency", news, "mock", ask))[0]["value"]
        return next(Writer(backend, settings).generate([RECORD], ["main_event"]))["generated"]["text"]

    return work


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("shape", THINKERS)
def test_a_reasoning_model_is_given_room_and_must_then_answer(server, do, shape, job):
    said, wanted = JOBS[job]
    server.usual = thinker(shape, said)
    assert do(job) == wanted
    server.usual = thinker(shape, said, needs=10**6)
    with pytest.raises((ModelError, RecordError), match="no answer within"):
        do(job)


@pytest.mark.parametrize("shape", ["openai", "openai_400", "unmarked", "tags", "template"])
def test_what_a_model_needs_is_found_out_once(server, do, shape):
    server.usual = thinker(shape, SENTENCE)
    do("write")
    server.seen.clear()
    assert (do("write"), len(server.seen)) == (SENTENCE, 1)


def test_thinking_with_no_opening_tag_is_not_taken_for_a_long_answer(server, do):
    server.script = [reply(THOUGHT, "length"), reply(f"{THOUGHT}</think>{SENTENCE}")]
    assert do("write") == SENTENCE


@pytest.mark.parametrize(("rest", "limits"), [("said that", [96, 96]), ("might sell", [96, 96 + 2048, 96])])
def test_a_model_that_only_runs_on_keeps_its_limit(server, do, rest, limits):
    server.usual = reply(f"{SENTENCE} The owners {rest}", "length")
    assert [do("write"), do("write")] == [SENTENCE] * 2
    assert [seen.body["max_tokens"] for seen in server.seen] == limits


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (reply(None, refusal="Not this."), "refused: Not this"),
        (reply([{"type": "refusal", "refusal": "Not this."}]), "refused: Not this"),
        (reply("I’m sorry, but I can’t help with that."), "refused: I’m sorry"),
        (reply(SENTENCE, "content_filter"), "content filter"),
        (reply(f"<think>{THOUGHT}"), "no answer"),
        (reply("The role of the", "length"), "no answer"),
        (reply(None), "no answer|no usable"),
        (refusal(400, "Invalid 'temperature': above the maximum", param="temperature"), "above the maximum"),
    ],
)
def test_a_refusal_or_no_answer_is_an_error(server, do, job, fault, message):
    server.usual = fault
    with pytest.raises((ModelError, RecordError), match=message):
        do(job)


def test_one_refused_candidate_does_not_lose_the_others(server, ask):
    server.script, server.usual = [reply(SENTENCE)], reply(None, "content_filter")
    assert ask(count=3) == [SENTENCE]


def test_a_flag_that_the_server_refuses_is_named(server):
    server.usual = thinker("openai", SENTENCE)
    result = run(*server.generate, "--temperature", "0.2", "--plan", "main_event", stdin=[RECORD])
    assert result.status == 0, result.stderr
    assert result.records[0]["generated"]["text"] == SENTENCE
    assert (
        result.stderr == "sctg-generate: warning: the server refuses --temperature for this model, and uses its own\n"
    )


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize(("opens", "closes"), [("<think>\n", "\n</think>\n\n"), ("[THINK]", "[/THINK]")])
def test_a_local_model_s_thinking_is_never_its_answer(do, news, job, opens, closes):
    said, wanted = JOBS[job]
    assert do(job, Scripted([f"{opens}{THOUGHT}{closes}{said}"])) == wanted
    assert not Extractor(news, "sentence", False).finished(f"{opens}{THOUGHT}\n{THOUGHT}")
    with pytest.raises((ModelError, RecordError), match=r"all thinking|no usable"):
        do(job, Scripted([f"{opens}{THOUGHT}"]))


@pytest.mark.parametrize("raw", [f"Okay, so I need a lead. {THOUGHT}", "I'm sorry, but I cannot write that."])
def test_a_local_model_s_untagged_thinking_or_refusal_is_not_written(do, raw):
    with pytest.raises(RecordError, match="no usable"):
        do("write", Scripted([raw]))


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/completions", "/v1/chat/completions"])
def test_the_url_is_taken_as_servers_print_it(path):
    assert Endpoint(f"http://localhost:8000{path}", "mock").base_url == "http://localhost:8000/v1"


def test_flags_that_do_not_suit_are_refused(server):
    assert "needs --endpoint" in fails("sctg-generate", "--concurrency", "2", status=2)
    assert "such as http://" in fails("sctg-generate", "--endpoint", "localhost:8000", status=2)
    assert "local model" in fails(*server.generate, "--beams", "2", status=2)


@pytest.mark.slow
def test_a_real_server_writes_with_the_exported_model_what_we_write(tmp_path):
    exported = tmp_path / "exported"
    ok("sctg-models", "--export", "news-generator", exported)
    assert "not empty" in fails("sctg-models", "--export", "news-generator", exported)
    # The generator's base has no chat template, and the chat route needs one.
    (exported / "chat_template.jinja").write_text("{{ messages[0].content }}[Main Event]")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    serve = ["transformers", "serve", exported, "--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]
    with subprocess.Popen(serve, env={**ENVIRONMENT, "HF_HUB_OFFLINE": "1"}) as process:
        try:
            greedy = ["sctg-generate", "--temperature", "0", "--phrase-penalty", "0", "--plan", "main_event"]
            greedy += ["--guidance-scale", "1", "--presence-penalty", "0"]
            local = ok(*greedy, "--precision", "fp32", "--device", "cpu", stdin=[RECORD])
            wait_until(listening, process)
            served = ["--endpoint", f"http://127.0.0.1:{port}", "--served-name", exported]
            assert ok(*greedy, *served, stdin=[RECORD]).records == local.records
            (chatted,) = ok(*greedy, *served, "--model", "zero-shot", stdin=[RECORD]).records
            assert len(chatted["generated"]["text"].split()) > 2
        finally:
            process.kill()
