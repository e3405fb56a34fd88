"""The mediator's moves, and all that can come of one before it moves again."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import prod
from operator import contains
from typing import Any, NamedTuple, TypeAlias

from ..game import EVIL, GOOD, NOTHING, Game, Message, Outcome, Questions, State

SIGNATURE = "*"
"""Marks whose report, order or choice a message is."""

Move: TypeAlias = Mapping[int, Message]
"""Good's answer, and an order for each claimant."""


class Claimed(NamedTuple):
    """A seat's record in the mediator's game."""

    record: Any
    card: str | None
    """The card that he claims, if its holder has anything more to do or to tell."""


def claimed(record: Any, card: str | None) -> Claimed | None:
    return None if record is None else Claimed(record, card)


class Event(NamedTuple):
    """What evil sees at one time, or chooses."""

    messages: tuple[Message, ...]
    options: int = 0
    """Among how many it chose."""
    left: tuple[int, ...] = ()
    """If given, the event is only that nothing will name these empty seats again."""
    odds: int = 0
    """By habit evil makes this choice once in so many times, or else never."""


class Step(NamedTuple):
    """One way in which a move can turn out, depending on evil's choices and on chance."""

    outcome: State | bool
    events: tuple[Event, ...] = ()
    heard: tuple[tuple[Message, ...], ...] = ()
    """What the mediator learns in each turn."""
    chance: Fraction | int = 1


class Hearing(NamedTuple):
    """The good report what they have learnt, and each evil claimant tells one of his stories."""

    state: State
    truths: Sequence[Message]
    stories: Sequence[Sequence[Message]]


@lru_cache(maxsize=1 << 16)
def signed(seat: int, message: Message) -> Message:
    marks = dict(message.marks)
    return Message.marking(message.word, marks | {seat: SIGNATURE + marks.get(seat, "-")})


@lru_cache(maxsize=1 << 16)
def signer(message: Message) -> int:
    return next(seat for seat, mark in message.marks if mark.startswith(SIGNATURE))


def unsigned(message: Message) -> Message:
    """
    >>> [str(unsigned(Message.parse(text))) for text in ("shield A:*", "check A:*- B")]
    ['shield A', 'check B']
    """
    seat, marks = signer(message), dict(message.marks)
    if (own := marks.pop(seat)[1:]) != "-":
        marks[seat] = own
    return Message.marking(message.word, marks)


def sight(public: Message, told: Mapping[int, Message]) -> Event:
    """What evil sees of a turn, given what its own players are told."""
    # Those who are told a bare word need not be told apart.
    words = {seat: SIGNATURE + news.word for seat, news in told.items() if not news.marks}
    others = (signed(seat, news) for seat, news in told.items() if news.marks)
    return Event((public, *[Message.marking("", words)] * bool(words), *others))


class Mediated:
    def __init__(self, game: Game, *, pauses_in_public: bool = False) -> None:
        """A step goes on until the mediator has a choice or, in public, until it might have one."""
        self.game, self._pauses_in_public = game, pauses_in_public
        self._is_doomed = lru_cache(1 << 16)(self._is_doomed)
        self._until_pause = lru_cache(1 << 12)(self._until_pause)

    def menus(self, state: State) -> Questions:
        """What the mediator chooses from. It is the same in all states that it can confuse."""
        plain, game = without_claims(state), self.game
        menus = {seat: game.might_be_asked(plain, seat, card) for seat, card in _claims(state)}
        menus[GOOD] = game.questions(plain).get(GOOD, ())
        return {who: options for who, options in menus.items() if options}

    def allows(self, state: State, answer: Message) -> bool:
        return self.game.allows(without_claims(state), GOOD, answer)

    def steps(self, state: State, move: Move) -> Iterator[Step]:
        """An order that a good player may not follow loses the game, so none is ever given."""
        plain = without_claims(state)
        questions = self.game.questions(plain)
        if (obeyed := self.obeyed(state, questions, move)) is None:
            yield Step(False)
            return
        orders = self.overheard(plain, move)
        overheard = (Event(orders),) if orders else ()
        for events, outcome in self.turn(plain, questions, obeyed):
            yield from self._reports(state, outcome, overheard + events)

    def obeyed(self, state: State, questions: Questions, move: Move) -> Move | None:
        """The good players' answers, or None if the rules forbid one of them."""
        plain = without_claims(state)
        obeyed = {who: move.get(who, NOTHING) for who in questions if not self.is_evil(plain, who)}
        if any(who != GOOD and state.seats[who].card is None for who in obeyed):
            raise ValueError("a good player is asked, and `active_cards` does not list his card")
        allowed = all(self.game.allows(plain, who, answer) for who, answer in obeyed.items())
        return obeyed if allowed else None

    def overheard(self, plain: State, move: Move) -> tuple[Message, ...]:
        return tuple(signed(who, move[who]) for who in move if self.is_evil(plain, who))

    def outcomes(self, plain: State, answers: Move) -> list[Outcome]:
        outcomes = list(self.game.step(plain, answers))
        if sum([outcome.chance for outcome in outcomes]) != 1:
            raise ValueError("the chances of a step's outcomes must be fractions that add up to 1")
        return outcomes

    def turn(
        self, state: State, questions: Questions, obeyed: Move
    ) -> Iterator[tuple[tuple[Event, ...], Outcome]]:
        """The outcomes of a turn of the rules, for each of evil's answers."""
        asked = [who for who in questions if who not in obeyed]
        options = prod(len(questions[who]) for who in asked)
        habits = [self.game.habits(state, who) for who in asked if options > 1]
        for picks in product(*(questions[who] for who in asked)):
            answers = dict(zip(asked, picks, strict=True))
            chosen = tuple(
                pick if who == EVIL else signed(who, pick) for who, pick in answers.items()
            )
            odds = prod(map(len, habits)) * all(map(contains, habits, picks))
            choice = (Event(chosen, options, odds=odds),) if options > 1 else ()
            for outcome in self.outcomes(state, {**obeyed, **answers}):
                yield (*choice, self.seen_by_evil(state, outcome)), outcome

    def seen_by_evil(self, state: State, outcome: Outcome) -> Event:
        told = {seat: news for seat, news in outcome.private.items() if self.is_evil(state, seat)}
        return sight(outcome.public, told)

    def is_evil(self, state: State, who: int) -> bool:
        return who == EVIL or (who != GOOD and self.game.is_evil(state.seats[who]))

    def hearing(self, before: State, outcome: Outcome) -> Hearing | bool:
        """What can be reported after a turn, or whether good has won if that is settled."""
        later, plain = outcome.state, without_claims(before)
        if isinstance(later, bool) or self._is_doomed(later):
            return later is True
        told = outcome.private.keys() - {GOOD}
        if any(before.seats[at].card is None and not self.is_evil(plain, at) for at in told):
            raise ValueError("a good player is told, and `active_cards` does not list his card")
        truths, stories = [outcome.private[GOOD]] if GOOD in outcome.private else [], []
        for seat, card in _claims(before):
            possible = self.game.might_learn(plain, seat, card)
            if self.is_evil(plain, seat):
                stories.append([signed(seat, story) for story in possible])
            elif (news := outcome.private.get(seat, NOTHING)) in possible:
                truths.append(signed(seat, news))
            else:
                raise ValueError(f"a {card} learns {news}, which `might_learn` does not list")
        return Hearing(with_claims(later, before), truths, stories)

    def _reports(self, before: State, outcome: Outcome, seen: tuple[Event, ...]) -> Iterator[Step]:
        if isinstance(hearing := self.hearing(before, outcome), bool):
            yield Step(hearing, seen, (), outcome.chance)
            return
        state, truths, stories = hearing
        options = prod(map(len, stories))
        goes_on = self._until_pause(state)
        leaving = (Event((), left=left),) if (left := empty_seats(state)) else ()
        for lies in product(*stories):
            told = seen + ((Event(lies, options, odds=options),) if options > 1 else ()) + leaving
            reports = (report for report in (*truths, *lies) if not _is_blank(report))
            heard = outcome.public, *reports
            for end, events, heard_later, chance in goes_on:
                yield Step(end, told + events, (heard, *heard_later), outcome.chance * chance)

    def _until_pause(self, state: State) -> list[Step]:
        """Remembered, as moves that differ only in the orders to liars come to the same states."""
        return [Step(state)] if self.pauses(state) else list(self.steps(state, {}))

    def pauses(self, state: State) -> bool:
        if (has_choice := bool(self.menus(state))) or not self._pauses_in_public:
            return has_choice
        plain, cards = without_claims(state), self.game.active_cards
        seated = (seat for seat, record in enumerate(state.seats) if record)
        return any(self.game.might_be_asked(plain, *claim) for claim in product(seated, cards))

    def _is_doomed(self, state: State) -> bool:
        """Whether good loses before its side's next decision, whatever anybody does."""
        questions = self.game.questions(state)
        if GOOD in questions:
            return False
        later = (
            outcome.state
            for picks in product(*questions.values())
            for outcome in self.game.step(state, dict(zip(questions, picks, strict=True)))
        )
        return all(end is False or (end is not True and self._is_doomed(end)) for end in later)


def empty_seats(outcome: State | bool) -> tuple[int, ...]:
    seats = () if isinstance(outcome, bool) else outcome.seats
    return tuple([seat for seat, record in enumerate(seats) if record is None])


@lru_cache(maxsize=1 << 16)
def _is_blank(report: Message) -> bool:
    return not report.word and report == signed(signer(report), NOTHING)


def _claims(state: State) -> Sequence[tuple[int, str]]:
    return [
        (seat, each.card) for seat, each in enumerate(state.seats) if each and each.card is not None
    ]


def with_claims(plain: State, before: State) -> State:
    seats = zip(plain.seats, before.seats, strict=True)
    return State(plain.board, tuple(claimed(new, old and old.card) for new, old in seats))


def without_claims(state: State) -> State:
    return State(state.board, tuple([each and each.record for each in state.seats]))
