"""Solving a reveal on a day that is fixed in advance, and finding the best such day.

Until the reveal, the number of living mafia and the number of living checked players are
independent (see `course.dawns`). So two short chains give the chance of every state at a dawn.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ....jit import kernel
from ...village import Village
from .course import NEGLIGIBLE, VANISHING, Box, Dawn, Floats, binomial, dawns, without_cop
from .plan import CopPlan
from .rule import Worth, worth_of_reveals, worth_row


class Hiding(NamedTuple):
    """A dawn of a cop who has not revealed."""

    settled: float
    """Town's chance from the games that are over or have lost their cop."""
    mafia: Floats
    """The chance of each count of mafia in the other games."""


def solve(game: Village, plan: CopPlan) -> tuple[int, float]:
    """The number of hidden rounds, the fewest if several are best, and town's chance."""
    course, hiding = list(dawns(game)), list(_hiding(game, plan))
    never = len(course)
    if isinstance(plan.reveal, int):
        chances = _by_day(game, plan, course, hiding, [min(plan.reveal, never)])
    else:
        # A day is worth no more than if every reveal on it won, which rules out most late ones.
        early, late = range(never // 2 + 1), range(never // 2 + 1, never + 1)
        chances = _by_day(game, plan, course, hiding, early)
        to_beat = max(chances.values())
        hopeful = [day for day in late if hiding[day].settled + hiding[day].mafia.sum() > to_beat]
        chances |= _by_day(game, plan, course, hiding, hopeful)
    best = max(chances, key=chances.__getitem__)
    return best, min(1.0, chances[best])


def _by_day(
    game: Village, plan: CopPlan, course: list[Dawn], hiding: list[Hiding], days: Sequence[int]
) -> dict[int, float]:
    chances, boxes = {}, {}
    for day in days:
        chances[day] = hiding[day].settled
        if day == len(course):
            break
        box = course[day].box(game, range(game.mafia, game.mafia + 1), NEGLIGIBLE)
        if box.mafia[0] < box.mafia[1]:
            boxes[day] = box
        if 2 * box.cleared[0] > course[day].alive:
            break  # A reveal now wins for certain, so no later one is better.
    for day, worth in worth_of_reveals(game, plan, boxes) if boxes else ():
        chances[day] += _worth_of_reveal(course[day], hiding[day].mafia, boxes[day], worth)
    return chances


def _hiding(game: Village, plan: CopPlan) -> Iterator[Hiding]:
    """For each dawn, and for one after the last."""
    counts = np.arange(game.mafia + 1)
    mafia, settled = (counts == game.mafia).astype(float), 0.0
    alive, lynch = game.players, game.start == "day"
    while True:
        cop_dead = np.zeros_like(mafia)
        if lynch:
            mafia[2 * counts >= alive + game.lead_to_win] = 0
            yield Hiding(settled, mafia)
            if game.mafia_have_won(alive, game.beaten_at + 1):
                return
            cop_dead, caught = mafia / alive, mafia * counts / alive
            mafia, alive = mafia - cop_dead - caught + np.roll(caught, -1), alive - 1
            settled, mafia[game.beaten_at] = settled + float(mafia[game.beaten_at]), 0
        if not game.nightless:
            killed = mafia / np.maximum(alive - counts, 1)
            mafia, cop_dead, alive = mafia - killed, cop_dead + killed, alive - 1
        settled += float((cop_dead * without_cop(game, plan, alive, game.mafia)).sum())
        lynch = True


def _worth_of_reveal(dawn: Dawn, mafia: Floats, box: Box, worth: Worth) -> float:
    """The checked players are a uniform subset, so the found among them are hypergeometric.

    That is a product of two binomials over a third, for any chance of being checked.
    """
    others, fewest = dawn.alive - 1, dawn.fewest_checked
    share = (dawn.checked_mean + 1) / (others + 2)
    weights = np.zeros(others + box.found[1] + 1)
    independent = binomial(others, share)[fewest : fewest + len(dawn.checked)]
    weights[fewest : fewest + len(dawn.checked)] = dawn.checked / np.maximum(independent, VANISHING)
    return _expected(mafia, weights, others, share, box, worth)


@kernel
def _expected(
    mafia_chances: Floats, weights: Floats, others: int, share: float, box: Box, worth: Worth
) -> float:
    total, (fewest, end) = 0.0, box.cleared
    for mafia in range(*box.mafia):
        found_chances, cleared_chances = binomial(mafia, share), binomial(others - mafia, share)
        by_cleared = np.zeros(max(0, min(end, others - mafia + 1) - fewest))
        first_found = max(box.found[0], mafia + 1 - box.unchecked[1])
        for found in range(first_found, min(box.found[1], mafia + 1 - box.unchecked[0])):
            chances = worth_row(worth, box, mafia - found, found, fewest)
            weight = weights[found + fewest :]
            for index in range(len(by_cleared)):
                by_cleared[index] += found_chances[found] * weight[index] * chances[index]
        given_mafia = 0.0
        for index in range(len(by_cleared)):
            given_mafia += cleared_chances[fewest + index] * by_cleared[index]
        total += mafia_chances[mafia] * given_mafia
    return total
