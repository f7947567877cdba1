from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Annotated, Any, Literal

from sctg.api.arguments import FilePath, Range, Records, Seed, listed, public, refuse
from sctg.api.defaults import given_schema, implied_schema_for_run
from sctg.api.job import FilterOptions, Job, check_figure_path
from sctg.core.errors import RecordError, SctgError
from sctg.core.facts import as_text
from sctg.core.lines import STDIN
from sctg.core.messages import warn
from sctg.core.records import JsonObject, Record, wrong_type
from sctg.core.schema import Schema
from sctg.core.sequences import grouped
from sctg.core.streams import RecordStream
from sctg.core.text import one_line

if TYPE_CHECKING:
    from sctg.scoring.profile import Corpus

# Each pair is compared, so the work grows with the square.
MOST_CORPORA = 20


@public(FilterOptions)
def profile(
    records: Records,
    *others: Records,
    by: str | None = None,
    system: str | Sequence[str] = (),
    generated: bool = False,
    format: Literal["jsonl", "table", "markdown", "latex"] = "jsonl",
    plot: FilePath | None = None,
    bins: Annotated[int, Range(1, 100)] = 10,
    schema: FilePath | None = None,
    seed: Seed = 0,
    **shared: Any,
) -> list[Any]:
    """Return score lines that describe each labelled corpus, and compare each with the `others`."""
    check_figure_path(plot)
    refuse(by is not None and system, "give --by or --system, not both")
    job, given = Job(records, shared), given_schema(schema)
    streams = job.systems(others)
    refuse(system and len(listed(system)) != len(streams), "give --system once for each file")
    streams = [(name, stream) for name, (_, stream) in zip(listed(system), streams, strict=False)] or streams
    if plot:
        job.reserve(str(plot))

    from sctg.rendering.heat_maps import HeatMaps
    from sctg.rendering.tables import format_scores
    from sctg.rendering.view import Legend
    from sctg.scoring.profile import Profiler

    with job:
        roles = implied_schema_for_run(given, streams[0][1].first_good())
        corpora = _read_corpora(streams, by, roles, generated)
        if len({corpus.labelers for corpus in corpora}) > 1:
            warn("the corpora got their roles from different labellers, which can itself make them differ")
        profiler, is_named = Profiler(roles.role_ids, bins, seed), bool(by or system or corpora[1:])
        lines: list[JsonObject] = []
        for corpus in corpora:
            lines += (line | {"system": corpus.name} if is_named else line for line in profiler.describe(corpus))
        if plot:
            heat_maps = HeatMaps(Legend(roles))
            for corpus in corpora:
                for document in corpus.documents:
                    heat_maps.count(corpus.name, document)
            heat_maps.save(str(plot), [line for line in lines if line["metric"].startswith("share/")])
        for first, second in combinations(corpora, 2):
            names = {"system": second.name, "baseline": first.name}
            lines += (line | names for line in profiler.compare(first, second))
        return list(job.deliver(lines if format == "jsonl" else [format_scores(lines, format)]))


def _group_of(record: Record, key: str) -> str:
    value = record.get(key)
    if isinstance(value, list | dict):
        raise wrong_type(key, value, "a name to group by")
    if value is None or not (name := one_line(as_text(value))):
        raise RecordError(f'no "{key}" to group by')
    return name


def _read_corpora(
    streams: Sequence[tuple[str, RecordStream]], by: str | None, schema: Schema, generated: bool
) -> list["Corpus"]:
    from sctg.scoring.divergence import role_sequence
    from sctg.scoring.profile import Corpus

    def read(record: Record) -> tuple[str | None, list[str], str]:
        roles = role_sequence(record, schema, generated)
        labeler = (record["generated"] if generated else record).get("labeler") or "unknown"
        return None if by is None else _group_of(record, by), roles, str(labeler)

    def documents() -> Iterator[tuple[str, tuple[list[str], str]]]:
        names = set[str]()
        for file, stream in streams:
            count = 0
            for group, roles, labeler in (one for one in stream.map(read) if one[1]):
                names.add(name := group or ("input" if file == STDIN else file))
                if len(names) > MOST_CORPORA:
                    raise SctgError(f"there are over {MOST_CORPORA} corpora, which is the most that can be compared")
                count += 1
                yield name, (roles, labeler)
            if not count:
                raise SctgError(
                    f"nothing to profile: {'the input' if file == STDIN else file} is empty, or has no role"
                )

    return [
        Corpus(name, [roles for roles, _ in some], frozenset(labeler for _, labeler in some))
        for name, some in grouped(documents()).items()
    ]
