"""Optimal play and policies through the referee, on one core, from a cold start."""

from agents import ByLot
from harness import Measurement, seconds

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon import refereed as avalon
from perfectplay.tasks.contract import OwnClass
from perfectplay.tasks.mafia import Village
from perfectplay.tasks.mafia import refereed as mafia
from perfectplay.tasks.referee.tasks import Match, Play


def speed(what, task, games, policy=None, opponent="equilibrium", at_least=10_000):
    certificate = compute(task.solver).files["certificate"].decode()
    match = Match(task.venue, policy, opponent, certificate)
    rate = games / seconds(lambda: match.wins(0, 0, games))
    return Measurement(f"Play {games:,} games {what}", rate, "games/s", at_least=at_least)


def bench_optimal_play():
    for roles in (("cop",), ("cop", "doctor")):
        task = mafia.refereed(Village(players=9, roles=roles), Play())
        yield speed(f"of nine with a {' and a '.join(roles)}", task, 100_000)
    task = avalon.refereed(Table(players=9, roles=("merlin", "mordred")), Play())
    yield speed("of Avalon for nine with Mordred", task, 100_000)
    yield speed("of the same against random evil", task, 100_000, opponent="random")


def bench_a_policy():
    task = mafia.refereed(Village(players=9, cops=1), Play())
    yield speed("of nine with a policy", task, 5000, OwnClass.of(ByLot), at_least=None)
