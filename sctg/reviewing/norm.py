"""What is usual in a kind of document, from the roles of a sample of them."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple, Self

from sctg.core.errors import ModelError, SctgError
from sctg.core.schema import Schema
from sctg.core.sequences import grouped
from sctg.runtime.folder import ModelFolder

NORM_FILE = "norm.json"
FEWEST_DOCUMENTS = 5
_MOST_DOCUMENTS = 2000
# A short document lacks more roles and has shorter runs, so it is compared with the third that is nearest in length.
_PEERS, _FEWEST_PEERS = 1 / 3, 100


class Habit(NamedTuple):
    """`share` is of all units. For each document with the role, `openings` has the part that comes before it."""

    share: float
    openings: list[float]


class Peers(NamedTuple):
    """Of the documents of about one length: how many there are, and each role's longest run in those that have it."""

    size: int
    runs: dict[str, list[int]]


def percentile(rising: Sequence[float], share: float) -> float:
    return rising[min(len(rising) - 1, int(share * len(rising)))]


class Norm:
    def __init__(self, name: str, documents: Iterable[Sequence[str]]) -> None:
        """Each document is its roles, without `none`."""
        usable = [list(roles) for roles in documents if roles]
        self.name = name
        self.documents = random.Random(0).sample(usable, _MOST_DOCUMENTS) if len(usable) > _MOST_DOCUMENTS else usable
        self.peers = cache(self._peers)
        counts = Counter(role for roles in self.documents for role in roles)
        openings = grouped((role, roles.index(role) / len(roles)) for roles in self.documents for role in set(roles))
        self.habits = {role: Habit(count / counts.total(), sorted(openings[role])) for role, count in counts.items()}

    def require_enough(self) -> Self:
        if len(self.documents) < FEWEST_DOCUMENTS:
            found = f"{self.name} has {len(self.documents)}"
            raise SctgError(f"a norm needs at least {FEWEST_DOCUMENTS} documents with roles, and {found}")
        return self

    def _peers(self, length: int) -> Peers:
        gaps = sorted(abs(len(roles) - length) for roles in self.documents)
        reach = percentile(gaps, max(_PEERS, _FEWEST_PEERS / len(gaps)))
        peers = [roles for roles in self.documents if abs(len(roles) - length) <= reach]
        longest = (dict(sorted((role, len(list(run))) for role, run in groupby(roles))) for roles in peers)
        return Peers(len(peers), grouped(sorted(pair for runs in longest for pair in runs.items())))

    def outline(self, length: int) -> list[str]:
        """Return roles that come about as often, and about where, they do in the documents.

        The commonest role would win nearly every place, so what each role is owed is carried on to the next.
        """
        owed, roles = dict.fromkeys(self.habits, 0.0), []
        for place in range(length):
            for document in self.documents:
                owed[document[place * len(document) // length]] += 1
            roles.append(max(owed, key=owed.__getitem__))
            owed[roles[-1]] -= len(self.documents)
        return roles

    def as_json(self, schema: Schema) -> str:
        """Each role is stored as its place in the schema."""
        numbered = [[schema.role_ids.index(role) for role in roles] for roles in self.documents]
        return json.dumps({"documents": numbered}, separators=(",", ":")) + "\n"

    @classmethod
    def load(cls, folder: ModelFolder) -> Self:
        source, ids = folder.path / NORM_FILE, folder.schema.role_ids
        if not source.exists():
            raise ModelError(f"the planner {folder.name} has no norm; train it again, or give --reference FILE")
        try:
            stored = json.loads(source.read_bytes())["documents"]
            return cls(folder.name, ([ids[number] for number in roles] for roles in stored))
        except (ValueError, TypeError, LookupError) as error:
            raise ModelError(f"{source} is damaged ({type(error).__name__}: {error})") from None
