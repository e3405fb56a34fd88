"""How good plays `claims` and `one_claim` at the table.

Merlin whispers the true claim, and otherwise does exactly what a servant would.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle, islice
from typing import Any, NamedTuple

from ... import whispers
from ...agenda import FILLER, Agenda, Note, Said, Say, Send, Whisper
from ...guesses import GUESSES, guess_sizes_in_turn, team_for
from ...players import Player, View
from ...rules import Seats, Table, from_letters, letters, members
from . import solver
from .boards import ANYONE, NOT_HIS, OTHERWISE, Board, Strategy, closed_part, words
from .designs import find_design, sequence_for

REPORT = "the claims that he holds"
ANNOUNCEMENT = "his sequence of secrets"
QUESTION = "who made his claims"
VERDICTS_IN_WORDS = {
    "covered": "Three guesses cover it.",
    "talk": "Good wins it by asking questions between guesses.",
    "open": "It is open: this strategy is not sure to win it, and tries its claims in order.",
}


class Question(NamedTuple):
    board: Board
    answers: tuple[str, ...]
    """The views for which to say 1, 2, ... The last answer is for all others."""


class Listener(Player):
    """A good player under `claims`."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.claimants: dict[Seats, int] = {}
        """The claims that he holds, and who made each."""

    def whisper(self, turn: Whisper) -> Sequence[int]:
        table = self.view.table
        if turn.topic == whispers.CLAIM:
            claim = table.everyone & ~self.view.sees if self.view.role == "merlin" else FILLER
            return [claim if claim >> seat & 1 else FILLER for seat in range(table.players)]
        self.claimants = self._believable_claims()
        return [
            whispers.pack_claimants(table, self._claimants_shared_with(seat))
            for seat in range(table.players)
        ]

    def say(self, turn: Say) -> Any:
        if turn.topic == REPORT:
            # Sorted, as the order of their claimants would give Merlin away.
            return tuple(sorted(map(letters, self.claimants.keys() - self._discredited())))
        return self._answer(turn.about)

    def _believable_claims(self) -> dict[Seats, int]:
        """Those of the right size that hold him and their claimant, and that only one has made."""
        heard = [
            (claim, claimant)
            for claimant, claim in enumerate(self.view.heard(whispers.CLAIM))
            if claim.bit_count() == self.view.table.good
            and claim >> claimant & claim >> self.view.seat & 1
        ]
        times = Counter(claim for claim, _ in heard)
        return {claim: claimant for claim, claimant in heard if times[claim] == 1}

    def _claimants_shared_with(self, seat: int) -> dict[Seats, int]:
        return {claim: claimant for claim, claimant in self.claimants.items() if claim >> seat & 1}

    def _discredited(self) -> set[Seats]:
        """The claims for which one of their members names another claimant."""
        return {
            claim
            for member, message in enumerate(self.view.heard(whispers.CLAIMANTS))
            for claim, claimant in whispers.unpack_claimants(self.view.table, message)
            if claim >> member & 1 and self.claimants.get(claim) != claimant
        }

    def _answer(self, question: Question) -> int:
        view = "".join(
            letters(1 << self.claimants[claim]) if claim >> self.view.seat & 1 else NOT_HIS
            for claim in question.board
        )
        for number, patterns in enumerate(question.answers[:-1], start=1):
            for pattern in patterns.split():
                if all(mark in (seen, ANYONE) for mark, seen in zip(pattern, view, strict=True)):
                    return number
        return len(question.answers)


class SecretKeeper(Listener):
    """A good player under `one_claim`."""

    def __init__(self, view: View, secrets: int) -> None:
        super().__init__(view)
        self.secrets, self.length = secrets, whispers.sequence_length(view.table)
        self.sent: list[tuple[int, ...]] = []
        """The secrets that he last whispered to each seat."""

    def whisper(self, turn: Whisper) -> Sequence[int]:
        if turn.topic != whispers.SECRETS:
            return super().whisper(turn)
        # Secrets are fresh for every listener and index: evil could spot a repeated one in Merlin's
        # announcement. They go to everyone, so that they are their own cover.
        self.sent = [self._fresh_secrets() for _ in range(self.view.table.players)]
        return [whispers.pack(sequence, self.secrets) for sequence in self.sent]

    def say(self, turn: Say) -> Any:
        if turn.topic != ANNOUNCEMENT:
            return super().say(turn)
        for claim, claimant in self.claimants.items():
            if claimant == self.view.seat:
                return tuple(secret for _, secret in secrets_for(self.view, self.secrets, claim))
        return self._fresh_secrets()

    def _fresh_secrets(self) -> tuple[int, ...]:
        return tuple(self.view.coins.randrange(self.secrets) for _ in range(self.length))

    def _discredited(self) -> set[Seats]:
        """Also the claims whose claimant left out one of his secrets."""
        announced = {
            event.turn.speaker: event.words
            for event in self.view.public
            if isinstance(event, Said)
            and isinstance(event.turn, Say)
            and event.turn.topic == ANNOUNCEMENT
        }
        return super()._discredited() | {
            claim
            for claim, claimant in self.claimants.items()
            if not self._has_my_secrets(announced[claimant], claim, claimant)
        }

    def _has_my_secrets(self, announced: Any, claim: Seats, claimant: int) -> bool:
        if not isinstance(announced, tuple) or len(announced) != self.length:
            return False
        return all(
            announced[index] == self.sent[claimant][index]
            for index, seat in enumerate(_sequence(self.view.table, claim, claimant))
            if seat == self.view.seat
        )


def secrets_for(view: View, secrets: int, claim: Seats) -> list[tuple[int, int]]:
    """What a player must announce to keep a claim of his, as (member, secret) at each index."""
    sequence = _sequence(view.table, claim, view.seat)
    heard = [whispers.unpack(sent, secrets, len(sequence)) for sent in view.heard(whispers.SECRETS)]
    return [(seat, heard[seat][index]) for index, seat in enumerate(sequence)]


def _sequence(table: Table, claim: Seats, claimant: int) -> list[int]:
    return sequence_for(find_design(table.players, table.evil), table.players, claim, claimant)


def claims_agenda(table: Table) -> Agenda:
    yield whispers.claim_turn(table)
    yield whispers.claimants_turn(table)
    board = yield from _reports(table)
    yield from _win(table, board)


def one_claim_agenda(table: Table, secrets: int) -> Agenda:
    while True:
        yield whispers.claim_turn(table)
        yield whispers.claimants_turn(table)
        yield whispers.secrets_turn(secrets, whispers.sequence_length(table))
        for seat in range(table.players):
            yield Say(ANNOUNCEMENT, seat)
        board = yield from _reports(table)
        if len(board) <= table.evil + 1:
            break
        yield Note("Someone was lucky and kept two claims. The round is repeated.")
    yield from _win(table, board)


def _reports(table: Table) -> Agenda:
    """Hear everyone's report, and return the claims that all their members report."""
    reporters: dict[str, set[str]] = defaultdict(set)
    for seat in range(table.players):
        report = yield Say(REPORT, seat)
        for word in report if isinstance(report, tuple) else ():
            reporters[str(word)].add(letters(1 << seat))
    board = tuple(
        from_letters(word)
        for word in sorted(reporters)
        if len(word) == table.good and list(word) == sorted(reporters[word].intersection(word))
    )
    yield Note(f"The board is {words(board)}.")
    return board


def _win(table: Table, board: Board) -> Agenda:
    closed, verdict, strategy = _plan(table, board)
    if closed != board:
        yield Note(f"Only {words(closed)} can be true.")
    yield Note(VERDICTS_IN_WORDS[verdict])
    moves, quest = iter(strategy), 0
    while True:
        move = next(moves)
        if isinstance(move, dict):
            moves = iter((yield from _ask(closed, move)))
            continue
        yield Note(f"Good guesses {move or 'any team'}.")
        passed = True
        while passed:
            passed = yield Send(team_for(table, quest, from_letters(move)))
            quest += 1


def _ask(board: Board, move: dict[str, Any]) -> Agenda:
    """Put a question, and return the strategy for its answer. Nonsense counts as `OTHERWISE`."""
    answers = tuple(key for key in move if key != "ask")
    [speaker] = members(from_letters(move["ask"]))
    options = "; ".join(f"{number} for {views}" for number, views in enumerate(answers[:-1], 1))
    yield Note(
        f"Good asks {move['ask']} who made each of {words(board)} ({NOT_HIS} is not his, {ANYONE} "
        f"is anyone). He says {options}; else {len(answers)}."
    )
    said = yield Say(QUESTION, speaker, Question(board, answers))
    return move[next((key for number, key in enumerate(answers, 1) if number == said), OTHERWISE)]


@lru_cache(maxsize=4096)
def _plan(table: Table, board: Board) -> tuple[Board, str, Strategy]:
    closed = closed_part(board)
    verdict, strategy = solver.solve(closed, table.players, guess_sizes_in_turn(table))
    if verdict == "open":
        strategy = list(islice(cycle(map(letters, closed)), GUESSES))
    return closed, verdict, strategy
