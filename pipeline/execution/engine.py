"""Playing out the rounds of many tasks at once, each shard from the cache or from an executor."""

import json
import math
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...tasks.contract import Json, Result, Round, Rounds, Task
from .. import interrupts
from ..plan import Plan
from ..results import Results, StoreFailure
from ..store.cache import Cache
from ..store.shelf import Conflict
from .backlog import Backlog, Job
from .executors import Executor
from .keys import Keys, shelf
from .worker import Outcome, describe

MOST_LIVE_POINTS = 20_000
MOST_WAITING_SHARDS = 100_000
SHARDS_PER_STEP = 4_000
BYTES_PER_STEP = 32 * 2**20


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
    seconds_later: float = 0
    """What the rounds that are not yet known may take, as far as the tasks say."""
    has_later_rounds: bool = False

    @property
    def share_done(self) -> float | None:
        """A guess. Rounds that are not yet yielded have no cost, so then points count too."""
        if self.has_later_rounds and not self.done:
            return None
        seconds = self.seconds_done + self.seconds_waiting
        in_sight = (self.seconds_done / seconds if seconds else 1) * self.started / self.points
        return (in_sight + self.done / self.points) / 2 if self.has_later_rounds else in_sight


@dataclass(slots=True)
class _Point:
    number: int
    rounds: Rounds[Result]
    salt: bytes
    round: int = 0
    seconds_later: float = 0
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
        self._keys = Keys(self.plan.own_sources)
        self._backlog = Backlog()
        self._ready: deque[_Point] = deque()
        self._blocked = 0
        self._stride = 1
        self._waiting: dict[bytes, list[tuple[_Point, int]]] = {}
        self._failed: dict[bytes, Outcome] = {}

    def run(self, executor: Executor) -> Iterator[Tally]:
        """Yield after every step, until each point has a result or an error."""
        tally = self.tally
        while tally.done < tally.points:
            if self._can_advance():
                self._advance()
            else:
                live = tally.started - tally.done
                finished = executor.step(self._backlog, (tally.points - tally.started) / live)
                interrupts.check()
                for job, outcome in finished:
                    self._finish(job, outcome)
            interrupts.check()
            yield tally

    def preview(self) -> Tally:
        """Go as far as the cache allows. The shards that block the rest count as computed."""
        seconds: dict[bytes, float] = {}
        while self._can_advance():
            self._advance()
            while self._backlog:
                seconds |= {job.key: job.seconds for job in self._backlog.pack(math.inf)}
            self._waiting.clear()  # Nothing runs, so the blocked points are let go.
            self._blocked = 0
        self.tally.computed_shards, self.tally.seconds_waiting = len(seconds), sum(seconds.values())
        return self.tally

    def _can_advance(self) -> bool:
        can_start = self.tally.started < self.tally.points and self._blocked < MOST_LIVE_POINTS
        return len(self._waiting) < MOST_WAITING_SHARDS and (bool(self._ready) or can_start)

    def _advance(self) -> None:
        """Move some points on by a round, and look up the shards that they ask for."""
        wanted: defaultdict[str, list[tuple[_Point, int, Job]]] = defaultdict(list)
        work = 0
        while work < self._stride and self._can_advance():
            point = self._ready.popleft() if self._ready else self._start_point()
            jobs = self._next_round(point)
            for slot, job in enumerate(jobs):
                wanted[job.shelf].append((point, slot, job))
            work += len(jobs) or 1
        loaded = 1
        for name, requests in wanted.items():
            stored = self.cache.find(name, [job.key for _, _, job in requests])
            for point, slot, job in requests:
                if isinstance(output := stored.get(job.key), Conflict):
                    self._deliver(point, slot, None, describe(output))
                elif output is not None:
                    self.tally.stored_shards += 1
                    loaded += len(output)
                    self._deliver(point, slot, output, None)
                else:
                    self._request(point, slot, job)
        # An output's size is known only once it is loaded, so steps start small and adapt.
        fitting = max(1, work * BYTES_PER_STEP // loaded)
        self._stride = min(2 * self._stride, fitting, SHARDS_PER_STEP)

    def _start_point(self) -> _Point:
        task, salt = next(self._tasks)
        self.tally.started += 1
        return _Point(self.tally.started - 1, _rounds(task), salt)

    def _next_round(self, point: _Point) -> list[Job]:
        self.tally.seconds_later -= point.seconds_later
        point.seconds_later = 0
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
            if not isinstance(upcoming, Round):
                raise TypeError(f"`rounds` yields a Round of shards, and not {upcoming!r:.60}")
            jobs = [
                Job(self._keys.of(shard, point.salt), shelf(shard.kind, shard.version), shard)
                for shard in upcoming.shards
            ]
            if upcoming.progress:
                self.results.add_progress(point.number, point.round, upcoming.progress)
        except StoreFailure:
            raise
        except Exception as failure:
            self._fail(point, describe(failure))
            return []
        self.tally.has_later_rounds |= point.round > 0 or bool(upcoming.progress)
        self.tally.seconds_later += upcoming.seconds_later
        point.round, point.seconds_later = point.round + 1, upcoming.seconds_later
        point.outputs, point.missing = [""] * len(jobs), len(jobs)
        if jobs:
            self._blocked += 1
        else:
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
            self._blocked -= 1
            self._ready.append(point)

    def _fail(self, point: _Point, error: str) -> None:
        self.results.add_failure(point.number, error)
        self.tally.done += 1
        self.tally.failed += 1


def _rounds(task: Task) -> Rounds[Result]:
    """Whatever goes wrong in a task, it goes wrong inside this generator."""
    return (yield from task.rounds())
