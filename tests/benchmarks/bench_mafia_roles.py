"""Mafia with further roles: the kernel, the exact solver and the referee."""

import tempfile
from pathlib import Path

from harness import Measurement, command, run, seconds

from perfectplay.tasks import compute
from perfectplay.tasks.mafia import cabal, play
from perfectplay.tasks.mafia.parameters import Cabal, Solve
from perfectplay.tasks.mafia.rules import Village

GAMES = 1_000_000
MIXES = {
    "a cop and a doctor": {"cops": 1, "doctors": 1},
    "two cops and one of each other role": {
        "cops": 2,
        "doctors": 1,
        "vigilantes": 1,
        "roleblockers": 1,
        "serial_killers": 1,
    },
}


def bench_roles_simulate():
    """A million games of (1000, 62) through the command line, against the C loop's lone cop."""
    with tempfile.TemporaryDirectory() as folder:
        loop, source = f"{folder}/mafia_loop", str(Path(__file__).with_name("mafia_loop.c"))
        command("gcc", "-O3", "-march=native", "-o", loop, source, "-lm")
        in_c = command(loop, "cop", "1000", "62", str(GAMES), "0", cores=1).seconds
    point = "strategy=cabal", "task=simulate", "game.players=1000", "game.mafia=62", "tracking=none"
    run(*point, "game.cops=2", "task.games=1")  # Compiles the kernel.
    for name, mix in MIXES.items():
        roles = (f"game.{role}={count}" for role, count in mix.items())
        taken = run(*point, *roles, f"task.games={GAMES}", "cluster=inline", cores=1).seconds
        yield Measurement(f"Mafia, `simulate` with {name}", GAMES / taken, "games/s")
        yield Measurement(f"Mafia, `simulate` with {name}, to the C loop", in_c / taken, "x")


def bench_roles_solve():
    """(19, 2) with a cop and a doctor, both switches and the best day, from Python."""
    village = Village(players=19, mafia=2, cops=1, doctors=1)
    strategy = Cabal(reveal="best", lynch_found=True, play_on=True)
    for opponent in ("random", "any"):
        task = cabal.solve(village, strategy, Solve(opponent=opponent))
        taken = seconds(lambda task=task: compute(task), repeats=2)
        yield Measurement(f"Mafia, `solve` with a cop and a doctor, {opponent} mafia", taken, "s")


def bench_roles_referee():
    """One game of (1000, 62) with a cop, seat by seat, with its transcript, from Python."""
    village = Village(players=1000, mafia=62, cops=1)
    task = play.cabal(village, Cabal(play_on=True), play.Play(), seed=0)
    yield Measurement("Mafia, `play` with 1,000 players", seconds(lambda: compute(task)), "s")
