"""Solving a reveal that depends on the cop's list, by backward induction over his states.

One pass serves a whole range of mafia counts, as their games run through the same states.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....jit import kernel
from ...village import Setup
from .course import (
    NEGLIGIBLE,
    Box,
    Chances,
    Dawn,
    Floats,
    chances_row,
    dawns,
    found_range,
    without_cop,
)
from .plan import CopPlan
from .policy import UNLISTED, Integers, PolicyWriter
from .rule import Worth, worth_of_reveals, worth_row


class HiddenRound(NamedTuple):
    """What a hidden round depends on."""

    at_dusk: int
    kills: int
    beaten_at: int
    without_cop: Floats
    """By mafia count, at the next dawn."""


def solve(game: Setup, plan: CopPlan, counts: range) -> tuple[list[float], Integers]:
    """Town's chance for each starting count of mafia, and the rows of an adaptive cop's policy."""
    course, boxes = _course(game, counts)
    chances, policy = Chances(np.zeros((0, 0, 0)), (0, 0, 0)), PolicyWriter(game, counts[-1])

    def step_back(box: Box, at_dusk: int, lynch: bool) -> Chances:
        kills = game.deaths_per_round - 1
        cop_dead = without_cop(game, plan, at_dusk - kills, counts[-1])
        earlier = chances.covering(box)
        _hidden_round(earlier, box, HiddenRound(at_dusk, kills, game.beaten_at, cop_dead), lynch)
        return earlier

    for day, worth in _worth_of_reveals(game, plan, course, boxes):
        dawn, box = course[day], boxes[day]
        span = box.joined(boxes.get(day + 1) or _after_lynch(box))
        chances = step_back(span, dawn.alive - 1, lynch=True)
        if plan.reveal == "adaptive":
            policy.add_dawn(dawn.alive, dawn.box(game, counts, UNLISTED), chances, box, worth)
        _reveal_where_better(chances, box, worth, dawn.alive)
    if game.start == "night":
        start = Box((0, counts.stop), (0, 2), (0, 2), (counts.start, counts.stop))
        chances = step_back(start, game.players, lynch=False)
    start = chances.covering(Box((counts.start, counts.stop), (0, 1), (0, 1), (0, 0)))
    return [min(1.0, float(chances_row(start, mafia, 0, 0)[0])) for mafia in counts], policy.rows()


def _after_lynch(box: Box) -> Box:
    return Box(*((max(0, first - 1), end) for first, end in box))


def _course(game: Setup, counts: range) -> tuple[list[Dawn], dict[int, Box]]:
    """Up to the dawn by which the mafia have won, or the cleared are a majority."""
    course, boxes = [], {}
    for day, dawn in enumerate(dawns(game)):
        box = dawn.box(game, counts, NEGLIGIBLE)
        if box.mafia[0] == box.mafia[1]:
            break
        course.append(dawn)
        boxes[day] = box
        if 2 * box.cleared[0] > dawn.alive:
            break
    return course, boxes


def _worth_of_reveals(
    game: Setup, plan: CopPlan, course: list[Dawn], boxes: dict[int, Box]
) -> Iterator[tuple[int, Worth]]:
    if plan.reveal == "adaptive" and boxes:
        yield from worth_of_reveals(game, plan, boxes)
        return
    for day, box in reversed(boxes.items()):
        majority = (2 * np.arange(box.cleared[1]) > course[day].alive).astype(float)
        same_row = np.zeros([end - first for first, end in box[:2]], np.int64)
        yield day, Worth(majority[None], same_row, 0)


@kernel
def _hidden_round(chances: Chances, box: Box, rules: HiddenRound, lynch: bool) -> None:
    """Turn the chances at tomorrow's dawn into today's, or without a lynch into those at dusk.

    The kill, the check and the lynch are undone in turn for one count of unchecked mafia at a
    time, so that their tables stay in the processor's cache. Those that end in `_fewer` are for one
    unchecked mafioso fewer.
    """
    first_found, first_cleared = box.found[0] - 1, box.cleared[0] - 1
    shape = box.found[1] + 1 - first_found, box.cleared[1] + 1 - first_cleared
    before_kill, before_kill_fewer = np.zeros(shape), np.zeros(shape)
    at_dusk, at_dusk_fewer = np.zeros(shape), np.zeros(shape)
    cleared, alive = np.arange(first_cleared, box.cleared[1] + 1) * 1.0, rules.at_dusk
    for unchecked in range(*box.unchecked):
        for found in range(*found_range(box, unchecked)):
            row, mafia = found - first_found, unchecked + found
            if mafia <= rules.beaten_at:
                at_dusk[row, :] = 1
                continue
            dawn = chances_row(chances, unchecked, found, first_cleared)
            town, cop_dead = alive - mafia, rules.without_cop[mafia]
            end, each = min(box.cleared[1], town) - first_cleared, rules.kills / max(town, 1)
            for at in range(1, end):
                change = cleared[at] * (dawn[at - 1] - dawn[at]) + (cop_dead - dawn[at])
                before_kill[row, at] = dawn[at] + each * change
            for at in range(1, end):
                unchecked_town = town - 1 - cleared[at]
                checked = unchecked * before_kill_fewer[row + 1, at]
                checked += unchecked_town * before_kill[row, at + 1]
                choices = unchecked + unchecked_town
                at_dusk[row, at] = checked / choices if choices else before_kill[row, at]
        for found in range(*found_range(box, unchecked)):
            row, mafia = found - first_found, unchecked + found
            dawn = chances_row(chances, unchecked, found, first_cleared)
            town, cop_dead, each = alive + 1 - mafia, rules.without_cop[mafia], 1 / (alive + 1)
            for at in range(1, min(box.cleared[1], town) - first_cleared):
                lynched = cop_dead + unchecked * at_dusk_fewer[row, at]
                lynched += found * at_dusk[row - 1, at] + cleared[at] * at_dusk[row, at - 1]
                lynched += (town - 1 - cleared[at]) * at_dusk[row, at]
                dawn[at] = each * lynched if lynch else at_dusk[row, at]
        before_kill, before_kill_fewer = before_kill_fewer, before_kill
        at_dusk, at_dusk_fewer = at_dusk_fewer, at_dusk


@kernel
def _reveal_where_better(chances: Chances, box: Box, worth: Worth, alive: int) -> None:
    fewest = box.cleared[0]
    for unchecked in range(*box.unchecked):
        for found in range(*found_range(box, unchecked)):
            hide = chances_row(chances, unchecked, found, fewest)
            reveal = worth_row(worth, box, unchecked, found, fewest)
            for index in range(min(box.cleared[1], alive - unchecked - found) - fewest):
                hide[index] = max(hide[index], reveal[index])
