"""The turns that good's agenda calls at the table, and the public events that come of them."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from .rules import Seats

FILLER = 0
"""The whisper of a player who has nothing to say. It takes as long as any other."""


@dataclass(frozen=True)
class Whisper:
    """Everyone whispers `bits` bits to everyone at once. The agenda learns nothing."""

    topic: str
    bits: int
    read: Callable[[int], str] | None = field(default=None, compare=False)
    """Puts a message into words, if transcripts should show it."""


@dataclass(frozen=True)
class Say:
    """One player speaks in public. The agenda learns what he said, which may be anything."""

    topic: str
    speaker: int
    about: Any = None
    """What the speaker needs to know of the question."""


@dataclass(frozen=True)
class Lottery:
    """A public draw. The agenda learns the index drawn."""

    topic: str
    weights: Sequence[float]


@dataclass(frozen=True)
class Note:
    """A conclusion that everyone draws from the public record."""

    text: str


@dataclass(frozen=True)
class Send:
    """Good backs this team for the next quest. The agenda learns whether the quest passed."""

    team: Seats


@dataclass(frozen=True)
class FindLady:
    """The agenda learns who holds the Lady of the Lake."""


@dataclass(frozen=True)
class Examine:
    """The Lady's holder examines a player. The agenda learns whether he calls him good.

    If the agenda sends a team instead, he hands her to the first player he may, and says nothing.
    """

    target: int


Turn: TypeAlias = Whisper | Say | Lottery | Note | Send | FindLady | Examine
Agenda: TypeAlias = Generator[Turn, Any, Any]


class Said(NamedTuple):
    turn: Say | Lottery
    words: Any


class Proposal(NamedTuple):
    leader: int
    team: Seats
    approvers: Seats
    is_approved: bool


class Quest(NamedTuple):
    number: int
    team: Seats
    fail_cards: int
    passed: bool


class Examination(NamedTuple):
    holder: int
    target: int
    clears: bool | None
    """None if he says nothing."""


class Assassination(NamedTuple):
    assassin: int
    target: int


Event: TypeAlias = Whisper | Note | Said | Proposal | Quest | Examination | Assassination
