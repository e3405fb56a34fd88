"""Bounds on large Mafia games: an untracked `perfectplay run` on an empty store, then `verify`."""

import tempfile
from pathlib import Path

import pyarrow.parquet as pq
import pyspiel
from harness import PERFECTPLAY, Measurement, command, seconds

from perfectplay.tasks import checkers, mafia

LONG = "task.iterations=160000"


def bound_and_verify(players, mafiosi, roles, *overrides, gap, at_most=120):
    what = f"{players} players, {mafiosi} mafia, {' and '.join(roles)}"
    game = f"game.players={players}", f"game.mafia={mafiosi}", f"game.roles=[{','.join(roles)}]"
    with tempfile.TemporaryDirectory() as folder:
        words = PERFECTPLAY, "run", *game, *overrides, "tracking=none", "output=table.parquet"
        solved = command(*words, cores=2, cwd=folder)
        [row] = pq.read_table(Path(folder, "table.parquet")).to_pylist()
        verified = command(PERFECTPLAY, "verify", row["certificate"], cores=2)
    between = f"{what}: from {row['low']:.3%} to {row['high']:.3%}"
    yield Measurement(between, 100 * (row["high"] - row["low"]), "points", at_most=gap)
    yield Measurement("… solving", solved.seconds, "s", at_most=at_most)
    yield Measurement("… verifying", verified.seconds, "s")


def bench_nine_players():
    yield from bound_and_verify(9, 2, ["cop", "doctor"], gap=0.1)


def bench_thirteen_players_with_a_cop():
    yield from bound_and_verify(13, 3, ["cop"], gap=0.01)


def long_eleven_and_thirteen_players():
    for players, mafiosi, gap in ((11, 2, 0.5), (11, 3, 1.2), (13, 3, 3.5)):
        yield from bound_and_verify(players, mafiosi, ["cop", "doctor"], LONG, gap=gap, at_most=900)


def bench_against_openspiel():
    """Five players with two mafia and a cop: its CFR+ to a gap of 0.001, and our exact answer."""
    village = mafia.Village(players=5, mafia=2, cops=1)
    mafia.solve(mafia.Village(players=3, mafia=1, cops=1))  # This loads the kernels.
    solved = []
    ours = seconds(lambda: solved.append(mafia.solve(village)))
    game = pyspiel.load_efg_game("\n".join(checkers.export(solved[0].files["certificate"])))

    def cfr():
        solver = pyspiel.CFRPlusSolver(game)
        while pyspiel.nash_conv(game, solver.average_policy()) > 0.001:
            for _ in range(10):
                solver.evaluate_and_update_policy()

    yield Measurement("Solve five players, against OpenSpiel", seconds(cfr) / ours, "x", at_least=2)
