"""CFR+ on a graph of states, for two sides that may forget. It proves nothing.

An edge is a step: it needs an action of the mediator, and a sequence of evil's choices within that
step. Each side learns as if both strayed now and then, so that it has an answer off the usual path.

`iterate` finds an equilibrium of the graph. But a graph lacks most of the mediator's moves, and
its equilibrium is at their mercy. So `step_from` takes evil only a little way from where it was.
"""

from typing import Any, NamedTuple

import numpy as np

from ...jit import kernel

START, WIN = 0, 1
EXPLORE, TREMBLE = 0.1, 0.001
"""The share of play that is spread over all options: by the side that learns, and by the other."""


class Edges(NamedTuple):
    """In the order of play."""

    source: Any
    target: Any
    action: Any
    sequence: Any
    chance: Any


class Side(NamedTuple):
    """For each of a side's options. Those of evil come after the ones that lead to them."""

    decision: Any
    before: Any
    """The option that leads to it within a step, or -1. Evil's option 0 is the empty sequence."""
    usual: Any
    """Its weight when the side strays."""
    regret: Any
    chance: Any
    summed: Any


@kernel
def iterate(
    edges: Edges, mediator: Side, evil: Side, states: int, done: int, iterations: int
) -> Any:
    """Gives good's chance from each state."""
    flows, values = np.zeros(states), np.zeros(states)
    for iteration in range(done + 1, done + iterations + 1):
        _match_regrets(evil, _gains(edges, mediator, evil, False, flows, values), iteration)
        _match_regrets(mediator, _gains(edges, mediator, evil, True, flows, values), iteration)
    return values


@kernel
def step_from(
    edges: Edges, mediator: Side, evil: Side, states: int, pulls: Any, iterations: int
) -> Any:
    """The same, but evil pays for leaving its present chances: their `pulls` times the entropy.

    This is a step of the proximal point method. Evil answers the mediator's average so far.
    """
    flows, values = np.zeros(states), np.zeros(states)
    anchors, stakes = evil.chance.copy(), np.zeros(len(pulls))
    for iteration in range(1, iterations + 1):
        gains = _gains(edges, mediator, evil, False, flows, values)
        means = _by_decision(evil, evil.chance * gains)
        for option in range(len(gains)):
            mean = means[evil.decision[option]]
            lead, stake = iteration * (gains[option] - mean), iteration * abs(mean)
            evil.regret[option] += lead
            stakes[option] += stake
            # The last iteration counts twice, as a guess at the next.
            lead = (evil.regret[option] + lead) / (stakes[option] + stake + 1e-300) / pulls[option]
            evil.chance[option] = anchors[option] * np.exp(min(max(lead, -20.0), 20.0))
        totals = _by_decision(evil, evil.chance)
        for option in range(len(gains)):
            evil.chance[option] /= totals[evil.decision[option]]
            evil.summed[option] += iteration**2 * evil.chance[option]
        _match_regrets(mediator, _gains(edges, mediator, evil, True, flows, values), iteration)
    return values


@kernel
def _straying(side: Side, share: float) -> Any:
    """The chance of each option, with those before it in its step."""
    chances = by_lot(side)
    for option in range(len(chances)):
        own = side.chance[option] + share * (chances[option] - side.chance[option])
        chances[option] = own * (chances[side.before[option]] if side.before[option] >= 0 else 1.0)
    return chances


@kernel
def by_lot(side: Side) -> Any:
    return side.usual / _by_decision(side, side.usual)[side.decision]


@kernel
def _by_decision(side: Side, numbers: Any) -> Any:
    totals = np.zeros(side.decision.max() + 1)
    for option in range(len(numbers)):
        totals[side.decision[option]] += numbers[option]
    return totals


@kernel
def _flow(edges: Edges, moves: Any, plots: Any, flows: Any) -> None:
    source, target, action, sequence, chance = edges
    flows[:] = 0.0
    flows[START] = 1.0
    for edge in range(len(source)):
        flows[target[edge]] += (
            flows[source[edge]] * moves[action[edge]] * plots[sequence[edge]] * chance[edge]
        )


@kernel
def _gains(
    edges: Edges, mediator: Side, evil: Side, is_mediator: bool, flows: Any, values: Any
) -> Any:
    """What each of one side's options is worth to it. Fills the states' `flows` and `values`."""
    moves = _straying(mediator, EXPLORE if is_mediator else TREMBLE)
    plots = _straying(evil, TREMBLE if is_mediator else EXPLORE)
    _flow(edges, moves, plots, flows)
    source, target, action, sequence, chance = edges
    side = mediator if is_mediator else evil
    played_moves = mediator.chance if is_mediator else moves
    played_plots = plots if is_mediator else _straying(evil, 0.0)
    gains = np.zeros(len(side.chance))
    values[:] = 0.0
    values[WIN] = 1.0
    for edge in range(len(source) - 1, -1, -1):
        value, flow = chance[edge] * values[target[edge]], flows[source[edge]]
        move, plot = played_moves[action[edge]], played_plots[sequence[edge]]
        values[source[edge]] += move * plot * value
        if is_mediator:
            gains[action[edge]] += flow * plot * value
        else:
            gains[sequence[edge]] -= flow * move * value
    for option in range(len(gains) - 1, -1, -1):
        if side.before[option] >= 0:
            gains[side.before[option]] += side.chance[option] * gains[option]
    return gains


@kernel
def _match_regrets(side: Side, gains: Any, weight: int) -> None:
    means, met = _by_decision(side, side.chance * gains), np.zeros(len(gains))
    for option in range(len(gains)):
        mean = means[side.decision[option]]
        side.regret[option] = max(side.regret[option] + weight * (gains[option] - mean), 0.0)
        met[option] = abs(mean)
    totals = _by_decision(side, side.regret)
    for option in range(len(gains)):
        total = totals[side.decision[option]]
        if total:
            side.chance[option] = side.regret[option] / total
        side.summed[option] += weight * weight * met[option] * side.chance[option]


def flows_of(edges: Edges, mediator: Side, evil: Side, states: int, straying: float) -> Any:
    """The chance of each state, and of each edge."""
    moves, plots, flows = _straying(mediator, straying), _straying(evil, straying), np.zeros(states)
    _flow(edges, moves, plots, flows)
    return flows, flows[edges.source] * moves[edges.action] * plots[edges.sequence] * edges.chance


def average(side: Side) -> Any:
    """The average strategy, or the current one at a decision that has never mattered."""
    totals = _by_decision(side, side.summed)[side.decision]
    return np.divide(side.summed, totals, out=side.chance.copy(), where=totals > 0)
