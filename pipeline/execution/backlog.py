"""The shards that wait for a core, longest first."""

import heapq
import math
from dataclasses import dataclass
from itertools import count

from ...tasks.contract import Shard

MOST_PER_PACK = 2_000
SMALL_MEMORY = 256 * 2**20
"""Any core is taken to have this much."""


@dataclass(slots=True)
class Job:
    key: bytes
    shelf: str
    shard: Shard
    seconds: float = 0
    memory: int = 0
    crashes: int = 0
    """How often a worker or a node died under it. After the first time it runs alone."""
    has_crashed_alone: bool = False
    """Whether its worker has died with a node to itself, and that node seemed to live on."""


class Backlog:
    def __init__(self) -> None:
        self._heap: list[tuple[float, int, Job]] = []
        self._order = count()
        self.seconds = 0.0

    def __len__(self) -> int:
        return len(self._heap)

    @property
    def next(self) -> Job:
        return self._heap[0][2]

    def push(self, job: Job) -> None:
        heapq.heappush(self._heap, (-job.seconds, next(self._order), job))
        self.seconds += job.seconds

    def pack(self, seconds: float, memory: float = math.inf) -> list[Job]:
        """The next job, and more until they fill that time or one needs more than that memory."""
        jobs = [heapq.heappop(self._heap)[2]]
        total = jobs[0].seconds
        while self._heap and total < seconds and len(jobs) < MOST_PER_PACK:
            if jobs[0].crashes or self.next.crashes or self.next.memory > memory:
                break
            jobs.append(heapq.heappop(self._heap)[2])
            total += jobs[-1].seconds
        self.seconds = self.seconds - total if self._heap else 0.0
        return jobs
