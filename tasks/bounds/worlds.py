"""The mediator's game in arrays: worlds, moves, and a table of what the rules make of them.

A world is a row: the board, evil's past, and a word for each seat. That word holds the mediator's
class for the seat, evil's colour for it, a note that outlasts that colour when evil forgets, and
its record. Seats are sorted, so a row stands for all its relabellings. Whoever a move names in a
class is drawn from that class by lot.
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..game import GOOD, Game, Message, State
from ..jit import kernel
from ..mediator.turns import SIGNATURE, Claimed, Event, Mediated, Step
from .hashing import Column, Index, Ints, name_of

BOARD, PAST, SHOWN, FIRST_SEAT = range(4)
"""A world's columns. `PAST` names all that evil has seen and done, or is 0 if it has forgotten.
`SHOWN` names what it never forgets: its opening and, if it takes notes, what deaths have shown."""
LOST, WON = 0, 1
"""The boards of finished games."""
EVIL, CLAIMANT = 1, 2
"""The flags in a record."""
NOTE, COLOUR, CLASS = 40, 51, 56
"""Where these start in a seat's word. The record and its two flags lie below them."""
RECORD, NOTES, COLOURS = (1 << NOTE) - 1, (1 << COLOUR - NOTE) - 1, (1 << CLASS - COLOUR) - 1
ABSENT = (1 << 63) - 1
"""The word of a seat that has been dropped. It sorts last."""
ONE = 1 << 30
"""A chance of 1, in fixed point."""
WORD, WHO, SEAT = 10, 5, 31
"""A part of a move is `word << WORD | who << WHO | target`, or 0 for none.

Seats count from 1, and `SEAT` masks one. Good as a whole is asked as 0, and 0 names nobody."""
WORD_CODES = (1 << 50) - 1
ASKING = 400
"""How much longer a step takes in the rules than in a kernel."""
MOST_STEPS = 5000
"""Of one move in one world."""

Menus: TypeAlias = tuple[tuple[int, ...], ...]
"""For each who is asked, the parts of a move that he may be given."""


def goes_on(worlds: Ints) -> Any:
    return (worlds[:, BOARD] != WON) & (worlds[:, BOARD] != LOST)


def claimants(worlds: Ints) -> Ints:
    seats = worlds[:, FIRST_SEAT:]
    return ((seats != ABSENT) & (seats & CLAIMANT != 0)).sum(axis=1)


def state_of(world: list[int]) -> tuple[int, tuple[int, ...]]:
    """The board and the records."""
    return world[BOARD], tuple([seat & RECORD for seat in world[FIRST_SEAT:] if seat != ABSENT])


def classes_of(world: list[int]) -> tuple[int, ...]:
    return tuple([seat >> CLASS for seat in world[FIRST_SEAT:] if seat != ABSENT])


@kernel
def insert(row: Ints, end: int, word: int) -> int:
    """Put a seat among the sorted ones before `end`, and give the new end."""
    place = end
    while place > FIRST_SEAT and row[place - 1] > word:
        row[place] = row[place - 1]
        place -= 1
    row[place] = word
    return end + 1


def extensions(move: tuple[int, ...], menu: Sequence[int], classes: Sequence[int]) -> list[int]:
    """The parts that can follow a move's. Within a class, a move names the first seats."""
    named = {part & SEAT for part in move}
    return [
        part
        for part in menu
        if (seat := part & SEAT) < 2 or seat - 1 in named or classes[seat - 2] != classes[seat - 1]
    ]


FIRST_NODE, FIRST_STEP = range(2)
PARENT, IS_CHOICE, FIRST_MARK, END_MARK = range(4)
LEAF, CHANCE, PUBLIC, FIRST_HEARD, END_HEARD = range(5)
MARKED, SIGNER, MARK = range(3)


class Rules(NamedTuple):
    """For each entry of the table, the tree of evil's events, and the steps at its leaves."""

    entries: Any
    """`FIRST_NODE` and `FIRST_STEP`. The next entry's are the ends."""
    nodes: Any
    """`PARENT` within the entry, `IS_CHOICE`, and evil's marks from `FIRST_MARK` to `END_MARK`."""
    steps: Any
    """`LEAF` within the entry, `CHANCE`, a name for the `PUBLIC` marks without their seats, and
    the mediator's marks from `FIRST_HEARD` to `END_HEARD`."""
    outcomes: Any
    """For each step, the board and the seats' records, with 0 for one who has left."""
    marks: Any
    """The `MARKED` seat and the `SIGNER`, or -1 for either, and a name for the `MARK`."""


class Table:
    """Asks the rules about each sorted state and move once, when it first comes up.

    An entry is left without steps if it would have too many, or once twice `budget` is spent.
    Nobody wins there, which counts against whichever strategy is tested.
    """

    def __init__(self, game: Game, budget: int) -> None:
        self.codes, self._budget = _codes_of(game), budget
        self.seats = self.codes.seats
        self.keys = Index()
        self._columns = Rules(Column(2), Column(4), Column(5), Column(1 + self.seats), Column(3))
        self._columns.entries.extend([(0, 0)])
        self.work = 0
        """The steps taken so far. One that the rules had to be asked for counts many times."""
        self._asking = 0

    @property
    def playing(self) -> int:
        """The work that doing it all again would take, now that the rules have been asked."""
        return self.work - self._asking

    @property
    def rules(self) -> Rules:
        return Rules(*(column.all for column in self._columns))

    def enter(self, states: Ints, moves: Ints) -> None:
        """Add entries: each state is a board and records, with a move on those seats."""
        entries, all_nodes, all_steps, all_outcomes, all_marks = self._columns
        for state, move in zip(states.tolist(), moves.tolist(), strict=True):
            is_asked = self.work <= 2 * self._budget
            entry = self.codes.entry(tuple(state), tuple(move)) if is_asked else None
            nodes, steps, outcomes, marks = entry or _NO_STEPS
            all_nodes.extend(nodes)
            all_steps.extend(steps)
            all_nodes.all[-len(nodes) :, FIRST_MARK:] += len(all_marks)
            all_steps.all[len(all_steps) - len(steps) :, FIRST_HEARD:] += len(all_marks)
            all_outcomes.extend(outcomes)
            all_marks.extend(marks)
            entries.extend([(len(all_nodes), len(all_steps))])
            asking = ASKING * (4 + len(steps) if entry else MOST_STEPS * is_asked)
            self.work, self._asking = self.work + asking, self._asking + asking


class Codes:
    """Numbers for a game's boards, records and words, which depend on their contents alone."""

    def __init__(self, game: Game) -> None:
        self.game, self._mediated = game, Mediated(game, pauses_in_public=True)
        state = next(iter(game.deals())).state
        assert isinstance(state, State)
        self.seats = len(state.seats)
        self._values: dict[int, Any] = {}
        self.words: dict[int, str] = {}
        self.entry = lru_cache(1 << 18)(self.entry)
        self.menus = lru_cache(1 << 16)(self.menus)
        self.forbidden = lru_cache(1 << 16)(self.forbidden)
        self.record = lru_cache(None)(self.record)

    def board(self, state: State | bool) -> int:
        if isinstance(state, bool):
            return WON if state else LOST
        return self._kept(name_of("board", state.board) | 2, state.board)  # Not `LOST` or `WON`.

    def record(self, seat: Claimed | None) -> int:
        if seat is None:
            return 0
        flags = EVIL * self.game.is_evil(seat.record) + CLAIMANT * (seat.card is not None)
        return self._kept(name_of("seat", seat) << 2 & RECORD | flags, seat)

    def word(self, word: str) -> int:
        self.words[code := name_of(word) & WORD_CODES] = word
        return code

    def _kept(self, code: int, value: Hashable) -> int:
        if self._values.setdefault(code, value) != value:
            raise ArithmeticError(f"{value} and {self._values[code]} have one code")
        return code

    def _state(self, board: int, records: Sequence[int]) -> State:
        return State(self._values[board], tuple([self._values[each] for each in records if each]))

    def menus(self, board: int, records: tuple[int, ...]) -> Menus:
        menus = self._mediated.menus(self._state(board, records)).items()
        return tuple(tuple(self.part(who, each) for each in answers) for who, answers in menus)

    def forbidden(self, board: int, records: tuple[int, ...]) -> frozenset[int]:
        """The parts that a good player in this state may not obey."""
        state = self._state(board, records)
        plain = State(state.board, tuple(seat.record for seat in state.seats))
        questions, menus = self.game.questions(plain), self._mediated.menus(state)
        obeying = (
            who for who in menus if who in questions and not self._mediated.is_evil(plain, who)
        )
        barred = (
            (who, each) for who in obeying for each in menus[who] if each not in questions[who]
        )
        return frozenset(self.part(*each) for each in barred)

    def part(self, who: int, answer: Message) -> int:
        if len(answer.marks) > 1 or any(mark for _, mark in answer.marks):
            raise NotImplementedError(f"bounds need answers that name one seat, unlike {answer}")
        target = answer.seats[0] + 1 if answer.marks else 0
        return self.word(answer.word) << WORD | (0 if who == GOOD else who + 1) << WHO | target

    def orders(self, move: Sequence[int]) -> dict[int, Message]:
        orders = {}
        for part in filter(None, move):
            who, target = part >> WHO & SEAT, part & SEAT
            answer = Message.about(self.words[part >> WORD], *[target - 1] * bool(target))
            orders[who - 1 if who else GOOD] = answer
        return orders

    def entry(self, state: tuple[int, ...], move: tuple[int, ...]) -> tuple[Ints, ...] | None:
        """The nodes, steps, outcomes and marks of a move, as in `Rules`, or None if too many."""
        entry, orders = Entry(self), self.orders(move)
        for count, step in enumerate(
            self._mediated.steps(self._state(state[0], state[1:]), orders)
        ):
            if count == MOST_STEPS:
                return None
            entry.add(step)
        return entry.arrays()


_NO_STEPS = np.array([[-1, False, 0, 0]]), (), (), ()
_codes_of = lru_cache(maxsize=2)(Codes)


class Entry:
    """Sights that come in a row share a node, and the first node is always a sight.

    So every choice has a parent, and evil takes in the orders that it overhears before it chooses.
    """

    def __init__(self, codes: Codes) -> None:
        self._codes = codes
        self._numbers: dict[tuple, int] = {}
        self._nodes, self._steps, self._outcomes, self._marks = [], [], [], []

    def add(self, step: Step) -> None:
        node, sights = -1, []
        for event in step.events:
            if event.options:
                node = self._node(self._node(node, tuple(sights)), (event,))
                sights = []
            elif event.messages:
                sights.append(event)
        if sights or node < 0:
            node = self._node(node, tuple(sights))
        shown = sum(name_of(mark) for public, *_ in step.heard for _, mark in public.marks)
        chance = Fraction(step.chance) * ONE // 1 if step.chance != 1 else ONE
        self._steps.append((node, chance, shown & ABSENT, *self._marked(step.heard)))
        seats = () if isinstance(step.outcome, bool) else step.outcome.seats
        records = [*map(self._codes.record, seats), *[0] * (self._codes.seats - len(seats))]
        self._outcomes.append((self._codes.board(step.outcome), *records))

    def _node(self, parent: int, events: tuple[Event, ...]) -> int:
        number = self._numbers.setdefault((parent, events), len(self._nodes))
        if number == len(self._nodes):
            is_choice = any(event.options for event in events)
            marked = self._marked([event.messages for event in events])
            self._nodes.append((parent, is_choice, *marked))
        return number

    def _marked(self, turns: Sequence[tuple[Message, ...]]) -> tuple[int, int]:
        first = len(self._marks)
        for turn, messages in enumerate(turns):
            for message in messages:
                self._marks += _marks_of(turn, message)
        return first, len(self._marks)

    def arrays(self) -> tuple[Ints, ...]:
        parts = self._nodes, self._steps, self._outcomes, self._marks
        return tuple(np.array(part, np.int64) for part in parts)


@lru_cache(1 << 16)
def _marks_of(turn: int, message: Message) -> list[tuple[int, int, int]]:
    """Several signers are only told the same bare word, so no mark belongs to one of them."""
    signers = [seat for seat, mark in message.marks if mark.startswith(SIGNATURE)]
    signer = signers[0] if len(signers) == 1 else -1
    marks = [(seat, signer, name_of(turn, message.word, mark)) for seat, mark in message.marks]
    return marks or [(-1, -1, name_of(turn, message.word))]
