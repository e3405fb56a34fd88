"""Mafia without power roles, where nobody learns anything and a uniform lynch is optimal.

Town's chance at a dawn with n players alive, m of them mafia, obeys

    W(n, m) = m/n · W(n - 2, m - 1) + (1 - m/n) · W(n - 2, m),

as in Migdał, "A mathematical model of the Mafia game" (arXiv 1009.1031). This module sums the
recurrence in closed form. Every term is positive, so floats lose no digits at any size.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import comb, isqrt
from typing import TYPE_CHECKING, Any

from ....contract import Chance, Cost, Json, Refused, Result, Round, Rounds, ValueOf
from ....sampling import Sample, Simulation
from ...parameters import skips_lynch
from ...village import OPTIONS, Setup, Village

if TYPE_CHECKING:
    from numpy.typing import NDArray

MOST_PLAYERS = 10**9
MOST_PLAYERS_FOR_A_FRACTION = 500
MOST_PLAYERS_TO_SIMULATE = 10**7
SMALLEST_EXACT = 1e-300
"""Floats lose digits not far below this, and then become 0."""


def town_win_chance(game: Setup, alive: int, mafia: int) -> Fraction:
    """Town's chance at a dawn with no power roles left, under the house rules of `game`.

    >>> town_win_chance(Setup(), alive=9, mafia=2)
    Fraction(94, 315)
    """
    if game.mafia_have_lost(mafia):
        return Fraction(1)
    if game.mafia_have_won(alive, mafia):
        return Fraction(0)
    if game.nightless:
        return _nightless_chance(game, alive, Fraction(mafia))
    days, left = _countdown(game, alive)
    weights = [comb(2 * days, days)]
    for term in range(days):
        weights.append(weights[-1] * 2 * (days - term) // (2 * days - term))
    wins, total = _sums(game, weights, left, mafia)
    return Fraction(wins[mafia], total)


def town_win_chances(game: Setup, alive: int, most_mafia: int) -> "NDArray[Any]":
    """`town_win_chance` in floats, for each count from 0 to `most_mafia`."""
    import numpy as np

    chances = np.zeros(most_mafia + 1)
    if not game.mafia_have_won(alive, game.beaten_at + 1):
        most = min(most_mafia, (alive + game.lead_to_win - 1) // 2)
        if game.nightless:
            chances[: most + 1] = _nightless_chance(game, alive, np.arange(most + 1.0))
        else:
            days, left = _countdown(game, alive)
            # Weight s is below exp(-s(s - 1) / 4 days), so further ones are lost in rounding.
            terms = np.arange(min(days, isqrt(most**2 + 300 * days) + 2))
            ratios = np.append(1e100, 2 * (days - terms) / (2 * days - terms))
            wins, total = _sums(game, ratios.cumprod(), left, most)
            chances[: most + 1] = wins / total
    chances[: game.beaten_at + 1] = 1
    return chances


def _countdown(game: Setup, alive: int) -> tuple[int, int]:
    """The most lynches that town can get, and how many players live after as many rounds.

    Mafia who have won stay ahead whoever is lynched, so town wins if and only if the mafia are
    beaten by the end of the countdown.
    """
    alive -= skips_lynch(game, alive)
    too_few = 2 * (game.beaten_at + 1) - game.lead_to_win
    days = (alive - too_few + 1) // 2
    return days, alive - 2 * days


def _sums(game: Setup, weights: Any, left: int, most_mafia: int) -> tuple[Any, Any]:
    """Town's chance for each count of mafia, as numerators over one denominator.

    After d days that leave e players, j of m mafia are alive with a chance proportional to

        C(m, j) · Σ w(s) · C(s - m + e, e - j)   over s ≥ m - j,   where w(s) = 2^s · C(2d - s, d).

    (A round acts on x^town as (z + d/dx) / x, with z marking a catch, and Lagrange inversion gives
    the coefficients of its d-th power.) That sum is the tail sum of w, taken e - j + 1 times, and
    m = j = 0 gives the denominator.
    """
    import numpy as np

    exact = isinstance(weights[0], int)
    tails = np.zeros(max(len(weights), most_mafia + 1), object if exact else float)
    tails[: len(weights)] = weights
    for _ in range(left):
        tails = tails[::-1].cumsum()[::-1]
    none_alive = tails[::-1].cumsum()[::-1]
    wins = none_alive[: most_mafia + 1].copy()
    if game.white_flag:
        wins[1:] += np.arange(1, most_mafia + 1) * tails[:most_mafia]
    return wins, none_alive[0]


def _nightless_chance(game: Setup, alive: int, mafia: Any) -> Any:
    """Bertrand's ballot theorem: counted from the last to be lynched, town must stay ahead.

    A white flag saves the games that the mafia would first win with one of them left. `mafia` is
    a fraction or an array.
    """
    town, lead = alive - mafia, game.lead_to_win
    margin = town - mafia + lead
    chance = margin / (town + 1 if lead else alive)
    if game.white_flag:
        chance += margin * mafia / (alive * (alive - 1)) * (1 if lead else 2 * town / (alive - 2))
    return chance


@dataclass(frozen=True)
class UniformChance:
    """The shard that solves one village: a fraction as text, or a float."""

    kind = "mafia_uniform"
    version = 1
    game: Village

    def cost(self) -> Cost:
        terms = 60 * isqrt(self.game.players)
        return Cost(3e-5 + 2e-8 * terms, memory=64 * terms)

    def run(self) -> Json:
        game, alive = self.game, self.game.at_first_dawn
        if game.nightless or game.players <= MOST_PLAYERS_FOR_A_FRACTION:
            return str(town_win_chance(game, alive, game.mafia))
        if game.mafia**2 > 1700 * alive:  # The chance is below the smallest float.
            return 0.0
        return float(town_win_chances(game, alive, game.mafia)[-1])


@dataclass(frozen=True)
class Solution:
    """The task of solving a village with no power roles."""

    game: Village
    value_of: ValueOf

    def __post_init__(self) -> None:
        self.game.require("random", *OPTIONS)
        if self.game.players > MOST_PLAYERS:
            raise Refused(
                f"game.players={self.game.players}: a game without power roles is solved for at "
                f"most {MOST_PLAYERS:,} players"
            )

    def rounds(self) -> Rounds[Result]:
        [chance] = yield Round([UniformChance(self.game)])
        if isinstance(chance, str):
            found = Chance.exact(Fraction(chance), value_of=self.value_of, against="any")
        elif chance < SMALLEST_EXACT:
            found = Chance.bounded(0, SMALLEST_EXACT, value_of=self.value_of, against="any")
        else:
            found = Chance.exact(chance, value_of=self.value_of, against="any")
        assumptions = self.game.assumptions
        return Result(found, {"assumes": "; ".join(assumptions)} if assumptions else {})


@dataclass(frozen=True)
class UniformGames:
    """The sampler of a village with no power roles."""

    kind = "mafia_uniform_games"
    version = 1
    game: Village

    def seconds_per_game(self) -> float:
        if self._leaps:
            return 2e-9 * (self.game.mafia + 1)
        return 1e-8 + 2e-10 * self.game.players / self.game.deaths_per_round

    def wins(self, stream: int, first: int, count: int) -> int:
        from . import lanes, leaps

        game, alive = self.game, self.game.at_first_dawn
        if self._leaps:
            return leaps.count_wins(game, alive - skips_lynch(game, alive), stream, first, count)
        return lanes.count_wins_without_roles(game, stream, first, count)

    @property
    def _leaps(self) -> bool:
        """Whether a table of chances per mafia count and day is small and within float range."""
        players, mafia = self.game.players, self.game.mafia
        fits = players * mafia <= 8_000_000 and mafia * players.bit_length() <= 1800
        return fits and not self.game.nightless


def simulation(game: Village, sample: Sample, seed: int, value_of: ValueOf) -> Simulation:
    game.require("random", *OPTIONS)
    if game.players > MOST_PLAYERS_TO_SIMULATE:
        raise Refused(
            f"game.players={game.players}: a game without power roles is simulated for at most "
            f"{MOST_PLAYERS_TO_SIMULATE:,} players; task=solve takes up to {MOST_PLAYERS:,}"
        )
    sampler = UniformGames(game)
    return Simulation(sampler=sampler, sample=sample, seed=seed, value_of=value_of, against="any")
