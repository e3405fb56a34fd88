"""The turns before the first claims, in which good players act alone and keep a log."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from ..game import GOOD, NOTHING, SEATS, Game, Message, Outcome, Questions, State
from .turns import Event, Mediated, Move, claimed, signed, signer

Reports: TypeAlias = tuple[Message, ...]
"""Signed claims. Those who have nothing to tell are left out."""
Convention: TypeAlias = tuple[str, ...]
"""Whether each ability that may rest is used in the silent turns, as agreed before the game."""


class Past(NamedTuple):
    chance: Fraction
    needs: Convention
    events: tuple[Event, ...]
    """Evil's."""
    public: Message
    logs: Mapping[int, Message]
    """All that each good player has seen and done."""
    cards: Mapping[int, str]
    """Evil's."""

    def truths(self, state: State) -> Reports:
        """The claims of the good players who are still there."""
        told = (seat for seat in sorted(self.logs) if state.seats[seat] is not None)
        return tuple(signed(seat, self.logs[seat]) for seat in told)


class Draw(NamedTuple):
    """What the good players do in a turn, and how likely that is under a convention for it."""

    answers: Move
    chance: Fraction
    needs: frozenset[str]


class Silence:
    def __init__(self, game: Game) -> None:
        self.game, self._mediated = game, Mediated(game)
        self.topics: dict[str, list[str]] = {}
        """What has come up so far for a convention to settle, and the ways to settle it."""

    def dealt(self, deal: Outcome) -> tuple[State, Past]:
        state = deal.state
        if isinstance(state, bool):
            raise ValueError("a game cannot be over at the deal")
        if len(state.seats) > len(SEATS):
            raise ValueError(f"a game has at most {len(SEATS)} seats, not {len(state.seats)}")
        evil = [seat for seat, record in enumerate(state.seats) if self.game.is_evil(record)]
        deal = deal._replace(private=dict.fromkeys(evil, Message("evil")) | dict(deal.private))
        logs = {seat: news for seat, news in deal.private.items() if seat not in evil}
        cards = {seat: deal.private[seat].word for seat in evil}
        events = (self._mediated.seen_by_evil(state, deal),)
        return state, Past(Fraction(deal.chance), (), events, deal.public, logs, cards)

    def plays(self, state: State | bool, past: Past) -> Iterator[tuple[State | bool, Past]]:
        """Every way in which the game can go on until the time for claims."""
        if isinstance(state, bool) or not self.game.is_silent(state):
            yield state, past
            return
        questions = self.game.questions(state)
        for draw in self.draws(state, questions, past):
            for events, outcome in self._mediated.turn(state, questions, draw.answers):
                later = self.after(state, past, draw, outcome)
                yield from self.plays(outcome.state, later._replace(events=past.events + events))

    def draws(self, state: State, questions: Questions, past: Past) -> Iterator[Draw]:
        """The convention gives each player a word, and he draws among his answers with it."""
        if GOOD in questions:
            raise ValueError("the good side cannot decide as one in a silent turn")
        good = [who for who in questions if not self._mediated.is_evil(state, who)]
        for picks in product(*(questions[who] for who in good)):
            answers, chance, needs = dict(zip(good, picks, strict=True)), Fraction(1), set()
            for seat, pick in answers.items():
                words = Counter(option.word for option in questions[seat])
                chance /= words[pick.word]
                if len(words) > 1:
                    topic = f"{card_of(past.logs.get(seat, NOTHING))} {'/'.join(sorted(words))}"
                    self.topics[topic] = [f"{topic}={word}" for word in sorted(words)]
                    needs.add(f"{topic}={pick.word}")
            yield Draw(answers, chance, frozenset(needs))

    def after(self, state: State, past: Past, draw: Draw, outcome: Outcome) -> Past:
        """One turn later, but for evil's events."""
        logs = dict(past.logs)
        for seat, news in (*draw.answers.items(), *outcome.private.items()):
            if not self._mediated.is_evil(state, seat):
                logs[seat] = _joined(logs.get(seat, NOTHING), news)
        return past._replace(
            chance=past.chance * draw.chance * outcome.chance,
            needs=tuple(sorted(draw.needs.union(past.needs))),
            public=_joined(past.public, outcome.public),
            logs=logs,
        )

    def broken(self, state: State, reports: Reports) -> State:
        """The state of the mediator's game, once these claims are made."""
        cards, active = {signer(each): card_of(each) for each in reports}, self.game.active_cards
        seats = (
            claimed(record, card if (card := cards.get(seat, "")) in active else None)
            for seat, record in enumerate(state.seats)
        )
        return State(state.board, tuple(seats))


def card_of(log: Message) -> str:
    return log.word.partition("/")[0]


def _joined(log: Message, news: Message) -> Message:
    """One message for both. A mark is filed under the place of its word.

    >>> str(_joined(_joined(Message("cop"), Message.about("check", 1)), Message("guilty")))
    'cop/check/guilty B:/1'
    """
    if news == NOTHING:
        return log
    marks, place = dict(log.marks), log.word.count("/") + 1
    marks |= {seat: f"{marks.get(seat, '')}/{place}{mark}" for seat, mark in news.marks}
    return Message.marking(f"{log.word}/{news.word}", marks)


def unjoined(log: Message) -> list[Message]:
    """The messages of a log, in order.

    >>> list(map(str, unjoined(Message.parse("cop/check/guilty B:/1 C:town"))))
    ['cop C:town', 'check B', 'guilty']
    """
    words = log.word.split("/")
    marks: list[dict[int, str]] = [{} for _ in words]
    for seat, filed in log.marks:
        first, *later = filed.split("/")
        if first or not later:
            marks[0][seat] = first
        for mark in later:
            marks[int(mark[0])][seat] = mark[1:]
    return list(map(Message.marking, words, marks))
