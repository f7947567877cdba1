"""sctg-check"""

import click

from sctg.cli import options
from sctg.cli.base import Job
from sctg.core.errors import Held
from sctg.core.records import Record
from sctg.models.catalog import ENTAILMENT_MODEL

_SHOWN = 3


def _hold_if_faulty(record: Record) -> Record:
    generated = record["generated"]
    faults = [f"the {one['kind']} {one['text'][:60]!r} is unsupported" for one in generated["unsupported"]]
    faults += [f"fact {index} is omitted" for index in generated["omitted"]]
    if faults:
        more = f"; and {len(faults) - _SHOWN} more" if len(faults) > _SHOWN else ""
        raise Held(f"held back: {'; '.join(faults[:_SHOWN])}{more}", record)
    return record


@options.command(
    "check",
    example="""echo '{"facts": {"height": "15 cm"}, "generated": {"text": "The jug is 150 cm high."}}' |
  sctg-check""",
)
@click.option("--strict", is_flag=True, help="Send a draft with any fault to --rejects, not the output, and exit 4.")
@click.option("--entail", is_flag=True, help="Also ask an entailment model whether each unit follows from the record.")
@click.option("--model", metavar="NAME|DIR", show_default=ENTAILMENT_MODEL, help="The model for --entail.")
@options.device
@click.option("--batch-size", type=options.POSITIVE, metavar="N", default=8, help="Units that the model reads at once.")
@options.seed("Has no effect: checking draws no random numbers.")
@options.filters_records
def command(job: Job, strict: bool, entail: bool, model: str | None, device: str, batch_size: int, seed: int) -> None:
    """Find the numbers, dates, names and quotations of a draft that are not in its record.

    It holds "generated" against the record's facts, ingredients, title and text, and adds
    "generated.unsupported" and "generated.omitted". A draft that passes can still be wrong: a person has to read it.
    """
    if model and not entail:
        raise click.UsageError("--model needs --entail")
    from sctg.grounding.check import check, draft_units

    entailer = None
    if entail and job.records.first_good(draft_units) is not None:
        from sctg.generation.grounded.plain import describe
        from sctg.grounding.entailment import EntailmentModel

        entailer = EntailmentModel(model or ENTAILMENT_MODEL, describe, device, batch_size)

    def checked(record: Record) -> Record:
        done = check(record, job.fields, entailer)
        return _hold_if_faulty(done) if strict else done

    job.write(job.records.map(checked))
