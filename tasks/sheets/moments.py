"""The two strategies played against each other, as one side lives through it.

Nothing here depends on the seats' names, so one seating of each deal stands for all.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property, partial
from itertools import combinations, product
from math import prod
from typing import Any, NamedTuple, TypeAlias

from ..game import Message, Outcome, State
from ..mediator.opening import openings_of
from ..mediator.silence import Convention, Past, Reports, Silence
from ..mediator.turns import Event, empty_seats
from ..strategies.interface import Evil, Heard, Mediator, Mind
from .lots import lots
from .turns import Orders, Result, Results, all_signed, turns_of

MOST_STRAY_OPENINGS = 1500
"""The lies that evil does not tell are listed for as many liars as keep within this."""


class Kind(Enum):
    DEAL = auto()
    """Evil's cards, as marks."""
    PAST = auto()
    """The log of what all have seen before the claims."""
    CLAIMS = auto()
    SHOWN = auto()
    REPORTS = auto()
    """What the claimants tell the mediator after a turn."""
    TOLD = auto()
    """What evil players learn."""
    OVERHEARD = auto()
    """The mediator's orders to evil claimants."""
    CONVENTION = auto()
    ORDERS = auto()
    """The mediator's move. It is empty where its strategy ends, which counts as a loss."""
    ANSWERS = auto()
    FALSE_CLAIMS = auto()
    FALSE_REPORTS = auto()


CHOICES = (Kind.CONVENTION, Kind.ORDERS, Kind.ANSWERS, Kind.FALSE_CLAIMS, Kind.FALSE_REPORTS)


@dataclass(frozen=True)
class Moment:
    """Something that a side sees or chooses. What is one player's own bears his signature."""

    kind: Kind
    messages: tuple[Message, ...]
    boards: tuple[Any, ...] = field(default=(), compare=False)
    """Before and after the turn. They may hold secrets, and only choose the words."""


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


class _Trail(NamedTuple):
    """Since the deal, or the mediator's last move."""

    chance: float = 1
    moments: tuple[Moment, ...] = ()
    events: tuple[Event, ...] = ()
    heard: Heard = ()

    def then(self, chance: Any, moments: Sequence[Moment], *events: Event) -> "_Trail":
        events = self.events + events
        return _Trail(self.chance * float(chance), (*self.moments, *moments), events, self.heard)


class Story:
    def __init__(self, mediator: Mediator, evil: Evil | None, *, of_good: bool) -> None:
        self.mediator, self.evil, self.of_good = mediator, evil, of_good
        self._mediated, self._game = mediator.mediated, mediator.mediated.game
        self._silence = Silence(self._game)
        self._turns = turns_of(self._mediated)
        self.steps = 0
        """How far it has been walked, times the seats: a time that is the same on any machine."""

    def starts(self, *, strays: bool) -> Iterator[Onward]:
        for convention, chance in self.mediator.conventions().items():
            agreed = Moment(Kind.CONVENTION, tuple(map(Message, convention)))
            yield float(chance), self._good(agreed) * bool(convention), Agreed(convention, strays)

    def is_choosing(self, stage: Stage) -> bool:
        """Whether the side's own choice comes next. Evil's come in the midst of a step."""
        is_paused = isinstance(stage, Claimed | Paused)
        return self.of_good and is_paused and self._turns.has_menus(stage.state)

    def is_sure_win(self, stage: Stage) -> bool:
        return self.of_good and isinstance(stage, Ordered) and self.mediator.is_sure(stage.mediator)

    def onward(self, stage: Stage, looks: Sequence[Hashable]) -> Iterator[Onward]:
        """A lot is drawn among seats only as far as they differ, if only in their `looks`."""
        match stage:
            case Agreed():
                for deal in self._game.deals():
                    yield from self._dealt(deal, stage)
            case Claimed(state, convention, public, reports, evil):
                minds = self.mediator.opening(convention, public, reports, empty_seats(state))
                for mind, chance in minds.items():
                    yield float(chance), (), Paused(state, mind, evil)
            case Paused():
                yield from self._orders(stage, looks)
            case Ordered(state, move):
                yield from self._turn(state, move, stage, _Trail())

    def _good(self, *moments: Moment) -> tuple[Moment, ...]:
        return moments if self.of_good else ()

    def _evil(self, *moments: Moment) -> tuple[Moment, ...]:
        return () if self.of_good else moments

    # Up to the claims

    def _dealt(self, deal: Outcome, agreed: Agreed) -> Iterator[Onward]:
        state, past = self._silence.dealt(deal)
        moments = self._evil(
            Moment(Kind.DEAL, (Message.marking("", past.cards),)),
            Moment(Kind.PAST, (deal.public,)),
        )
        return self._silent(state, past, agreed, _Trail(float(deal.chance), moments, past.events))

    def _silent(
        self, state: State | bool, past: Past, agreed: Agreed, trail: _Trail
    ) -> Iterator[Onward]:
        if isinstance(state, bool):
            yield trail.chance, trail.moments, _ending(state)
        elif not self._game.is_silent(state):
            yield from self._claims(state, past, agreed, trail)
        else:
            chances = _evenly if agreed.strays else self._chances(None)
            for draw in self._silence.draws(state, self._game.questions(state), past):
                if draw.needs.issubset(agreed.convention):
                    drawn = trail.then(draw.chance, ())
                    results = self._turns.results(state, draw.answers)
                    for later, result in self._results(results, state, chances, drawn):
                        outcome = result.outcome
                        longer = self._silence.after(state, past, draw, outcome)
                        yield from self._silent(outcome.state, longer, agreed, later)

    def _claims(self, state: State, past: Past, agreed: Agreed, trail: _Trail) -> Iterator[Onward]:
        truths = past.truths(state)
        told = self._stray_lies(state, past) if agreed.strays else self._lies(state, past, trail)
        for chance, lies, mind in told:
            reports = tuple(sorted((*truths, *lies)))
            moments = self._evil(Moment(Kind.FALSE_CLAIMS, lies)) + self._good(
                Moment(Kind.PAST, (past.public,)), Moment(Kind.CLAIMS, reports)
            )
            broken = self._silence.broken(state, reports)
            stage = Claimed(broken, agreed.convention, past.public, reports, mind)
            yield trail.chance * chance, trail.moments + moments, stage

    def _lies(
        self, state: State, past: Past, trail: _Trail
    ) -> Iterator[tuple[float, Reports, Mind]]:
        assert self.evil is not None
        labels, choices = self.evil.claims(trail.events, empty_seats(state))
        looks = list(zip(state.seats, *_marks(past.truths(state), state), strict=True))
        for choice in choices:
            for chance, drawn in lots(labels, choice, looks):
                yield chance, all_signed(drawn.messages), drawn.mind

    def _stray_lies(self, state: State, past: Past) -> Iterator[tuple[float, Reports, None]]:
        """Each further liar is less likely."""
        stories = openings_of(self._game).stories_in(state, past.public).values()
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
        openings, counts = openings_of(self._game), Counter[int]()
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
        for choice in choices:
            for chance, (_, move, chosen) in lots(mind.labels, choice, looks):
                moments = self._good(Moment(Kind.ORDERS, all_signed(move))) * bool(move)
                yield chance, moments, Ordered(state, tuple(sorted(move.items())), chosen, evil)

    def _turn(self, state: State, move: Orders, start: Ordered, trail: _Trail) -> Iterator[Onward]:
        """`Mediated.steps`, but with the chances of evil's choices, and what each event is."""
        if (turn := self._turns.of(state, move)) is None:
            yield trail.chance, trail.moments, Ending.EVIL_WINS
            return
        if orders := turn.overheard:
            trail = trail.then(1, self._evil(Moment(Kind.OVERHEARD, orders)), Event(orders))
        chances = self._chances(start.evil) if start.evil else _evenly
        for later, result in self._results(turn.results, state, chances, trail):
            if isinstance(hearing := self._turns.hearing(state, result), bool):
                yield later.chance, later.moments, _ending(hearing)
                continue
            shown = _shown(state, result.outcome)
            for told, lies in self._chosen(
                list(hearing.reports), Kind.FALSE_REPORTS, chances, later
            ):
                reports = hearing.reports[lies]
                told = told.then(
                    1, self._good(shown, Moment(Kind.REPORTS, reports)), *hearing.leaving
                )
                told = told._replace(heard=(*told.heard, (*shown.messages, *reports)))
                if hearing.pauses:
                    yield told.chance, told.moments, self._paused(hearing.state, start, told)
                else:
                    yield from self._turn(hearing.state, (), start, told)

    def _paused(self, state: State, start: Ordered, trail: _Trail) -> Paused:
        mind = self.mediator.after(start.mediator, trail.heard, empty_seats(state))
        evil = self.evil and start.evil and self.evil.after(start.evil, trail.events)
        return Paused(state, mind, evil)

    def _results(
        self, results: Results, before: State, chances: "_Chances", trail: _Trail
    ) -> Iterator[tuple[_Trail, Result]]:
        for later, choice in self._chosen(list(results), Kind.ANSWERS, chances, trail):
            for result in results[choice]:
                moments = self._evil(_shown(before, result.outcome), Moment(Kind.TOLD, result.told))
                yield later.then(result.outcome.chance, moments, result.seen), result

    def _chosen(
        self, options: Sequence[Event], kind: Kind, chances: "_Chances", trail: _Trail
    ) -> Iterator[tuple[_Trail, Event]]:
        if len(options) == 1:
            yield trail, options[0]
            return
        for option, chance in zip(options, chances(trail.events, options), strict=True):
            if chance:
                yield trail.then(chance, self._evil(Moment(kind, option.messages)), option), option

    def _chances(self, mind: Mind | None) -> "_Chances":
        assert self.evil is not None
        return partial(self.evil.chances, mind)


_Chances: TypeAlias = Callable[[Sequence[Event], Sequence[Event]], Sequence[Any]]


def _evenly(_: Sequence[Event], options: Sequence[Event]) -> list[float]:
    return [1 / len(options)] * len(options)


def _shown(before: State, outcome: Outcome) -> Moment:
    later = None if isinstance(outcome.state, bool) else outcome.state.board
    return Moment(Kind.SHOWN, (outcome.public,), (before.board, later))


def _ending(has_good_won: bool) -> Ending:
    return Ending.GOOD_WINS if has_good_won else Ending.EVIL_WINS


def _marks(messages: Sequence[Message], state: State) -> Iterator[list[str | None]]:
    return (list(map(dict(each.marks).get, range(len(state.seats)))) for each in messages)
