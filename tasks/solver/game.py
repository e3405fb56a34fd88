"""What a game tells the solver: its deals, reports, moves and steps.

A trusted mediator makes all the good side's decisions. First every player reports to it in
private: the good ones the truth, the evil ones whatever they agree on. Then the mediator moves,
evil answers, and each side sees its part of the outcome, until one has won. With private messages
this has the value of the game at the table (Carminati, Zhang, Farina, Gatti and Sandholm,
"Hidden-Role Games: Equilibrium Concepts and Computation", EC 2024).

Whatever concerns seats is written as a marking, so that the solver can relabel it. The rules must
treat all seats alike.
"""

from collections.abc import Iterable, Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple, Protocol, TypeAlias

Marking: TypeAlias = str
"""One character for each seat, and `.` where there is nothing to say."""

Report: TypeAlias = Marking
"""A claim to a role: a capital on the claimant, and small letters on the seats that he names."""

Profile: TypeAlias = tuple[Report, ...]
"""All that the mediator is told at the start. Those who claim no role are left out."""

SEATS = ascii_uppercase
MOST_ACTIONS = 10_000_000
"""In one component. They take about 400 bytes each."""


class Deal(NamedTuple):
    roles: Marking
    evil_view: Marking
    """What evil knows before it reports, with capitals on its own seats."""
    honest: Profile
    """What the good players report."""


class State(NamedTuple):
    """All that the rules need to go on, hidden or not."""

    phase: int
    markings: tuple[Marking, ...]


class Event(NamedTuple):
    """Something that evil sees or does."""

    markings: tuple[Marking, ...]
    """In no order. If there are several, each must single out another of evil's claimants."""
    chosen: bool = False


class Step(NamedTuple):
    """One way in which a move of the mediator can turn out, depending on evil's choices."""

    events: tuple[Event, ...]
    outcome: State | bool
    """The next state, or whether good has won."""
    observation: str = ""
    """What the mediator learns."""
    dead: tuple[int, ...] = ()
    """The seats that leave the game. The observation must tell them."""


class Size(NamedTuple):
    """Rough counts, up to relabelling, known before any work."""

    profiles: int
    actions: int
    """The mediator's, in the component that decides the value."""


class Game(Protocol):
    """A frozen dataclass of JSON values, since it is a field of the solver's shards."""

    @property
    def size(self) -> Size: ...

    @property
    def breadths(self) -> int:
        """How many ever wider choices of moves there are. The widest is the real game."""
        ...

    @property
    def has_sure_wins(self) -> bool:
        """Whether to look for positions that the mediator wins whatever evil does."""
        ...

    def deals(self) -> Iterable[Deal]:
        """Every deal. They are equally likely, and evil's views differ only by relabelling."""
        ...

    def reports(self, seat: int) -> Sequence[Report]:
        """Every claim that a good player in this seat might make, and so an evil one may."""
        ...

    def start(self, deal: Deal, profile: Profile) -> State: ...

    def moves(self, states: Sequence[State], breadth: int) -> Iterable[str]:
        """The mediator's moves when it knows only that the game is in one of these states.

        A move has a character for each seat, and a capital in it names a seat.
        """
        ...

    def steps(self, state: State, move: str) -> Iterable[Step]: ...

    def tell_lies(self, evil_view: Marking, lies: Profile) -> str:
        """Evil's reports in words."""
        ...

    def tell_reports(self, profile: Profile) -> str:
        """What the mediator has heard, in words."""
        ...

    def tell_move(self, profile: Profile, move: str) -> str:
        """The mediator's first move, in words."""
        ...


def mark(seats: int, *marks: tuple[str, Iterable[int]]) -> Marking:
    """A marking of so many seats. A later mark covers an earlier one.

    >>> mark(5, ("M", [0]), ("x", [2, 4]))
    'M.x.x'
    """
    marking = ["."] * seats
    for character, marked in marks:
        for seat in marked:
            marking[seat] = character
    return "".join(marking)


def seats_with(marking: Marking, characters: str) -> list[int]:
    return [seat for seat, character in enumerate(marking) if character in characters]


def claimant(report: Report) -> int:
    return seats_with(report, SEATS)[0]


def seatings(cards: Marking) -> Iterator[Marking]:
    """Every different order of some cards.

    >>> list(seatings("a.."))
    ['a..', '.a.', '..a']
    """
    if not cards:
        yield ""
    for card in dict.fromkeys(cards):
        for rest in seatings(cards.replace(card, "", 1)):
            yield card + rest


def listing(words: Sequence[str]) -> str:
    """
    >>> listing(["A", "B", "C"])
    'A, B and C'
    """
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
