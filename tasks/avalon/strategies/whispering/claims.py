"""`strategy=claims`: Merlin whispers the good players to each other, and the rest is public."""

from ....contract import Task
from ...matches import task_for
from ...options import Play, Prove, Simulate
from ...rules import Table
from .games import match_for
from .proof import Proof, check_table


def solve(game: Table) -> Task:
    return Proof(game, Prove(stop_at_open=True))


def prove(game: Table, task: Prove) -> Task:
    return Proof(game, task)


def simulate(game: Table, task: Simulate, seed: int) -> Task:
    return _through_the_referee(game, task, seed)


def play(game: Table, task: Play, seed: int) -> Task:
    return _through_the_referee(game, task, seed)


def _through_the_referee(table: Table, task: Simulate | Play, seed: int) -> Task:
    check_table(table, "claims")
    return task_for(match_for(table, task, secrets=None), task, seed)
