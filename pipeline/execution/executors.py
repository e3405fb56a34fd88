"""Where shards run: in this process, on Ray, or on whichever is faster."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Protocol

import psutil

from ..config.settings import Cluster
from .backlog import Backlog, Job
from .worker import Outcome, run_shards

RAY_START_SECONDS = 6.0
"""About what it costs to start Ray and load the kernels in its workers."""
INLINE_STEP_SECONDS = 0.2
SENDING_SECONDS = 1e-4
"""Shards shorter than this cost more to send to a worker than to run."""


class Executor(Protocol):
    def step(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        """Take jobs from the backlog, and return soon with those that have finished.

        For each point that has started, `unseen` more are still to come.
        """
        ...


class Inline:
    def step(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        jobs = backlog.pack(INLINE_STEP_SECONDS)
        outcomes = run_shards([job.shard for job in jobs], INLINE_STEP_SECONDS)
        for job in jobs[len(outcomes) :]:
            backlog.push(job)
        return list(zip(jobs, outcomes, strict=False))


class LazyRay:
    """A Ray that starts with the first shard, so that a stored sweep never waits for one."""

    def __init__(
        self, cluster: Cluster, own_sources: Mapping[str, bytes], stack: ExitStack
    ) -> None:
        self._cluster, self._own_sources, self._stack = cluster, own_sources, stack
        self.started: Executor | None = None

    def step(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        return self.start().step(backlog, unseen)

    def start(self) -> Executor:
        if self.started is None:
            from .connections import connect

            self._stack.enter_context(connect(self._cluster, self._own_sources))
            from .on_ray import OnRay  # Ray reads its switches when it is imported.

            self.started = OnRay(is_remote=self._cluster.name == "remote")
        return self.started


class Automatic:
    """Inline, until Ray's cores would have repaid its start, or a shard might exhaust memory."""

    def __init__(self, ray: LazyRay, cores: int) -> None:
        self._ray, self._cores = ray, cores
        self._safe_memory = psutil.virtual_memory().available // 2
        self._forgone = 0.0
        self._estimated = self._measured = 1.0

    def step(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        if (
            self._ray.started
            or self._forgone + self._saving(backlog, unseen) > RAY_START_SECONDS
            or backlog.next.memory > self._safe_memory
        ):
            return self._ray.step(backlog, unseen)
        parallel = min(self._cores, len(backlog))
        finished = Inline().step(backlog, unseen)
        seconds = sum(outcome.seconds for _, outcome in finished)
        if seconds > SENDING_SECONDS * len(finished):
            self._forgone += seconds * (1 - 1 / parallel)
        self._measured += seconds
        self._estimated += sum(job.seconds for job, _ in finished)
        return finished

    def _saving(self, backlog: Backlog, unseen: float) -> float:
        if backlog.seconds < SENDING_SECONDS * len(backlog):
            return 0
        work = backlog.seconds * (1 + unseen)
        saving = work - max(backlog.next.seconds, work / self._cores)
        return saving * min(1.0, self._measured / self._estimated)


def usable_cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if psutil.LINUX else psutil.cpu_count() or 1


@contextmanager
def open_executor(cluster: Cluster, own_sources: Mapping[str, bytes]) -> Iterator[Executor]:
    with ExitStack() as stack:
        ray = LazyRay(cluster, own_sources, stack)
        match cluster.name:
            case "inline":
                yield Inline()
            case "auto":
                yield Automatic(ray, cluster.cpus or usable_cores())
            case "local":
                yield ray
            case "remote":
                yield ray.start()  # A wrong address is bad input, so it is found at once.
