import random
from functools import partial
from pathlib import Path
from typing import Any

from sctg.api.arguments import Device, FilePath, Records, Seed, public
from sctg.api.generate import generate
from sctg.api.job import InputOptions
from sctg.api.training import TrainingJob
from sctg.core.errors import SctgError, StyleError, UsageError
from sctg.core.records import JsonObject

_MOST_TEXTS, _MOST_DRAFTS = 3000, 60


@public(InputOptions)
def train_style(
    records: Records,
    *,
    output: FilePath,
    validation: FilePath | Records | None = None,
    locale: str | None = None,
    overwrite: bool = False,
    model: FilePath | None = None,
    device: Device = "auto",
    seed: Seed = 0,
    **shared: Any,
) -> list[JsonObject]:
    """Learn a house style from records with facts and texts, write it to the file `output`, and return its report."""
    from sctg.writing.styles.learning.drafting import plain_sentences, varied_sample
    from sctg.writing.styles.learning.entries import read_entries
    from sctg.writing.styles.learning.learner import learn_style
    from sctg.writing.styles.learning.locales import guess_locale
    from sctg.writing.styles.learning.report import as_toml, coverage, describe, held_out_coverage
    from sctg.writing.styles.style import parse_locale

    path = Path(output)
    try:
        locale = locale and str(parse_locale(locale))
    except StyleError as error:
        raise UsageError(f"--{error}") from None
    with TrainingJob("style", records, validation, shared) as job:
        job.reserve(str(path))
        if path.exists() and not overwrite:
            raise SctgError(f"{path} exists, and may hold an editor's work; give --overwrite to replace it")
        read = partial(read_entries, fields=job.fields)
        pairs = job.items(job.records, lambda record: (record, read(record)))
        held_out = [own[0] for own in job.items(job.validation, read)]
        everything = [entry for _, own in pairs for entry in own]
        entries, spares = [entry for entry in everything if entry.paragraphs], []
        if not entries:
            sample = [pairs[at][0] for at in varied_sample(everything, _MOST_DRAFTS)]
            drafts = generate(
                sample, model=model, device=device, seed=seed, overwrite=True, title_field=job.fields.title_key
            )
            entries = [read(one | {"references": [one["generated"]["text"]]})[0] for one in drafts]
            spares, locale = plain_sentences(everything), locale or "en_GB"
        entries = random.Random(seed).sample(entries, _MOST_TEXTS) if len(entries) > _MOST_TEXTS else entries
        learn = partial(learn_style, name=path.stem, locale=locale or guess_locale(entries), spares=spares)
        table = learn(entries)
        report = {"records": len(pairs), "texts": 0 if spares else len(entries)} | describe(table, everything)
        job.report(report | (coverage(table, held_out) if held_out else held_out_coverage(learn, entries)))
        path.write_text(as_toml(table), encoding="utf-8")
    return job.reports
