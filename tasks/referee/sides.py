"""The sides that are built in: a certificate's strategies, and evil that plays by lot."""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from operator import contains
from typing import Any, NamedTuple

from ..game import EVIL, GOOD, NOTHING, Message
from ..mediator.silence import Convention
from ..mediator.turns import Event, Move, sight, signed
from ..strategies import Choice, Evil, Mediator, Mind
from ..strategies.interface import Heard, by_lot
from .dice import Dice, every_way
from .moderator import News, Question


class ByLot:
    """Remembers nothing, and draws among its moves. Each evil player lies in half of the games."""

    def sees(self, mind: Mind, news: News, dice: Dice) -> Mind:
        return mind

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        menus = question.menus.items()
        if question.kind == "claim":
            menus = (
                (seat, dice.draw([[NOTHING], lies or [NOTHING]])) for seat, (_, *lies) in menus
            )
        return {who: dice.draw(menu) for who, menu in menus}, mind

    def pauses(self, mind: Mind) -> Mind:
        return mind


class Honest(ByLot):
    """Evil that claims nothing and reports nothing."""

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        if question.kind == "move":
            return super().chooses(mind, question, dice)
        return dict.fromkeys(question.menus, NOTHING), mind


class Listening(NamedTuple):
    """The mediator's gist between a move and the next pause."""

    gist: Any
    heard: Heard = ()
    left: tuple[int, ...] = ()


class OptimalGood:
    """Its gist is the convention until the claims, and then the strategy's or a `Listening`."""

    def __init__(self, mediator: Mediator) -> None:
        self._mediator = mediator

    def sees(self, mind: Mind, news: News, dice: Dice) -> Mind:
        gist, labels = mind
        if news.kind == "claims":
            minds = self._mediator.opening(
                gist or (), news.public, all_signed(news.private), news.left
            )
            return dice.draw_from(minds)
        if not isinstance(gist, Listening):
            return mind
        if news.kind == "turn":
            return Mind(Listening(gist.gist, (*gist.heard, (news.public,))), labels)
        heard = *gist.heard[:-1], (*gist.heard[-1], *all_signed(news.private))
        return Mind(Listening(gist.gist, heard, news.left), labels)

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        if question.kind == "convention":
            agreed: Convention = dice.draw_from(self._mediator.conventions())
            return {GOOD: Message(",".join(agreed))}, mind._replace(gist=agreed)
        if not (choices := self._mediator.moves(mind)):
            return ByLot().chooses(mind, question, dice)
        _, move, (gist, labels) = _drawn(mind.labels, choices, dice)
        return move, Mind(Listening(gist), labels)

    def pauses(self, mind: Mind) -> Mind:
        if not isinstance(listening := mind.gist, Listening):
            return mind
        return self._mediator.after(Mind(listening.gist, mind.labels), *listening[1:])


class Watching(NamedTuple):
    """Evil's gist: the strategy's, or None before the claims, and its events since."""

    gist: Any = None
    events: tuple[Event, ...] = ()


class OptimalEvil:
    def __init__(self, evil: Evil) -> None:
        self._evil = evil

    def sees(self, mind: Mind, news: News, dice: Dice) -> Mind:
        match news.kind:
            case "deal" | "turn":
                return _after(mind, sight(news.public, news.private))
            case "orders" if news.private:
                return _after(mind, Event(all_signed(news.private)))
            case "left" if news.left:
                return _after(mind, Event((), left=news.left))
        return mind

    def chooses(self, mind: Mind, question: Question, dice: Dice) -> tuple[Move, Mind]:
        (gist, events), menus = mind.gist, question.menus
        if question.kind == "claim":
            _, lies, (gist, labels) = _drawn(*self._evil.claims(events, question.left), dice)
            return lies, Mind(Watching(gist), labels)
        moves = [dict(zip(menus, picks, strict=True)) for picks in product(*menus.values())]
        if len(moves) == 1:
            return moves[0], mind
        habits = question.habits.values()
        odds = [prod(map(len, habits)) * all(map(contains, habits, it.values())) for it in moves]
        options = [
            Event(all_signed(it), len(moves), odds=n) for it, n in zip(moves, odds, strict=True)
        ]
        chances = self._evil.chances(gist and Mind(gist, mind.labels), events, options)
        drawn = dice.draw(range(len(moves)), chances)
        return moves[drawn], _after(mind, options[drawn])

    def pauses(self, mind: Mind) -> Mind:
        gist, events = mind.gist
        if gist is None or not any(event.messages for event in events):
            return Mind(Watching(gist), mind.labels)
        gist, labels = self._evil.after(Mind(gist, mind.labels), events)
        return Mind(Watching(gist), labels)


def _after(mind: Mind, event: Event) -> Mind:
    gist, events = mind.gist or Watching()
    return Mind(Watching(gist, (*events, event)), mind.labels)


def _drawn(labels: Sequence[Hashable], choices: Sequence[Choice], dice: Dice) -> Choice:
    return by_lot(labels, dice.draw(choices, [choice.chance for choice in choices]), dice.pick)


def lots(
    labels: Sequence[Hashable], choices: Sequence[Choice], looks: Sequence[Hashable]
) -> Iterator[tuple[Choice, Fraction]]:
    """All that a side may draw, and how likely. One seat stands for all with the same looks."""

    def drawn(choice: Choice, dice: Dice) -> Choice:
        dice.rows = looks
        return by_lot(labels, choice, dice.pick)

    return (way for it in choices for way in every_way(partial(drawn, it), it.chance))


def all_signed(messages: Move) -> tuple[Message, ...]:
    """But for the answer of a whole side."""
    return tuple([it if who in (GOOD, EVIL) else signed(who, it) for who, it in messages.items()])
