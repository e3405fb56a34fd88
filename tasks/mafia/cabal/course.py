"""The states that a hidden cop can expect at each dawn.

Each count is a sum of many small chances, so at a dawn it lies in a narrow range. The float
solvers visit only the box that these ranges span.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit import inlined, kernel
from ..rules import Setup
from ..uniform import town_win_chances
from .plan import Plan

Floats = NDArray[np.float64]

NEGLIGIBLE = 1e-16
"""A count that is less likely than this on some day is left out on that day."""


class Box(NamedTuple):
    """For each count, its least value and one more than its greatest."""

    unchecked: tuple[int, int]
    found: tuple[int, int]
    cleared: tuple[int, int]
    mafia: tuple[int, int]

    def joined(self, other: "Box") -> "Box":
        pairs = zip(self, other, strict=True)
        return Box(*((min(one[0], two[0]), max(one[1], two[1])) for one, two in pairs))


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
    lynch = game.start == "day"
    if lynch:
        yield Dawn(game.players, 0, 1.0, 0, checked, 0.0, 0.0)
    while not game.mafia_have_won(others + 2 - lynch - game.deaths_per_round, game.beaten_at + 1):
        if lynch:
            fewest, checked = _after_death(fewest, checked, others)
            spared, others = spared * (1 - 1 / others), others - 1
        fewest, checked, checks = fewest + 1, checked.copy(), checks + 1
        if fewest + len(checked) - 1 > others:  # With nobody left to check, the count stays.
            fewest, checked = fewest - 1, np.append(0.0, checked)
            checked[-2] += checked[-1]
            checked = checked[:-1]
        if not game.nightless:
            fewest, checked = _after_death(fewest, checked, others)
            others -= 1
        lynch = True
        yield Dawn(others + 1, checks, spared, fewest, checked, *_moments(fewest, checked))


def without_cop(game: Setup, plan: Plan, alive: int, most_mafia: int) -> Floats:
    """Town's chance by mafia count at a dawn with neither a hidden cop nor a ruling cabal."""
    if plan.play_on:
        return town_win_chances(game, alive, most_mafia)
    return (np.arange(most_mafia + 1) <= game.beaten_at).astype(float)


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
def found_range(box: Box, unchecked: int) -> tuple[int, int]:
    return max(box.found[0], box.mafia[0] - unchecked), min(box.found[1], box.mafia[1] - unchecked)


@kernel
def binomial(trials: int, chance: float) -> Floats:
    """The chance of each number of successes, by products, which round alike on every machine."""
    chances = np.zeros(trials + 1)
    mode = min(trials, int((trials + 1) * chance))
    chances[mode] = 1
    for count in range(mode, trials):
        chances[count + 1] = chances[count] * (
            (trials - count) * chance / ((count + 1) * (1 - chance))
        )
        if chances[count + 1] < 1e-200:
            break
    for count in range(mode, 0, -1):
        chances[count - 1] = chances[count] * (
            count * (1 - chance) / ((trials - count + 1) * chance)
        )
        if chances[count - 1] < 1e-200:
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
