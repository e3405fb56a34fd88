"""Avalon as a `Game`: good sends teams, evil fails them or not, and at last names Merlin.

Proposals and votes are left out. Good has the majority and every evil leader in a row can be voted
down, so good sends whatever team it likes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any, ClassVar, Literal, NamedTuple

from ..game import EVIL, GOOD, Aim, Game, Message, Outcome, Questions, State
from .roles import ROLES
from .rules import QUESTS, QUESTS_TO_WIN, Table, members, seen_by

WON, LOST = -1, -2
PASS, FAIL = Message("pass"), Message("fail")


class Stage(NamedTuple):
    """A team to be sent. What follows is another stage's number, or the end of the quests."""

    size: int
    fails: int
    passed: int
    failed: int

    def outcome(self, fail_cards: int) -> Message:
        return FAIL if fail_cards >= self.fails else PASS


class Board(NamedTuple):
    stage: int
    phase: Literal["team", "cards", "naming"] = "team"
    can_fail: bool = False


def five_quests(table: Table) -> tuple[Stage, ...]:
    """The game as it is played, with a stage for each score."""
    fails_to_lose = QUESTS - QUESTS_TO_WIN + 1
    scores = [(won, lost) for won in range(QUESTS_TO_WIN) for lost in range(fails_to_lose)]
    return tuple(
        Stage(
            table.quests[won + lost],
            table.fails[won + lost],
            scores.index((won + 1, lost)) if won + 1 < QUESTS_TO_WIN else WON,
            scores.index((won, lost + 1)) if lost + 1 < fails_to_lose else LOST,
        )
        for won, lost in scores
    )


@dataclass(frozen=True)
class Avalon(Game):
    """A seat's record is `merlin`, `good` or `evil`: nothing else matters after the deal."""

    cards: tuple[str, ...]
    stages: tuple[Stage, ...]

    aims: ClassVar[Mapping[str, Aim]] = {"send": "good"}

    def is_evil(self, record: Any) -> bool:
        return record == "evil"

    def upper_game(self) -> Game | None:
        return None if "oberon" in self.cards else self

    @property
    def ceiling(self) -> Fraction:
        """Evil can name Merlin at random."""
        good = sum(not ROLES[card].is_evil for card in self.cards)
        return 1 - Fraction("merlin" in self.cards, good)

    def deals(self) -> Iterator[Outcome]:
        yield self.deal(self.cards)

    def deal(self, cards: tuple[str, ...]) -> Outcome:
        records, private = [], {}
        for seat, card in enumerate(cards):
            if ROLES[card].is_evil:
                records.append("evil")
                # Evil tells apart only those whom a good role does.
                is_special = card == "mordred" or (card == "morgana" and "percival" in cards)
                private[seat] = Message(card if is_special else "minion")
            else:
                records.append("merlin" if card == "merlin" else "good")
                if ROLES[card].sees:
                    private[seat] = Message.about(card, *members(seen_by(seat, cards)))
        return Outcome(State(Board(0), tuple(records)), private=private)

    def questions(self, state: State) -> Questions:
        stage, phase, can_fail = state.board
        if phase == "team":
            return {GOOD: _teams(len(state.seats), self.stages[stage].size)}
        if phase == "naming":
            good = (seat for seat, record in enumerate(state.seats) if record != "evil")
            return {EVIL: [Message.about("name", seat) for seat in good]}
        if not can_fail:
            return {EVIL: [PASS]}
        # To let good finish gains nothing: failing keeps the shot at Merlin, and shows more.
        return {EVIL: [FAIL] if self.stages[stage].passed == WON else [PASS, FAIL]}

    def allows(self, state: State, who: int, answer: Message) -> bool:
        """A set larger than the team stands for a random team inside it, which does no worse."""
        if who == GOOD and answer == Message.about("send", *answer.seats):
            return len(answer.seats) >= self.stages[state.board.stage].size
        return (answer == PASS and state.board.phase == "cards") or super().allows(
            state, who, answer
        )

    def step(self, state: State, answers: Mapping[int, Message]) -> list[Outcome]:
        [answer], (number, phase, _) = answers.values(), state.board
        if phase == "naming":
            return [Outcome(state.seats[answer.seats[0]] != "merlin", answer)]
        stage = self.stages[number]
        if phase == "cards":
            return [Outcome(_at(stage.passed if answer == PASS else stage.failed, state), answer)]
        can_fail = stage.outcome([state.seats[seat] for seat in answer.seats].count("evil")) == FAIL
        return [Outcome(State(Board(number, "cards", can_fail), state.seats), answer)]


def _at(stage: int, state: State) -> State | bool:
    if stage == WON and "merlin" in state.seats:
        return state._replace(board=Board(stage, "naming"))
    return stage == WON if stage in (WON, LOST) else State(Board(stage), state.seats)


@cache
def _teams(seats: int, size: int) -> list[Message]:
    return [Message.about("send", *team) for team in combinations(range(seats), size)]
