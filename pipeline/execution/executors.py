"""Where shards run: in this process, on Ray, or on whichever is faster."""

import ctypes
import math
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Protocol

from .. import interrupts
from ..config.settings import Cluster
from . import machine
from .backlog import SMALL_MEMORY, Backlog, Job
from .worker import Outcome, run_shards

RAY_START_SECONDS = 4.0
"""About what it costs to start Ray and load the kernels in its workers."""
INLINE_PACK_SECONDS = 0.2
STEP_SECONDS = 0.25
SENDING_SECONDS = 1e-4
"""Shards shorter than this cost more to send to a worker than to run."""


class Executor(Protocol):
    def step(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        """Take jobs from the backlog, and return soon with those that have finished.

        For each point that has started, `unseen` more are still to come.
        """
        ...


class Inline:
    """One pack at a time, on a thread: only the main one hears Ctrl-C, and never in a kernel."""

    def __init__(self) -> None:
        self.jobs: list[Job] = []
        """The pack that is running."""

    def step(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        self.begin(backlog)
        return self.collect(backlog, STEP_SECONDS)

    def begin(self, backlog: Backlog, memory: float = math.inf) -> None:
        """Unless a pack is running, start one whose jobs fit that memory."""
        if self.jobs:
            return
        jobs, outcomes = backlog.pack(INLINE_PACK_SECONDS, memory), Future[list[Outcome]]()

        def work() -> None:
            try:
                outcomes.set_result(run_shards([job.shard for job in jobs], INLINE_PACK_SECONDS))
            except BaseException as error:
                outcomes.set_exception(error)

        self._thread = threading.Thread(target=work, name="shards", daemon=True)
        self._outcomes, self.jobs = outcomes, jobs
        self._thread.start()

    def collect(self, backlog: Backlog, patience: float) -> list[tuple[Job, Outcome]]:
        if not self.jobs or not wait([self._outcomes], patience).done:
            return []
        jobs, outcomes, self.jobs = self.jobs, self._outcomes.result(), []
        for job in jobs[len(outcomes) :]:
            backlog.push(job)
        return list(zip(jobs, outcomes, strict=False))

    def close(self) -> None:
        """A shard that still runs is ended at its next line of Python, and not waited for."""
        if self.jobs and self._thread.is_alive():
            thread = ctypes.c_ulong(self._thread.ident or 0)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Abandoned))
            interrupts.exit_abruptly()


class _Abandoned(BaseException):
    pass


class LazyRay:
    """A Ray that starts with the first shard, so that a stored sweep never waits for one.

    It starts and ends on a thread of its own. So other work can go on meanwhile, and Ray leaves
    the handlers of signals alone.
    """

    def __init__(self, cluster: Cluster, own_sources: Mapping[str, bytes]) -> None:
        self._cluster, self._own_sources = cluster, own_sources
        self._closing = threading.Event()
        self.start: Future[Executor] | None = None

    def step(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        start = self.begin()
        return start.result().step(backlog, unseen) if wait([start], STEP_SECONDS).done else []

    def begin(self) -> Future[Executor]:
        if self.start is None:
            start = Future[Executor]()
            self._thread = threading.Thread(
                target=self._live, args=[start], name="ray", daemon=True
            )
            self._thread.start()
            self.start = start
        return self.start

    def close(self) -> None:
        self._closing.set()
        # A Ray that is still starting holds no work, and its processes die with this one.
        if self.start and (self.start.done() or not interrupts.exit_abruptly()):
            with interrupts.deferred():
                self._thread.join()

    def _live(self, start: Future[Executor]) -> None:
        try:
            from .connections import connect

            with connect(self._cluster, self._own_sources):
                from .on_ray import OnRay  # Ray reads its switches when it is imported.

                is_remote = self._cluster.name == "remote"
                with closing(OnRay(self._own_sources, is_remote=is_remote)) as on_ray:
                    start.set_result(on_ray)
                    self._closing.wait()
        except BaseException as error:
            if start.done():
                raise
            start.set_exception(error)


class Automatic:
    """Inline, until Ray's cores would have repaid its start, or a shard might exhaust memory."""

    def __init__(self, inline: Inline, ray: LazyRay, cpus: int | None) -> None:
        self._inline, self._ray, self._cpus = inline, ray, cpus
        self._cores = cpus or machine.most_cores()
        self._forgone = 0.0
        """The seconds that Ray would have saved so far."""
        self._spread = 0.0
        """The share of its time that Ray would save of the work in hand."""
        self._estimated = self._measured = 1.0

    def step(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        if self._ray.start and self._ray.start.done():
            return self._step_on_ray(backlog, unseen)
        need = backlog.next.memory if backlog else 0
        if need > SMALL_MEMORY and need > self._safe_memory:
            return self._step_on_ray(backlog, unseen)
        if not self._ray.start and backlog and self._would_ray_pay(backlog, unseen):
            self._ray.begin()  # This core works on until Ray is ready.
        return self._step_inline(backlog, max(need, SMALL_MEMORY))

    def _step_on_ray(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        return self._ray.step(backlog, unseen) + self._inline.collect(backlog, 0)

    def _step_inline(self, backlog: Backlog, memory: int) -> list[tuple[Job, Outcome]]:
        if not self._inline.jobs:
            work = max(backlog.seconds, backlog.next.seconds)
            self._spread = max(self._spread, self._saving(backlog, 0) / work)
        begun = time.perf_counter()
        self._inline.begin(backlog, memory)
        finished = self._inline.collect(backlog, STEP_SECONDS)
        self._measured += sum(outcome.seconds for _, outcome in finished)
        self._estimated += sum(job.seconds for job, _ in finished)
        if (seconds := time.perf_counter() - begun) > SENDING_SECONDS * len(finished):
            self._forgone += seconds * self._spread
        if not backlog and not self._inline.jobs:
            self._spread = 0
        return finished

    def _would_ray_pay(self, backlog: Backlog, unseen: float) -> bool:
        if len(backlog) + bool(self._inline.jobs) < 2 and not unseen:
            return False
        is_worth_sending = backlog.seconds >= SENDING_SECONDS * len(backlog)
        trust = min(1.0, self._measured / self._estimated) * is_worth_sending
        if self._forgone + trust * self._saving(backlog, unseen) <= RAY_START_SECONDS:
            return False
        self._cores = self._cpus or machine.usable_cores()
        return self._cores > 1

    def _saving(self, backlog: Backlog, unseen: float) -> float:
        """By the shards' own estimates."""
        work = backlog.seconds * (1 + unseen)
        return work - max(backlog.next.seconds, work / self._cores)

    @cached_property
    def _safe_memory(self) -> int:
        return machine.free_memory() // 2


@contextmanager
def open_executor(cluster: Cluster, own_sources: Mapping[str, bytes]) -> Iterator[Executor]:
    with closing(LazyRay(cluster, own_sources)) as ray, closing(Inline()) as inline:
        match cluster.name:
            case "inline":
                yield inline
            case "auto":
                yield Automatic(inline, ray, cluster.cpus)
            case "local":
                yield ray
            case "remote":
                yield ray.begin().result()  # A wrong address is bad input, so it is found at once.
