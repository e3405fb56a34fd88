"""The mediator's game in whole numbers, remembered, and through evil's eyes.

A situation is a state with evil's colouring of its seats, without those who have left. Its number
depends on its contents alone, so that no result depends on what a process did before.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from hashlib import blake2b
from itertools import product
from math import gcd, lcm, prod
from typing import Any, TypeAlias

from ..game import GOOD, SEATS, Game, Message, State
from .symmetry import Colouring, Script, follow, inverse, moved
from .turns import Mediated, empty_seats

LOST, WON = 0, 1
"""The two situations in which the game is over."""
COLOUR_BITS = 5
CACHED = 1 << 19
FEW_MOVES = 4
"""Trying so many is quicker than finding out which of them are alike."""

Number: TypeAlias = Fraction | int
Worlds: TypeAlias = Mapping[tuple[int, int], Number]
"""The weight of each history of evil and situation that the mediator holds possible."""
Belief: TypeAlias = tuple[tuple[int, int, int], ...]
"""The same, sorted, with the weights in lowest terms."""
Order: TypeAlias = tuple[int, ...]
Menu: TypeAlias = tuple[str, ...]
"""Parts of a move, such as `A check C` or `* lynch B`. A move joins one of each with commas."""
Advance: TypeAlias = tuple[Script, int, str, Number]
"""Evil's events, the situation after them, what the mediator hears, and the chance of it all."""

tally: Callable[[], defaultdict[Any, Number]] = partial(defaultdict, int)


class Rulebook:
    def __init__(self, game: Game) -> None:
        self.game, self.mediated = game, Mediated(game)
        self._codes: dict[Hashable, int] = {}
        self._values: dict[int, Any] = {}
        self._situations: dict[int, tuple[int, ...]] = {}
        self.advance = lru_cache(CACHED)(self.advance)
        self.outcomes = lru_cache(CACHED)(self.outcomes)
        self._outcomes_in_order = lru_cache(CACHED)(self._outcomes_in_order)
        self.reordered = lru_cache(CACHED)(self.reordered)
        self.uncoloured = lru_cache(CACHED)(self.uncoloured)
        self.menus = lru_cache(CACHED)(self.menus)
        self.evil_seats = lru_cache(CACHED)(self.evil_seats)
        self.hopeless = lru_cache(CACHED)(self.hopeless)
        self._seat_hashes = lru_cache(CACHED)(self._seat_hashes)
        self._ranks = lru_cache(CACHED)(self._ranks)
        self._advance_in_order = lru_cache(CACHED)(self._advance_in_order)
        self.steps = lru_cache(CACHED)(self.steps)

    def number(self, colouring: Colouring, state: State | bool) -> int:
        if isinstance(state, bool):
            return WON if state else LOST
        seats = (
            self._code(record) << COLOUR_BITS | SEATS.index(colour)
            for record, colour in zip(state.seats, colouring, strict=True)
            if record is not None
        )
        return self._numbered((self._code(state.board), *seats))

    def state(self, situation: int) -> State:
        board, *seats = self._situations[situation]
        return State(self._values[board], tuple([self._values[at >> COLOUR_BITS] for at in seats]))

    def seats(self, situation: int) -> int:
        return len(self._situations[situation]) - 1

    def _code(self, value: Hashable) -> int:
        if (code := self._codes.get(value)) is None:
            code = int.from_bytes(blake2b(repr(value).encode(), digest_size=7).digest())
            self._codes[value], self._values[code] = code, value
        return code

    def _numbered(self, parts: tuple[int, ...]) -> int:
        number = hash(parts) >> 1 | 2
        while self._situations.setdefault(number, parts) != parts:
            number += 4
        return number

    def reordered(self, situation: int, order: Order) -> int:
        parts = self._situations[situation]
        return self._numbered((parts[0], *[parts[seat + 1] for seat in order]))

    def uncoloured(self, situation: int) -> int:
        board, *seats = self._situations[situation]
        return self._numbered((board, *[at >> COLOUR_BITS << COLOUR_BITS for at in seats]))

    def evil_seats(self, situation: int) -> frozenset[int]:
        seats = enumerate(self.state(situation).seats)
        return frozenset(seat for seat, each in seats if self.game.is_evil(each.record))

    def menus(self, situation: int) -> tuple[Menu, ...]:
        if (uncoloured := self.uncoloured(situation)) != situation:
            return self.menus(uncoloured)
        menus = self.mediated.menus(self.state(situation)).items()
        return tuple(tuple(part(who, answer) for answer in answers) for who, answers in menus)

    def hopeless(self, situation: int) -> frozenset[str]:
        """Where good decides as one side, the moves that lose whatever evil does."""
        if (uncoloured := self.uncoloured(situation)) != situation:
            return self.hopeless(uncoloured)
        menus = self.menus(situation)
        if len(menus) != 1 or read_part(menus[0][0])[0] != GOOD:
            return frozenset()
        in_order, order = self.in_order(situation)
        if in_order != situation:
            return frozenset([moved_move(move, order) for move in self.hopeless(in_order)])
        return frozenset(
            move for move in menus[0] if not self.steps(*self._sorted(situation, move)[:2])
        )

    def advance(self, situation: int, move: str) -> list[Advance]:
        """All that a move can lead to, or nothing if it loses whatever evil does."""
        situation, move, order = self._sorted(situation, move)
        return [
            (script, later, "", chance)
            if later in (WON, LOST)
            else (
                script,
                self.reordered(later, _back(order, left)),
                heard_text(heard, order),
                chance,
            )
            for script, later, left, heard, chance in self._advance_in_order(situation, move)
        ]

    def outcomes(self, situation: int, move: str) -> Mapping[tuple[int, str], Number]:
        """For an uncoloured one: what follows and is heard, with its chance by evil's habits."""
        situation, move, order = self._sorted(situation, move)
        found = tally()
        for (later, left, heard), chance in self._outcomes_in_order(situation, move).items():
            if later in (WON, LOST):
                found[later, ""] += chance
            else:
                found[self.reordered(later, _back(order, left)), heard_text(heard, order)] += chance
        return dict(found)

    def _outcomes_in_order(self, situation: int, move: str) -> Mapping[tuple, Number]:
        blank, found = "A" * self.seats(situation), tally()
        for end, events, heard, chance in self.steps(situation, move):
            odds = prod([event.odds for event in events if event.options])
            by_habit = chance if odds == 1 else odds and Fraction(chance, odds)
            found[self.number(blank, end), empty_seats(end), heard] += by_habit
        return found

    def in_order(self, situation: int) -> tuple[int, Order]:
        """One situation for all its relabellings, and the order of the seats that gives it."""
        in_order, _, order = self._sorted(situation, "")
        return in_order, order

    def colours(self, situation: int) -> list[int]:
        return [seat % (1 << COLOUR_BITS) for seat in self._situations[situation][1:]]

    def _sorted(self, situation: int, move: str) -> tuple[int, str, Order]:
        """The rules are asked once for all relabellings that this sort makes equal."""
        ranks = self._ranks(self.uncoloured(situation), move)
        looks = list(zip(ranks, self._situations[situation][1:], strict=True))
        order = tuple(sorted(range(len(looks)), key=looks.__getitem__))
        return self.reordered(situation, order), moved_move(move, inverse(order)), order

    def _ranks(self, situation: int, move: str) -> list[int]:
        """Where each seat comes by its record and its part in a move. Equals share a rank."""
        records = [*self._situations[situation][1:], 0]
        own, named = _parts_by_seat(move, self.seats(situation))
        looks = [
            (records[at], own[at], [(word, records[who]) for word, who in by])
            for at, by in enumerate(named)
        ]
        return list(map(sorted(looks).index, looks))

    def _advance_in_order(self, situation: int, move: str) -> list[tuple]:
        start = "".join([SEATS[colour] for colour in self.colours(situation)])
        found = tally()
        for outcome, events, heard, chance in self.steps(self.uncoloured(situation), move):
            script, colouring = follow(start, events)
            while isinstance(outcome, bool) and script and not script[-1].size:
                script = script[:-1]  # What evil sees after its last choice is of no use to it.
            found[script, self.number(colouring, outcome), empty_seats(outcome), heard] += chance
        return [(*step, chance) for step, chance in found.items()]

    def steps(self, situation: int, move: str) -> list:
        orders = dict(map(read_part, filter(None, move.split(","))))
        steps = list(self.mediated.steps(self.state(situation), orders))
        return [] if all(step.outcome is False for step in steps) else steps

    def standard(self, worlds: Worlds) -> tuple[Belief, Order, Number]:
        """The belief in a standard order of the seats, that order, and the weights' divisor.

        Seats are sorted by a hash of all that is believed of them. Where two different seats tie,
        one belief may keep two forms, which costs time and no accuracy.
        """
        scale, weights = in_lowest_terms(worlds.values())
        by_seat = self._belief_hashes(worlds)
        order = tuple(sorted(range(len(by_seat)), key=by_seat.__getitem__))
        reordered = self.reordered
        belief = [
            (history, reordered(situation, order), weight)
            for (history, situation), weight in zip(worlds, weights, strict=True)
        ]
        return tuple(sorted(belief)), order, scale

    def moves(self, belief: Belief, menus: tuple[Menu, ...]) -> Sequence[str]:
        """One of each kind, unless there are few anyway."""
        are_few = prod(map(len, menus)) <= FEW_MOVES
        return moves_from(menus, frozenset() if are_few else self.twins(belief))

    def twins(self, belief: Belief) -> frozenset[int]:
        """The seats that get no order, and can swap with the one before without a difference."""
        hashes, found = self._belief_hashes([world[:2] for world in belief]), []
        asked = {read_part(menu[0])[0] for menu in self.menus(belief[0][1])}
        for seat in range(1, len(hashes)):
            if hashes[seat] == hashes[seat - 1] and asked.isdisjoint((seat, seat - 1)):
                swap = (*range(seat - 1), seat, seat - 1, *range(seat + 1, len(hashes)))
                swapped = [(past, self.reordered(at, swap), weight) for past, at, weight in belief]
                if tuple(sorted(swapped)) == belief:
                    found.append(seat)
        return frozenset(found)

    def _belief_hashes(self, worlds: Iterable[tuple[int, int]]) -> Sequence[int]:
        hashes = seats = 0
        for history, situation in worlds:
            packed, seats = self._seat_hashes(situation)
            hashes += packed * ((history + 1) * 0x9E3779B1 >> 8 & 0xFFFFF | 1)
        return memoryview(hashes.to_bytes(8 * seats, "little")).cast("Q")

    def _seat_hashes(self, situation: int) -> tuple[int, int]:
        """20 bits for each seat, 64 bits apart so one addition sums them all; and the seats."""
        board, *seats = self._situations[situation]
        whole = hash((board, *sorted(seats)))
        hashes = (hash((whole, seat, whole)) >> 20 & 0xFFFFF for seat in seats)
        return sum(value << 64 * seat for seat, value in enumerate(hashes)), len(seats)

    def all_moves(self, belief: Belief) -> Sequence[str]:
        """One of each kind, but for those that are hopeless in every world."""
        hopeless = frozenset([self.hopeless(at) for _, at, _ in belief])
        return self.moves(belief, _without(self.menus(belief[0][1]), hopeless))


rulebook_of = lru_cache(maxsize=1)(Rulebook)


@lru_cache(maxsize=1 << 16)
def _without(menus: tuple[Menu, ...], hopeless: frozenset[frozenset[str]]) -> tuple[Menu, ...]:
    everywhere = frozenset.intersection(*hopeless)
    return tuple(tuple([move for move in menu if move not in everywhere]) for menu in menus)


@lru_cache(maxsize=1 << 14)
def moves_from(menus: tuple[Menu, ...], twins: frozenset[int] = frozenset()) -> list[str]:
    """Of seats that are twins, a move names the first ones."""
    moves: list[tuple[tuple[str, ...], frozenset[int]]] = [((), frozenset())]
    for menu in menus:
        longer = (
            ((*parts, text), named.union(read_part(text)[1].seats))
            for (parts, named), text in product(moves, menu)
        )
        moves = [
            (parts, named)
            for parts, named in longer
            if all(at - 1 in named for at in named & twins)
        ]
    return [",".join(parts) for parts, _ in moves]


@lru_cache(maxsize=1 << 16)
def part(who: int, answer: Message) -> str:
    return f"{'*' if who == GOOD else SEATS[who]} {answer}"


@lru_cache(maxsize=1 << 16)
def read_part(text: str) -> tuple[int, Message]:
    who, _, answer = text.partition(" ")
    return GOOD if who == "*" else SEATS.index(who), Message.parse(answer)


@lru_cache(CACHED)
def moved_move(move: str, places: Order) -> str:
    """The move after each seat has gone to its place."""
    parts = [
        part(who if who == GOOD else places[who], moved(answer, places))
        for who, answer in map(read_part, filter(None, move.split(",")))
    ]
    return ",".join(sorted(parts))


@lru_cache(CACHED)
def _parts_by_seat(move: str, seats: int) -> tuple[list[str], list[list[tuple[str, int]]]]:
    """The word of each seat's own order, and the words and seats of the orders that name him."""
    own, named = [""] * (seats + 1), [[] for _ in range(seats)]
    for who, answer in sorted(
        map(read_part, filter(None, move.split(","))), key=lambda at: at[1].word
    ):
        own[who] = answer.word
        for seat, mark in answer.marks:
            named[seat].append((answer.word + mark, who))
    return own, named


@lru_cache(CACHED)
def _back(order: Order, left: tuple[int, ...]) -> Order:
    """The order that undoes `order`, once some of its places have been left."""
    return inverse(tuple([seat for place, seat in enumerate(order) if place not in left]))


@lru_cache(CACHED)
def heard_text(heard: tuple[tuple[Message, ...], ...], order: Order) -> str:
    turns = (sorted(str(moved(message, order)) for message in turn) for turn in heard)
    return ";".join(",".join(turn) for turn in turns)


def in_lowest_terms(weights: Collection[Any]) -> tuple[Number, Collection[int]]:
    """A factor, and the whole numbers with no common divisor that it multiplies.

    >>> in_lowest_terms([Fraction(1, 2), 3])
    (Fraction(1, 2), [1, 6])
    """
    if Fraction in map(type, weights):
        whole = lcm(*[weight.denominator for weight in weights])
        shared, parts = in_lowest_terms([at.numerator * whole // at.denominator for at in weights])
        return shared if whole == 1 else Fraction(shared, whole), parts
    shared = gcd(*weights) or 1
    return shared, weights if shared == 1 else [weight // shared for weight in weights]
