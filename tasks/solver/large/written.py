"""The average strategies of self-play on a graph, in whole numbers."""

from typing import Any

import numpy as np

from ...bounds.hashing import Ints, mix_all
from ...bounds.strategies import Controller, Habits
from .cfr import Side, average, by_lot
from .graph import Graph, Links

TOTAL = 1 << 14
RAREST, RAREST_OPENING = 0.005, 0.05
"""An option is left out if it has less than this share of the likeliest one's chance."""


def controller_of(graph: Graph) -> Controller:
    """Only the plans that it can reach."""
    mediator, links = graph.mediator.all, Links(*(column.all for column in graph.links))
    weights = _weights(mediator, average(mediator), RAREST, 1)
    is_met = np.arange(len(graph.plans)) == 0
    while not is_met[
        links.plan[used := (is_met[mediator.decision] & (weights > 0))[links.action]]
    ].all():
        is_met[links.plan[used]] = True
    kept = np.flatnonzero(is_met[mediator.decision] & ((weights > 0) | (mediator.decision == 0)))
    kept = kept[np.argsort(mediator.decision[kept], kind="stable")]
    numbers, places = is_met.cumsum() - 1, np.zeros(len(weights), np.int64)
    places[kept] = np.arange(len(kept))
    counts = np.bincount(numbers[mediator.decision[kept]], minlength=is_met.sum())
    return Controller(
        first=np.append(0, counts.cumsum()),
        weights=weights[kept],
        moves=graph.moves.all[kept],
        links=mix_all(places[links.action[used]], links.heard[used]),
        plans=numbers[links.plan[used]],
        classes=links.classes[used].astype(np.int64),
    )


def smoothed(graph: Graph, smoothing: float) -> Any:
    """Evil's average strategy, with so much of its play after the opening by lot."""
    evil = graph.evil.all
    chances, later = average(evil), slice(graph.opening_options, None)
    chances[later] += smoothing * (by_lot(evil) - chances)[later]
    return chances


def habits_of(graph: Graph, chances: Any) -> Habits:
    evil, is_opening = graph.evil.all, np.arange(len(graph.evil)) < graph.opening_options
    weights = _weights(evil, chances, is_opening * RAREST_OPENING, evil.usual)
    return Habits(graph.memory.notes, graph.keys.all[weights > 0], weights[weights > 0])


def _weights(side: Side, chances: Any, rarest: Any, sizes: Any) -> Ints:
    """For one option of each class."""
    best = np.zeros(side.decision.max() + 1)
    np.maximum.at(best, side.decision, chances)
    is_kept = chances >= rarest * best[side.decision]
    return np.rint(chances * is_kept * TOTAL / sizes).astype(np.int64)
