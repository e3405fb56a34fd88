"""A village and the town's strategy for it, as the fields of a shard."""

from dataclasses import dataclass

from ..roles import ROLES
from ..rules import Village


@dataclass(frozen=True)
class Match:
    game: Village
    has_cabal: bool = False
    """Otherwise every lynch is drawn by lot."""
    lynch_found: bool = False
    play_on: bool = False
    hold_fire: bool = False

    @property
    def actors(self) -> int:
        """The players who have a night action."""
        return sum(getattr(self.game, role.key) for role in ROLES if role.key)

    @property
    def most_days(self) -> int:
        """No game lasts longer. A doctor may stop every night's kill."""
        return self.game.players // (1 if self.game.doctors else self.game.deaths_per_round)

    def positions(self, reveal: int | None, against_any: bool) -> float:
        return self.game.players**2
