import re
import sys

import pytest
from support import ROOT, all_commands, ok, read, shell


def example_of(command):
    return "\n".join(line.removeprefix("  ") for line in command.epilog.partition("\b\n")[2].splitlines())


# The example of sctg itself is the whole pipeline, which the test of the wheel runs.
EXAMPLES = {example_of(command): "-".join(path) for path, command in all_commands() if len(path) > 1}
NEED_MODELS = ("sctg-label", "sctg-generate", "sctg-train", "sctg-train-labeler", "sctg-train-generator")
NEED_MODELS += ("sctg-train-writer", "sctg-train-verifier", "sctg-train-checker")


@pytest.mark.parametrize(
    "example",
    [pytest.param(text, id=name, marks=[pytest.mark.slow] * (name in NEED_MODELS)) for text, name in EXAMPLES.items()],
)
def test_the_example_in_each_help_works_in_an_empty_folder(example, tmp_path):
    assert shell(example, cwd=tmp_path).stdout.strip()


def test_the_man_pages_have_not_drifted(tmp_path):
    ok(sys.executable, ROOT / "scripts" / "make_man_pages.py", tmp_path)
    made, kept = ({page.name: page.read_text() for page in folder.iterdir()} for folder in (tmp_path, ROOT / "man"))
    assert made == kept, "run: make man"


def test_every_flag_is_in_the_docs():
    documented = set(re.findall(r"--[a-z-]+", "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))))
    flags = {flag for _, command in all_commands() for option in command.params for flag in option.opts}
    assert {flag for flag in flags if flag.startswith("--")} - documented == set()


def test_the_readme_and_the_help_say_that_the_text_is_invented():
    for text in ((ROOT / "README.md").read_text(), ok("sctg-generate", "--help").stdout):
        assert "false claims about real people" in " ".join(text.split())


@pytest.mark.slow
def test_the_python_example_runs(tmp_path):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)
    quiet = {"HF_HUB_DISABLE_PROGRESS_BARS": "1", "HF_HUB_VERBOSITY": "error", "TRANSFORMERS_VERBOSITY": "error"}
    assert ok(sys.executable, "-c", code, env=quiet, cwd=tmp_path).stdout.strip()


@pytest.mark.slow
def test_the_guide_to_a_schema_of_ones_own_runs(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / "own-schema.md").read_text(), re.DOTALL)
    assert '"metric": "accuracy"' in shell("\n".join(blocks), cwd=tmp_path).stdout
    assert [unit["role"] for unit in read(tmp_path / "first.jsonl")[0]["units"]] == ["impact", "follow_up"]
    (draft,) = read(tmp_path / "draft.jsonl")
    assert [unit["planned"] for unit in draft["generated"]["units"]] == draft["plan"]
    assert (draft["plan"][0], draft["schema"]) == ("impact", "incident")
