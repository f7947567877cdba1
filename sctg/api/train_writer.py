from functools import partial
from typing import Any, Literal

from sctg.api.arguments import FilePath, Positive, Records, pick, public
from sctg.api.job import InputOptions
from sctg.api.training import NetworkOptions, TrainingJob
from sctg.core.errors import TrainingError
from sctg.core.records import JsonObject
from sctg.runtime.training_config import Tuning
from sctg.writing.alignment import Aligned, read_aligned
from sctg.writing.corruption import right_and_wrong

WRITER_RATES = {"lora": 6e-4, "full": 3e-5}
VERIFIER_RATES = {"lora": 6e-4, "full": 3e-5}


@public(NetworkOptions, InputOptions)
def train_writer(
    records: Records,
    *,
    output: FilePath,
    validation: FilePath | Records | None = None,
    base: FilePath = "HuggingFaceTB/SmolLM2-360M",
    tune: Literal["lora", "full"] = "lora",
    epochs: Positive = 1,
    batch_size: Positive = 8,
    **shared: Any,
) -> list[JsonObject]:
    """Train a fact writer on records with facts and texts, write it to the folder `output`, and return its reports."""
    options = pick(NetworkOptions, shared)
    with TrainingJob("writer", records, validation, shared) as job:
        workspace = job.workspace(output, options.overwrite, options.resume)
        job.check_network(base, options.device)
        texts, held_out = _aligned_texts(job)

        from sctg.writing import training

        tuning = Tuning(tune, options.lora_rank, options.lora_layers or 0)
        schedule = options.schedule_for(WRITER_RATES[tune], epochs, batch_size)
        running = options.device, job.report, options.precision
        training.train_writer(texts, held_out, workspace, str(base), tuning, schedule, *running)
    return job.reports


@public(NetworkOptions, InputOptions)
def train_verifier(
    records: Records,
    *,
    output: FilePath,
    validation: FilePath | Records | None = None,
    base: FilePath = "cross-encoder/nli-deberta-v3-small",
    tune: Literal["lora", "full"] = "lora",
    epochs: Positive = 1,
    batch_size: Positive = 32,
    **shared: Any,
) -> list[JsonObject]:
    """Train a verifier on records with facts and texts, write it to the folder `output`, and return its reports."""
    options = pick(NetworkOptions, shared)
    with TrainingJob("verifier", records, validation, shared) as job:
        workspace = job.workspace(output, options.overwrite, options.resume)
        job.check_network(base, options.device)
        texts, held_out = _aligned_texts(job)

        from sctg.runtime.entailment_training import train_entailment

        tuning = Tuning(tune, options.lora_rank, options.lora_layers or 0)
        schedule = options.schedule_for(VERIFIER_RATES[tune], epochs, batch_size)
        running = options.device, job.report, options.precision
        pairs, others = right_and_wrong(texts, options.seed), right_and_wrong(held_out, 0)
        train_entailment("verifier", pairs, others, workspace, str(base), tuning, schedule, *running)
    return job.reports


def _aligned_texts(job: TrainingJob) -> tuple[list[Aligned], list[Aligned]]:
    read = partial(read_aligned, fields=job.fields)
    by_record, held_out = job.items(job.records, read), job.items(job.validation, read)
    texts = [text for own in by_record for text in own]
    is_sound = [flag for text in texts for flag in text.is_sound]
    if not any(is_sound):
        raise TrainingError("no sentence of the texts has the exact values of its facts, and no other name or number")
    job.report({"records": len(by_record), "texts": len(texts), "sentences": len(is_sound), "sound": sum(is_sound)})
    return texts, [text for own in held_out for text in own]
