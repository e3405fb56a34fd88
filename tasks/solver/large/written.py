"""The mediator's average strategy in self-play on a graph, in whole numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...bounds.strategies import Controller
from .cfr import average
from .recalling import Links, RecallingGraph

TOTAL = 1 << 14
RAREST = 0.002
"""A move is left out if it has less than this share of the likeliest one's chance."""


def controller_of(graph: RecallingGraph) -> Controller:
    """Only the plans that it can reach."""
    mediator, links = graph.mediator.all, Links(*(column.all for column in graph.links))
    chances, best = average(mediator), np.zeros(len(graph.plans))
    np.maximum.at(best, mediator.decision, chances)
    is_kept = chances >= RAREST * best[mediator.decision]
    weights = np.rint(chances * is_kept * TOTAL).astype(np.int64)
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
        actions=places[links.action[used]],
        heard=links.heard[used],
        plans=numbers[links.plan[used]],
        classes=links.classes[used].astype(np.int64),
    )


def joined(parts: Sequence[Controller]) -> Controller:
    """They must have one convention, and no first claims in common. Plan 0 and its action merge."""
    width = max(part.moves.shape[1] for part in parts)
    start = [[0, 1]], [[TOTAL]], [np.zeros((1, width), np.int64)], [], [], [], []
    whole: Any = Controller._make(start)
    plans = actions = 0
    for part in parts:
        whole.first.append(part.first[2:] + actions)
        whole.weights.append(part.weights[1:])
        whole.moves.append(np.pad(part.moves[1:], [(0, 0), (0, width - part.moves.shape[1])]))
        whole.actions.append(np.where(part.actions > 0, part.actions + actions, 0))
        whole.heard.append(part.heard)
        whole.plans.append(part.plans + plans)
        whole.classes.append(part.classes)
        plans, actions = plans + len(part.first) - 2, actions + len(part.weights) - 1
    return Controller._make(map(np.concatenate, whole))
