"""The mediator's game in arrays, for a compiled search: each situation once, up to relabelling.

A bundle is some messages, such as a move or all that is heard after it. It has a name under any
labels for the seats. With each seat's own label that name tells moves and news apart, and with
evil's colours it stands for evil's key.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, permutations, product
from math import lcm
from typing import NamedTuple

import numpy as np

from ..bounds.hashing import Index, Ints, mix, name_of, plus
from ..game import GOOD, SEATS, Message
from ..jit import inlined, kernel
from ..mediator.rulebook import LOST, WON, Number, Order, Rulebook, moves_from, read_part
from ..mediator.turns import Event, Step, empty_seats, signed
from .sequence_form import Floats

SIGHT, CHOICE, LEAVING = range(3)
"""The kinds of evil's events."""
WORD, SEAT, MARK, RANK = range(4)
"""The columns of `marks`. A message is a row for each mark, and then a row with its word."""
END_OF_MESSAGE = -1


class Arrays(NamedTuple):
    """A bundle is a range of `marks`, and takes two columns wherever it is held."""

    marks: Ints
    situations: Ints
    """The range of each one's moves, and its number of seats. LOST and WON come first."""
    values: Floats
    """The most that each wins against habit, for a mediator who knows it."""
    moves: Ints
    """A bundle, and the range of its steps."""
    cells: Ints
    """An `Index` that finds a move from its situation and its name."""
    prospects: Floats
    """For a move: 1 if it can win; the most that it wins against habit; what random play wins."""
    steps: Ints
    """The bundle that is heard, the range of evil's events, the next situation, and its seats."""
    chances: Floats
    """A step's chance, and that of evil's choices in it by habit."""
    events: Ints
    """Its kind, its odds, and the range of its spellings."""
    spellings: Ints
    """An event's messages as a bundle, in each of the orders that its key might have."""


@inlined
def name_of_bundle(marks: Ints, begin: int, end: int, labels: Ints, row: int, offset: int) -> int:
    """Seat s has the label `labels[row, offset + s]`."""
    name = about = 0
    for at in range(begin, end):
        if marks[at, SEAT] == END_OF_MESSAGE:
            name, about = plus(name, mix(marks[at, WORD], about)), 0
        else:
            about = plus(about, mix(marks[at, MARK], labels[row, offset + marks[at, SEAT]]))
    return name


@kernel
def _name(marks: Ints, labels: Ints) -> int:
    return name_of_bundle(marks, 0, len(marks), labels, 0, 0)


def _rows(messages: Iterable[Message]) -> Iterator[tuple[int, int, int, int]]:
    for word, marks in messages:
        ranks = sorted({mark for _, mark in marks})
        yield from ((0, seat, name_of(mark), ranks.index(mark)) for seat, mark in marks)
        yield name_of(word), END_OF_MESSAGE, 0, 0


def _plain_name(messages: Iterable[Message]) -> int:
    return _name(_array(list(_rows(messages)), 4), np.arange(len(SEATS))[None])


def _parts(move: str) -> tuple[Message, ...]:
    parts = map(read_part, filter(None, move.split(",")))
    return tuple(answer if who == GOOD else signed(who, answer) for who, answer in parts)


@lru_cache(maxsize=1 << 16)
def name_of_move(move: str) -> int:
    return _plain_name(_parts(move))


@lru_cache(maxsize=1 << 16)
def name_of_key(key: str) -> int:
    """One of evil's keys, whose letters are colours."""
    name = 0
    for word, *marks in (text.split(" ") for text in key.split(",")):
        coloured = tuple((SEATS.index(mark[0]), mark[2:]) for mark in marks)
        name = mix(name, _plain_name([Message(word, coloured)]))
    return name


class Transitions:
    """Every situation that can follow some first ones, with all its moves."""

    def __init__(self, rulebook: Rulebook, firsts: frozenset[int]) -> None:
        self._rulebook, self._numbers = rulebook, {LOST: LOST, WON: WON}
        self._bundles: dict[tuple[Message, ...], tuple[int, int]] = {}
        self._values = [(0.0, 0.0), (1.0, 1.0)]
        """What each situation is worth against habit, if it is known: at best, and at random."""
        self._heights, self._denominator = [0, 0], 1
        """The most moves that can follow each, and a denominator for the chance of any step."""
        self.texts: list[str] = []
        self._rows: dict[str, list] = {field: [] for field in Arrays._fields}
        self._rows["situations"] += [(0, 0, 0)] * 2
        self.seats = max(map(rulebook.seats, firsts), default=0)
        self.place = lru_cache(1 << 18)(self.place)
        for situation in sorted(firsts):
            self.place(situation)
        rows = self._rows
        self.arrays = Arrays(
            _array(rows["marks"], 4),
            _array(rows["situations"], 3),
            np.array([most for most, _ in self._values]),
            _array(rows["moves"], 4),
            Index(rows["cells"]).cells,
            np.array(rows["prospects"], float).reshape(-1, 3),
            _array(rows["steps"], 5 + self.seats),
            np.array(rows["chances"], float).reshape(-1, 2),
            _array(rows["events"], 4),
            _array(rows["spellings"], 2),
        )

    def place(self, situation: int) -> tuple[int, Order]:
        """Its number in the arrays, and the order in which it has the seats there."""
        if situation in (WON, LOST):
            return situation, ()
        in_order, order = self._rulebook.in_order(self._rulebook.uncoloured(situation))
        if in_order not in self._numbers:
            self._numbers[in_order] = self._add(in_order)
        return self._numbers[in_order], order

    def is_last(self, situation: int) -> bool:
        """Whether each of its moves ends the game."""
        return self._heights[self.place(situation)[0]] == 1

    def unit(self, situations: Iterable[int]) -> Number:
        """A number that divides the chance of all that can follow."""
        if self._denominator == 1:
            return 1
        height = max(self._heights[self.place(situation)[0]] for situation in situations)
        return Fraction(1, self._denominator**height)

    def _add(self, situation: int) -> int:
        rulebook, rows = self._rulebook, self._rows
        blank, texts = "A" * rulebook.seats(situation), moves_from(rulebook.menus(situation))
        futures = [
            [(step, *self.place(rulebook.number(blank, step.outcome))) for step in steps]
            for steps in (rulebook.steps(situation, move) for move in texts)
        ]
        number, first = len(self._values), len(self.texts)
        for move, future in zip(texts, futures, strict=True):
            begin, most, at_random = len(rows["steps"]), 0.0, 0.0
            for step, later, order in future:
                chance = self._add_step(step, later, order)
                most += chance * self._values[later][0]
                at_random += chance * self._values[later][1]
            rows["moves"].append((*self._bundle(_parts(move)), begin, len(rows["steps"])))
            rows["cells"].append(mix(number, name_of_move(move)))
            rows["prospects"].append((bool(future), most, at_random))
        self.texts += texts
        _, mosts, at_randoms = zip(*rows["prospects"][first:], strict=True)
        self._values.append((max(mosts), sum(at_randoms) / len(texts)))
        laters = (later for future in futures for _, later, _ in future)
        self._heights.append(1 + max((self._heights[later] for later in laters), default=0))
        rows["situations"].append((first, len(self.texts), len(blank)))
        return number

    def _add_step(self, step: Step, later: int, order: Order) -> float:
        """Its chance against habit."""
        rows, by_habit = self._rows, 1.0
        first = len(rows["events"])
        for event in step.events:
            spellings = list(map(self._bundle, _spellings(event)))
            kind = LEAVING if event.left else CHOICE if event.options else SIGHT
            begin = len(rows["spellings"])
            rows["spellings"] += spellings
            rows["events"].append((kind, event.odds, begin, begin + len(spellings)))
            if kind == CHOICE:
                by_habit *= event.odds and 1 / event.odds
        turns = enumerate(step.heard)
        heard = tuple(Message(f"{at};{word}", marks) for at, turn in turns for word, marks in turn)
        left = empty_seats(step.outcome)
        seated = [seat for seat in range(self.seats) if seat not in left]
        seats = [seated[seat] for seat in order] + [0] * (self.seats - len(order))
        rows["steps"].append((*self._bundle(heard), first, len(rows["events"]), later, *seats))
        rows["chances"].append((step.chance, by_habit))
        self._denominator = lcm(self._denominator, step.chance.denominator)
        return step.chance * by_habit

    def _bundle(self, messages: tuple[Message, ...]) -> tuple[int, int]:
        if messages not in self._bundles:
            begin = len(self._rows["marks"])
            self._rows["marks"] += _rows(messages)
            self._bundles[messages] = begin, len(self._rows["marks"])
        return self._bundles[messages]


_transitions_from = lru_cache(maxsize=1)(Transitions)


def transitions_from(rulebook: Rulebook, situations: Iterable[int]) -> Transitions:
    """The components of a game often start alike, and then they share these."""
    plain = set(map(rulebook.uncoloured, set(situations) - {WON, LOST}))
    return _transitions_from(rulebook, frozenset(rulebook.in_order(each)[0] for each in plain))


def _spellings(event: Event) -> list[tuple[Message, ...]]:
    """A key has the messages by their words, and those with one word by evil's colours."""
    if event.left:
        return [(Message.about("", *event.left),)]
    by_word = groupby(sorted(event.messages), key=lambda message: message.word)
    return [sum(each, ()) for each in product(*(permutations(same) for _, same in by_word))]


def _array(rows: Sequence[Sequence[int]], width: int) -> Ints:
    return np.array(rows, np.int64).reshape(-1, width)
