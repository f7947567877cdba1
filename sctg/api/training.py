"""What every kind of training shares."""

import os
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from sctg.api.arguments import Device, FilePath, Positive, Range, Rate, Records, Seed, given_keywords, listed, refuse
from sctg.api.job import Job
from sctg.api.loading import check_device, check_model
from sctg.core.errors import TrainingError
from sctg.core.lines import STDIN
from sctg.core.messages import log
from sctg.core.records import Record
from sctg.core.streams import Reader
from sctg.runtime.catalog import find_folder
from sctg.runtime.training_config import Schedule
from sctg.runtime.workspace import Workspace

Item = TypeVar("Item")


@dataclass(frozen=True)
class NetworkOptions:
    """For the kinds of model that have a network."""

    lora_rank: Positive = 16
    lora_layers: Positive | None = None
    steps: Positive | None = None
    learning_rate: Rate | None = None
    schedule: Literal["decay", "constant"] = "decay"
    weight_decay: Annotated[float, Range(0)] = 0.05
    report_every: Positive = 100
    checkpoint_every: Positive = 25
    resume: bool = False
    overwrite: bool = False
    device: Device = "auto"
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    seed: Seed = 0

    def schedule_for(self, usual_rate: float, epochs: int, batch_size: int) -> Schedule:
        same = ("steps", "weight_decay", "report_every", "checkpoint_every", "seed")
        rate, decay = self.learning_rate or usual_rate, self.schedule == "decay"
        return Schedule(
            rate, epochs, batch_size=batch_size, decay=decay, **{name: getattr(self, name) for name in same}
        )


class TrainingJob(Job):
    """`reports` holds what has been logged of the run."""

    def __init__(
        self, kind: str, records: Records, validation: FilePath | Records | None, shared: Mapping[str, Any]
    ) -> None:
        super().__init__(records, {**shared, "resume": False})
        self.reports: list[Any] = []
        self._command = ["sctg-train", kind, *(path for path in self.records.paths if path != STDIN)]
        for name, values in given_keywords.get().items():
            flag = name.replace("_", "-")
            for value in listed(values):
                if isinstance(value, bool):
                    self._command += [f"--{flag}"] if value else [f"--no-{flag}"] * (name == "neighbours")
                elif isinstance(value, str | int | float):
                    self._command += ["-o" if name == "output" else f"--{flag}", str(value)]
        self.validation = None if validation is None else self.read_other(validation)

    def check_network(self, base: FilePath, device: str) -> None:
        paths = [*self.records.paths, *(self.validation.paths if self.validation else ())]
        is_shared = int(os.environ.get("WORLD_SIZE", "1")) > 1
        refuse(is_shared and STDIN in paths, "several processes cannot share stdin; name the input files")
        check_device(device)
        check_model(find_folder(str(base)) or str(base))

    def workspace(self, folder: FilePath, overwrite: bool, resume: bool = False) -> Workspace:
        """The folder is checked before anything slow happens."""
        provenance = {"command": shlex.join(self._command), "data": list(self.records.paths or [STDIN])}
        workspace = Workspace(Path(folder), resume, overwrite, provenance)
        workspace.check()
        return workspace

    def items(
        self, source: Records | None, parse: Callable[[Record], Item], reader: Reader | None = None
    ) -> list[Item]:
        if source is None:
            return []
        stream = self.read(source, reader)
        if not (items := list(stream.map(parse))):
            names = ", ".join(path for path in stream.paths if path != STDIN)
            raise TrainingError(f"no records: {names or 'the input'} is empty")
        return items

    def report(self, figures: Any) -> None:
        self.reports.append(figures)
        log.info("%s", figures, extra={"report": figures})
