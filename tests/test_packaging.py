import shutil
import sys
import sysconfig

import pytest
from support import ROOT, ok, run, shell

from sctg.cli.main import EXAMPLE


@pytest.mark.slow
def test_a_wheel_runs_the_pipeline_outside_the_checkout_and_carries_the_man_pages(tmp_path):
    source, environment = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "work", "build", "*.egg-info", "__pycache__"))
    assert run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, source).status == 0
    shutil.rmtree(source)
    ok(sys.executable, "-m", "venv", "--without-pip", environment)
    python, (wheel,) = environment / "bin" / "python", tmp_path.glob("*.whl")
    assert run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel).status == 0
    # Borrow the dependencies. A folder named in a .pth file has its own .pth files ignored, so not the checkout.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    commands = environment / "bin"
    assert "Machine-written" in shell(f"PATH={commands}; {EXAMPLE}", cwd=tmp_path).stdout
    assert all(str(packages) in model["path"] for model in ok(commands / "sctg-models", cwd=tmp_path).records)
    installed = {page.name for page in environment.glob("share/man/man[15]/*")}
    assert installed == {page.name for page in (ROOT / "man").iterdir()}
