"""Avalon's moves and news in the players' words."""

from dataclasses import dataclass
from typing import Any

from ..game import Message
from ..wording import Names, Wording, named, plain

_ORDERS = {
    "pass": "let it pass",
    "fail": "fail it",
    "name": "name {} as Merlin",
    "examine": "examine {} with the Lady",
    "clear": "call him good",
    "accuse": "call him evil",
}
_SHOWN = {
    "send": "{} are sent",
    "pass": "it passes",
    "fail": "it fails",
    "name": "evil names {} as Merlin",
    "lady": "{} holds the Lady of the Lake",
    "examine": "the Lady examines {}",
    "clear": "her holder calls him good",
    "accuse": "her holder calls him evil",
}
_SEEN_AS = {"merlin": "evil", "percival": "Merlin or Morgana"}


@dataclass(frozen=True)
class AvalonWording(Wording):
    """
    >>> words, names = AvalonWording(), ["Ann", "Bob", "Cy"]
    >>> words.dealt(Message.parse("merlin A C"), names), words.answer(Message("fail"), names)
    ('Merlin who sees Ann and Cy as evil', 'fail it')
    """

    def role(self, card: str) -> str:
        card = plain(card) or "servant"
        return f"a {card}" if card in ("servant", "minion") else card.title()

    def answer(self, answer: Message, names: Names) -> str:
        if order := _ORDERS.get(answer.word):
            return order.format(named(answer, names))
        return super().answer(answer, names)

    def shown(self, public: Message, names: Names, board: Any = None) -> str:
        if text := _SHOWN.get(public.word):
            return text.format(named(public, names))
        return super().shown(public, names)

    def dealt(self, card: Message, names: Names) -> str:
        if card.word not in _SEEN_AS:
            return super().dealt(card, names)
        seen_as = "Merlin" if card.word == "percival" and len(card.marks) == 1 else None
        seen = named(card, names) or "nobody"
        return f"{self.role(card.word)} who sees {seen} as {seen_as or _SEEN_AS[card.word]}"
