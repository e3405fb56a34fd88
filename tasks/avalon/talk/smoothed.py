"""A tree's value and gradient against an evil side that leans towards its best response.

Evil's choices put kinks in the exact value, and the best strategies sit on them. Here each choice
is a mix that leans from a habit towards the better reply. As the habits follow the leans, the value
tends to the exact one: this is the proximal method of multipliers.

Kernels use + - * / and square roots only, in a fixed order, so every CPU computes the same bits.
`g` numbers a scene, and a place is the position of one of its good players.
"""

from typing import Any, NamedTuple

import numpy as np

from ...jit import inlined, kernel
from .nodes import EVIL, LEAF, LOTS, Deals, Floats, Indices, Nodes, subtree_ends

LIAR_LEAN, ASSASSIN_LEAN = 20.0, 6.0
"""How far evil leans for a gain as large as all that is at stake, at a stiffness of 1."""
TINY = 1e-12


class Work(NamedTuple):
    """What the passes over a tree leave behind, by node and then by scene."""

    ends: Indices
    covered: Indices
    """[leaf, lot, i]: the scenes in which one of the lot's teams is good, padded like `holders`."""
    weights: Floats
    """For each deal: the chance of the good players' words so far."""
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
    count, sets, _ = shape = (len(nodes.speakers), *deals.voices.shape[1:])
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
    holders, padding = deals.holders, deals.voices.shape[1]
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
    percivals = work.weights.shape[2] // nodes.habits.shape[2]
    if percivals == 1:  # As a constant, it takes the innermost loops out of the compiled code.
        _value_leaves(nodes, work, root, stiffness, 1)
    else:
        _value_leaves(nodes, work, root, stiffness, percivals)
    _value_questions(deals, nodes, work, root, stiffness)


@kernel
def differentiate(deals: Deals, nodes: Nodes, work: Work, gradient: Floats) -> None:
    """The gradient of the evaluated tree by `chances`. It also scales the prizes by their reach."""
    speakers, chances, _, _ = nodes
    ends, covered, weights, _, slopes, leans, prizes, reach = work
    voices, (count, sets, each) = deals.voices, weights.shape
    last = gradient.shape[1] - 1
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
        for voice in range(last):
            gradient[node, voice] = 0
        for g in range(sets):
            if voices[speaker, g, 0] == EVIL:
                reach[yes, g] = reach[node, g] * leans[node, g, 0]
                reach[no, g] = reach[node, g] * (1 - leans[node, g, 0])
                continue
            reach[yes, g] = reach[no, g] = reach[node, g]
            for deal in range(each):
                slope = slopes[yes, g, deal] - slopes[no, g, deal]
                gain = reach[node, g] * weights[node, g, deal] * slope
                if voices[speaker, g, deal] == last:
                    servant += gain  # Most are, and a local adds faster than an array.
                else:
                    gradient[node, voices[speaker, g, deal]] += gain
        gradient[node, last] = servant


@kernel
def shortcut_losses(deals: Deals, nodes: Nodes, work: Work, trial: Work, lost: Floats) -> None:
    """For each node but the root, the value lost if it took the place of the question above it."""
    speakers, habits, voices = nodes.speakers, nodes.habits, deals.voices
    ends, weights, values = work.ends, work.weights, work.values
    count, sets, each = weights.shape
    parents: Any = np.zeros_like(ends)
    for question in range(count):
        if speakers[question] != LEAF:
            parents[question + 1] = parents[ends[question + 1]] = question
    for kept in range(1, count):
        for g in range(sets):
            for deal in range(each):
                trial.weights[kept, g, deal] = weights[parents[kept], g, deal]
        evaluate(deals, nodes, trial, kept, 1.0)
        lost[kept] = 0
        for g in range(sets):
            value, node = trial.values[kept, g], parents[kept]
            while node:
                above: int = parents[node]
                yes = value if node == above + 1 else values[above + 1, g]
                no = values[ends[node], g] if node == above + 1 else value
                value, node = yes + no, above
                if voices[speakers[above], g, 0] == EVIL:
                    pull = LIAR_LEAN / _stake(weights, above, g)
                    lean = clipped(habits[above, g, 0] + pull * (no - yes))
                    value = lean * yes + (1 - lean) * no
            lost[kept] += (values[0, g] - value) / (sets * each)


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
    speakers, chances, voices = nodes.speakers, nodes.chances, deals.voices
    ends, weights = work.ends, work.weights
    _, sets, each = weights.shape
    for node in range(root, ends[root]):
        speaker = speakers[node]
        if speaker == LEAF:
            continue
        yes, no = node + 1, ends[node + 1]
        for g in range(sets):
            if voices[speaker, g, 0] == EVIL:
                for deal in range(each):
                    weights[yes, g, deal] = weights[no, g, deal] = weights[node, g, deal]
                continue
            for deal in range(each):
                weight, chance = weights[node, g, deal], chances[node, voices[speaker, g, deal]]
                weights[yes, g, deal] = weight * chance
                weights[no, g, deal] = weight * (1 - chance)


@kernel
def _value_leaves(nodes: Nodes, work: Work, root: int, stiffness: float, percivals: int) -> None:
    """`percivals` is how many deals have Merlin in one place."""
    speakers, chances, _, habits = nodes
    ends, covered, weights, values, slopes, leans, prizes, _ = work
    _, sets, good = habits.shape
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
            named = _as_merlin(weights, leaf, g, good - 1, percivals)
            for place in range(good - 2, -1, -1):
                gain = _as_merlin(weights, leaf, g, place, percivals) - named
                leans[leaf, g, place] = lean = clipped(habits[leaf, g, place] + pull * gain)
                named += lean * gain
            prizes[leaf, g] = stake - TINY - named
            values[leaf, g] = passing[g] * prizes[leaf, g]
            undecided = 1.0
            for place in range(good):
                aim = undecided * leans[leaf, g, place] if place < good - 1 else undecided
                for percival in range(percivals):
                    deal = np.uint32(place * percivals + percival)
                    slopes[leaf, g, deal] = passing[g] * (1 - aim)
                undecided -= aim


@kernel
def _value_questions(deals: Deals, nodes: Nodes, work: Work, root: int, stiffness: float) -> None:
    speakers, chances, _, habits = nodes
    ends, _, weights, values, slopes, leans, _, _ = work
    voices, (_, sets, each) = deals.voices, weights.shape
    for node in range(ends[root] - 1, root - 1, -1):
        speaker = speakers[node]
        if speaker == LEAF:
            continue
        yes, no = node + 1, ends[node + 1]
        for g in range(sets):
            if voices[speaker, g, 0] == EVIL:
                pull = stiffness * LIAR_LEAN / _stake(weights, node, g)
                gain = values[no, g] - values[yes, g]
                leans[node, g, 0] = lean = clipped(habits[node, g, 0] + pull * gain)
                values[node, g] = values[no, g] - lean * gain
                for deal in range(each):
                    slope = slopes[no, g, deal]
                    slopes[node, g, deal] = slope + lean * (slopes[yes, g, deal] - slope)
                continue
            values[node, g] = values[yes, g] + values[no, g]
            for deal in range(each):
                chance, slope = chances[node, voices[speaker, g, deal]], slopes[no, g, deal]
                slopes[node, g, deal] = slope + chance * (slopes[yes, g, deal] - slope)


@inlined
def _as_merlin(weights: Floats, node: int, g: int, place: int, percivals: int) -> float:
    """The weight of the deals in which Merlin has this place."""
    total = weights[node, g, np.uint32(place * percivals)]
    for percival in range(1, percivals):
        total += weights[node, g, np.uint32(place * percivals + percival)]
    return total


@inlined
def _stake(weights: Floats, node: int, g: int) -> float:
    total = TINY
    for deal in range(weights.shape[2]):
        total += weights[node, g, deal]
    return total
