"""Writing down an adaptive cop's choices while they are solved, from the last dawn to the first."""

import numpy as np
from numpy.typing import NDArray

from ....jit import kernel
from ...village import Setup
from .course import Box, Chances, chances_row, found_range
from .plan import Ripe
from .rule import Worth, worth_row

Integers = NDArray[np.int32]

UNLISTED = 1e-9
"""The policy leaves out a count on a day when it is less likely than this."""
TIE = 1e-12
"""The cop reveals only where that gains more than rounding could."""
MOST_ALIVE, FEWEST_CLEARED = map(Ripe._fields.index, ("most_alive", "fewest_cleared"))


class PolicyWriter:
    """Collects `Ripe` rows. One that has no upper limit on the cleared may span several dawns."""

    def __init__(self, game: Setup, most_mafia: int) -> None:
        self._game = game
        self._rows, self._count = np.zeros((0, len(Ripe._fields)), np.int32), 0
        self._latest = np.full((most_mafia + 1, most_mafia + 1, 2), -1, np.int32)

    def add_dawn(self, alive: int, listed: Box, hiding: Chances, box: Box, worth: Worth) -> None:
        """`hiding` holds town's chances if the cop hides today; `worth` is for the wider `box`."""
        unchecked, found, cleared = (end - first for first, end in listed[:3])
        if (most := self._count + unchecked * found * cleared) > len(self._rows):
            rows = np.zeros((2 * most, len(Ripe._fields)), np.int32)
            rows[: self._count] = self._rows[: self._count]
            self._rows = rows
        game = self._game
        day = alive, game.deaths_per_round, game.players, game.beaten_at
        self._count = _add_dawn(
            self._rows, self._count, self._latest, day, listed, hiding, box, worth
        )

    def rows(self) -> Integers:
        rows = self._rows[: self._count]
        return rows[np.lexsort((rows[:, 1], rows[:, 0]))]


@kernel
def _add_dawn(
    rows: Integers,
    count: int,
    latest: Integers,
    day: tuple[int, int, int, int],
    listed: Box,
    hiding: Chances,
    box: Box,
    worth: Worth,
) -> int:
    """`latest` holds, by mafia and found, the last open row and whether it may start lower.

    It may if it covers all the listed counts of cleared players on each of its dawns.
    """
    alive, step, players, beaten_at = day
    fewest = listed.cleared[0]
    for unchecked in range(*listed.unchecked):
        for found in range(*found_range(listed, unchecked)):
            mafia = unchecked + found
            hide = chances_row(hiding, unchecked, found, fewest)
            reveal = worth_row(worth, box, unchecked, found, fewest)
            end = min(listed.cleared[1], alive - mafia) - fewest if mafia > beaten_at else 0
            first_ripe, last_unripe = end, -1
            for at in range(end):
                ripe = reveal[at] > hide[at] + TIE
                first_ripe = min(first_ripe, at if ripe else end)
                last_unripe = max(last_unripe, -1 if ripe else at)
            for at in range(first_ripe, last_unripe):  # Rarely, a longer list is worth a wait.
                if reveal[at] > hide[at] + TIE:
                    rows[count] = mafia, found, alive, alive, fewest + at, fewest + at
                    count += 1
            if last_unripe + 1 >= end:
                continue
            start = fewest + last_unripe + 1
            row, may_lower = latest[mafia, found, 0], latest[mafia, found, 1]
            follows = row >= 0 and rows[row, MOST_ALIVE] == alive - step
            gap = rows[row, FEWEST_CLEARED] - start
            if follows and (gap == 0 or (gap > 0 and may_lower)):
                rows[row, MOST_ALIVE], rows[row, FEWEST_CLEARED] = alive, start
                latest[mafia, found, 1] = may_lower and start == fewest
            else:
                rows[count] = mafia, found, alive, alive, start, players
                latest[mafia, found, 0], latest[mafia, found, 1] = count, start == fewest
                count += 1
    return count
