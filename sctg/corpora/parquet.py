"""The rows of a Parquet file, as the objects that JSON would give."""

import math
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from functools import partial
from typing import Any

from sctg.core.errors import SctgError
from sctg.core.jsonl import WrittenNumber
from sctg.core.lines import Line, file_prefix
from sctg.corpora.entries import entry, open_seekable
from sctg.corpora.objects import Objects

_BATCH_ROWS = 256


def _plain(value: Any, kind: Any) -> Any:
    """`kind` is the value's Arrow type."""
    import numpy as np

    if isinstance(value, dict):
        is_map = hasattr(kind, "item_type")
        return {str(key): _plain(one, kind.item_type if is_map else kind[key].type) for key, one in value.items()}
    if isinstance(value, list):
        return [_plain(item, getattr(kind, "value_type", None)) for item in value]
    if isinstance(value, float):
        # Widened as it is, a 32-bit 0.1 would be 0.10000000149011612.
        return None if not math.isfinite(value) else float(str(np.float32(value))) if kind == "float" else value
    if isinstance(value, Decimal):
        return WrittenNumber(f"{value:f}")
    if isinstance(value, datetime) and value.timetz() == time():
        return str(value.date())
    return value if isinstance(value, str | int | bytes | None) else str(value)


def read_parquet(path: str, objects: Objects) -> Iterator[Line]:
    """A row's number stands for its line."""
    import pyarrow
    import pyarrow.parquet

    number = 0
    with open_seekable(path) as stream:
        try:
            file = pyarrow.parquet.ParquetFile(stream)
            # pandas saves its own row numbers under this name.
            columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
            for batch in file.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
                kind = pyarrow.struct(batch.schema)
                for row in batch.to_pylist(maps_as_pydicts="strict"):
                    number, item = number + 1, _plain(row, kind)
                    yield entry(path, number, repr(item).encode(), partial(objects.make, item))
        except (pyarrow.ArrowException, OSError, ValueError, KeyError, OverflowError) as error:
            raise SctgError(f"{file_prefix(path)}cannot be read as Parquet: {error}") from None
    if number:
        objects.finish(path)
