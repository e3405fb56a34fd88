"""Avalon's moves and news in the players' words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ..game import Message
from ..wording import Names, Wording, listed, named, plain
from .game import WON
from .lady import SeatedByEvil
from .reduction import SIX_PLAYER_STAGES

_ORDERS = {
    "pass": "let it pass",
    "fail": "fail it",
    "name": "name {} as Merlin",
    "examine": "examine {} with the Lady",
    "waive": "have anybody examined from now on, by lot, and pay no heed",
    "trust": "draw every further team from {}, and have anybody examined, by lot",
    "clear": "call him good",
    "accuse": "call him evil",
}
_SHOWN = {
    "send": "{} are sent",
    "pass": "it passes",
    "fail": "it fails",
    "name": "evil names {} as Merlin",
    "lady": "{} holds the Lady of the Lake",
    "seat": "{} holds the Lady of the Lake",
    "examine": "the Lady's holder is to examine {}",
    "waive": "the Lady is left to chance",
    "trust": "every further team is drawn from {}",
    "clear": "her holder calls him good",
    "accuse": "her holder calls him evil",
}
_CUT = "Cut or pad it by lot to the quest's size, and vote down every other team."
GUESS = f"is sent until it fails, or good has three quests. {_CUT}"
_SEEN_AS = {"merlin": "evil", "percival": "Merlin or Morgana"}


@dataclass(frozen=True)
class AvalonWording(Wording):
    """
    >>> words, names = AvalonWording(), ["Ann", "Bob", "Cy"]
    >>> words.dealt(Message.parse("merlin A C"), names), words.answer(Message("fail"), names)
    ('Merlin who sees Ann and Cy as evil', 'fail it')
    """

    titles: ClassVar[Mapping[str, str]] = {"team": "Quest"}

    def role(self, card: str, count: int = 1) -> str:
        card = plain(card) or "servant"
        if card in ("servant", "minion"):
            return f"a {card}" if count == 1 else f"{card}s"
        return card.title()

    def answer(self, answer: Message, names: Names) -> str:
        if cards := _fail_cards(answer):
            return f"play {cards}"
        if order := _ORDERS.get(answer.word):
            return order.format(named(answer, names))
        return super().answer(answer, names)

    def shown(self, public: Message, names: Names, phase: str = "") -> str:
        if cards := _fail_cards(public):
            return f"{_SHOWN[public.word.partition('=')[0]]}, with {cards}"
        if public.word == "examine" and phase == "verdict":
            return f"her holder examines {named(public, names)} instead"
        if text := _SHOWN.get(public.word):
            return text.format(named(public, names))
        return super().shown(public, names)

    def dealt(self, card: Message, names: Names) -> str:
        if card.word not in _SEEN_AS:
            return super().dealt(card, names)
        seen_as = "Merlin" if card.word == "percival" and len(card.marks) == 1 else None
        seen = named(card, names) or "nobody"
        return f"{self.role(card.word)} who sees {seen} as {seen_as or _SEEN_AS[card.word]}"

    def customs(self, game: Any) -> str:
        if isinstance(game, SeatedByEvil):
            return (
                "Ignore who holds the Lady until she is used. If the first team has under "
                f"{game.guesses.stages[0].size} players, each team is for the next quest. If not, "
                f"have anybody examined, by lot, pay no heed, and each team {GUESS}"
            )
        if game.stages == SIX_PLAYER_STAGES:
            return (
                "The first team is sent until it fails, or passes a quest of three. "
                f"Each later one {GUESS}"
            )
        if any(stage.passed != WON for stage in game.stages):
            return f"Each team is for the next quest. {_CUT}"
        sizes = listed(str(stage.size) for stage in game.stages)
        return (
            f"Each team {GUESS} Evil waits for one-fail quests of {sizes} in turn, and fails just "
            "those, whenever it can."
        )


def _fail_cards(outcome: Message) -> str:
    """If it counts them."""
    count = outcome.word.partition("=")[2]
    return count and {"0": "no fail card", "1": "1 fail card"}.get(count, f"{count} fail cards")
