"""A game's messages in the players' words. A `Game` has no English, so each has a `Wording`."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, TypeAlias

from .game import EVIL, GOOD, NOTHING, REST, Message

Names: TypeAlias = Sequence[str]
"""A name for each seat."""


@dataclass(frozen=True)
class Wording:
    """Reads a message's own word out, which is all that a game without a subclass gets.

    Every method gives a clause with no capital and no full stop, or "" if there is nothing to say.

    >>> Wording().answer(Message.parse("point_at A C:left"), ["Ann", "Bob", "Cy"])
    'point at Ann and Cy (left)'
    """

    good: ClassVar[str] = "good"
    evil: ClassVar[str] = "evil"
    rests: ClassVar[Mapping[int, str]] = dict.fromkeys((GOOD, EVIL), "do nothing")
    """What `REST` means as the answer of a whole side."""
    titles: ClassVar[Mapping[str, str]] = {}
    """For the phases that begin a part of a transcript."""
    results: ClassVar[Collection[str]] = ()
    """The words of what a player may learn before the claims, as against what he may do."""

    def at(self, game: Any) -> Self:
        """Without what goes without saying in this game."""
        return self

    def role(self, card: str, count: int = 1) -> str:
        """As it follows "is" or "are". The plain good card is ""."""
        return plain(card) or "a plain player"

    def answer(self, answer: Message, names: Names) -> str:
        """As an order, such as "lynch Bob"."""
        return "do nothing" if answer in (REST, NOTHING) else _read_out(answer, names)

    def shown(self, public: Message, names: Names, phase: str = "") -> str:
        """What all see after a turn of this phase, or after the deal."""
        return _read_out(public, names)

    def result(self, answer: Message, public: Message, names: Names, phase: str) -> str:
        """What is `shown`, for those who have just given good's answer."""
        return "" if public == answer else self.shown(public, names, phase)

    def dealt(self, card: Message, names: Names) -> str:
        """A player's role and what he sees in the deal, to follow "is" or "claims to be"."""
        sees = _read_out(card._replace(word="who sees"), names) if card.marks else ""
        return f"{self.role(card.word)} {sees}".strip()

    def learnt(self, news: Message, names: Names, answer: Message = NOTHING) -> str:
        """What one player is told, to follow "learns that". His last `answer` says of whom."""
        return "" if news == NOTHING else f'the news is "{_read_out(news, names)}"'

    def claim(self, log: Sequence[Message], names: Names) -> str:
        """A card, and then a player's answers and news in turn, to follow "claims"."""
        card, *later = log
        story = [_read_out(card._replace(word="sees"), names)] * bool(card.marks)
        story += (_read_out(message, names) for message in later)
        return with_remarks(self.role(card.word), story)

    def agreement(self, convention: Iterable[str]) -> str:
        """What good agrees on for the time before the claims, to follow "agree that".

        >>> Wording().agreement(["vigilante attack/rest=attack"])
        'vigilante will attack a player drawn by lot'
        """
        agreed, clauses = [re.split("[ =]", each) for each in convention], []
        for card, options, word in agreed:
            has_several = sum(other == card for other, _, _ in agreed) > 1
            who = f" who may {listed(options.split('/'), 'or')}" * has_several
            answer = REST if word == REST.word else Message.about(word, 0)
            act = self.answer(answer, ["a player drawn by lot"])
            clauses.append(f"{self.role(card)}{who} will {act}")
        return listed(clauses)

    def customs(self, game: Any) -> str:
        """In whole sentences, how the game's moves are played at a real table."""
        return ""


def plain(word: str) -> str:
    """Without the number that tells two holders of one card apart."""
    return word.partition("#")[0].replace("_", " ")


def with_remarks(role: str, remarks: Sequence[str]) -> str:
    """
    >>> with_remarks("a cop", ["B is town", "C looks guilty"]), with_remarks("Merlin", [])
    ('cop (B is town, C looks guilty)', 'Merlin')
    """
    return re.sub("^an? ", "", role) + f" ({', '.join(remarks)})" * bool(remarks)


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    """
    >>> listed("ABC"), listed("AB", "or"), listed("")
    ('A, B and C', 'A or B', '')
    """
    *first, last = list(items) or [""]
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def named(message: Message, names: Names, *marks: str) -> str:
    """The seats that bear one of these marks or, with none given, all that a message marks."""
    return listed(names[seat] for seat, mark in message.marks if not marks or mark in marks)


def _read_out(message: Message, names: Names) -> str:
    seats = (f"{names[at]} ({plain(mark)})" if mark else names[at] for at, mark in message.marks)
    return f"{plain(message.word)} {listed(seats)}".strip()
