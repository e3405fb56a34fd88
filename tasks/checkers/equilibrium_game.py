"""What the equilibrium checker asks of a game's rules, and how it relabels seats.

A marking has a character for each seat. A state is a phase and some markings. A situation is a
state with evil's colouring, which gives two seats one letter while evil cannot tell them apart. A
belief holds a history of evil and a situation for each world that the mediator holds possible.
"""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from math import factorial, prod
from string import ascii_uppercase as LETTERS
from typing import Any, NamedTuple, TypeAlias

from . import Rejected

State: TypeAlias = tuple[Any, tuple[str, ...]]
Situation: TypeAlias = tuple[str, State]
Belief: TypeAlias = tuple[tuple[Any, Situation], ...]
CACHED = 1 << 19
MOST_DEALS = 1_000_000


class Step(NamedTuple):
    events: Sequence[tuple[list[str], int]]
    """Evil's part: the markings of each event, and among how many it chose, or 0 if it saw them."""
    outcome: State | bool
    """The next state, with the dead still seated, or whether good has won."""
    observation: str = ""
    dead: Sequence[int] = ()


class Game(ABC):
    seats: int
    evil: int
    may_be_sure = True
    """False if the mediator is never sure to win, so that looking is a waste of time."""

    def __init__(self) -> None:
        self.steps = lru_cache(CACHED)(self.steps)
        self.advance = lru_cache(CACHED)(self.advance)
        self.is_hopeless = lru_cache(CACHED)(self.is_hopeless)
        self._is_sure = cache(self._is_sure)

    @abstractmethod
    def deals(self) -> Iterator[tuple[str, str, list[str]]]:
        """The roles, evil's view and the honest reports in each equally likely deal."""

    @abstractmethod
    def reports(self, seat: int) -> list[str]: ...

    @abstractmethod
    def start(self, roles: str, profile: Sequence[str]) -> State: ...

    @abstractmethod
    def moves(self, states: Sequence[State]) -> Iterable[str]:
        """Moves among which is a best one for a mediator who holds these states possible."""

    @abstractmethod
    def allows(self, state: State, move: str) -> bool: ...

    @abstractmethod
    def steps(self, state: State, move: str) -> list[Step]: ...

    def is_hopeless(self, state: State, move: str) -> bool:
        return all(step.outcome is False for step in self.steps(state, move))

    def advance(self, situation: Situation, move: str, wins: bool = True) -> list[tuple]:
        """Each step's events as (key, size of its class, options), outcome and observation."""
        found = []
        for events, outcome, observation, dead in self.steps(situation[1], move):
            if outcome is True and not wins:
                continue
            colouring, named = situation[0], []
            for markings, options in events:
                before, keys = colouring, []
                for _, marking in sorted(
                    (see(before, marking)[0], marking) for marking in markings
                ):
                    key, colouring = see(colouring, marking)
                    keys.append(key)
                size = options and _symmetries(before) // _symmetries(colouring)
                named.append((" ".join(keys), size, options))
            if not isinstance(outcome, bool):
                outcome = _without((colouring, outcome), dead)
            found.append((named, outcome, observation))
        return found

    def is_sure_win(self, belief: Iterable[tuple[Any, Situation]]) -> bool:
        """Whether the mediator can win in all of a belief's states, whatever evil does."""
        return self.may_be_sure and self._is_sure(
            standard({(0, ("." * len(colouring), state)) for _, (colouring, state) in belief})
        )

    def _is_sure(self, belief: Belief) -> bool:
        for move in self.moves([state for _, (_, state) in belief]):
            steps = [(blank, step) for _, (blank, at) in belief for step in self.steps(at, move)]
            if all(step.outcome for _, step in steps):
                seen = defaultdict(list)
                for blank, (_, outcome, observation, dead) in steps:
                    if not isinstance(outcome, bool):
                        seen[observation].append((0, _without((blank, outcome), dead)))
                if all(map(self.is_sure_win, seen.values())):
                    return True
        return False


@lru_cache(CACHED)
def see(colouring: str, marking: str) -> tuple[str, str]:
    """A marking's key, which is its marks in the order of the colours, and the finer colouring."""
    pairs = list(zip(colouring, marking, strict=True))
    colours = {pair: LETTERS[rank] for rank, pair in enumerate(sorted(set(pairs)))}
    return "".join([mark for _, mark in sorted(pairs)]), "".join([colours[pair] for pair in pairs])


def name_reports(view: str, reports: Sequence[str]) -> tuple[str, list[str], int]:
    """The least key of a view and then the reports in any order, the colouring after each order
    that gives it, and the number of relabellings of the reports in one such order."""
    key, colouring = see("A" * len(view), view)
    orders = [(colouring, set(reports))]
    for _ in reports:
        tried = [(see(at, report), left - {report}) for at, left in orders for report in left]
        least = min(next_key for (next_key, _), _ in tried)
        orders = [(finer, left) for (next_key, finer), left in tried if next_key == least]
        key += " " + least
    colourings = [colouring for colouring, _ in orders]
    return key, colourings, factorial(len(view)) // _symmetries(colourings[0])


def relabel(belief: Iterable[tuple[Any, Situation]], order: tuple[int, ...]) -> Belief:
    return tuple(sorted([(history, _take(at, order)) for history, at in belief], key=hash))


def standard(belief: Collection[tuple[Any, Situation]]) -> Belief:
    """A relabelling that beliefs which are alike tend to share. Any would be correct."""
    rows = [
        [hash((history, seat)) for seat in zip(colouring, *markings, strict=True)]
        for history, (colouring, (_, markings)) in belief
    ]
    hashes = [hash(tuple(sorted(column))) for column in zip(*rows, strict=True)]
    return relabel(belief, tuple(sorted(range(len(hashes)), key=hashes.__getitem__)))


def marking(seats: int, marks: dict[int, str]) -> str:
    return "".join([marks.get(seat, ".") for seat in range(seats)])


def where(marking: str, marks: str) -> list[int]:
    return [seat for seat, mark in enumerate(marking) if mark in marks]


def claimant(report: str) -> int:
    return where(report, LETTERS)[0]


def shuffles(cards: str) -> set[str]:
    if factorial(len(cards)) > MOST_DEALS * _symmetries(cards):
        raise Rejected(f"its game has over {MOST_DEALS:,} deals, too many to check")
    orders = {""}
    for card in cards:
        orders = {
            order[:at] + card + order[at:] for order in orders for at in range(len(order) + 1)
        }
    return orders


@lru_cache(CACHED)
def _symmetries(colouring: str) -> int:
    return prod(map(factorial, Counter(colouring).values()))


def _without(situation: Situation, dead: Sequence[int]) -> Situation:
    living = tuple(seat for seat in range(len(situation[0])) if seat not in dead)
    return _take(situation, living) if dead else situation


@lru_cache(CACHED)
def _take(situation: Situation, seats: tuple[int, ...]) -> Situation:
    colouring, (phase, markings) = situation
    taken = ["".join([marks[seat] for seat in seats]) for marks in (colouring, *markings)]
    return taken[0], (phase, tuple(taken[1:]))
