"""A game as it is for a mediator who asks for cards and bare words, and never about seats.

Asking less can only cost the mediator, so this gives a lower bound. It leaves evil few lies.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..game import Game, Message, Outcome, Questions, State


@dataclass(frozen=True)
class Brief(Game):
    game: Game

    @property
    def aims(self) -> Any:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self.game.aims

    @property
    def active_cards(self) -> frozenset[str]:
        """The holder of a plain card only ever learns about seats."""
        return self.game.active_cards - {""}

    def deals(self) -> Iterable[Outcome]:
        return self.game.deals()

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

    def might_be_asked(self, state: State, seat: int, card: str) -> Sequence[Message]:
        return self.game.might_be_asked(state, seat, card)

    def questions(self, state: State) -> Questions:
        return self.game.questions(state)

    def allows(self, state: State, who: int, answer: Message) -> bool:
        return self.game.allows(state, who, answer)

    def is_evil(self, record: Hashable) -> bool:
        return self.game.is_evil(record)

    def is_silent(self, state: State) -> bool:
        return self.game.is_silent(state)
