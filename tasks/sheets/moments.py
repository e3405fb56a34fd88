"""What a side lives through in the steps of the mediator's game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from ..game import Message, Outcome, Questions, State
from ..mediator.silence import Past
from ..mediator.turns import Event, Mediated, Move, Step
from ..referee.sides import all_signed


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
    phase: str = field(default="", compare=False)
    """Of the turn that is shown. It only chooses the words."""


class _Answers(Event):
    """Evil's choice in a turn of the rules, as against its choice of reports."""


class _Sight(Event):
    shown: Moment
    told: Moment


class Narrated(Mediated):
    """Its events are equal to the usual ones, and also say what they are."""

    def turn(
        self, state: State, questions: Questions, obeyed: Move
    ) -> Iterator[tuple[tuple[Event, ...], Outcome]]:
        for (*choice, seen), outcome in super().turn(state, questions, obeyed):
            told = {at: news for at, news in outcome.private.items() if self.is_evil(state, at)}
            sight = _Sight(*seen)
            sight.shown = Moment(Kind.SHOWN, (outcome.public,), self.game.phase(state.board))
            sight.told = Moment(Kind.TOLD, all_signed(told))
            yield (*map(_Answers._make, choice), sight), outcome


def goods_moments(step: Step) -> Iterator[Moment]:
    sights = (event for event in step.events if isinstance(event, _Sight))
    for sight, (_, *reports) in zip(sights, step.heard, strict=False):
        yield from (sight.shown, Moment(Kind.REPORTS, tuple(reports)))


def evils_past(past: Past) -> Iterator[Moment]:
    """Up to the claims."""
    deal, *events = past.events
    yield Moment(Kind.DEAL, (Message.marking("", past.cards),))
    yield Moment(Kind.PAST, deal.messages[:1])
    yield from evils_moments(events)


def evils_moments(events: Sequence[Event]) -> Iterator[Moment]:
    for event in events:
        if isinstance(event, _Sight):
            yield from (event.shown, event.told)
        elif isinstance(event, _Answers):
            yield Moment(Kind.ANSWERS, event.messages)
        elif event.messages:
            yield Moment(Kind.FALSE_REPORTS if event.options else Kind.OVERHEARD, event.messages)
