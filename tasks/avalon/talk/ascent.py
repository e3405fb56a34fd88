"""Gradient ascent on the chances and guesses of a tree whose shape is fixed."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...jit import inlined, kernel
from .nodes import LEAF, LOTS, Deals, Floats, Indices, Nodes
from .smoothed import TINY, Work, clipped, cover, differentiate, evaluate, lot_prize, new_work

MOMENTUM, MEMORY = 0.8, 0.98
"""Adam's two decay rates (Kingma and Ba, 2015)."""
HABIT = 0.05
"""How quickly evil's lean becomes its habit."""
NEW_LOTS_EVERY = 16
RARE = 0.02
"""A lot with a smaller chance may give way to a better one."""


class Pace(NamedTuple):
    steps: int
    first_rate: float
    last_rate: float
    stiffness: float = 1.0
    """A stiffer evil is nearer to its best response, and calls for lower rates."""


def climb(deals: Deals, nodes: Nodes, pace: Pace) -> float:
    """Improve a tree in place, and return its smoothed value."""
    work = new_work(deals, nodes)
    gradient, momentum, square = (np.zeros_like(nodes.chances) for _ in range(3))
    _climb(deals, nodes, work, pace, gradient, momentum, square)
    evaluate(deals, nodes, work, 0, pace.stiffness)
    return math.fsum(work.values[0]) / deals.total


@kernel
def _climb(
    deals: Deals,
    nodes: Nodes,
    work: Work,
    pace: Pace,
    gradient: Floats,
    momentum: Floats,
    square: Floats,
) -> None:
    root: Any = np.intp(0)  # For a literal 0, Numba would compile `evaluate` once more.
    unseen = 1.0
    for step in range(pace.steps):
        evaluate(deals, nodes, work, root, pace.stiffness)
        differentiate(deals, nodes, work, gradient)
        unseen *= MEMORY
        rate = pace.first_rate + (pace.last_rate - pace.first_rate) * step / pace.steps
        _adam(nodes.chances, gradient, momentum, square, rate * math.sqrt(1 - unseen))
        _normalise_lotteries(nodes.speakers, nodes.chances)
        _form_habits(nodes.habits, work.leans)
        if step % NEW_LOTS_EVERY == 0:
            _offer_new_lots(deals, nodes, work, step // NEW_LOTS_EVERY)


@kernel
def _adam(chances: Floats, gradient: Floats, momentum: Floats, square: Floats, rate: float) -> None:
    chances, gradient = chances.reshape(-1), gradient.reshape(-1)
    momentum, square = momentum.reshape(-1), square.reshape(-1)
    for i in range(len(chances)):
        momentum[i] += (1 - MOMENTUM) * (gradient[i] - momentum[i])
        square[i] += (1 - MEMORY) * (gradient[i] * gradient[i] - square[i])
        chances[i] = clipped(chances[i] + rate * momentum[i] / (math.sqrt(square[i]) + TINY))


@kernel
def _normalise_lotteries(speakers: Indices, chances: Floats) -> None:
    for node in range(len(speakers)):
        if speakers[node] == LEAF:
            total = 0.0
            for lot in range(LOTS):
                total += chances[node, lot]
            for lot in range(LOTS):
                chances[node, lot] /= total


@kernel
def _form_habits(habits: Floats, leans: Floats) -> None:
    habits, leans = habits.reshape(-1), leans.reshape(-1)
    for i in range(len(habits)):
        # The floor keeps a fading habit from becoming a slow, subnormal number.
        habits[i] = max(TINY, habits[i] + HABIT * (leans[i] - habits[i]))


@kernel
def _offer_new_lots(deals: Deals, nodes: Nodes, work: Work, turn: int) -> None:
    """Column generation: each leaf improves one of its lots, and may keep it for its rarest."""
    speakers, chances, guesses, _ = nodes
    covered, prizes = work.covered, work.prizes
    teams, held = np.empty(3, np.uint32), np.empty(prizes.shape[1], np.uint32)
    for leaf in range(len(speakers)):
        if speakers[leaf] != LEAF:
            continue
        rarest, best = 0, 0.0
        for i in range(LOTS):
            lot = (turn + i) % LOTS
            best = max(best, lot_prize(covered, prizes, leaf, lot))
            if chances[leaf, lot] <= chances[leaf, rarest]:
                rarest = lot
        if chances[leaf, rarest] >= RARE:
            continue
        for guess in range(3):
            teams[guess] = guesses[leaf, turn % LOTS, guess]
        if _improve_lot(deals, prizes[leaf], teams, held, turn) > best * (1 + 1e-9):
            for guess in range(3):
                guesses[leaf, rarest, guess] = teams[guess]
            cover(deals, guesses[leaf], covered[leaf])


@kernel
def _improve_lot(deals: Deals, prizes: Floats, teams: Indices, held: Indices, first: int) -> float:
    """Swap each team in turn for the best one beside the other two. Return the lot's prize."""
    holders, choices = deals.holders, deals.choices
    for g in range(len(held)):
        held[g] = 0
    for guess in range(3):
        _count_holders(holders, teams[guess], held, 1)
    for turn in range(first, first + 4):
        guess, most = turn % 3, -1.0
        _count_holders(holders, teams[guess], held, -1)
        for team in range(choices[guess, 0], choices[guess, 1]):
            gain = 0.0
            for i in range(holders.shape[1]):
                gain += prizes[holders[team, i]] * (held[holders[team, i]] == 0)
            if gain > most:
                most, teams[guess] = gain, team
        _count_holders(holders, teams[guess], held, 1)
    prize = 0.0
    for g in range(len(held)):
        prize += prizes[g] * (held[g] > 0)
    return prize


@inlined
def _count_holders(holders: Indices, team: int, held: Indices, change: int) -> None:
    for i in range(holders.shape[1]):
        held[holders[team, i]] += change
