"""What the rules make of a turn, remembered: many games of a tree pass through one state."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

from ..game import GOOD, NOTHING, Message, Outcome, State
from ..mediator.silence import Reports
from ..mediator.turns import Event, Mediated, Move, empty_seats, signed, unsigned, without_claims

Orders: TypeAlias = tuple[tuple[int, Message], ...]


@dataclass(frozen=True, eq=False)
class Result:
    outcome: Outcome
    seen: Event
    """By evil."""
    told: Reports
    """What evil players learn."""


Results: TypeAlias = Mapping[Event, Sequence[Result]]
"""For each of evil's choices."""


class Turn(NamedTuple):
    overheard: tuple[Message, ...]
    results: Results


class Hearing(NamedTuple):
    state: State
    reports: Mapping[Event, Reports]
    """For each of evil's choices of lies."""
    leaving: Sequence[Event]
    pauses: bool


class Turns:
    def __init__(self, mediated: Mediated) -> None:
        self._mediated, self._game = mediated, mediated.game
        self.of, self.hearing = lru_cache(1 << 14)(self.of), lru_cache(1 << 16)(self.hearing)
        self.has_menus = cache(lambda state: bool(mediated.menus(state)))

    def of(self, state: State, move: Orders) -> Turn | None:
        """None if a good player may not follow his order."""
        plain, mediated = without_claims(state), self._mediated
        if (obeyed := mediated.obeyed(state, self._game.questions(plain), dict(move))) is None:
            return None
        return Turn(mediated.overheard(plain, dict(move)), self.results(plain, obeyed))

    def results(self, plain: State, obeyed: Move) -> Results:
        mediated, found = self._mediated, defaultdict(list)
        for (*choice, seen), outcome in mediated.turn(plain, self._game.questions(plain), obeyed):
            told = {at: news for at, news in outcome.private.items() if mediated.is_evil(plain, at)}
            found[choice[0] if choice else Event(())].append(
                Result(outcome, seen, all_signed(told))
            )
        return found

    def hearing(self, before: State, result: Result) -> Hearing | bool:
        """Or whether good has won, if that is settled."""
        if isinstance(hearing := self._mediated.hearing(before, result.outcome), bool):
            return hearing
        state, truths, stories = hearing
        ways = list(product(*stories))
        reports = {
            Event(lies, len(ways), odds=len(ways)): tuple(
                report for report in (*truths, *lies) if unsigned(report) != NOTHING
            )
            for lies in ways
        }
        leaving = [Event((), left=left)] if (left := empty_seats(state)) else []
        return Hearing(state, reports, leaving, self._mediated.pauses(state))


turns_of = lru_cache(maxsize=1)(Turns)


def all_signed(messages: Mapping[int, Message]) -> tuple[Message, ...]:
    """But for the answer of the good side as a whole."""
    return tuple([each if who == GOOD else signed(who, each) for who, each in messages.items()])
