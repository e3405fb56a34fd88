"""The parameters of Mafia's strategies and tasks, as a user gives them."""

from dataclasses import dataclass
from math import isqrt
from typing import Literal

from ..contract import Refused
from ..sampling import Sample
from .village import Setup, Village


@dataclass(frozen=True, kw_only=True)
class Cabal:
    """The cop checks players in hiding, then sends the cleared ones his list and is lynched.

    His death proves the list true. The cleared players, the cabal, then win each secret vote and
    lynch outside their ranks for as long as they outnumber the mafia.
    """

    name = "cabal"
    reveal: int | Literal["sqrt", "best", "adaptive"] = "sqrt"
    """Hidden rounds: a number, `sqrt_rounds`, the best number, or until the cop's list is ripe."""
    lynch_found: bool = False
    """The cabal first lynches the mafia that the cop has found."""
    play_on: bool = False
    """If the cop dies in hiding or the cabal is outvoted, town plays on as if it had no roles."""
    hold_fire: bool = False
    """While a cop hides or the cabal rules, only a vigilante inside the cabal shoots."""

    def __post_init__(self) -> None:
        rounds = isinstance(self.reveal, int) and self.reveal >= 0
        if not rounds and self.reveal not in ("sqrt", "best", "adaptive"):
            raise Refused(
                f"strategy.reveal={self.reveal}: choose sqrt, best, adaptive, or a number of "
                "rounds from 0 up"
            )

    def hidden_rounds(self, game: Village) -> int | None:
        """None where a solver has to choose."""
        if isinstance(self.reveal, int):
            return min(self.reveal, game.players)  # No game lasts so long.
        return sqrt_rounds(game) if self.reveal == "sqrt" else None


@dataclass(frozen=True, kw_only=True)
class PublicCabal:
    """The cop hides until he has cleared most of the living, then reads out his list."""

    name = "public_cabal"
    play_on: bool = False
    """If the cop dies in hiding, town plays on as if it had no roles."""


@dataclass(frozen=True, kw_only=True)
class Against:
    opponent: str | None = None
    """`any`, or a key of `referee.OPPONENTS`. By default the mafia keep to the protocol."""


@dataclass(frozen=True, kw_only=True)
class Simulate(Against, Sample):
    pass


def skips_lynch(game: Setup, alive: int) -> bool:
    """Whether a town with no roles does better to lynch nobody today.

    Of an even and an odd table, one gets a last lynch nearer to the mafia's win. A skip moves
    town from the other to that one, and raises every later lynch's odds, so it comes at once.

    >>> [alive for alive in range(5, 10) if skips_lynch(Setup(lynch="optional"), alive)]
    [6, 8]
    """
    return game.lynch == "optional" and not game.nightless and alive % 2 == game.lead_to_win


def sqrt_rounds(game: Village) -> int:
    """The square root of players times mafia, rounded half up.

    >>> sqrt_rounds(Village(players=1000, mafia=62))
    249
    """
    return (isqrt(4 * game.players * game.mafia) + 1) // 2
