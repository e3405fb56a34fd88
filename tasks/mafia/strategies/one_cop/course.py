"""The states that a hidden cop can expect at each dawn.

Each count is a sum of many small chances, so at a dawn it lies in a narrow range. The float
solvers visit only the box that these ranges span.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit import inlined, kernel
from ...village import Setup
from ..no_roles import town_win_chances
from .plan import CopPlan

Floats = NDArray[np.float64]

NEGLIGIBLE = 1e-16
"""A count that is less likely than this on some day is left out on that day."""
VANISHING = 1e-200
"""Smaller binomial chances count as 0, which keeps clear of slow subnormal floats."""
ROOM = 8
"""Spare counts on each side of a table, so that it serves for several days."""


class Box(NamedTuple):
    """For each count, its least value and one more than its greatest."""

    unchecked: tuple[int, int]
    found: tuple[int, int]
    cleared: tuple[int, int]
    mafia: tuple[int, int]

    def joined(self, other: "Box") -> "Box":
        pairs = zip(self, other, strict=True)
        return Box(*((min(one[0], two[0]), max(one[1], two[1])) for one, two in pairs))


class Chances(NamedTuple):
    """Town's chance by unchecked mafia, found mafia and cleared players, counted from `corner`."""

    values: Floats
    corner: tuple[int, int, int]

    def covering(self, box: Box) -> "Chances":
        """These chances, moved to a new table if `box` and a border around it do not fit."""
        sides = zip(box[:3], self.corner, self.values.shape, strict=True)
        if all(start < first and end < start + size for (first, end), start, size in sides):
            return self
        corner = box.unchecked[0] - ROOM, box.found[0] - ROOM, box.cleared[0] - ROOM
        values = np.zeros([end - first + 2 * ROOM for first, end in box[:3]])
        target, source = [], []
        for new, size, old, old_size in zip(
            corner, values.shape, self.corner, self.values.shape, strict=True
        ):
            first = max(new, old)
            end = max(first, min(new + size, old + old_size))
            target.append(slice(first - new, end - new))
            source.append(slice(first - old, end - old))
        values[tuple(target)] = self.values[tuple(source)]
        return Chances(values, corner)


@dataclass(frozen=True)
class Dawn:
    """A dawn that the cop has lived to see in hiding, whatever the number of mafia."""

    alive: int
    checks: int
    spared: float
    """The chance that a given mafioso has not been lynched."""
    fewest_checked: int
    checked: Floats
    """The chances that the cop has checked `fewest_checked` of the living, one more, and so on."""
    checked_mean: float
    checked_deviation: float

    def box(self, game: Setup, counts: range, negligible: float) -> Box:
        """The undecided states of games that start with any of `counts` mafia.

        Players compete for the one lynch, check and kill, so a count spreads less than it would
        among independent players. Its range is that of such a binomial, with a margin.
        """
        others, spared = self.alive - 1, self.spared
        fewest, most = counts[0], counts[-1]
        low = max(0.0, self.checked_mean - 2 * self.checked_deviation) / others
        high = min(others, self.checked_mean + 2 * self.checked_deviation) / others
        undecided = (self.alive + game.lead_to_win + 1) // 2

        def mafia_range(low: float, high: float) -> tuple[int, int]:
            end = _likely(most, spared * high, negligible)[1]
            return min(_likely(fewest, spared * low, negligible)[0], undecided), min(end, undecided)

        def cleared_range(mafia: int) -> tuple[int, int]:
            cleared = self.checked_mean * max(0.5, 1 - mafia * spared / others)
            return _likely(self.checks, cleared / max(1, self.checks), negligible)

        return Box(
            unchecked=mafia_range(1 - high, 1 - low),
            found=mafia_range(low, high),
            cleared=(cleared_range(most)[0], min(self.alive, cleared_range(fewest)[1])),
            mafia=mafia_range(1, 1),
        )


def dawns(game: Setup) -> Iterator[Dawn]:
    """Every dawn at which a game can be undecided.

    Deaths do not depend on whom the cop has checked, so the number of checked players who live
    does not depend on who is mafia, and those players are a uniform subset of the living.
    """
    others, checks, spared = game.players - 1, 0, 1.0
    fewest, checked = 0, np.ones(1)
    if game.start == "night":
        fewest, checked = _after_night(game, fewest, checked, others)
        others, checks = game.at_first_dawn - 1, 1
    while not game.mafia_have_won(others + 1, game.beaten_at + 1):
        yield Dawn(others + 1, checks, spared, fewest, checked, *_moments(fewest, checked))
        fewest, checked = _after_death(fewest, checked, others)
        fewest, checked = _after_night(game, fewest, checked, others - 1)
        spared *= 1 - 1 / others
        others, checks = others - game.deaths_per_round, checks + 1


def without_cop(game: Setup, plan: CopPlan, alive: int, most_mafia: int) -> Floats:
    """Town's chance by mafia count at a dawn with neither a hidden cop nor a ruling cabal."""
    if plan.play_on:
        return town_win_chances(game, alive, most_mafia)
    return (np.arange(most_mafia + 1) <= game.beaten_at).astype(float)


def _after_night(game: Setup, fewest: int, checked: Floats, others: int) -> tuple[int, Floats]:
    if fewest + len(checked) <= others:
        fewest += 1
    else:  # Where nobody is left to check, the count stays.
        shifted = np.append(0.0, checked[:-1])
        shifted[-1] += checked[-1]
        checked = shifted
    if game.nightless or not others:
        return fewest, checked
    return _after_death(fewest, checked, others)


def _after_death(fewest: int, checked: Floats, others: int) -> tuple[int, Floats]:
    one_of_them = np.arange(fewest, fewest + len(checked)) / others
    after = np.append(checked * one_of_them, 0.0)
    after[1:] += checked * (1 - one_of_them)
    [kept] = (after > NEGLIGIBLE**2).nonzero()
    return fewest - 1 + int(kept[0]), after[kept[0] : kept[-1] + 1]


def _moments(fewest: int, checked: Floats) -> tuple[float, float]:
    counts = np.arange(fewest, fewest + len(checked))
    mean = float((counts * checked).sum())
    return mean, float(np.sqrt(((counts - mean) ** 2 * checked).sum()))


@inlined
def chances_row(chances: Chances, unchecked: int, found: int, fewest_cleared: int) -> Floats:
    values, corner = chances
    return values[unchecked - corner[0], found - corner[1], fewest_cleared - corner[2] :]


@inlined
def found_range(box: Box, unchecked: int) -> tuple[int, int]:
    return max(box.found[0], box.mafia[0] - unchecked), min(box.found[1], box.mafia[1] - unchecked)


@kernel
def binomial(trials: int, chance: float) -> Floats:
    """The chance of each number of successes, by products, which round alike on every machine."""
    chances = np.zeros(trials + 1)
    mode = min(trials, int((trials + 1) * chance))
    chances[mode] = 1
    for count in range(mode, trials):
        ratio = (trials - count) * chance / ((count + 1) * (1 - chance))
        chances[count + 1] = chances[count] * ratio
        if chances[count + 1] < VANISHING:
            break
    for count in range(mode, 0, -1):
        ratio = count * (1 - chance) / ((trials - count + 1) * chance)
        chances[count - 1] = chances[count] * ratio
        if chances[count - 1] < VANISHING:
            break
    scale = 1 / chances.sum()
    for count in range(trials + 1):
        chances[count] *= scale
    return chances


@kernel
def _likely(trials: int, chance: float, negligible: float) -> tuple[int, int]:
    chances = binomial(trials, chance)
    first, end = 0, trials + 1
    while chances[first] < negligible:
        first += 1
    while chances[end - 1] < negligible:
        end -= 1
    return first, end
