"""The sequence form of a component, and what a strategy guarantees in it.

A strategy gives each action its chance at its decision. An action's flow is its chance times the
flow into its decision, and the good side's chance is bilinear in the two sides' flows (von
Stengel, "Efficient Computation of Behavior Strategies", 1996).

The kernels here also run as plain Python, on integers and fractions, where a bound must be proved.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..jit import kernel

Floats: TypeAlias = NDArray[np.float64]
Weights: TypeAlias = Sequence[int]
"""An exact strategy: at each decision, the actions' chances are in proportion to their weights."""


class Sparse(NamedTuple):
    """A matrix of integers in compressed rows."""

    starts: Any
    columns: Any
    values: Any

    @classmethod
    def of(cls, starts: ArrayLike, columns: ArrayLike, values: ArrayLike) -> Self:
        return cls(
            np.asarray(starts, np.int32),
            np.asarray(columns, np.int32),
            np.asarray(values, np.int64),
        )

    def rearranged(self, rows: NDArray, places: NDArray) -> Self:
        """A copy with its rows in this order, and each column at its place."""
        lengths = np.diff(self.starts)[rows]
        starts = np.append(0, np.cumsum(lengths)).astype(np.int32)
        entries = np.repeat(self.starts[rows] - starts[:-1], lengths)
        entries += np.arange(starts[-1], dtype=np.int32)
        return self.of(starts, places[self.columns[entries]], self.values[entries])

    def plain(self) -> "Sparse":
        """The same matrix, with Python's integers for entries."""
        return Sparse(*map(memoryview, self))


class Decisions(NamedTuple):
    """One side's decisions, each before those that lead to it. The last is the root."""

    first: Any
    """Decision d has the actions from `first[d]` up to `first[d + 1]`."""
    children: Sparse
    """In how many ways each action leads to each decision."""

    @classmethod
    def of(cls, first: ArrayLike, children: Sparse) -> Self:
        return cls(np.asarray(first, np.int32), children)

    @property
    def actions(self) -> int:
        return int(self.first[-1])

    @property
    def decisions(self) -> int:
        return len(self.first) - 1

    def plain(self) -> "Decisions":
        return Decisions(memoryview(self.first), self.children.plain())

    def spread(self, per_decision: NDArray) -> NDArray:
        return np.repeat(per_decision, np.diff(self.first))

    def totals(self, per_action: NDArray) -> NDArray:
        """For each action, the sum over all the actions of its decision."""
        return self.spread(np.add.reduceat(per_action, self.first[:-1]))

    def flows(self, weights: Floats) -> Floats:
        flows = np.zeros(self.actions)
        fill_flows(self, weights, 1.0, np.zeros(self.decisions), flows)
        return flows

    def exact_flows(self, weights: Weights) -> list[Fraction]:
        flows: list[Any] = [0] * self.actions
        _plain(fill_flows)(self.plain(), weights, Fraction(1), [0] * self.decisions, flows)
        return flows

    def best(self, gains: Floats) -> float:
        """The most that this side can get. `gains` become those of each action, played on best."""
        return find_best(self, gains, np.zeros(self.decisions))

    def exact_best(self, gains: list[int]) -> int:
        return _plain(find_best)(self.plain(), gains, [0] * self.decisions)


@dataclass(frozen=True)
class SequenceForm:
    mediator: Decisions
    evil: Decisions
    sizes: NDArray[np.int64]
    """How many options each of evil's actions stands for."""
    wins: Sparse
    """In how many worlds an action of the mediator wins against one play of an action of evil."""
    scale: Fraction
    """The chance of one such world."""

    @property
    def entries(self) -> int:
        return len(self.wins.values) + self.mediator.actions + self.evil.actions

    @cached_property
    def plays(self) -> Floats:
        """How many plays, from the opening on, each of evil's actions stands for."""
        plays = self.sizes.astype(float)
        _multiply_down(self.evil, plays)
        return plays

    def mediator_gains(self, evil_flows: Floats) -> Floats:
        gains = np.zeros(self.mediator.actions)
        add_products(self.wins, evil_flows * float(self.scale) / self.plays, gains)
        return gains

    def evil_gains(self, mediator_flows: Floats) -> Floats:
        losses = np.zeros(self.evil.actions)
        add_transposed_products(self.wins, mediator_flows, losses)
        return losses * -float(self.scale) / self.plays

    def floor(self, mediator: Floats) -> float:
        """About what the mediator's strategy wins against evil's best response."""
        return -self.evil.best(self.evil_gains(self.mediator.flows(mediator)))

    def ceiling(self, evil: Floats) -> float:
        """About what the mediator's best response wins against evil's strategy."""
        return self.mediator.best(self.mediator_gains(self.evil.flows(evil)))

    def exact_floor(self, mediator: Weights) -> Fraction:
        flows, denominator = in_common(self.mediator.exact_flows(mediator))
        losses = [0] * self.evil.actions
        _plain(add_transposed_products)(self.wins.plain(), flows, losses)
        shares, whole = self._shares()
        gains = [-loss * share for loss, share in zip(losses, shares, strict=True)]
        return -self.scale * Fraction(self.evil.exact_best(gains), denominator * whole)

    def exact_ceiling(self, evil: Weights) -> Fraction:
        gains, denominator = self.exact_gains(evil)
        return self.scale * Fraction(self.mediator.exact_best(gains), denominator)

    def exact_gains(self, evil: Weights) -> tuple[list[int], int]:
        """In how many worlds each of the mediator's actions wins, over a common denominator."""
        flows, denominator = in_common(self.evil.exact_flows(evil))
        shares, whole = self._shares()
        chances = [flow * share for flow, share in zip(flows, shares, strict=True)]
        gains = [0] * self.mediator.actions
        _plain(add_products)(self.wins.plain(), chances, gains)
        return gains, denominator * whole

    def _shares(self) -> tuple[list[int], int]:
        """One play's share of each of evil's actions, over a common denominator."""
        plays = self.plays.astype(np.int64).tolist()
        whole = lcm(*set(plays))
        return [whole // count for count in plays], whole


def in_common(fractions: Sequence[Fraction]) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that denominator.

    >>> in_common([Fraction(1, 2), Fraction(2, 3)])
    ([3, 4], 6)
    """
    whole = lcm(*{fraction.denominator for fraction in fractions})
    return [part.numerator * (whole // part.denominator) for part in fractions], whole


def _plain(compiled: Any) -> Any:
    return compiled.py_func


@kernel
def fill_flows(side: Decisions, weights: Any, one: Any, inflows: Any, flows: Any) -> None:
    """`inflows` and `flows` must hold zeros."""
    first, (starts, children, ways) = side
    inflows[len(inflows) - 1] = one
    for decision in range(len(inflows) - 1, -1, -1):
        if inflows[decision]:
            total = 0
            for action in range(first[decision], first[decision + 1]):
                total += weights[action]
            for action in range(first[decision], first[decision + 1]):
                if weights[action]:
                    flow = flows[action] = inflows[decision] * weights[action] / total
                    for edge in range(starts[action], starts[action + 1]):
                        inflows[children[edge]] += flow * ways[edge]


@kernel
def find_best(side: Decisions, gains: Any, values: Any) -> Any:
    first, (starts, children, ways) = side
    for decision in range(len(values)):
        for action in range(first[decision], first[decision + 1]):
            for edge in range(starts[action], starts[action + 1]):
                gains[action] += values[children[edge]] * ways[edge]
            if action == first[decision] or gains[action] > values[decision]:
                values[decision] = gains[action]
    return values[len(values) - 1]


@kernel
def add_products(matrix: Sparse, vector: Any, sums: Any) -> None:
    starts, columns, values = matrix
    for row in range(len(sums)):
        total = sums[row]
        for entry in range(starts[row], starts[row + 1]):
            total += vector[columns[entry]] * values[entry]
        sums[row] = total


@kernel
def add_transposed_products(matrix: Sparse, vector: Any, sums: Any) -> None:
    starts, columns, values = matrix
    for row in range(len(vector)):
        if vector[row]:
            for entry in range(starts[row], starts[row + 1]):
                sums[columns[entry]] += vector[row] * values[entry]


@kernel
def _multiply_down(evil: Decisions, plays: Floats) -> None:
    first, (starts, children, _) = evil
    for action in range(len(plays) - 1, -1, -1):
        for child in children[starts[action] : starts[action + 1]]:
            for later in range(first[child], first[child + 1]):
                plays[later] *= plays[action]
