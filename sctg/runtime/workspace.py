"""The output folder of a training run: it is resumed, or replaced, only when the user says so."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from sctg.core.errors import TrainingError
from sctg.core.records import JsonObject
from sctg.runtime.catalog import CHECKPOINT_FILE
from sctg.runtime.folder import DESCRIPTION_FILE, is_model_folder

_STAGING = ".finishing"
_MODEL_FILES = """adapter_* model*.safetensors* head.safetensors config.json orderer.json planner.json norm.json
rules.txt""".split()


@dataclass(frozen=True)
class Workspace:
    """`provenance` is stored in the model's description: the command and the data."""

    path: Path
    resume: bool = False
    overwrite: bool = False
    provenance: JsonObject = field(default_factory=dict)

    @property
    def checkpoint(self) -> Path:
        return self.path / CHECKPOINT_FILE

    @property
    def model_name(self) -> str:
        return self.path.resolve().name

    def check(self) -> None:
        """Refuse a folder that this run would damage. Nothing is changed."""
        if self.checkpoint.exists():
            if not (self.resume or self.overwrite):
                raise TrainingError(f"{self.path} holds unfinished training; go on with --resume, or give --overwrite")
        elif is_model_folder(self.path):
            if not self.overwrite:
                remedy = "choose another folder, or give --overwrite"
                raise TrainingError(f"{self.path} already holds a finished model; {remedy}")
        elif self.path.exists() and any(not entry.name.startswith(".") for entry in self.path.iterdir()):
            raise TrainingError(f"{self.path} is not empty and holds no sctg model; choose another folder")

    @contextmanager
    def finishing(self) -> Iterator[Path]:
        """Give a folder to write the model in, then move it into place. An older model lasts until then."""
        staging = self.path / _STAGING
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True)
        yield staging
        # Weights left by another kind of tuning would be loaded in place of the new ones.
        for pattern in _MODEL_FILES:
            for stale in self.path.glob(pattern):
                stale.unlink()
        readable = (staging / DESCRIPTION_FILE).stat().st_mode
        for file in sorted(staging.iterdir(), key=lambda file: file.name == DESCRIPTION_FILE):
            file.chmod(readable)  # safetensors writes files that only their owner can read.
            file.replace(self.path / file.name)
        staging.rmdir()
        self.checkpoint.unlink(missing_ok=True)
