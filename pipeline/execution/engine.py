"""Playing out the rounds of many tasks at once, each shard from the cache or from an executor."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from ...tasks.contract import Json, Result, Rounds, Task, digest
from .. import interrupts
from ..plan import Plan
from ..results import Results, StoreFailure
from ..store.cache import Cache
from .backlog import Backlog, Job
from .executors import Executor
from .worker import Outcome, describe

MOST_LIVE_POINTS = 20_000
MOST_WAITING_SHARDS = 100_000
POINTS_PER_STEP = 2_000


@dataclass
class Tally:
    """How far a sweep has come. Seconds are the shards' own estimates."""

    points: int
    started: int = 0
    done: int = 0
    failed: int = 0
    stored_shards: int = 0
    computed_shards: int = 0
    seconds_done: float = 0
    seconds_waiting: float = 0
    has_later_rounds: bool = False

    @property
    def share_done(self) -> float:
        """A guess. Rounds that are not yet yielded have no cost, so then points count too."""
        seconds = self.seconds_done + self.seconds_waiting
        in_sight = (self.seconds_done / seconds if seconds else 1) * self.started / self.points
        return (in_sight + self.done / self.points) / 2 if self.has_later_rounds else in_sight


@dataclass(slots=True)
class _Point:
    number: int
    rounds: Rounds[Result]
    salt: bytes
    round: int = 0
    outputs: list[str] | None = None
    missing: int = 0
    error: tuple[int, str] | None = None
    """The failed shard that comes first in the round, whichever came back first."""


@dataclass
class Engine:
    plan: Plan
    cache: Cache
    results: Results
    tally: Tally = field(init=False)

    def __post_init__(self) -> None:
        self.tally = Tally(self.plan.size)
        self._tasks = self.plan.tasks()
        self._backlog = Backlog()
        self._ready: list[_Point] = []
        self._waiting: dict[bytes, list[tuple[_Point, int]]] = {}
        self._failed: dict[bytes, Outcome] = {}

    def run(self, executor: Executor) -> Iterator[Tally]:
        """Yield after every step, until each point has a result or an error."""
        tally = self.tally
        while tally.done < tally.points:
            self._start_points()
            self._advance()
            if self._waiting and not self._has_room():
                live = tally.started - tally.done
                finished = executor.step(self._backlog, (tally.points - tally.started) / live)
                interrupts.check()
                for job, outcome in finished:
                    self._finish(job, outcome)
            interrupts.check()
            yield tally

    def preview(self) -> Tally:
        """Go as far as the cache allows. The shards that block the rest count as computed."""
        counted: set[bytes] = set()
        while self.tally.started < self.tally.points:
            self._start_points(anyway=True)
            self._advance()
            counted.update(self._waiting)
            self._backlog = Backlog()  # Nothing runs, so the blocked points are let go.
            self._waiting.clear()
        self.tally.computed_shards = len(counted)
        return self.tally

    def _has_room(self) -> bool:
        tally = self.tally
        return (
            tally.started < tally.points
            and tally.started - tally.done < MOST_LIVE_POINTS
            and len(self._waiting) < MOST_WAITING_SHARDS
        )

    def _start_points(self, *, anyway: bool = False) -> None:
        if anyway or self._has_room():
            # Start few at first: each may turn out to hold a great many shards.
            for task, salt in islice(self._tasks, min(POINTS_PER_STEP, self.tally.started + 1)):
                self._ready.append(_Point(self.tally.started, _rounds(task), salt))
                self.tally.started += 1

    def _advance(self) -> None:
        """Move every ready point on until it ends or needs a shard that is not stored."""
        while self._ready:
            points, self._ready = self._ready, []
            wanted: defaultdict[str, list[tuple[_Point, int, Job]]] = defaultdict(list)
            for point in points:
                for slot, job in enumerate(self._next_round(point)):
                    wanted[job.shelf].append((point, slot, job))
            for shelf, requests in wanted.items():
                stored = self.cache.find(shelf, [job.key for _, _, job in requests])
                for point, slot, job in requests:
                    if job.key in stored:
                        self.tally.stored_shards += 1
                        self._deliver(point, slot, stored[job.key], None)
                    else:
                        self._request(point, slot, job)

    def _next_round(self, point: _Point) -> list[Job]:
        if point.error is not None:
            self._fail(point, point.error[1])
            return []
        try:
            try:
                outputs: Json = point.outputs and [json.loads(each) for each in point.outputs]
                upcoming = point.rounds.send(outputs)
            except StopIteration as finished:
                self.results.add(point.number, finished.value)
                self.tally.done += 1
                return []
            jobs = [
                Job(
                    digest(shard.kind, shard.version, shard, point.salt),
                    _shelf(shard.kind, shard.version),
                    shard,
                )
                for shard in upcoming.shards
            ]
            if upcoming.progress:
                self.results.add_progress(point.number, point.round, upcoming.progress)
        except StoreFailure:
            raise
        except Exception as failure:
            self._fail(point, describe(failure))
            return []
        self.tally.has_later_rounds |= point.round > 0
        point.round += 1
        point.outputs, point.missing = [""] * len(jobs), len(jobs)
        if not jobs:
            self._ready.append(point)
        return jobs

    def _request(self, point: _Point, slot: int, job: Job) -> None:
        if job.key in self._failed:
            self._deliver(point, slot, None, self._failed[job.key].error)
        elif job.key in self._waiting:
            self._waiting[job.key].append((point, slot))
        else:
            try:
                cost = job.shard.cost()
                job.seconds, job.memory = max(1e-6, float(cost.seconds)), int(cost.memory)
            except Exception as failure:
                self._deliver(point, slot, None, describe(failure))
                return
            self._waiting[job.key] = [(point, slot)]
            self._backlog.push(job)
            self.tally.seconds_waiting += job.seconds

    def _finish(self, job: Job, outcome: Outcome) -> None:
        if outcome.output is None:
            self._failed[job.key] = outcome
        else:
            self.cache.add(job.shelf, job.key, outcome.output, outcome.seconds)
            self.tally.computed_shards += 1
        self.tally.seconds_waiting -= job.seconds
        self.tally.seconds_done += job.seconds
        for point, slot in self._waiting.pop(job.key):
            self._deliver(point, slot, outcome.output, outcome.error)

    def _deliver(self, point: _Point, slot: int, output: str | None, error: str | None) -> None:
        if output is not None and point.outputs is not None:
            point.outputs[slot] = output
        elif point.error is None or slot < point.error[0]:
            point.error = slot, str(error)
        point.missing -= 1
        if not point.missing:
            self._ready.append(point)

    def _fail(self, point: _Point, error: str) -> None:
        self.results.add_failure(point.number, error)
        self.tally.done += 1
        self.tally.failed += 1


def _rounds(task: Task) -> Rounds[Result]:
    """Whatever goes wrong in a task, it goes wrong inside this generator."""
    return (yield from task.rounds())


@cache
def _shelf(kind: str, version: int) -> str:
    if not re.fullmatch(r"\w[\w.-]*", name := f"{kind}-v{version}"):
        raise ValueError(f"a shard's kind is a word, such as coin_toss, and not {kind!r}")
    return name
