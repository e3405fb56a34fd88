"""How evil may play against `claims` and `one_claim`.

A plot is the claims that evil will make, each with its claimant. Every evil player works out the
same one from what he sees and the number that they agreed on.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations, islice
from random import Random
from typing import Any, TypeAlias

from ... import whispers
from ...agenda import FILLER, Say, Whisper
from ...players import Evil, View
from ...rules import Seats, Table, letters, members, seats
from . import solver
from .boards import Board, worlds
from .designs import worst_gambits
from .players import ANNOUNCEMENT, REPORT, secrets_for

Plot: TypeAlias = Sequence[tuple[Seats, int]]
Plotter: TypeAlias = Callable[[Table, Seats, int], Plot]
"""From the table, the good players and evil's agreed number."""

TRIES_PER_EVIL_PLAYER = 8
WORLDS_CONSIDERED = 1000
LYING_RATE = 0.1


class Claimant(Evil):
    """Makes and reports the claims of a plot, answers at random and fails every quest."""

    def __init__(self, view: View, plotter: Plotter, secrets: int | None) -> None:
        super().__init__(view)
        self.plot, self.secrets = plotter(view.table, self.good, view.pact or 0), secrets
        self.claims = [claim for claim, claimant in self.plot if claimant == view.seat]

    def whisper(self, turn: Whisper) -> Sequence[int]:
        if turn.topic != whispers.CLAIM:
            return super().whisper(turn)
        told = {seat: claim for claim in self.claims for seat in members(claim & self.good)}
        return [told.get(seat, FILLER) for seat in range(self.view.table.players)]

    def say(self, turn: Say) -> Any:
        if turn.topic == REPORT:
            his = {claim for claim, _ in self.plot if claim >> self.view.seat & 1}
            return tuple(sorted(map(letters, his)))
        if turn.topic == ANNOUNCEMENT:
            return self._announcement() if self.claims else None
        return self.view.coins.randint(1, len(turn.about.answers))

    def _announcement(self) -> tuple[int, ...]:
        """The secrets that keep the most claims. Evil members whisper 0 and accept anything."""
        assert self.secrets is not None
        demands = [self._demands(self.secrets, claim) for claim in self.claims]
        for count in range(len(demands), 0, -1):
            for kept in combinations(demands, count):
                wanted = set[tuple[int, int]]().union(*kept)
                if len(by_index := dict(wanted)) == len(wanted):
                    length = whispers.sequence_length(self.view.table)
                    return tuple(by_index.get(index, 0) for index in range(length))
        raise AssertionError("one claim can always be kept")

    def _demands(self, secrets: int, claim: Seats) -> set[tuple[int, int]]:
        sequence = secrets_for(self.view, secrets, claim)
        return {(i, secret) for i, (seat, secret) in enumerate(sequence) if self.good >> seat & 1}


class Liar(Claimant):
    """Also garbles whispers and reports, names false claimants, and acts on coin flips."""

    def whisper(self, turn: Whisper) -> Sequence[int]:
        return [
            self._lie(turn) if self.view.coins.random() < LYING_RATE else message
            for message in super().whisper(turn)
        ]

    def say(self, turn: Say) -> Any:
        coins, words = self.view.coins, super().say(turn)
        if coins.random() >= LYING_RATE:
            return words
        claims = (self.good, *self.claims, coins.getrandbits(self.view.table.players))
        return coins.choice([None, 0, "anything", tuple(map(letters, claims))])

    def approves(self, proposed: Seats, backed: Seats) -> bool:
        return self.view.coins.random() < 0.5

    def fails(self, quest: int, team: Seats) -> bool:
        return self.view.coins.random() < 0.75

    def _lie(self, turn: Whisper) -> int:
        coins, table = self.view.coins, self.view.table
        claim = coins.choice([self.good, *(claim for claim, _ in self.plot)])
        if turn.topic == whispers.SECRETS or coins.random() < 0.25:
            return coins.getrandbits(turn.bits)
        if turn.topic == whispers.CLAIM:
            return claim
        return whispers.pack_claimants(table, {claim: coins.randrange(table.players)})


def no_claims(table: Table, good: Seats, pact: int) -> Plot:
    return ()


@lru_cache(maxsize=1)
def random_claims(table: Table, good: Seats, pact: int) -> Plot:
    """A few claims, which may well get in each other's way."""
    dice = Random(pact)
    return [_random_claim(table, good, dice) for _ in range(dice.randint(1, 2 * table.evil))]


@lru_cache(maxsize=1)
def random_closed_board(table: Table, good: Seats, pact: int) -> Plot:
    """Claims that all stand, and that good cannot tell from the true one."""
    dice, plot = Random(pact), {}
    for _ in range(TRIES_PER_EVIL_PLAYER * table.evil):
        claim, claimant = _random_claim(table, good, dice)
        if claim in plot or any(claim & other & good for other in plot if plot[other] == claimant):
            continue
        if solver.is_closed([good, *plot, claim]):
            plot[claim] = claimant
    return list(plot.items())


@lru_cache(maxsize=1)
def given_board(board: Board, table: Table, good: Seats, pact: int) -> Plot:
    return list(Random(pact).choice(list(islice(worlds(board, good), WORLDS_CONSIDERED))).items())


def most_repeats(secrets: int, table: Table, good: Seats, pact: int) -> Plot:
    """The claims that make a round of `one_claim` fail most often."""
    bad = table.everyone & ~good
    gambits = zip(members(bad), worst_gambits(table.players, table.evil, secrets, bad), strict=True)
    return [(claim, claimant) for claimant, gambit in gambits for claim in gambit.claims]


def _random_claim(table: Table, good: Seats, dice: Random) -> tuple[Seats, int]:
    evil = dice.sample(members(table.everyone & ~good), dice.randint(1, table.evil))
    return seats(evil + dice.sample(members(good), table.good - len(evil))), evil[0]
