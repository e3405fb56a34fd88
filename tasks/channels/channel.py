"""What all channels share. Each is a way for two players to agree on a secret in public."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeAlias

from ..avalon.rules import DERIVE, MOST_PLAYERS, OFFICIAL, Derived
from ..contract import Impossible, Refused

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"

MOST_ROUNDS = 10_000
MOST_SECRET_BITS = 10_000


class Odds(NamedTuple):
    """The chances of one round."""

    shared: Fraction
    """That some two good players share a secret."""
    known: Fraction
    """That evil knows a given secret of two good players."""
    private: Fraction
    """That some two good players share a secret that evil does not know."""
    pair: Fraction
    """That a given two of them do, and no other pair has it too: a pad may be used only once."""


@dataclass(frozen=True, kw_only=True)
class Channel(ABC):
    """Good wins if, in `rounds` rounds, two good players get a secret that evil does not know.

    A pair combines all its secrets by XOR, so one that evil misses is enough.
    """

    players: Derived[int] = DERIVE
    evil: Derived[int] = DERIVE
    rounds: int = 1
    risk: float = 0.01
    """The chance of a leak, or of no secret at all, that the rounds needed may leave."""
    protocol: Literal["claims", "one_claim"] | None = None
    """The strategy of Avalon whose whispers are to be costed."""
    secret_bits: int = 1

    cost_unit: ClassVar[str]
    serves_every_pair: ClassVar[bool]
    """Whether a round is for the whole table, or for two chosen players."""

    def __post_init__(self) -> None:
        if self.evil is None:  # A third, rounded up, is what the official tables have.
            object.__setattr__(self, "evil", 1 if self.players is None else -(-self.players // 3))
        if self.players is None:
            self._require("evil", 1, MOST_PLAYERS - 2)
            object.__setattr__(self, "players", self.evil + 2)
        self._require("players", 3, MOST_PLAYERS)
        if not 1 <= self.evil <= self.players - 2:
            raise (Refused if self.evil < 0 else Impossible)(
                f"game.evil={self.evil}: give 1 to {self.players - 2}, so that two of the "
                f"game.players={self.players} are good"
            )
        self._require("rounds", 1, MOST_ROUNDS)
        self._require("secret_bits", 1, MOST_SECRET_BITS)
        if not 0 < self.risk < 1:
            raise Refused(f"game.risk={self.risk}: give a chance between 0 and 1, such as 0.01")
        if self.protocol and not (self.players in OFFICIAL and self.evil < self.good):
            raise Refused(
                f"game.protocol={self.protocol}: it needs a table of Avalon, with game.players "
                f"from 5 to 10 and most of them good, not {self.players} with {self.evil} evil"
            )

    @property
    def good(self) -> int:
        return self.players - self.evil

    @property
    def opponent(self) -> str:
        return "eavesdropping"

    @abstractmethod
    def odds(self) -> Odds: ...

    @abstractmethod
    def cost(self) -> Fraction:
        """Of one round, in `cost_unit`."""

    def facts(self) -> dict[str, Fraction]:
        """Result columns that only this channel has."""
        return {}

    @property
    @abstractmethod
    def draws_per_round(self) -> int: ...

    @abstractmethod
    def play(self, draws: Array) -> Array:
        """For each row of uniform draws, whether that round gives good a private secret."""

    def _require(self, key: str, least: float, most: float) -> None:
        if not least <= (value := getattr(self, key)) <= most:
            raise Refused(f"game.{key}={value}: give a number from {least:,} to {most:,}")


def as_typed(number: float) -> Fraction:
    """
    >>> as_typed(0.1)
    Fraction(1, 10)
    """
    return Fraction(str(number))
