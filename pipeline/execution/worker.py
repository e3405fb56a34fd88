"""What runs on a worker. It needs no store: outputs go back to the driver."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from ...tasks.contract import Shard, encode_output


class Outcome(NamedTuple):
    output: str | None
    error: str | None
    seconds: float


def run_shards(shards: Sequence[Shard], patience: float) -> list[Outcome]:
    """Run shards in order, but start none after `patience` seconds: a cost is only a guess."""
    outcomes = []
    begun = started = time.perf_counter()
    for shard in shards:
        output = error = None
        try:
            output = encode_output(shard.run())
        except (Exception, SystemExit) as failure:
            error = describe(failure)
        now = time.perf_counter()
        outcomes.append(Outcome(output, error, now - started))
        if (started := now) - begun > patience:
            break
    return outcomes


def describe(failure: BaseException) -> str:
    if isinstance(failure, MemoryError):
        return f"MemoryError: the shard ran out of memory. {failure}".strip()
    return f"{type(failure).__name__}: {failure}"
