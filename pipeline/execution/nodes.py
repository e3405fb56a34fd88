"""The nodes of a Ray that can take shards. They come and go, and some have the wrong packages."""

import logging
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import ray
from ray import exceptions
from ray.cloudpickle import cloudpickle
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from ...tasks.contract import Refused
from .packages import Mismatch, call_if_same

ADVICE = "start every node from one image, or install them all with the same constraints.txt"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Node:
    id: str
    address: str
    cores: int
    memory: int

    def __str__(self) -> str:
        return f"node {self.id[:8]} at {self.address}"


class Nodes:
    def __init__(
        self, versions: Mapping[str, str | None], own_sources: Mapping[str, bytes]
    ) -> None:
        """Calls run only where these versions are installed."""
        self._versions, self._own_sources = versions, own_sources
        self._unfit: dict[str, str] = {}
        self.usable: dict[str, Node] = {}
        self.survey()

    @property
    def cores(self) -> int:
        return sum(node.cores for node in self.usable.values())

    @property
    def largest_memory(self) -> int:
        return max((node.memory for node in self.usable.values()), default=0)

    def survey(self) -> None:
        alive = {}
        for node in ray.nodes():
            cores, memory = (int(node["Resources"].get(name, 0)) for name in ("CPU", "memory"))
            if node["Alive"] and cores:
                id_ = node["NodeID"]
                alive[id_] = Node(id_, node["NodeManagerAddress"], cores, memory)
        for id_ in self.usable.keys() - alive.keys():
            log.info("Gone: %s. Any shards that it held go to other nodes.", self.usable[id_])
        self.usable = {id_: node for id_, node in alive.items() if id_ not in self._unfit}
        if alive and not self.usable:
            raise Refused(f"no node can take work: {self._unfit[next(iter(alive))]}; {ADVICE}")

    def call(self, function: Callable[[], Any], memory: int, node: Node | None = None) -> Any:
        """Start a call on one core of that node, or else of any that is not known to be unfit."""
        remote = _remote(1, memory, node.id if node else None, tuple(self._unfit))
        return remote.remote(self._versions, self._own_sources, cloudpickle.dumps(function))

    def check(self) -> None:
        """Refuse a cluster that has an unfit node."""
        if flaws := [f"{node} {flaw}" for node, flaw in self._try(self.usable.values()) if flaw]:
            others = f" ({len(flaws)} nodes are unfit)" * (len(flaws) > 1)
            raise Refused(f"cluster=remote: {flaws[0]}{others}; {ADVICE}")

    def are_sound(self, nodes: Iterable[Node]) -> bool:
        """Whether they are all alive and fit. Those that are unfit are shunned."""
        failures = list(self._try(nodes))
        for node, flaw in failures:
            if flaw:
                self.shun(node.id, flaw)
        return not failures

    def shun(self, id_: str, flaw: str) -> None:
        self.survey()
        if id_ in self.usable:
            self._unfit[id_] = f"{self.usable[id_]} {flaw}"
            log.warning("%s; it gets no work", self._unfit[id_])
            self.survey()

    def _try(self, nodes: Iterable[Node]) -> Iterator[tuple[Node, str | None]]:
        """The nodes that fail an empty call, each with its flaw unless it has simply died."""
        nothing = pickle.dumps(tuple)
        calls = {node: _remote(0, 0, node.id).remote(self._versions, {}, nothing) for node in nodes}
        for node, call in calls.items():
            try:
                ray.get(call)
            except Mismatch as mismatch:
                yield node, mismatch.flaw
            except exceptions.OutOfMemoryError:
                pass  # Only a living node says so, and it may not have seen its last victim go.
            except (exceptions.NodeDiedError, exceptions.TaskUnschedulableError):
                yield node, None
            except exceptions.RayError as error:
                yield node, f"cannot run a worker ({type(error).__name__})"


@lru_cache(maxsize=1024)
def _remote(cores: int, memory: int, on: str | None, not_on: tuple[str, ...] = ()) -> Any:
    options: dict[str, Any] = {"name": "shards", "num_cpus": cores, "memory": memory or None}
    if on:  # Unlike a label selector, this fails if the node is dead.
        options["scheduling_strategy"] = NodeAffinitySchedulingStrategy(on, soft=False)
    elif not_on:
        options["label_selector"] = {"ray.io/node-id": f"!in({','.join(not_on)})"}
    # Ray would retry a whole pack, and so fail innocent shards with the guilty one.
    return ray.remote(max_retries=0, **options)(call_if_same)
