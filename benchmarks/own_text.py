"""Present each labelled article as if it had been written to its own plan, so that a judge can be scored on it."""

import sys

from sctg.core.jsonl import encode_record
from sctg.core.schema import NO_ROLE
from sctg.core.streams import RecordStream

if __name__ == "__main__":
    for record in RecordStream():
        units = [{"text": unit["text"], "planned": unit["role"]} for unit in record["units"] if unit["role"] != NO_ROLE]
        sys.stdout.buffer.write(encode_record({**record, "generated": {"units": units}}) + b"\n")
