"""All that a player can see or hear, and its words in a transcript."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from .cast import Action, Role, Side

Seat: TypeAlias = int
Seats: TypeAlias = tuple[Seat, ...]
MOST_LISTED = 30
"""A longer list of numbers or names is cut short in a transcript."""


@dataclass(frozen=True)
class Card:
    role: Role
    rank: int = 0
    """Several cops are numbered from 1, so that each knows when he is the first one living."""

    def __str__(self) -> str:
        return f"{self.role.name} {self.rank}" if self.rank else f"a {self.role.name}"


@dataclass(frozen=True)
class Findings:
    """A cop's list, in the order of his checks."""

    cleared: Seats
    found: Seats

    def __str__(self) -> str:
        return f"town: {names(self.cleared)}; not town: {names(self.found)}"


@dataclass(frozen=True)
class Order:
    """Whom the cabal's leader wants lynched."""

    target: Seat

    def __str__(self) -> str:
        return f"vote for P{self.target}"


class Event:
    """Its `str` is a line of the transcript."""


@dataclass(frozen=True)
class Remark(Event):
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Dealt(Event):
    seat: Seat
    card: Card
    partners: Seats
    """The mafia know each other."""

    def __str__(self) -> str:
        return f"P{self.seat} is {self.card}."


@dataclass(frozen=True)
class Dawn(Event):
    day: int
    alive: int

    def __str__(self) -> str:
        return f"\nDay {self.day}, {self.alive} alive"


@dataclass(frozen=True)
class Dusk(Event):
    night: int

    def __str__(self) -> str:
        return f"\nNight {self.night}"


@dataclass(frozen=True)
class Claim(Event):
    seat: Seat
    published: Findings | None

    def __str__(self) -> str:
        aloud = f" His list is: {self.published}." if self.published else ""
        return f"P{self.seat} claims to be a cop and asks to be lynched.{aloud}"


@dataclass(frozen=True)
class Envelopes(Event):
    """Who sends a sealed note to whom. Nobody else can tell a written note from a blank one."""

    addressed: tuple[tuple[Seat, Seats], ...]
    alive: int

    def __str__(self) -> str:
        if any(len(recipients) < self.alive for _, recipients in self.addressed):
            routes = (f"P{sender} to {names(to)}" for sender, to in self.addressed)
            return f"Sealed notes pass from {'; '.join(routes)}."
        senders = [sender for sender, _ in self.addressed]
        who = "everyone" if len(senders) == self.alive else names(senders)
        return f"Sealed notes pass from {who} to everyone."


@dataclass(frozen=True)
class Note(Event):
    sender: Seat
    text: Findings | Order

    def __str__(self) -> str:
        return f'P{self.sender}\'s note reads "{self.text}".'


@dataclass(frozen=True)
class Tally(Event):
    """The secret vote: how many votes each player got, most first, and not from whom."""

    votes: tuple[tuple[Seat, int], ...]

    def __str__(self) -> str:
        counts = _listed(f"{count} for P{seat}" for seat, count in self.votes)
        return f"Secret vote: {counts if self.votes else 'everyone abstains'}."


@dataclass(frozen=True)
class Lot(Event):
    """Numbers that all players announce at once. Their sum picks one of the candidates."""

    numbers: tuple[int, ...]
    candidates: Seats

    @property
    def drawn(self) -> Seat:
        return self.candidates[sum(self.numbers) % len(self.candidates)]

    def __str__(self) -> str:
        total, size = sum(self.numbers), len(self.candidates)
        return (
            f"The numbers {_listed(map(str, self.numbers))} add up to {total}, which is "
            f"{total % size} mod {size}: the lot falls on P{self.drawn}."
        )


@dataclass(frozen=True)
class Vote(Event):
    """The open vote. A target of None is a vote for no lynch."""

    nominee: Seat | None
    votes_for: int
    defectors: tuple[tuple[Seat, Seat | None], ...]

    def __str__(self) -> str:
        against = "".join(
            f" P{seat} defects and votes for {_name(target)}." for seat, target in self.defectors
        )
        return f"Open vote: {self.votes_for} for {_name(self.nominee)}.{against}"


@dataclass(frozen=True)
class Attack(Event):
    target: Seat

    def __str__(self) -> str:
        return f"The mafia attack P{self.target}."


@dataclass(frozen=True)
class Aim(Event):
    seat: Seat
    action: Action
    target: Seat

    def __str__(self) -> str:
        return f"P{self.seat} {self.action.name.lower()}s P{self.target}."


@dataclass(frozen=True)
class Blocked(Event):
    seat: Seat

    def __str__(self) -> str:
        return f"P{self.seat} is blocked."


@dataclass(frozen=True)
class Checked(Event):
    target: Seat
    is_town: bool

    def __str__(self) -> str:
        return f"P{self.target} is {'town' if self.is_town else 'not town'}."


@dataclass(frozen=True)
class Death(Event):
    seat: Seat
    card: Card
    lynched: bool

    def __str__(self) -> str:
        return f"P{self.seat} is {'lynched' if self.lynched else 'killed'}, and was {self.card}."


@dataclass(frozen=True)
class End(Event):
    winner: Side | None
    reason: str

    def __str__(self) -> str:
        return f"\n{_WINS[self.winner]}: {self.reason}."


_WINS = {
    Side.TOWN: "Town wins",
    Side.MAFIA: "The mafia win",
    Side.SERIAL_KILLERS: "The serial killers win",
    None: "Town loses",
}


def opening(cast: Mapping[Role, int]) -> Remark:
    def counted(name: str, count: int) -> str:
        plural = {"townsperson": "townspeople", "mafioso": "mafiosi"}.get(name, f"{name}s")
        return f"{count} {name if count == 1 else plural}"

    roles = ", ".join(counted(role.name, count) for role, count in cast.items())
    return Remark(f"{sum(cast.values())} players sit down: {roles}.")


def names(seats: Iterable[Seat]) -> str:
    return _listed(map(_name, seats)) or "nobody"


def _name(seat: Seat | None) -> str:
    return "no lynch" if seat is None else f"P{seat}"


def _listed(words: Iterable[str]) -> str:
    every = list(words)
    if len(every) > MOST_LISTED:
        return f"{', '.join(every[:MOST_LISTED])} and {len(every) - MOST_LISTED} more"
    return ", ".join(every)
