"""Oberon, whom the other evil players do not know, and who does not know them.

He can do no better than a minion, which gives the lower bound. For the upper bound he follows a
fixed rule, which takes no message between him and the plotters.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from typing import Any

from ..game import EVIL, GOOD, NOTHING, End, Game, Message, Outcome, Questions, State
from .game import ACCUSE, ASKED, CLEAR, HOLDS, LOST, WON, Avalon, Board, kind_of, seat_with
from .roles import ROLES

SILENT, CLAIMS = Message("silent"), Message("claims")
WHISPERED = Message("whispered")
"""All that the plotters hear of a verdict."""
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

    def _dealt(
        self, cards: tuple[str, ...], named: Sequence[int] = (), holder: int | None = None
    ) -> Outcome:
        state, public, private, _ = self.deal(cards, holder)
        assert isinstance(state, State)
        oberon = cards.index("oberon")
        records = (
            record.replace("evil", "oberon") if seat == oberon else record + NAMED * (seat in named)
            for seat, record in enumerate(state.seats)
        )
        told = {seat: news for seat, news in private.items() if seat != oberon}
        told |= {oberon: Message.about("merlin", *named)} if named else {}
        return Outcome(state._replace(seats=tuple(records)), public, told)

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
                record + SENT * (kind_of(record) == "oberon" and seat in answer.seats)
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
        own = any(record.endswith(SENT) for record in state.seats)
        shown = self.played(self.stages[state.board.stage], cards + own)
        seats = tuple([record.removesuffix(SENT) for record in state.seats])
        later = self._after(state._replace(seats=seats), shown)
        if isinstance(later, State) and later.board.stage == WON:
            marks = {at: "named" for at, record in enumerate(seats) if record.endswith(NAMED)}
            shown = Message.marking(shown.word, marks | {seats.index("oberon"): "oberon"})
        return Outcome(later, shown)


@dataclass(frozen=True)
class LoneOberonWithLady(LoneOberon):
    """He examines whom he is asked to, and gives his verdict by lot. There is no Merlin.

    A verdict could give him away to the plotters, so good is taken to hear it in private.
    """

    def deals(self) -> Iterator[Outcome]:
        for holder, chance in self.first_holders():
            yield self._dealt(self.cards, holder=holder)._replace(chance=chance)

    def questions(self, state: State) -> Questions:
        if state.board.phase != "verdict":
            return super().questions(state)
        is_theirs = self.is_evil(state.seats[seat_with(HOLDS, state)])
        return {EVIL: [CLEAR, ACCUSE] if is_theirs else [WHISPERED]}

    def habits(self, state: State, who: int) -> Sequence[Message]:
        """The plotters play the fewest cards that fail the quest without him."""
        answers = self.questions(state)[who]
        if state.board.phase != "cards":
            return answers
        return answers[: self.stages[state.board.stage].fails + 1][-1:]

    def step(self, state: State, answers: Mapping[int, Message]) -> list[Outcome]:
        if state.board.phase != "verdict":
            return super().step(state, answers)
        holder, asked = (kind_of(state.seats[seat_with(at, state)]) for at in (HOLDS, ASKED))
        truth = CLEAR if asked == "good" else ACCUSE
        said = {"good": [truth], "oberon": [CLEAR, ACCUSE], "evil": [answers[EVIL]]}[holder]
        later, chance = self._after(state, WHISPERED), Fraction(1, len(said))
        return [Outcome(later, WHISPERED, {GOOD: verdict}, chance) for verdict in said]
