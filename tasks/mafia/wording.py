"""Mafia's moves and news in the players' words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from ..game import EVIL, GOOD, NOTHING, Message
from ..wording import Names, Wording, listed, named, with_remarks
from .state import AVENGING

_NOUNS = {
    "goon": "mafioso",
    **{word: f"{word} townsperson" for word in ("bulletproof", "vengeful", "possessed")},
}
_PLURALS = {"townsperson": "townspeople", "mafioso": "mafiosi", "child": "children"}
_SIDES = {"town": "town", "mafia": "mafia"}
_ORDERS = {
    "shield": "protect {}",
    "attack": "shoot {}",
    "seance": "ask about the lynched player",
    "greet": "show {} that he is town",
    "cure": "cure the mafia's victim",
    "read_card": "look at {}'s card",
    "find_cop": "ask whether {} is a cop",
}
_RESULTS = {
    "": "",
    "guilty": "{target} looks guilty",
    "innocent": "{target} looks innocent",
    "no_result": "he was blocked",
    "visited": "{target} visited {seats}",
    "visitors": "{seats} visited {target}",
    "attacked": "the mafia attack {seats}",
    "no_cop": "{target} is no cop",
}


def noun(role: str, count: int = 1) -> str:
    """
    >>> noun("one_shot_cop"), noun("lover_goon", 2)
    ('one-shot cop', 'lover mafiosi')
    """
    *words, last = re.sub("_(shot|night)_", r"-\1_", role).split("_")
    *words, last = *words, *_NOUNS.get(last, last).split()
    if count != 1:
        last = _PLURALS.get(last, last + ("es" if last.endswith(("ch", "sh", "s", "x")) else "s"))
    return " ".join([*words, last])


@dataclass(frozen=True)
class MafiaWording(Wording):
    """
    >>> words, names = MafiaWording(), ["Ann", "Bob", "Cy"]
    >>> words.shown(Message.parse("dies B:goon"), names)
    'Bob dies and was a mafioso'
    >>> words.learnt(Message("guilty"), names, Message.parse("check C"))
    'Cy looks guilty'
    """

    good = "the town"
    evil = "the mafia"
    rests: ClassVar[Mapping[int, str]] = {GOOD: "lynch nobody", EVIL: "kill nobody"}
    titles: ClassVar[Mapping[str, str]] = {"day": "Day", "dusk": "Night", "night": "Night"}
    results = tuple(_RESULTS)

    quiet_night: str = "nobody dies"

    def at(self, game: Any) -> Self:
        return replace(self, quiet_night="") if game.village.nightless else self

    def role(self, card: str, count: int = 1) -> str:
        name = noun(card.partition("#")[0] or "townsperson", count)
        if count != 1:
            return name
        return f"an {name}" if re.match("(?!one)[aeiou]", name) else f"a {name}"

    def answer(self, answer: Message, names: Names) -> str:
        if answer.word == "kill" and (carrier := named(answer, names, "by")):
            return f"send {carrier} to kill {named(answer, names, '')}"
        if order := _ORDERS.get(answer.word):
            return order.format(named(answer, names))
        return super().answer(answer, names)

    def shown(self, public: Message, names: Names, phase: str = "") -> str:
        if public == NOTHING:
            return {"day": "nobody is lynched", "night": self.quiet_night}.get(phase, "")
        if public.word != "dies":
            return listed(f"{names[at]} is known to be {self.role(it)}" for at, it in public.marks)
        # Of lovers who die by day, nobody is told which one was lynched.
        verb = "is lynched" if phase == "day" and len(public.marks) == 1 else "dies"
        return "; ".join(f"{names[seat]} {verb}{self._flip(mark)}" for seat, mark in public.marks)

    def result(self, answer: Message, public: Message, names: Names, phase: str) -> str:
        if public.seats == [seat for seat, mark in answer.marks if not mark]:
            flips = ((seat, self._flip(mark)) for seat, mark in public.marks)
            return "".join(names[seat] + flip.removeprefix(" and") for seat, flip in flips if flip)
        return self.shown(public, names, phase)

    def _flip(self, mark: str) -> str:
        card = mark.removesuffix(AVENGING)
        was = card and f" and was {_SIDES.get(card) or self.role(card)}"
        return was if card == mark else f"{was}, who has a last shot"

    def dealt(self, card: Message, names: Names) -> str:
        knows = (
            f"who knows {seats} to be {what}"
            for mark, what in (("town", "town"), ("peer", "on his side"))
            if (seats := named(card, names, mark))
        )
        return f"{self.role(card.word)} {listed(knows)}".strip()

    def learnt(self, news: Message, names: Names, answer: Message = NOTHING) -> str:
        unnamed = "the lynched player" if answer.word == "seance" else "his target"
        result = _RESULTS.get(news.word, "{target} is {role}").format(
            target=named(answer, names) or unnamed,
            seats=named(news, names, "", "named_friend") or "nobody",
            role=self.role(news.word),
        )
        friends = (f"{names[at]} is town" for at, mark in news.marks if mark.endswith("friend"))
        return listed(filter(None, [result, *friends]))

    def claim(self, log: Sequence[Message], names: Names) -> str:
        card, *later = log
        story = [
            f"with {names[at]}" if mark == "peer" else f"{names[at]} is town"
            for at, mark in card.marks
        ]
        answer = NOTHING
        for message in later:
            if message.word not in _RESULTS:
                answer = message
                story.append(f"chose to {self.answer(answer, names)}")
                continue
            if message.word not in ("", "no_result", "attacked"):
                story.pop()  # The result says what he chose.
            story.append(self.learnt(message, names, answer))
        return with_remarks(self.role(card.word), story)

    def customs(self, game: Any) -> str:
        if game.village.start == "night" and not game.village.early_claims:
            return (
                "On the first night nobody has claimed yet, so each role draws its target by lot."
            )
        return ""
