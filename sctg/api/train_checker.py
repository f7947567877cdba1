from functools import partial
from itertools import chain
from typing import Any, Literal

from sctg.api.arguments import FilePath, Positive, Records, pick, public
from sctg.api.job import InputOptions
from sctg.api.training import NetworkOptions, TrainingJob
from sctg.checking.examples import read_judged
from sctg.core.errors import TrainingError
from sctg.core.records import JsonObject
from sctg.runtime.training_config import Tuning

CHECKER_RATES = {"lora": 4e-4, "full": 2e-5}


@public(NetworkOptions, InputOptions)
def train_checker(
    records: Records,
    *,
    output: FilePath,
    validation: FilePath | Records | None = None,
    base: FilePath = "cross-encoder/nli-deberta-v3-base",
    tune: Literal["lora", "full"] = "lora",
    epochs: Positive = 1,
    batch_size: Positive = 16,
    **shared: Any,
) -> list[JsonObject]:
    """Train a checker on drafts that are marked as `faithful` or not, write it to `output`, and return its reports."""
    options = pick(NetworkOptions, shared)
    with TrainingJob("checker", records, validation, shared) as job:
        workspace = job.workspace(output, options.overwrite, options.resume)
        job.check_network(base, options.device)
        read = partial(read_judged, fields=job.fields)
        pairs, held_out = (list(chain(*job.items(records, read))) for records in (job.records, job.validation))
        if len({is_faithful for *_, is_faithful in pairs}) < 2:
            raise TrainingError('a checker needs some drafts with "faithful": true, and some with false')

        from sctg.runtime.entailment_training import train_entailment

        tuning = Tuning(tune, options.lora_rank, options.lora_layers or 0)
        schedule = options.schedule_for(CHECKER_RATES[tune], epochs, batch_size)
        running = options.device, job.report, options.precision
        train_entailment("checker", pairs, held_out, workspace, str(base), tuning, schedule, *running)
    return job.reports
