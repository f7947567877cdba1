import json
import os
import subprocess
import sys
import time
from contextlib import chdir
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryFile
from unittest.mock import patch

import click

from sctg.cli import main
from sctg.core.messages import log
from sctg.core.schema import Decoding
from sctg.runtime.backend import Request

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
RELEASED = ROOT / "tests" / "released"
LABELLED = ROOT / "examples" / "labelled.jsonl"
MUSEUM = ROOT / "examples" / "museum.jsonl"
RECIPES = ROOT / "examples" / "recipes.jsonl"
SCRIPTS = Path(sys.executable).parent
ENVIRONMENT = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
ENTRY_POINTS = {point.name: point for point in distribution("sctg").entry_points}
GREEDY = Decoding(temperature=0)

INCIDENT_SCHEMA = """
name = "incident"
document = "incident report"

[[roles]]
id = "impact"
label = "Impact"
definition = "What users could not do, and for how long."

[[roles]]
id = "cause"
label = "Cause"
definition = "What went wrong."
"""


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.splitlines()]


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def read(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def all_commands(command=main.command, path=("sctg",)):
    yield path, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from all_commands(command.get_command(context, name), (*path, name))


def _run_here(name, arguments, data, cwd, env):
    """The streams are real files, since a command reads its input by file descriptor."""
    with (
        TemporaryFile("w+", encoding="utf-8") as stdin,
        TemporaryFile("w+", encoding="utf-8") as stdout,
        TemporaryFile("w+", encoding="utf-8", errors="backslashreplace") as stderr,
        patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=stderr),
        patch.dict(os.environ, env or {}),
        patch.object(log, "propagate", log.propagate),
        patch("sctg.cli.base._prepare_process"),
        chdir(cwd or "."),
    ):
        stdin.buffer.write(data)
        stdin.seek(0)
        level = log.level
        try:
            ENTRY_POINTS[name].load()(arguments, prog_name=name)
        except SystemExit as end:
            status = end.code
        finally:
            log.setLevel(level)
        stdout.seek(0)
        stderr.seek(0)
        return Result(status, stdout.buffer.read().decode(), stderr.buffer.read().decode())


def run(*command, stdin=b"", cwd=None, env=None, process=False):
    """One of our own commands runs in this process, unless the test is about a `process` of its own."""
    data = stdin if isinstance(stdin, bytes) else jsonl(stdin)
    arguments = [str(part) for part in command]
    if arguments[0] in ENTRY_POINTS and not process:
        return _run_here(arguments[0], arguments[1:], data, cwd, env)
    done = subprocess.run(
        arguments, input=data, capture_output=True, cwd=cwd, env={**ENVIRONMENT, **(env or {})}, timeout=500
    )
    return Result(done.returncode, done.stdout.decode(), done.stderr.decode())


def ok(*command, **options):
    """A good run exits 0 and says nothing on stderr."""
    result = run(*command, **options)
    assert (result.status, result.stderr) == (0, ""), result.stderr
    return result


def fails(*command, status=1, **options):
    """Return the one line that a failure gives."""
    result = run(*command, **options)
    assert result.status == status, result.stderr
    assert "Traceback" not in result.stderr
    assert status != 1 or len(result.stderr.splitlines()) == 1
    return result.stderr


def shell(script, **options):
    return ok("bash", "-e", "-o", "pipefail", "-c", script, **options)


def start(*command):
    pipe = subprocess.PIPE
    return subprocess.Popen([str(part) for part in command], stdin=pipe, stdout=pipe, stderr=pipe, env=ENVIRONMENT)


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, "the process ended first"
        time.sleep(0.02)


def request(prompt, decoding=GREEDY, count=1, max_tokens=6, seed=0):
    return Request(prompt, count, decoding, max_tokens, seed, lambda text: False)


def answer(backend, requests):
    answers = {}
    for document, asked in requests.items():
        backend.submit(document, asked)
    while len(answers) < len(requests):
        answers |= backend.collect()
    return answers


class Scripted:
    """A back end that answers the newest request first, so that documents finish out of order."""

    capacity = 3

    def __init__(self, *answers):
        self.answers, self.requests, self.waiting = list(answers), [], {}

    def count(self, text):
        return len(text.split())

    def prompt_room(self, completion_tokens):
        return 1000 - completion_tokens

    def submit(self, document, request):
        self.requests.append(request)
        self.waiting[document] = request

    def collect(self):
        document, _ = self.waiting.popitem()
        return {document: self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]}

    def release(self, document):
        self.waiting.pop(document, None)


def written(*pairs, **more):
    units = [{"text": "It shut.", "planned": planned, "role": role} for planned, role in pairs]
    return {"title": "Mill shuts", "generated": {"units": units, "labeler": "judge", "ranker": "picker", **more}}


HIT, MISS = ("main_event", "main_event"), ("consequence", "none")
