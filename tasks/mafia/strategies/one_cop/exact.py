"""The one-cop strategies in fractions, one death at a time. The float solvers are its twins.

At a dawn, `alive` players live. Among them are the cop, `unchecked` mafia, mafia that he has
`found`, and town players that he has `cleared`. The mafia kill uniformly among town.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from ...village import Village
from ..no_roles import town_win_chance
from .plan import CopPlan, Ripe


class ExactSolver:
    """Town's chance at each moment of a game, under a plan whose reveal is not `best`.

    With one hidden round among five players, town wins if the first lynch hits the mafioso, as a
    cabal of one cannot outvote him:

    >>> ExactSolver(Village(players=5, mafia=1, cops=1), CopPlan(reveal=1)).at_start()
    Fraction(1, 5)
    """

    def __init__(self, game: Village, plan: CopPlan) -> None:
        self.game, self.plan = game, plan
        self.kills = game.deaths_per_round - 1
        self.hidden_dawn = cache(self._hidden_dawn)
        self.hidden_night = cache(self._hidden_night)
        self.cabal_night = cache(self._cabal_night)
        self.without_cop = cache(self._without_cop)
        self._reveals: list[tuple[int, int, int, int]] = []

    def at_start(self) -> Fraction:
        first = self.hidden_night if self.game.start == "night" else self.hidden_dawn
        return first(self.game.players, self.game.mafia, 0, 0)

    def policy(self) -> list[Ripe]:
        """The states that `at_start` has met in which an adaptive cop reveals."""
        rows: list[Ripe] = []
        for mafia, found, alive, cleared in sorted(self._reveals):
            state = mafia, found, alive, alive
            if rows and rows[-1][:4] == state and rows[-1].most_cleared == cleared - 1:
                rows[-1] = rows[-1]._replace(most_cleared=cleared)
            else:
                rows.append(Ripe(*state, cleared, cleared))
        return rows

    def _hidden_dawn(self, alive: int, unchecked: int, found: int, cleared: int) -> Fraction:
        state = alive, unchecked, found, cleared
        if self.game.mafia_have_won(alive, unchecked + found):
            return Fraction(0)
        if self.plan.reveal == "public":
            return Fraction(1) if 2 * cleared > alive else self._hide(*state)
        if self.plan.reveal == "adaptive":
            reveal, hide = self._reveal(*state), self._hide(*state)
            if reveal > hide:
                self._reveals.append((unchecked + found, found, alive, cleared))
            return max(reveal, hide)
        day = (self.game.at_first_dawn - alive) // self.game.deaths_per_round
        return self._reveal(*state) if day == self.plan.reveal else self._hide(*state)

    def _hide(self, alive: int, unchecked: int, found: int, cleared: int) -> Fraction:
        """A uniform lynch."""
        mafia, night = unchecked + found, self.hidden_night
        return _average(
            (1, lambda: self.without_cop(alive - 1 - self.kills, mafia)),
            (unchecked, lambda: night(alive - 1, unchecked - 1, found, cleared)),
            (found, lambda: night(alive - 1, unchecked, found - 1, cleared)),
            (cleared, lambda: night(alive - 1, unchecked, found, cleared - 1)),
            (alive - 1 - mafia - cleared, lambda: night(alive - 1, unchecked, found, cleared)),
        )

    def _hidden_night(self, alive: int, unchecked: int, found: int, cleared: int) -> Fraction:
        """The cop checks a player, if any is left to check."""
        if self.game.mafia_have_lost(unchecked + found):
            return Fraction(1)
        unchecked_town = alive - 1 - unchecked - found - cleared
        if not unchecked + unchecked_town:
            return self._hidden_kill(alive, unchecked, found, cleared)
        return _average(
            (unchecked, lambda: self._hidden_kill(alive, unchecked - 1, found + 1, cleared)),
            (unchecked_town, lambda: self._hidden_kill(alive, unchecked, found, cleared + 1)),
        )

    def _hidden_kill(self, alive: int, unchecked: int, found: int, cleared: int) -> Fraction:
        mafia, dawn = unchecked + found, self.hidden_dawn
        if not self.kills:
            return dawn(alive, unchecked, found, cleared)
        return _average(
            (1, lambda: self.without_cop(alive - 1, mafia)),
            (cleared, lambda: dawn(alive - 1, unchecked, found, cleared - 1)),
            (alive - 1 - mafia - cleared, lambda: dawn(alive - 1, unchecked, found, cleared)),
        )

    def _reveal(self, alive: int, unchecked: int, found: int, cleared: int) -> Fraction:
        """The cop is lynched. A cabal that does not lynch found mafia first may forget them."""
        if self.plan.lynch_found:
            return self.cabal_night(alive - 1, unchecked, found, cleared)
        return self.cabal_night(alive - 1, unchecked + found, 0, cleared)

    def _cabal_night(self, alive: int, unchecked: int, found: int, cleared: int) -> Fraction:
        mafia, dawn = unchecked + found, self._cabal_dawn
        if self.game.mafia_have_lost(mafia):
            return Fraction(1)
        if not self.kills or alive == mafia:
            return dawn(alive, unchecked, found, cleared)
        return _average(
            (cleared, lambda: dawn(alive - 1, unchecked, found, cleared - 1)),
            (alive - mafia - cleared, lambda: dawn(alive - 1, unchecked, found, cleared)),
        )

    def _cabal_dawn(self, alive: int, unchecked: int, found: int, cleared: int) -> Fraction:
        mafia, night = unchecked + found, self.cabal_night
        if cleared <= mafia:
            return self.without_cop(alive, mafia)
        if found:
            return night(alive - 1, unchecked, found - 1, cleared)
        return _average(
            (mafia, lambda: night(alive - 1, mafia - 1, 0, cleared)),
            (alive - mafia - cleared, lambda: night(alive - 1, mafia, 0, cleared)),
        )

    def _without_cop(self, alive: int, mafia: int) -> Fraction:
        return town_win_chance(self.game, alive, mafia) if self.plan.play_on else Fraction(0)


def _average(*groups: tuple[int, Callable[[], Fraction]]) -> Fraction:
    """Town's chance after a uniform choice of player, given each group's size and outcome."""
    total = sum((size * outcome() for size, outcome in groups if size), Fraction(0))
    return total / sum(size for size, _ in groups)
