"""Handing shards to Ray in packs of a few seconds, and finding out which of them kill a worker.

A worker can die of its shard, of a neighbour that takes all memory, or with its node, and Ray
cannot always tell which. So a crash only makes a shard a suspect. After a few, it gets a trial: a
node to itself. It fails if its worker dies there twice while the node lives on, or if several nodes
die in its trials. Once is no proof, as a node that is shutting down still answers for a moment.
"""

import logging
import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import ray
from ray import exceptions

from . import packages
from .backlog import SMALL_MEMORY, Backlog, Job
from .nodes import Node, Nodes
from .worker import Outcome, describe, run_shards

PACK_SECONDS = 7.0
"""A call costs the driver about a millisecond, so it can feed thousands of cores with these."""
PATIENCE_SECONDS = 8.0
"""A pack that takes longer than its shards said comes back unfinished, so a kill loses little."""
SPARE_PACKS = 32
"""Packs that wait beyond two for each core, so that an autoscaler sees demand at any size."""
CRASHES_BEFORE_TRIAL = 3
MOST_TRIALS = 3
SURVEY_SECONDS = 2.0

_BLAMELESS = (
    exceptions.ObjectLostError,
    exceptions.TaskCancelledError,
    exceptions.TaskUnschedulableError,
)
_KILLS_NODES = (
    f"NodeDiedError: {MOST_TRIALS} nodes died while each ran this shard alone, most likely because "
    "it ran them out of memory"
)

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Pack:
    call: Any
    jobs: list[Job]
    memory: int
    trial: Node | None


class OnRay:
    def __init__(self, own_sources: Mapping[str, bytes], *, is_remote: bool) -> None:
        self._spare = SPARE_PACKS if is_remote else 0
        self._running: dict[Future[Any], _Pack] = {}
        self._returned: SimpleQueue[Future[Any]] = SimpleQueue()
        self._suspects: list[Job] = []
        self._trials = 0
        self._nodes = Nodes(packages.installed() if is_remote else {}, own_sources)
        self._surveyed = time.monotonic()
        if is_remote:
            self._nodes.check()
            cores = self._nodes.cores
            log.info("Cores in the cluster: %s", f"{cores:,}" if cores else "none yet, so waiting")

    def step(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        if time.monotonic() - self._surveyed > SURVEY_SECONDS or not self._nodes.usable:
            self._survey()
        if not self._nodes.usable:
            self._show_demand(len(backlog) + len(self._suspects))
        elif not self._trials:
            self._hand_out(backlog)
        if not self._running:
            self._start_trials()
        try:
            returned = [self._returned.get(timeout=0.25)]
        except Empty:
            return []
        returned += [self._returned.get() for _ in range(self._returned.qsize())]
        return [finished for future in returned for finished in self._collect(future, backlog)]

    def close(self) -> None:
        """A Ray that outlives the sweep would otherwise go on with its shards."""
        for pack in self._running.values():
            ray.cancel(pack.call, force=True)

    def _survey(self) -> None:
        self._nodes.survey()
        largest = self._nodes.largest_memory
        for pack in self._running.values():
            if pack.memory > largest:  # It would wait for ever. It is sent again with less.
                ray.cancel(pack.call)
        self._surveyed = time.monotonic()

    def _hand_out(self, backlog: Backlog) -> None:
        cores = self._nodes.cores
        while backlog and len(self._running) < 2 * cores + self._spare:
            # Packs shrink with the backlog, so that the cores finish together.
            self._submit(backlog.pack(min(PACK_SECONDS, backlog.seconds / (4 * cores))))

    def _show_demand(self, waiting: int) -> None:
        """With empty packs: a shard may ask for more memory than any node to come will have."""
        while len(self._running) < min(waiting, SPARE_PACKS):
            self._submit([])

    def _start_trials(self) -> None:
        largest = self._nodes.largest_memory
        for node in self._nodes.usable.values():
            if self._suspects and node.memory > 0.9 * largest:
                self._submit([self._suspects.pop()], trial=node)
                self._trials += 1

    def _submit(self, jobs: list[Job], trial: Node | None = None) -> None:
        need = 0 if trial else max((job.memory for job in jobs), default=0)
        memory = memory_request(need) and min(memory_request(need), self._nodes.largest_memory)
        work = partial(run_shards, [job.shard for job in jobs], PATIENCE_SECONDS)
        call = self._nodes.call(work, memory, trial)
        future = call.future()  # Unlike `ray.wait`, it costs the same however many calls are out.
        self._running[future] = _Pack(call, jobs, memory, trial)
        future.add_done_callback(self._returned.put)

    def _collect(self, future: Future[Any], backlog: Backlog) -> list[tuple[Job, Outcome]]:
        pack, outcomes = self._running.pop(future), []
        self._trials -= pack.trial is not None
        try:
            outcomes = future.result()
        except packages.Mismatch as mismatch:
            self._nodes.shun(mismatch.node, mismatch.flaw)
        except _BLAMELESS:
            pass
        except exceptions.RayError as crash:
            if isinstance(crash, exceptions.RuntimeEnvSetupError):  # Ray does not say where.
                self._nodes.are_sound(self._nodes.usable.values())
            if pack.trial and self._nodes.are_sound([pack.trial]):
                if pack.jobs[0].has_crashed_alone:
                    return [(pack.jobs[0], Outcome(None, _explain(crash), 0))]
                pack.jobs[0].has_crashed_alone = True
            else:
                for job in pack.jobs:
                    job.crashes += 1
            if pack.trial and pack.jobs[0].crashes >= CRASHES_BEFORE_TRIAL + MOST_TRIALS:
                return [(pack.jobs[0], Outcome(None, _KILLS_NODES, 0))]
        for job in pack.jobs[len(outcomes) :]:
            if job.crashes < CRASHES_BEFORE_TRIAL:
                backlog.push(job)
            else:
                self._suspects.append(job)
        return list(zip(pack.jobs, outcomes, strict=False))


def memory_request(need: int) -> int:
    """Rounded up to three binary digits, since Ray keeps a queue for each size.

    >>> [memory_request(megabytes << 20) >> 20 for megabytes in (100, 1024, 1100, 5000)]
    [0, 1024, 1280, 5120]
    """
    if need < SMALL_MEMORY:
        return 0
    unit = 1 << (need.bit_length() - 3)
    return -(-need // unit) * unit


def _explain(crash: exceptions.RayError) -> str:
    if isinstance(crash, exceptions.RayTaskError):
        return describe(crash.cause)
    if isinstance(crash, exceptions.OutOfMemoryError):
        return (
            "OutOfMemoryError: the shard ran out of memory in every try, even with a node to "
            "itself; it needs a node with more memory"
        )
    return (
        f"{type(crash).__name__}: the shard's worker died in every try, even with a node to "
        "itself, most likely because it ran out of memory"
    )
