"""The two strategies played against each other, as one side lives through it.

Nothing here depends on the seats' names, so one seating of each deal stands for all.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property, partial
from itertools import combinations, product
from math import prod
from typing import NamedTuple, TypeAlias

from ..game import Message, State
from ..mediator.opening import openings_of
from ..mediator.silence import Convention, Past, Reports
from ..mediator.turns import Event, Step, empty_seats
from ..referee.sides import all_signed, lots
from ..strategies import Evil, Mediator, Mind
from .moments import Kind, Moment, evils_moments, evils_past, goods_moments
from .ways import Chances, Orders, stretches_of

MOST_STRAY_OPENINGS = 1500
"""The lies that evil does not tell are listed for as many liars as keep within this."""


class Ending(Enum):
    GOOD_WINS = auto()
    EVIL_WINS = auto()


class Agreed(NamedTuple):
    convention: Convention
    strays: bool


class Claimed(NamedTuple):
    state: State
    convention: Convention
    public: Message
    reports: Reports
    evil: Mind | None


class Paused(NamedTuple):
    state: State
    mediator: Mind
    evil: Mind | None
    """None where evil strays from its strategy, and draws every choice by lot."""


class Ordered(NamedTuple):
    state: State
    move: Orders
    mediator: Mind
    evil: Mind | None


Stage: TypeAlias = Agreed | Claimed | Paused | Ordered | Ending
Onward: TypeAlias = tuple[float, tuple[Moment, ...], Stage]
"""A chance, what the side lives through, and where that leaves the game."""


class Walk:
    def __init__(self, mediator: Mediator, evil: Evil | None, *, of_good: bool) -> None:
        self.mediator, self.evil, self.of_good = mediator, evil, of_good
        self.game = mediator.mediated.game
        self._stretches = stretches_of(self.game, mediator.pauses_in_public)
        self.steps = 0
        """How far it has been walked, times the seats: a time that is the same on any machine."""

    def starts(self, *, strays: bool) -> Iterator[Onward]:
        for convention, chance in self.mediator.conventions().items():
            agreed = Moment(Kind.CONVENTION, tuple(map(Message, convention)))
            yield float(chance), self._good(agreed) * bool(convention), Agreed(convention, strays)

    def is_choosing(self, stage: Stage) -> bool:
        """Whether the side's own choice comes next. Evil's come in the midst of a step."""
        is_paused = isinstance(stage, Claimed | Paused)
        return self.of_good and is_paused and self._stretches.has_menus(stage.state)

    def is_sure_win(self, stage: Stage) -> bool:
        return self.of_good and isinstance(stage, Ordered) and self.mediator.is_sure(stage.mediator)

    def onward(self, stage: Stage, looks: Sequence[Hashable]) -> Iterator[Onward]:
        """A lot is drawn among seats only as far as they differ, if only in their `looks`."""
        match stage:
            case Agreed():
                yield from self._dealt(stage)
            case Claimed(state, convention, public, reports, evil):
                minds = self.mediator.opening(convention, public, reports, empty_seats(state))
                for mind, chance in minds.items():
                    yield float(chance), (), Paused(state, mind, evil)
            case Paused():
                yield from self._orders(stage, looks)
            case Ordered():
                yield from self._steps(stage)

    def _good(self, *moments: Moment) -> tuple[Moment, ...]:
        return moments if self.of_good else ()

    def _evil(self, *moments: Moment) -> tuple[Moment, ...]:
        return () if self.of_good else moments

    # Up to the claims

    def _dealt(self, agreed: Agreed) -> Iterator[Onward]:
        chances = _evenly if agreed.strays else self._chances(None)
        for share, (state, past) in self._stretches.silent(agreed.convention).taken(chances):
            chance, moments = share * float(past.chance), self._evil(*evils_past(past))
            if isinstance(state, bool):
                yield chance, moments, _ending(state)
                continue
            for told, later, stage in self._claims(state, past, agreed):
                yield chance * told, moments + later, stage

    def _claims(self, state: State, past: Past, agreed: Agreed) -> Iterator[Onward]:
        truths = past.truths(state)
        for chance, lies, mind in (self._stray_lies if agreed.strays else self._lies)(state, past):
            reports = tuple(sorted((*truths, *lies)))
            moments = self._evil(Moment(Kind.FALSE_CLAIMS, lies)) + self._good(
                Moment(Kind.PAST, (past.public,)), Moment(Kind.CLAIMS, reports)
            )
            broken = self._stretches.broken(state, reports)
            yield chance, moments, Claimed(broken, agreed.convention, past.public, reports, mind)

    def _lies(self, state: State, past: Past) -> Iterator[tuple[float, Reports, Mind]]:
        assert self.evil is not None
        labels, choices = self.evil.claims(past.events, empty_seats(state))
        looks = list(zip(state.seats, *_marks(past.truths(state), state), strict=True))
        for drawn, chance in lots(labels, choices, looks):
            yield float(chance), all_signed(drawn.messages), drawn.mind

    def _stray_lies(self, state: State, past: Past) -> Iterator[tuple[float, Reports, None]]:
        """Each further liar is less likely."""
        stories = openings_of(self.game).stories_in(state, past.public).values()
        for count in range(self.most_stray_liars + 1):
            ways = [lies for told in combinations(stories, count) for lies in product(*told)]
            yield from ((0.5**count / len(ways), lies, None) for lies in ways)

    @cached_property
    def most_stray_liars(self) -> int:
        """Evil may have more: see `lists_every_lie`."""
        return sum(total <= MOST_STRAY_OPENINGS for total in self._openings_by_liars[1:])

    @property
    def lists_every_lie(self) -> bool:
        return self._openings_by_liars[-1] <= MOST_STRAY_OPENINGS

    @cached_property
    def _openings_by_liars(self) -> list[int]:
        """About how many there are with no liar, with at most one, and so on."""
        openings, counts = openings_of(self.game), Counter[int]()
        for view in openings.views:
            sizes = list(map(len, openings.stories(view).values()))
            kinds = len({tuple(truth.word for truth in deal.truths) for deal in view.deals})
            for count in range(len(sizes) + 1):
                counts[count] += kinds * sum(map(prod, combinations(sizes, count)))
        return [sum(counts[fewer] for fewer in range(most + 1)) for most in sorted(counts)]

    # From one move of the mediator to the next

    def _orders(self, stage: Paused, looks: Sequence[Hashable]) -> Iterator[Onward]:
        state, mind, evil = stage
        looks = list(zip(state.seats, looks, *[evil.labels] if evil else [], strict=True))
        if not (choices := self.mediator.moves(mind)):
            yield 1, self._good(Moment(Kind.ORDERS, ())), Ending.EVIL_WINS
        for (_, move, chosen), chance in lots(mind.labels, choices, looks):
            moments = self._good(Moment(Kind.ORDERS, all_signed(move))) * bool(move)
            yield float(chance), moments, Ordered(state, tuple(sorted(move.items())), chosen, evil)

    def _steps(self, start: Ordered) -> Iterator[Onward]:
        chances = self._chances(start.evil) if start.evil else _evenly
        for share, step in self._stretches.steps(start.state, start.move).taken(chances):
            moments = goods_moments(step) if self.of_good else evils_moments(step.events)
            yield share * float(step.chance), tuple(moments), self._after(start, step)

    def _after(self, start: Ordered, step: Step) -> Paused | Ending:
        if isinstance(state := step.outcome, bool):
            return _ending(state)
        mind = self.mediator.after(start.mediator, step.heard, empty_seats(state))
        evil = self.evil and start.evil and self.evil.after(start.evil, step.events)
        return Paused(state, mind, evil)

    def _chances(self, mind: Mind | None) -> Chances:
        assert self.evil is not None
        return partial(self.evil.chances, mind)


def _evenly(_: Sequence[Event], options: Sequence[Event]) -> list[float]:
    return [1 / len(options)] * len(options)


def _ending(has_good_won: bool) -> Ending:
    return Ending.GOOD_WINS if has_good_won else Ending.EVIL_WINS


def _marks(messages: Sequence[Message], state: State) -> Iterator[list[str | None]]:
    return (list(map(dict(each.marks).get, range(len(state.seats)))) for each in messages)
