"""Oberon, whom the other evil players do not know, and who does not know them.

He can do no better than a minion, which gives the lower bound. For the upper bound he follows a
fixed rule, which takes no message between him and the plotters.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

from ..game import EVIL, NOTHING, End, Game, Message, Outcome, Questions, State
from .game import LOST, WON, Avalon, Board, kind_of
from .roles import ROLES

SILENT, CLAIMS = Message("silent"), Message("claims")
COIN = Board(LOST)
"""The board before the claims, while the records are still the cards."""
SENT, NAMED = "/sent", "/named"
"""What a record may end in: Oberon is on the team, or his claim names this seat."""


@dataclass(frozen=True)
class WithOberon(Avalon):
    """Oberon plots with the others."""

    def upper_game(self) -> Game:
        return LoneOberon(self.cards, self.stages, in_full=True)

    def simpler_games(self, end: End) -> Mapping[str, Game]:
        if end == "low" or "merlin" not in self.cards:
            return {}
        return {"oberon_claims": LoneOberon(self.cards, self.stages, in_full=True, may_claim=True)}


@dataclass(frozen=True)
class LoneOberon(Avalon):
    """Oberon plays a fail card at every stage, and shows himself when Merlin is to be named.

    Only the plotters count as evil. They choose how many cards to add, unaware of his.
    """

    may_claim: bool = False
    """Whether a coin tells Oberon to claim Merlin, naming seats at random, and the others not to.

    The plotters choose how the coin is weighted, and see it fall.
    """

    @property
    def assumptions(self) -> Sequence[str]:
        return ["the evil players share a secret coin before the deal"] * self.may_claim

    def is_evil(self, record: Any) -> bool:
        kind = kind_of(record)
        return kind == "evil" or kind in ROLES["minion"].sees

    def upper_game(self) -> Game:
        return self

    def is_silent(self, state: State) -> bool:
        return state.board == COIN

    def deals(self) -> Iterator[Outcome]:
        deal = self._dealt(self.cards)
        if self.may_claim:
            plotters = {
                at: news for at, news in deal.private.items() if self.is_evil(self.cards[at])
            }
            deal = Outcome(State(COIN, self.cards), NOTHING, plotters)
        yield deal

    def _dealt(self, cards: tuple[str, ...], named: Sequence[int] = ()) -> Outcome:
        state, _, private, _ = self.deal(cards)
        assert isinstance(state, State)
        oberon = cards.index("oberon")
        records = (
            "oberon" if seat == oberon else record + NAMED * (seat in named)
            for seat, record in enumerate(state.seats)
        )
        told = {seat: news for seat, news in private.items() if seat != oberon}
        told |= {oberon: Message.about("merlin", *named)} if named else {}
        return Outcome(state._replace(seats=tuple(records)), NOTHING, told)

    def questions(self, state: State) -> Questions:
        number, phase, spies = state.board
        if state.board == COIN:
            return {EVIL: [SILENT, CLAIMS]}
        if phase == "naming":
            good = (at for at, record in enumerate(state.seats) if record in ("merlin", "good"))
            return {EVIL: [Message.about("name", seat) for seat in good]}
        if phase == "cards":
            # Where a fail ends the game, there is nothing left to hide.
            fewest = spies if self.stages[number].failed == LOST else 0
            return {EVIL: [Message(str(cards)) for cards in range(fewest, spies + 1)]}
        return super().questions(state)

    def step(self, state: State, answers: Mapping[int, Message]) -> list[Outcome]:
        [answer] = answers.values()
        if state.board == COIN:
            return self._claims(state.seats, answer)
        if state.board.phase == "cards":
            return [self._quest(state, int(answer.word))]
        if state.board.phase == "team":
            seats = (
                record + SENT * (record == "oberon" and seat in answer.seats)
                for seat, record in enumerate(state.seats)
            )
            state = state._replace(seats=tuple(seats))
        return super().step(state, answers)

    def _claims(self, cards: tuple[str, ...], coin: Message) -> list[Outcome]:
        others = [seat for seat, card in enumerate(cards) if card != "oberon"]
        seen = sum(card in ROLES["merlin"].sees for card in cards)
        claims = list(combinations(others, seen if coin == CLAIMS else 0))
        return [
            deal._replace(
                private={
                    at: news for at, news in deal.private.items() if not self.is_evil(cards[at])
                },
                chance=Fraction(1, len(claims)),
            )
            for deal in (self._dealt(cards, named) for named in claims)
        ]

    def _quest(self, state: State, cards: int) -> Outcome:
        shown = self.played(
            self.stages[state.board.stage], cards + (f"oberon{SENT}" in state.seats)
        )
        seats = tuple([record.removesuffix(SENT) for record in state.seats])
        later = self._after(state._replace(seats=seats), shown)
        if isinstance(later, State) and later.board.stage == WON:
            marks = {at: "named" for at, record in enumerate(seats) if record.endswith(NAMED)}
            shown = Message.marking(shown.word, marks | {seats.index("oberon"): "oberon"})
        return Outcome(later, shown)
