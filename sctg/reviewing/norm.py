"""What is usual in a kind of document, from the roles of a sample of them."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple, Self

from sctg.core.errors import ModelError, SctgError
from sctg.core.schema import Schema
from sctg.runtime.folder import ModelFolder

NORM_FILE = "norm.json"
FEWEST_DOCUMENTS = 5
_MOST_DOCUMENTS = 2000
# A short document lacks more roles than a long one, so it is compared with the third that is nearest in length.
_PEERS, _FEWEST_PEERS = 1 / 3, 100


class Habit(NamedTuple):
    """`share` is of all units. For each document with the role, in rising order, `openings` has the part of the
    document that comes before it, and `runs` its longest run."""

    share: float
    openings: list[float]
    runs: list[int]


def percentile(rising: Sequence[float], share: float) -> float:
    return rising[min(len(rising) - 1, int(share * len(rising)))]


class Norm:
    def __init__(self, name: str, documents: Iterable[Sequence[str]]) -> None:
        """Each document is its roles, without `none`."""
        usable = [list(roles) for roles in documents if roles]
        self.name = name
        self.documents = random.Random(0).sample(usable, _MOST_DOCUMENTS) if len(usable) > _MOST_DOCUMENTS else usable
        self.shares_with = cache(self._shares_with)
        counts = Counter(role for roles in self.documents for role in roles)
        openings, runs = defaultdict(list), defaultdict(list)
        for roles in self.documents:
            longest = dict(sorted((role, len(list(run))) for role, run in groupby(roles)))
            for role, run in longest.items():
                openings[role].append(roles.index(role) / len(roles))
                runs[role].append(run)
        self.habits = {
            role: Habit(count / counts.total(), sorted(openings[role]), sorted(runs[role]))
            for role, count in counts.most_common()
        }

    def require_enough(self) -> Self:
        if len(self.documents) < FEWEST_DOCUMENTS:
            found = f"{self.name} has {len(self.documents)}"
            raise SctgError(f"a norm needs at least {FEWEST_DOCUMENTS} documents with roles, and {found}")
        return self

    def _shares_with(self, length: int) -> dict[str, float]:
        """Return, for each role, the share of the documents of about this length that have it."""
        gaps = sorted(abs(len(roles) - length) for roles in self.documents)
        reach = percentile(gaps, max(_PEERS, _FEWEST_PEERS / len(gaps)))
        peers = [set(roles) for roles in self.documents if abs(len(roles) - length) <= reach]
        return {role: sum(role in roles for roles in peers) / len(peers) for role in self.habits}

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
