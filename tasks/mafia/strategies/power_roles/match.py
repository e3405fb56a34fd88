"""A village and the town's strategy for it, and how much work they make."""

from collections import Counter
from dataclasses import dataclass
from math import prod

from ...roles import Ability, Role
from ...village import Village

MOST_POSITIONS = 500_000
"""What `RoleMatch.positions` may be in a game that is solved."""


@dataclass(frozen=True)
class RoleMatch:
    game: Village
    has_cabal: bool = False
    """Otherwise every lynch is drawn by lot."""
    lynch_found: bool = False
    play_on: bool = False
    hold_fire: bool = False

    @property
    def cast(self) -> Counter[Role]:
        [cast] = self.game.casts
        return cast

    @property
    def actors(self) -> int:
        """The players who have a night action."""
        return self.game.players - self._with("none")

    @property
    def most_days(self) -> int:
        """No game lasts longer. A doctor may stop every night's kill."""
        return self.game.players // (1 if self._with("shield") else self.game.deaths_per_round)

    def positions(self, reveal: int | None, against_any: bool) -> float:
        """About how many the solver meets, for one reveal day or for all of them.

        The numbers are fitted to counts in some 200 random villages, where the estimate is seldom
        off by a factor of more than three.
        """
        game = self.game
        cops = self._with("check") * self.has_cabal
        guns, doctors = (0 if game.nightless else self._with(each) for each in ("attack", "shield"))
        blockers = self._with("block")
        tables = prod(count + 1 for count in self.cast.values()) * (doctors + 1)
        hidden_rounds = game.players // 2 if reveal is None else min(reveal, game.players // 2)
        lists = (1 + hidden_rounds / 2) ** (0.6 * cops + 0.7 * (guns + doctors > 0))
        nights = 2**guns * 1.6**blockers * (1 if game.repeat_shield else 2**doctors)
        exposures = game.players ** (0.4 * (blockers + (doctors > 0))) if against_any else 1
        days = game.players**0.5 if reveal is None else 1
        return 0.5 * (1 + game.nightless) * tables**1.3 * lists * nights * exposures * days

    def _with(self, ability: Ability) -> int:
        return sum(count for role, count in self.cast.items() if role.ability == ability)
