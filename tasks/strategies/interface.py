"""A strategy for each side of the mediator's game, from one move of the mediator to the next.

A strategy has no state: what it remembers is a `Mind`, which is a value. Seats keep their numbers
throughout, and messages are those of `mediator.turns`, whose `Step` holds all that either side
learns between two moves.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ..game import GOOD, Game, Message, State
from ..mediator.opening import root_order
from ..mediator.silence import Convention, Reports
from ..mediator.symmetry import (
    EMPTY,
    Colouring,
    Line,
    Script,
    canonical,
    follow,
    inverse,
    moved,
    refine,
)
from ..mediator.turns import Event, Mediated, Move, signer, unsigned

Heard: TypeAlias = tuple[tuple[Message, ...], ...]
"""For each turn, what all see, and then the signed reports that are not blank."""


class Mind(NamedTuple):
    """All that a strategy remembers."""

    gist: Any
    """What belongs to no seat. None is a mediator that has no plan left."""
    labels: tuple[Any, ...]
    """One for each seat, or None once it is empty. Seats with equal labels are treated alike."""


class Choice(NamedTuple):
    """It stands for all that differ from it only in seats that had equal labels: see `by_lot`."""

    chance: Fraction
    messages: Move
    """Good's answer and each claimant's order, or each liar's claim. They are not signed."""
    mind: Mind


class Mediator(ABC):
    pauses_in_public = False
    mediated: Mediated
    """The game that it plays. It moves after the claims, and then wherever this pauses."""

    @abstractmethod
    def conventions(self) -> Mapping[Convention, Fraction]: ...

    @abstractmethod
    def opening(
        self, convention: Convention, public: Message, reports: Reports, left: Sequence[int]
    ) -> Mapping[Mind, Fraction]:
        """Where it stands after the first claims, given the seats that are empty by then."""

    @abstractmethod
    def moves(self, mind: Mind) -> Sequence[Choice]:
        """None if it has no plan left."""

    @abstractmethod
    def after(self, mind: Mind, heard: Heard, left: Sequence[int]) -> Mind:
        """From the mind of a choice."""

    def is_sure(self, mind: Mind) -> bool:
        """Whether it is known to win from the mind of a choice, whatever evil does."""
        return False


class Evil(ABC):
    """`events` are all since its last mind: since the claims or a pause, or else since the deal."""

    pauses_in_public = False

    def __init__(self, game: Game) -> None:
        self.game = game
        state = next(iter(game.deals())).state
        assert isinstance(state, State)
        self._seats = len(state.seats)

    def chances(
        self, mind: Mind | None, events: Sequence[Event], options: Sequence[Event]
    ) -> list[Fraction]:
        """Of each option. Before the claims there is no mind."""
        if mind is None:
            scripts = [self._opened([*events, option])[0] for option in options]
            weights = [Fraction(self._weight(each), each[-1].size or 1) for each in scripts]
        else:
            weights = self._weights(mind, events, options)
        total = sum(weights)
        return [Fraction(each, total) if total else Fraction(1, len(options)) for each in weights]

    def claims(
        self, events: Sequence[Event], left: Sequence[int]
    ) -> tuple[Colouring, list[Choice]]:
        """Its labels before the first claims, and the lies that it then tells."""
        script, before = self._opened(events)
        weights, choices = self._lies(script) or {"": 1}, []
        for key, weight in weights.items():
            lies, colouring = _with_seats(key, before)
            colouring = "".join([EMPTY if at in left else own for at, own in enumerate(colouring)])
            mind = self._first_mind((*script, Line(key, 1)), colouring, events[0])
            choices.append(Choice(Fraction(weight, sum(weights.values())), lies, mind))
        return before, choices

    @abstractmethod
    def after(self, mind: Mind, events: Sequence[Event]) -> Mind:
        """At the next pause."""

    def _opened(self, events: Sequence[Event]) -> tuple[Script, Colouring]:
        """As in an opening, where a choice among options that are all alike is a lot."""
        script, colouring = follow("A" * self._seats, events)
        return tuple(Line(at.key) if at.size == at.options else at for at in script), colouring

    @abstractmethod
    def _weight(self, script: Script) -> int:
        """Of the last line's options together, before the claims."""

    @abstractmethod
    def _lies(self, script: Script) -> Mapping[str, int]:
        """The weight of each key."""

    @abstractmethod
    def _first_mind(self, script: Script, colouring: Colouring, deal: Event) -> Mind: ...

    @abstractmethod
    def _weights(
        self, mind: Mind, events: Sequence[Event], options: Sequence[Event]
    ) -> Sequence[Fraction | int]: ...


def _with_seats(key: str, colouring: Colouring) -> tuple[Move, Colouring]:
    """Lies that have this key, and the colouring after them.

    >>> lies, colouring = _with_seats("merlin A:*- B B", "BABB")
    >>> str(lies[1]), colouring
    ('merlin A C', 'BABC')
    """
    lies = {}
    for text in filter(None, key.split(",")):
        word, *by_colour = text.split(" ")
        marks: dict[int, str] = {}
        for mark in by_colour:
            alike = (at for at, colour in enumerate(colouring) if colour == mark[0])
            marks[next(seat for seat in alike if seat not in marks)] = mark[2:]
        lie = Message.marking(word, marks)
        lies[signer(lie)], colouring = unsigned(lie), refine(colouring, lie)[1]
    return lies, colouring


def roots_of(
    seats: int, public: Message, reports: Reports, left: Sequence[int]
) -> tuple[str, list[tuple[Colouring, tuple[int, ...]]]]:
    """The key of the root that these claims make, and each colouring and order that leads there."""
    key, in_public = refine("A" * seats, public)
    claims, colourings = canonical(in_public, reports)
    orders = (root_order(each, reports, left)[: seats - len(left)] for each in colourings)
    return f"{key};{claims}", list(zip(colourings, orders, strict=True))


def by_lot(before: Sequence[Hashable], choice: Choice, pick: Callable[[list[int]], int]) -> Choice:
    """One of the choices that a choice stands for, given the labels before it.

    `pick` draws one of some seats, and is asked no more than is needed.

    >>> lynch = Choice(Fraction(1), {GOOD: Message.about("lynch", 0)}, Mind("plan", tuple("xyyz")))
    >>> drawn = by_lot("aaab", lynch, max)
    >>> str(drawn.messages[GOOD]), "".join(drawn.mind.labels)
    ('lynch C', 'yyxz')
    """
    classes: dict[Hashable, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
    for seat, (old, new) in enumerate(zip(before, choice.mind.labels, strict=True)):
        classes[old][new].append(seat)
    places = list(range(len(before)))
    for parts in classes.values():
        *few, most = sorted(parts.values(), key=len)
        free = sorted(seat for part in parts.values() for seat in part)
        for seat in (seat for part in few for seat in part):
            places[seat] = pick(free)
            free.remove(places[seat])
        for seat, place in zip(most, free, strict=True):
            places[seat] = place
    labels = tuple([choice.mind.labels[seat] for seat in inverse(tuple(places))])
    return Choice(
        choice.chance, with_places(choice.messages, places), Mind(choice.mind.gist, labels)
    )


def with_places(move: Move, places: Sequence[int]) -> Move:
    return {who if who == GOOD else places[who]: moved(it, places) for who, it in move.items()}


def by_label(mind: Mind) -> list[int]:
    """The seats that are not empty. Of those that are alike, the first comes first."""
    seated = (seat for seat, label in enumerate(mind.labels) if label is not None)
    return sorted(seated, key=mind.labels.__getitem__)


def labelled(seats: int, labels: Iterable[tuple[int, Any]]) -> tuple[Any, ...]:
    return tuple(map(dict(labels).get, range(seats)))
