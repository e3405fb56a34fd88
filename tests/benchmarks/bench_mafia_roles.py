"""Mafia with further roles: the kernel, the exact solver and the referee."""

from bench_mafia import QUIETLY, loop_speed
from harness import Measurement, run, seconds

from perfectplay.tasks import compute
from perfectplay.tasks.mafia.parameters import Against, Cabal
from perfectplay.tasks.mafia.rules import Village
from perfectplay.tasks.mafia.strategies import cabal, play

GAMES = 400_000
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
    """400,000 games of (1000, 62): one core, the whole command, against the C loop's lone cop."""
    point = "strategy=cabal", "task=simulate", "game.players=1000", "game.mafia=62", *QUIETLY
    run(*point, "game.cops=2", "task.games=1")  # Compiles the kernel.
    for name, mix in MIXES.items():
        roles = (f"game.{role}={count}" for role, count in mix.items())
        speed = GAMES / run(*point, *roles, f"task.games={GAMES}", cores=1).seconds
        what = f"Mafia, `simulate` with {name}"
        yield Measurement(what, speed, "games/s")
        yield Measurement(f"{what}, to the C loop", speed / loop_speed("cop", 62), "x")


def bench_roles_solve():
    """(15, 2) with a cop and a doctor, both switches and the best day, from Python."""
    village = Village(players=15, mafia=2, cops=1, doctors=1)
    strategy = Cabal(reveal="best", lynch_found=True, play_on=True)
    for opponent in ("random", "any"):
        task = cabal.solve(village, strategy, Against(opponent=opponent))
        taken = seconds(lambda task=task: compute(task))
        yield Measurement(f"Mafia, `solve` with a cop and a doctor, {opponent} mafia", taken, "s")


def bench_roles_referee():
    """One game of (1000, 62) with a cop, seat by seat, with its transcript, from Python."""
    village = Village(players=1000, mafia=62, cops=1)
    task = play.cabal(village, Cabal(play_on=True), Against(), seed=0)
    yield Measurement("Mafia, `play` with 1,000 players", seconds(lambda: compute(task)), "s")
