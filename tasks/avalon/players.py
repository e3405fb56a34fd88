"""What a player at the table knows, and what he does unless his strategy says otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from .agenda import FILLER, Event, Say, Whisper
from .rules import Seats, Table, members, seats


@dataclass(frozen=True)
class View:
    """All that one player knows."""

    table: Table
    seat: int
    role: str
    sees: Seats
    coins: Random = field(compare=False)
    pact: int | None
    """A random number that the evil players agreed on beforehand. Good players have none."""
    public: list[Event]
    whispers: list[tuple[str, tuple[int, ...]]]
    """For each `Whisper` so far, its topic and the message that he had from each seat."""

    def heard(self, topic: str) -> tuple[int, ...]:
        """The latest whispers on a topic."""
        return dict(self.whispers)[topic]


class Player:
    """A good player who backs the agenda's team and has nothing to say."""

    def __init__(self, view: View) -> None:
        self.view = view

    def whisper(self, turn: Whisper) -> Sequence[int]:
        """A message for each seat, his own included."""
        return [FILLER] * self.view.table.players

    def say(self, turn: Say) -> Any:
        return None

    def propose(self, backed: Seats) -> Seats:
        return backed

    def approves(self, proposed: Seats, backed: Seats) -> bool:
        return proposed == backed

    def clears(self, is_good: bool) -> bool:
        """Whether he calls good the player whom the Lady has shown him."""
        return is_good


class Evil(Player):
    """An evil player who obstructs every vote, fails every quest and names Merlin at random."""

    @property
    def good(self) -> Seats:
        """The seats not known to him as evil: the good ones, unless there is an Oberon."""
        return self.view.table.everyone & ~self.view.sees & ~(1 << self.view.seat)

    def propose(self, backed: Seats) -> Seats:
        return seats(self.view.coins.sample(range(self.view.table.players), backed.bit_count()))

    def approves(self, proposed: Seats, backed: Seats) -> bool:
        return proposed != backed

    def clears(self, is_good: bool) -> bool:
        return self.view.coins.random() < 0.5

    def fails(self, quest: int, team: Seats) -> bool:
        """Quests count from 0."""
        return True

    def name_merlin(self, good: Seats) -> int:
        """Evil has shown itself by now, Oberon too."""
        return self.view.coins.choice(members(good))
