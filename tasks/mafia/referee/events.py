"""All that a player can see or hear, and its words in a transcript."""

from dataclasses import dataclass
from typing import TypeAlias

from ...game import NOTHING, Message
from ..roles import Role, Side
from .wording import learnt, listed, names, spoken, with_article

Seat: TypeAlias = int
Seats: TypeAlias = tuple[Seat, ...]


@dataclass(frozen=True)
class Card:
    role: Role
    rank: int = 0
    """Several cops are numbered from 1, so that each knows when he is the first one living."""

    def __str__(self) -> str:
        return f"{spoken(self.role)} {self.rank}" if self.rank else with_article(self.role)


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
class Shown(Event):
    seat: Seat
    card: Card

    def __str__(self) -> str:
        return f"P{self.seat} is shown to be {self.card}."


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
        counts = listed([f"{count} for P{seat}" for seat, count in self.votes])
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
            f"The numbers {listed(self.numbers)} add up to {total}, which is "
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
    carrier: Seat | None = None

    def __str__(self) -> str:
        send = "" if self.carrier is None else f"send P{self.carrier} to "
        return f"The mafia {send}attack P{self.target}."


@dataclass(frozen=True)
class Aim(Event):
    seat: Seat
    word: str
    target: Seat | None

    def __str__(self) -> str:
        target = "" if self.target is None else f" P{self.target}"
        return f"P{self.seat} {_DEEDS.get(self.word, f'{self.word}s')}{target}."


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
class Result(Event):
    """What the rules tell one player. His last `answer` says of whom."""

    seat: Seat
    news: Message
    answer: Message = NOTHING

    def __str__(self) -> str:
        return f"P{self.seat} learns that {learnt(self.news, self.answer)}."


@dataclass(frozen=True)
class Death(Event):
    """Nobody is told what killed a player who was not lynched."""

    seat: Seat
    card: Card | None
    lynched: bool
    by_night: bool
    side: str
    """If that is shown, and not his card."""

    def __str__(self) -> str:
        fate = "is lynched" if self.lynched else "is killed" if self.by_night else "dies too"
        shown = self.card or _SIDES.get(self.side)
        return f"P{self.seat} {fate}, and was {shown}." if shown else f"P{self.seat} {fate}."


@dataclass(frozen=True)
class End(Event):
    winner: Side | None
    reason: str

    def __str__(self) -> str:
        return f"\n{_WINS[self.winner]}: {self.reason}."


_WINS = {
    "town": "Town wins",
    "mafia": "The mafia win",
    "killer": "The serial killers win",
    None: "Town loses",
}
_SIDES = {"town": "of the town", "mafia": "of the mafia", "killer": "a killer"}
_DEEDS = {
    "watch": "watches",
    "seance": "holds a seance",
    "cure": "uses the cure",
    "read_card": "reads the card of",
    "find_cop": "looks for a cop in",
}


def _name(seat: Seat | None) -> str:
    return "no lynch" if seat is None else f"P{seat}"
