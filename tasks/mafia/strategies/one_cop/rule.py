"""What a reveal is worth: the cabal's rule, solved backwards from the last day."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit import inlined, kernel
from ...village import Setup
from .course import Box, Floats, without_cop
from .plan import CopPlan


class Worth(NamedTuple):
    """Town's chance if the cop reveals at a dawn, for the states of a box."""

    rows: Floats
    """Each holds the chances by the number of cleared players, from `fewest_cleared`."""
    row_of: NDArray[np.int64]
    """By unchecked and found mafia, from the box's corner."""
    fewest_cleared: int


@inlined
def worth_row(worth: Worth, box: Box, unchecked: int, found: int, fewest_cleared: int) -> Floats:
    row = worth.row_of[unchecked - box.unchecked[0], found - box.found[0]]
    return worth.rows[row, fewest_cleared - worth.fewest_cleared :]


def worth_of_reveals(
    game: Setup, plan: CopPlan, boxes: Mapping[int, Box]
) -> Iterator[tuple[int, Worth]]:
    """For each day of `boxes`, last to first. A `Worth` is overwritten when the next is made."""
    hull = reduce(Box.joined, boxes.values())
    most_mafia, step = hull.mafia[1] - 1, game.deaths_per_round
    # By mafia and cleared, with no found mafioso to lynch. Entries past a majority stay at 1.
    dawn, dusk = np.ones((2, most_mafia + 1, hull.cleared[1]))
    # The order of lynches matters only to a cabal that can rule, and can be killed.
    matters = not game.nightless and any(box.cleared[1] > box.mafia[0] for box in boxes.values())
    found_first = _FoundFirst(game, boxes, hull) if plan.lynch_found and matters else None
    for day in range(game.at_first_dawn // step, min(boxes) - 1, -1):
        alive = game.at_first_dawn - step * day
        outvoted = without_cop(game, plan, alive - step, most_mafia)
        _step_back(dawn, dusk, outvoted, alive, step - 1, game.beaten_at)
        if found_first:
            found_first.step_back(day, alive, dusk, outvoted)
        if box := boxes.get(day):
            unchecked, found = np.arange(*box.unchecked)[:, None], np.arange(*box.found)
            if found_first:
                yield day, found_first.worth(day, unchecked, found)
            else:
                yield day, Worth(dusk, unchecked + found, 0)


class _FoundFirst:
    """Town's chance at a dusk of a cabal that lynches the found mafia first.

    Each day leaves one fewer of them, so `day + found` stays the same as a state is followed back.
    Indexing by that sum lets one table be updated in place.
    """

    def __init__(self, game: Setup, boxes: Mapping[int, Box], hull: Box) -> None:
        self.game = game
        self.fewest_unchecked, unchecked_end = hull.unchecked
        self.fewest_cleared = max(0, min(box.cleared[0] - box.found[1] for box in boxes.values()))
        self.reached: dict[int, Box] = {}
        day, reached = min(boxes), boxes[min(boxes)]
        while reached.found[1] > 0:
            self.reached[day] = reached
            day += 1
            found = max(0, reached.found[0] - 1), reached.found[1] - 1
            reached = reached._replace(found=found, mafia=(0, reached.mafia[1] - 1))
            reached = reached.joined(boxes.get(day, reached))
        slots = max(box.found[1] - box.found[0] for box in self.reached.values())
        cleared = hull.cleared[1] - self.fewest_cleared
        self.dusk = np.zeros((unchecked_end - self.fewest_unchecked, slots, cleared))

    def step_back(self, day: int, alive: int, dusk: Floats, outvoted: Floats) -> None:
        if reached := self.reached.get(day):
            corner = self.fewest_unchecked, self.fewest_cleared
            rules = self.game.deaths_per_round - 1, self.game.beaten_at
            _step_back_found(self.dusk, corner, reached, dusk, outvoted, day, alive, *rules)

    def worth(self, day: int, unchecked: Any, found: Any) -> Worth:
        _, slots, cleared = self.dusk.shape
        row_of = (unchecked - self.fewest_unchecked) * slots + (day + found) % slots
        return Worth(self.dusk.reshape(-1, cleared), row_of, self.fewest_cleared)


@kernel
def _step_back(
    dawn: Floats, dusk: Floats, outvoted: Floats, alive: int, kills: int, beaten_at: int
) -> None:
    """Turn tomorrow's dusk into today's, by way of tomorrow's dawn. `alive` is this morning's."""
    tomorrow = alive - 1 - kills
    counts = range(beaten_at + 1, min(len(dawn), alive // 2 + 2))
    end = min(dawn.shape[1], alive // 2 + 2)
    for mafia in counts:
        for cleared in range(min(end, max(mafia, tomorrow - mafia) + 1)):
            missed, caught = dusk[mafia, cleared], dusk[mafia - 1, cleared]
            lynch = missed + mafia / (tomorrow - cleared) * (caught - missed)
            dawn[mafia, cleared] = lynch if cleared > mafia else outvoted[mafia]
    for mafia in counts:
        _before_kill(dusk[mafia, :end], dawn[mafia], 0, alive - 1 - mafia, kills)


@kernel
def _step_back_found(
    dusk: Floats,
    corner: tuple[int, int],
    reached: Box,
    none_found: Floats,
    outvoted: Floats,
    day: int,
    alive: int,
    kills: int,
    beaten_at: int,
) -> None:
    fewest_unchecked, fewest_cleared = corner
    end = reached.cleared[1] - fewest_cleared
    dawn = np.empty(end)
    for unchecked in range(*reached.unchecked):
        for found in range(reached.found[0], min(reached.found[1], reached.mafia[1] - unchecked)):
            mafia = unchecked + found
            row = dusk[unchecked - fewest_unchecked, (day + found) % dusk.shape[1]]
            if found == 0 or mafia <= beaten_at:
                solved = none_found[mafia, fewest_cleared:]
                for index in range(end):
                    row[index] = solved[index]
                continue
            ruling = min(max(0, mafia + 1 - fewest_cleared), end)
            row[:ruling] = outvoted[mafia]
            first = max(0, ruling - 1)
            dusk_row = row[first:end]
            for index in range(len(dusk_row)):
                dawn[index] = dusk_row[index]
            _before_kill(dusk_row, dawn, fewest_cleared + first, alive - 1 - mafia, kills)


@inlined
def _before_kill(dusk: Floats, dawn: Floats, fewest: int, town: int, kills: int) -> None:
    """For rows that start at `fewest` cleared players."""
    each = kills / max(town, 1)
    dusk[0] = dawn[0]
    for index in range(1, min(len(dusk), town + 1 - fewest)):
        dusk[index] = dawn[index] + (fewest + index) * each * (dawn[index - 1] - dawn[index])
