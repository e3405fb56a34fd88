"""Graphs that grow where play is likeliest."""

from typing import Any

import numpy as np

from ..jit import kernel
from .hashing import Column, Ints


class Frontier:
    """Numbered things that wait to be explored, each with a rough chance of coming up."""

    def __init__(self) -> None:
        self._chances = Column(dtype=np.float64)
        self._waiting = np.zeros(0, np.int64)

    def __bool__(self) -> bool:
        return len(self._waiting) > 0

    def reach(self, numbers: Ints, chances: Any) -> None:
        """Numbers that are new must follow on from the old ones."""
        new = np.arange(len(self._chances), numbers.max(initial=-1) + 1)
        self._chances.extend(np.zeros(len(new)))
        self._waiting = np.append(self._waiting, new)
        np.add.at(self._chances.all, numbers, chances)

    def take(self, most: int) -> tuple[Ints, Any]:
        """The likeliest, with their chances."""
        order = np.argsort(-self._chances.all[self._waiting], kind="stable")
        taken, self._waiting = self._waiting[order[:most]], self._waiting[order[most:]]
        return taken, self._chances.all[taken]


@kernel
def in_order_of_play(sources: Any, targets: Any, vertices: int, start: int) -> Any:
    """The edges of a graph without cycles, each after all that lead to its source.

    Only those that can be reached from `start` are given, or all if that is -1.
    """
    first = np.zeros(vertices + 2, np.int64)
    for source in sources:
        first[source + 2] += 1
    first = first.cumsum()
    by_source, order = np.empty(len(sources), np.int32), np.empty(len(sources), np.int32)
    for edge in range(len(sources)):
        by_source[first[sources[edge] + 1]] = edge
        first[sources[edge] + 1] += 1
    # Depth first: a vertex's edges are listed, from the back, once all beyond them are.
    path, following, end = np.empty(vertices, np.int32), np.full(vertices, -1, np.int64), len(order)
    for root in range(vertices) if start < 0 else range(start, start + 1):
        if following[root] >= 0:
            continue
        path[0], following[root], depth = root, first[root], 0
        while depth >= 0:
            vertex = path[depth]
            if following[vertex] == first[vertex + 1]:
                count = first[vertex + 1] - first[vertex]
                order[end - count : end] = by_source[first[vertex] : first[vertex + 1]]
                end, depth = end - count, depth - 1
                continue
            target = targets[by_source[following[vertex]]]
            following[vertex] += 1
            if following[target] < 0:
                depth += 1
                path[depth], following[target] = target, first[target]
    return order[end:]
