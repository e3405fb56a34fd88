"""A game as it is for a mediator who asks for cards and bare words, and never about seats.

Asking less can only cost the mediator, so this gives a lower bound. It leaves evil few lies.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..game import Message, Outcome, State, Variant


@dataclass(frozen=True)
class Brief(Variant):
    @property
    def active_cards(self) -> frozenset[str]:
        """The holder of a plain card only ever learns about seats."""
        return self.game.active_cards - {""}

    def step(self, state: State, answers: Mapping[int, Message]) -> Iterator[Outcome]:
        for outcome in self.game.step(state, answers):
            private = {
                seat: news if self.is_evil(state.seats[seat]) else Message(news.word)
                for seat, news in outcome.private.items()
                if news.word or self.is_evil(state.seats[seat])
            }
            yield outcome._replace(private=private)

    def might_learn(self, state: State, seat: int, card: str) -> Sequence[Message]:
        words = (news.word for news in self.game.might_learn(state, seat, card))
        return list(map(Message, dict.fromkeys(words)))
