"""A tree's value and gradient against an evil side that leans towards its best response.

Evil's choices put kinks in the exact value, and the best strategies sit on them. Here each choice
is a mix that leans from a habit towards the better reply. As the habits follow the leans, the value
tends to the exact one: this is the proximal method of multipliers.

Kernels use + - * / and square roots only, in a fixed order, so every CPU computes the same bits.
`g` numbers a good set, and a place is the position of one of its members.
"""

from typing import Any, NamedTuple

import numpy as np

from ...jit import inlined, kernel
from .nodes import COIN, LEAF, LOTS, Deals, Floats, Indices, Nodes, subtree_ends

LIAR_LEAN, ASSASSIN_LEAN = 20.0, 6.0
"""How far evil leans for a gain as large as all that is at stake, at a stiffness of 1."""
TINY = 1e-12


class Work(NamedTuple):
    """What the passes over a tree leave behind, by node and then by good set."""

    ends: Indices
    covered: Indices
    """[leaf, lot, i]: the good sets that hold one of the lot's teams, padded like `holders`."""
    weights: Floats
    """For each place: the chance of the good players' words so far, if Merlin sits there."""
    values: Floats
    slopes: Floats
    """The derivative of `values` by `weights`."""
    leans: Floats
    """Evil's choices, laid out like its habits."""
    prizes: Floats
    """What a leaf wins by passing three quests. The last column, for padding, is 0."""
    reach: Floats
    """The chance of evil's words so far."""


def new_work(deals: Deals, nodes: Nodes) -> Work:
    count, sets, _ = shape = nodes.habits.shape
    covered = np.empty((count, LOTS, 3 * deals.holders.shape[1]), np.uint32)
    cover(deals, nodes.guesses.reshape(count * LOTS, 3), covered.reshape(count * LOTS, -1))
    return Work(
        ends=subtree_ends(nodes.speakers),
        covered=covered,
        weights=np.ones(shape),
        values=np.zeros((count, sets)),
        slopes=np.zeros(shape),
        leans=nodes.habits.copy(),
        prizes=np.zeros((count, sets + 1)),
        reach=np.ones((count, sets)),
    )


@kernel
def cover(deals: Deals, lots: Indices, covered: Indices) -> None:
    """Fill a row of `Work.covered` for each row of three teams."""
    holders, padding = deals.holders, deals.places.shape[1]
    for lot in range(len(lots)):
        count = 0
        for guess in range(3):
            for i in range(holders.shape[1]):
                g = holders[lots[lot, guess], i]
                new = g != padding
                for earlier in range(count):
                    new &= covered[lot, earlier] != g
                covered[lot, count] = g
                count += new
        for i in range(count, covered.shape[1]):
            covered[lot, i] = padding


@kernel
def evaluate(deals: Deals, nodes: Nodes, work: Work, root: int, stiffness: float) -> None:
    """Find the values and slopes of a subtree, from the weights at its root."""
    _spread_weights(deals, nodes, work, root)
    _value_leaves(nodes, work, root, stiffness)
    _value_questions(deals, nodes, work, root, stiffness)


@kernel
def differentiate(deals: Deals, nodes: Nodes, work: Work, gradient: Floats) -> None:
    """The gradient of the evaluated tree by `chances`. It also scales the prizes by their reach."""
    speakers, chances, _, _ = nodes
    ends, covered, weights, _, slopes, leans, prizes, reach = work
    places, (count, sets, good) = deals.places, weights.shape
    for node in range(count):
        speaker = speakers[node]
        if speaker == LEAF:
            for g in range(sets):
                prizes[node, g] *= reach[node, g]
            mean = 0.0
            for lot in range(LOTS):
                gradient[node, lot] = lot_prize(covered, prizes, node, lot)
                mean += chances[node, lot] * gradient[node, lot]
            for lot in range(LOTS):
                gradient[node, lot] -= mean
            continue
        yes, no, servant = node + 1, ends[node + 1], 0.0
        for g in range(sets):
            own = _place(places, speaker, g)
            if own == good:
                reach[yes, g] = reach[node, g] * leans[node, g, 0]
                reach[no, g] = reach[node, g] * (1 - leans[node, g, 0])
                continue
            reach[yes, g] = reach[no, g] = reach[node, g]
            for place in range(good):
                slope = slopes[yes, g, place] - slopes[no, g, place]
                gain = reach[node, g] * weights[node, g, place] * slope
                if place == own:
                    gradient[node, g] = gain
                else:
                    servant += gain
        gradient[node, sets] = servant


@kernel
def shortcut_losses(deals: Deals, nodes: Nodes, work: Work, trial: Work, lost: Floats) -> None:
    """For each node but the root, the value lost if it took the place of the question above it."""
    speakers, habits, places = nodes.speakers, nodes.habits, deals.places
    ends, weights, values = work.ends, work.weights, work.values
    count, sets, good = habits.shape
    parents: Any = np.zeros_like(ends)
    for question in range(count):
        if speakers[question] != LEAF:
            parents[question + 1] = parents[ends[question + 1]] = question
    for kept in range(1, count):
        for g in range(sets):
            for place in range(good):
                trial.weights[kept, g, place] = weights[parents[kept], g, place]
        evaluate(deals, nodes, trial, kept, 1.0)
        lost[kept] = 0
        for g in range(sets):
            value, node = trial.values[kept, g], parents[kept]
            while node:
                above: int = parents[node]
                yes = value if node == above + 1 else values[above + 1, g]
                no = values[ends[node], g] if node == above + 1 else value
                value, node = yes + no, above
                if _place(places, speakers[above], g) == good:
                    pull = LIAR_LEAN / _stake(weights, above, g)
                    lean = clipped(habits[above, g, 0] + pull * (no - yes))
                    value = lean * yes + (1 - lean) * no
            lost[kept] += (values[0, g] - value) / (sets * good)


@inlined
def lot_prize(covered: Indices, prizes: Floats, leaf: int, lot: int) -> float:
    total = 0.0
    for i in range(covered.shape[2]):
        total += prizes[leaf, covered[leaf, lot, i]]
    return total


@inlined
def clipped(chance: float) -> float:
    return min(1.0, max(0.0, chance))


@kernel
def _spread_weights(deals: Deals, nodes: Nodes, work: Work, root: int) -> None:
    speakers, chances, places = nodes.speakers, nodes.chances, deals.places
    ends, weights = work.ends, work.weights
    _, sets, good = weights.shape
    for node in range(root, ends[root]):
        if speakers[node] == LEAF:
            continue
        yes, no, servant = node + 1, ends[node + 1], chances[node, sets]
        for g in range(sets):
            own = _place(places, speakers[node], g)
            for place in range(good):
                weight = weights[node, g, place]
                if own == good:
                    weights[yes, g, place] = weights[no, g, place] = weight
                else:
                    chance = chances[node, g] if place == own else servant
                    weights[yes, g, place] = weight * chance
                    weights[no, g, place] = weight * (1 - chance)


@kernel
def _value_leaves(nodes: Nodes, work: Work, root: int, stiffness: float) -> None:
    speakers, chances, _, habits = nodes
    ends, covered, weights, values, slopes, leans, prizes, _ = work
    _, sets, good = weights.shape
    passing = np.empty(sets + 1)
    for leaf in range(root, ends[root]):
        if speakers[leaf] != LEAF:
            continue
        for g in range(sets + 1):
            passing[g] = 0
        for lot in range(LOTS):
            for i in range(covered.shape[2]):
                passing[covered[leaf, lot, i]] += chances[leaf, lot]
        for g in range(sets):
            stake = _stake(weights, leaf, g)
            pull = stiffness * ASSASSIN_LEAN / stake
            named = weights[leaf, g, good - 1]
            for place in range(good - 2, -1, -1):
                gain = weights[leaf, g, place] - named
                leans[leaf, g, place] = lean = clipped(habits[leaf, g, place] + pull * gain)
                named += lean * gain
            prizes[leaf, g] = stake - TINY - named
            values[leaf, g] = passing[g] * prizes[leaf, g]
            undecided = 1.0
            for place in range(good - 1):
                aim = undecided * leans[leaf, g, place]
                slopes[leaf, g, place] = passing[g] * (1 - aim)
                undecided -= aim
            slopes[leaf, g, good - 1] = passing[g] * (1 - undecided)


@kernel
def _value_questions(deals: Deals, nodes: Nodes, work: Work, root: int, stiffness: float) -> None:
    speakers, chances, _, habits = nodes
    ends, _, weights, values, slopes, leans, _, _ = work
    places, (_, sets, good) = deals.places, weights.shape
    for node in range(ends[root] - 1, root - 1, -1):
        if speakers[node] == LEAF:
            continue
        yes, no = node + 1, ends[node + 1]
        for g in range(sets):
            own = _place(places, speakers[node], g)
            if own == good:
                pull = stiffness * LIAR_LEAN / _stake(weights, node, g)
                gain = values[no, g] - values[yes, g]
                leans[node, g, 0] = merlin = other = clipped(habits[node, g, 0] + pull * gain)
                values[node, g] = values[no, g] - other * gain
            else:
                merlin, other = chances[node, g], chances[node, sets]
                values[node, g] = values[yes, g] + values[no, g]
            for place in range(good):
                chance = merlin if place == own else other
                slope = slopes[no, g, place]
                slopes[node, g, place] = slope + chance * (slopes[yes, g, place] - slope)


@inlined
def _place(places: Indices, speaker: int, g: int) -> int:
    """A coin is like a good player who is never Merlin."""
    return COIN if speaker == COIN else places[speaker, g]


@inlined
def _stake(weights: Floats, node: int, g: int) -> float:
    total = TINY
    for place in range(weights.shape[2]):
        total += weights[node, g, place]
    return total
