"""Which files are one system, and which of their records are the same document."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sctg.core.errors import SctgError
from sctg.core.records import DEFAULT_FIELDS, Fields, Record
from sctg.core.sequences import grouped, numbered

_MAKER = ("model", "mode", "ranker", "guide", "labeler", "ground", "decoding")


@dataclass(frozen=True)
class System:
    """`runs` holds the records of each seed."""

    name: str
    runs: Sequence[Sequence[Record]]


def document_keys(records: Sequence[Record], fields: Fields = DEFAULT_FIELDS) -> list[str]:
    """A document is known by its id and title. Where those repeat, the first pairs with the first."""
    keys = (ascii([record.get(name) for name in ("id", fields.title_key or "title", "headline")]) for record in records)
    return [f"{key} {number}" for key, number in numbered(keys)]


def _made_by(records: Sequence[Record]) -> tuple[list[object], str] | None:
    """Return what wrote all the records and how, and with which seed, if they say so and agree."""
    drafts = [record.get("generated") for record in records]
    if not all(isinstance(one, dict) and one.get("model") and one.get("seed") is not None for one in drafts):
        return None
    makers = [([one.get(key) for key in _MAKER], ascii(one["seed"])) for one in drafts if one]
    return makers[0] if makers and makers.count(makers[0]) == len(makers) else None


def _default_names(files: Sequence[tuple[str, Sequence[Record]]], fields: Fields) -> list[str]:
    alike, makers = defaultdict(list), []
    for number, (_, records) in enumerate(files):
        if made := _made_by(records):
            # By value, since a tool such as jq may reorder keys, or write 1.0 as 1.
            makers.append(made[0])
            alike[makers.index(made[0]), frozenset(document_keys(records, fields))].append((number, made[1]))
    names = [path for path, _ in files]
    for group in alike.values():
        if len({seed for _, seed in group}) == len(group):
            for number, _ in group:
                names[number] = "+".join(files[one][0] for one, _ in group)
    return names


def group_files(
    files: Sequence[tuple[str, Sequence[Record]]], names: Sequence[str] = (), fields: Fields = DEFAULT_FIELDS
) -> list[System]:
    """Files with one name are seeds of one system. Without `names`, so are those that differ in their seed alone."""
    runs = grouped(zip(names or _default_names(files, fields), (records for _, records in files), strict=True))
    for name, seeds in runs.items():
        if len({frozenset(document_keys(records, fields)) for records in seeds}) > 1:
            raise SctgError(f"the files of the system {name} do not hold the same documents")
    return [System(name, seeds) for name, seeds in runs.items()]
