"""Handing shards to Ray in packs of a few seconds, and retrying those whose worker died."""

import time
from functools import cache
from typing import Any

import ray
from ray import exceptions

from .backlog import Backlog, Job
from .worker import Outcome, describe, run_shards

PACK_SECONDS = 5.0
SPARE_PACKS = 32
"""Packs that wait beyond what the cores can take, for an autoscaler to see."""
SMALL_MEMORY = 256 * 2**20
MOST_CRASHES = 4


class OnRay:
    def __init__(self, *, can_grow: bool) -> None:
        self._spare = SPARE_PACKS if can_grow else 0
        self._running: dict[Any, list[Job]] = {}
        self._surveyed = -float("inf")
        self._cores = self._largest_memory = 0

    def step(self, backlog: Backlog, unseen: float) -> list[tuple[Job, Outcome]]:
        self._survey()
        # Packs shrink with the backlog, so that the cores finish together.
        while backlog and len(self._running) < 2 * self._cores + self._spare:
            self._submit(backlog.pack(min(PACK_SECONDS, backlog.seconds / (4 * self._cores))))
        running = list(self._running)
        ray.wait(running, timeout=0.25)
        done, _ = ray.wait(running, num_returns=len(running), timeout=0)
        return [finished for call in done for finished in self._collect(call, backlog)]

    def _survey(self) -> None:
        """Nodes come and go."""
        if time.monotonic() - self._surveyed > 2:
            nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
            workers = [node for node in nodes if node.get("CPU")]
            self._cores = max(1, int(sum(node["CPU"] for node in workers)))
            self._largest_memory = int(max((node.get("memory", 0) for node in workers), default=0))
            self._surveyed = time.monotonic()

    def _submit(self, jobs: list[Job]) -> None:
        need = max(job.memory for job in jobs)
        # Powers of two keep Ray's scheduling classes few. More than any node has would never start.
        memory = 0 if need < SMALL_MEMORY else 1 << (need - 1).bit_length()
        call = _remote(min(memory, self._largest_memory or memory))
        self._running[call.remote([job.shard for job in jobs], PACK_SECONDS)] = jobs

    def _collect(self, call: Any, backlog: Backlog) -> list[tuple[Job, Outcome]]:
        jobs = self._running.pop(call)
        try:
            outcomes = ray.get(call)
        except exceptions.RayError as crash:
            for job in jobs:
                job.crashes += 1
            if jobs[0].crashes >= MOST_CRASHES:
                return [(jobs[0], Outcome(None, _explain(crash), 0))]
            outcomes = []
        for job in jobs[len(outcomes) :]:
            backlog.push(job)
        return list(zip(jobs, outcomes, strict=False))


@cache
def _remote(memory: int) -> Any:
    # Ray would retry a whole pack, and so fail innocent shards with the guilty one.
    return ray.remote(num_cpus=1, memory=memory or None, max_retries=0)(run_shards)  # pyright: ignore


def _explain(crash: exceptions.RayError) -> str:
    if isinstance(crash, exceptions.RayTaskError):
        return describe(crash.cause)
    if isinstance(crash, exceptions.OutOfMemoryError):
        return f"OutOfMemoryError: the shard ran out of memory in each of {MOST_CRASHES} tries"
    return (
        f"{type(crash).__name__}: the shard's worker died in each of {MOST_CRASHES} tries, "
        "most likely because it ran out of memory"
    )
