"""Whole games of `claims` and `one_claim` through the referee."""

from dataclasses import dataclass
from functools import partial
from random import Random

from ....contract import Refused
from ... import referee
from ...matches import Refereed
from ...options import Play, Simulate, choose_opponent, refuse_oberon
from ...rules import Seats, Table, members
from .boards import Board, closed_part, read_board
from .proof import MOST_EVIL

OPPONENTS = ("forcing", "random", "silent")
ONE_CLAIM_OPPONENTS = ("worst", *OPPONENTS)


@dataclass(frozen=True)
class ClaimsMatch(Refereed):
    table: Table
    opponent: str
    board: Board | None = None
    """What a `forcing` opponent brings about. Otherwise it draws a closed board for each game."""
    secrets: int | None = None
    """How many values a secret has under `one_claim`. None stands for `claims`."""
    kind = "avalon_claims_games"
    version = 1

    def play(self, seed: int, deal: list[str] | None = None) -> referee.Playthrough:
        from . import opponents, players  # They load Numba.

        table, secrets = self.table, self.secrets
        plotter = {
            "forcing": opponents.random_closed_board,
            "random": opponents.random_claims,
            "silent": opponents.no_claims,
            "worst": partial(opponents.most_repeats, secrets or 0),
        }[self.opponent]
        if self.board is not None:
            plotter = partial(opponents.given_board, self.board)
            dice = Random(f"deal {seed}")
            deal = deal or _deal(table, dice.choice(closed_part(self.board)), dice)
        evil = opponents.Liar if self.opponent == "random" else opponents.Claimant
        agenda, good = players.claims_agenda(table), players.Listener
        if secrets is not None:
            agenda = players.one_claim_agenda(table, secrets)
            good = partial(players.SecretKeeper, secrets=secrets)
        plotting = partial(evil, plotter=plotter, secrets=secrets)
        return referee.play(table, agenda, good, plotting, seed, deal)

    def seconds_per_game(self) -> float:
        return 2.5e-5 * self.table.players**2 * (1 if self.secrets is None else 2)


def match_for(table: Table, task: Simulate | Play, secrets: int | None) -> ClaimsMatch:
    refuse_oberon(table)
    table.refuse_lady("a game of whispered claims")
    if table.evil > MOST_EVIL:
        raise Refused(f"game.evil={table.evil}: claims are played with at most {MOST_EVIL} evil")
    if task.board is None:
        offered = OPPONENTS if secrets is None else ONE_CLAIM_OPPONENTS
        return ClaimsMatch(table, choose_opponent(task, offered), None, secrets)
    if task.opponent not in (None, "forcing"):
        raise Refused(
            f"task.opponent={task.opponent}: only the forcing opponent brings about task.board; "
            "leave one of the two out"
        )
    return ClaimsMatch(table, "forcing", read_board(table, task.board), secrets)


def _deal(table: Table, good: Seats, dice: Random) -> list[str]:
    """A random deal with these good players."""
    order = dice.sample(members(good), table.good)
    order += dice.sample(members(table.everyone & ~good), table.evil)
    return [card for _, card in sorted(zip(order, table.cards, strict=True))]
