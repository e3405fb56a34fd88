"""Avalon as a `Game`: good sends teams, evil fails them or not, and at last names Merlin.

Proposals and votes are left out. Good has the majority and every evil leader in a row can be voted
down, so good sends whatever team it likes. Good also asks the holder of the Lady of the Lake to
examine a player, and a good holder does. He tells the whole table what he saw, as evil knows it
anyway. An evil holder says what he likes, or examines someone else, which gives him away.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import Any, ClassVar, Literal, NamedTuple, Self

from ..contract import added
from ..game import EVIL, GOOD, NOTHING, Aim, Game, Message, Outcome, Questions, State
from .roles import ROLES
from .rules import LADY_AFTER, QUESTS, QUESTS_TO_WIN, Table, members, seen_by

WON, LOST = -1, -2
PASS, FAIL = Message("pass"), Message("fail")
CLEAR, ACCUSE = Message("clear"), Message("accuse")
"""What the Lady's holder says of the player whom he was asked to examine."""
HOLDS, HELD, ASKED = "holds", "held", "asked"
"""A seat's token: he has the Lady, has had her, or is to be examined."""
SCORES = [(won, lost) for won in range(QUESTS_TO_WIN) for lost in range(QUESTS - QUESTS_TO_WIN + 1)]


class Stage(NamedTuple):
    """A team to be sent. What follows is another stage's number, or the end of the quests."""

    size: int
    fails: int
    passed: int
    failed: int


class Board(NamedTuple):
    stage: int
    phase: Literal["seating", "lady", "verdict", "team", "cards", "naming"] = "team"
    spies: int = 0
    """The most fail cards that the team can play, as far as that matters."""


def five_quests(table: Table) -> tuple[Stage, ...]:
    """The game as it is played, with a stage for each of the `SCORES`."""
    return tuple(
        Stage(
            table.quests[won + lost],
            table.fails[won + lost],
            SCORES.index((won + 1, lost)) if (won + 1, lost) in SCORES else WON,
            SCORES.index((won, lost + 1)) if (won, lost + 1) in SCORES else LOST,
        )
        for won, lost in SCORES
    )


@dataclass(frozen=True)
class Avalon(Game):
    """A seat's record is `merlin`, `good` or `evil`, with any token after a slash."""

    cards: tuple[str, ...]
    stages: tuple[Stage, ...]
    lady: tuple[int, ...] = added(())
    """The stages that begin with a use of the Lady of the Lake."""
    in_full: bool = added(False)
    """Whether evil has the moves that gain it nothing while it plots as one: any number of fail
    cards, which the table sees; to pass a quest that may end the game; and to examine the wrong
    player when the Lady is used for the last time.
    """

    aims: ClassVar[Mapping[str, Aim]] = {"send": "good", "examine": "unknown"}

    @classmethod
    def at(cls, table: Table) -> Self:
        """The rules as they are played."""
        uses = (stage for stage, score in enumerate(SCORES) if sum(score) in LADY_AFTER)
        return cls(table.cards, five_quests(table), tuple(uses) * table.lady, in_full=True)

    def is_evil(self, record: Any) -> bool:
        return kind_of(record) == "evil"

    def phase(self, board: Any) -> str:
        return board.phase

    def upper_game(self) -> Game | None:
        return None if "oberon" in self.cards else self

    @property
    def most_sure_states(self) -> float:
        """Good can try so many sets of players. To look further would cost more than it saves."""
        return QUESTS - QUESTS_TO_WIN + 1

    @property
    def ceiling(self) -> Fraction:
        """Evil can name Merlin at random."""
        return 1 - Fraction("merlin" in self.cards, self.good)

    @property
    def good(self) -> int:
        return sum(not ROLES[card].is_evil for card in self.cards)

    def deals(self) -> Iterator[Outcome]:
        if not self.lady:
            yield self.deal(self.cards)
            return
        for holder, chance in self.first_holders():
            yield self.deal(self.cards, holder)._replace(chance=chance)

    def first_holders(self) -> Iterator[tuple[int, Fraction]]:
        """A seat with each card, and the chance that the Lady starts with such a card."""
        for card in dict.fromkeys(self.cards):
            yield self.cards.index(card), Fraction(self.cards.count(card), len(self.cards))

    def deal(self, cards: tuple[str, ...], holder: int | None = None) -> Outcome:
        """Everyone sees who is the Lady's first `holder`."""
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
        if holder is None:
            return Outcome(State(Board(0), tuple(records)), NOTHING, private)
        seats = with_tokens(records, {holder: HOLDS})
        return Outcome(State(Board(0), seats), Message.about("lady", holder), private)

    def questions(self, state: State) -> Questions:
        stage, phase, spies = state.board
        match phase:
            case "team":
                return {GOOD: sets_of("send", len(state.seats), self.stages[stage].size)}
            case "cards":
                return {EVIL: self._cards(self.stages[stage], spies)}
            case "lady":
                return {GOOD: _examinations(state)}
            case "verdict":
                return {EVIL: self._verdicts(state)}
        good = (seat for seat, record in enumerate(state.seats) if not self.is_evil(record))
        return {EVIL: [Message.about("name", seat) for seat in good]}

    def played(self, stage: Stage, fail_cards: int) -> Message:
        """What the table sees of a quest: `pass` or `fail`, and in full a count, as in `fail=2`."""
        outcome = FAIL if fail_cards >= stage.fails else PASS
        return Message(f"{outcome.word}={fail_cards}") if self.in_full else outcome

    def _cards(self, stage: Stage, spies: int) -> list[Message]:
        if self.in_full:
            return [self.played(stage, count) for count in range(spies + 1)]
        if not spies:
            return [PASS]
        # To let good finish gains nothing: failing keeps the shot at Merlin, and shows more.
        return [FAIL] if stage.passed == WON or stage.failed == LOST else [PASS, FAIL]

    def _verdicts(self, state: State) -> list[Message]:
        """A good holder leaves evil no choice."""
        if not self.is_evil(state.seats[seat_with(HOLDS, state)]):
            return [ACCUSE if self.is_evil(state.seats[seat_with(ASKED, state)]) else CLEAR]
        may_stray = self.in_full or self.is_used_after(state.board.stage)
        return [CLEAR, ACCUSE, *_examinations(state) * may_stray]

    def habits(self, state: State, who: int) -> Sequence[Message]:
        """With the Lady, evil fails what it can and examines whom it is asked to."""
        answers = super().habits(state, who)
        if not self.lady or state.board.phase not in ("cards", "verdict"):
            return answers
        return answers[-1:] if state.board.phase == "cards" else answers[:2]

    def allows(self, state: State, who: int, answer: Message) -> bool:
        """A set larger than the team stands for a random team inside it, which does no worse."""
        if state.board.phase == "team" and answer == Message.about("send", *answer.seats):
            return len(answer.seats) >= self.stages[state.board.stage].size
        return super().allows(state, who, answer)

    def step(self, state: State, answers: Mapping[int, Message]) -> list[Outcome]:
        [answer] = answers.values()
        return [Outcome(self._after(state, answer), answer)]

    def _after(self, state: State, answer: Message) -> State | bool:
        (number, phase, _), seats = state
        if phase == "naming":
            return kind_of(seats[answer.seats[0]]) != "merlin"
        stage = self.stages[number]
        match phase:
            case "team":
                spies = sum([self.is_evil(seats[seat]) for seat in answer.seats])
                spies = spies if self.in_full else stage.fails * (spies >= stage.fails)
                return State(Board(number, "cards", spies), seats)
            case "cards":
                has_passed = answer.word.startswith(PASS.word)
                return self._begun(stage.passed if has_passed else stage.failed, seats)
            case "lady":
                return State(Board(number, "verdict"), with_tokens(seats, {answer.seats[0]: ASKED}))
        asked = seat_with(ASKED, state)
        [examined] = answer.seats or [asked]
        seats = with_tokens(seats, {asked: "", seat_with(HOLDS, state): HELD, examined: HOLDS})
        return State(Board(number), seats if self.is_used_after(number) else without_tokens(seats))

    def _begun(self, stage: int, seats: tuple[str, ...]) -> State | bool:
        if stage == WON and "merlin" in self.cards:
            return State(Board(stage, "naming"), without_tokens(seats))
        if stage in (WON, LOST):
            return stage == WON
        is_used = stage in self.lady and seats != without_tokens(seats)
        return State(Board(stage, "lady" if is_used else "team"), seats)

    def is_used_after(self, stage: int) -> bool:
        """Whether the Lady can be used again once this stage's team is sent."""
        later = {self.stages[stage].passed, self.stages[stage].failed} - {WON, LOST}
        return any(each in self.lady or self.is_used_after(each) for each in later)


def kind_of(record: str) -> str:
    return record.partition("/")[0]


def seat_with(token: str, state: State) -> int:
    return next(seat for seat, record in enumerate(state.seats) if record.endswith(f"/{token}"))


def with_tokens(seats: Sequence[str], tokens: Mapping[int, str]) -> tuple[str, ...]:
    return tuple(
        f"{kind_of(record)}/{tokens[seat]}".rstrip("/") if seat in tokens else record
        for seat, record in enumerate(seats)
    )


def without_tokens(seats: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(kind_of, seats))


def _examinations(state: State) -> list[Message]:
    """Nobody who has held the Lady may be examined."""
    free = (seat for seat, record in enumerate(state.seats) if record == kind_of(record))
    return [Message.about("examine", seat) for seat in free]


@cache
def sets_of(word: str, seats: int, size: int) -> list[Message]:
    return [Message.about(word, *some) for some in combinations(range(seats), size)]
