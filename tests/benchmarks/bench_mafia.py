"""Mafia without power roles and with one cop: the kernels and the solvers."""

import os
import sys
import tempfile
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

from harness import Measurement, command, run, seconds

from perfectplay.tasks import mafia
from perfectplay.tasks.mafia import Cabal, PublicCabal, Village

COP = "game.cops=1", "strategy=cabal"
SWITCHES = "strategy.lynch_found=true", "strategy.play_on=true"
BOTH = {"lynch_found": True, "play_on": True}
QUIETLY = "tracking=none", "cluster=inline"
LOOP_GAMES = 500_000


@cache
def loop_speed(rules, count, processor="native"):
    """Games a second of the C loop at 1,000 players, by its own clock, at best of three runs."""
    with tempfile.TemporaryDirectory() as folder:
        loop, source = f"{folder}/mafia_loop", Path(__file__).with_name("mafia_loop.c")
        command("gcc", "-O3", f"-march={processor}", "-o", loop, source, "-lm")
        runs = [command(loop, rules, "1000", str(count), str(LOOP_GAMES), "0") for _ in range(3)]
    return LOOP_GAMES / min(float(each.output.split()[1]) for each in runs)


def against_the_loop(vectors, processor, targets):
    simulations = [
        ("no roles", "vanilla", 13, 10**9, ()),
        ("`cabal`", "cop", 62, 2 * 10**8, COP),
        ("`cabal` with both switches", "cop", 62, 5 * 10**7, (*COP, *SWITCHES)),
    ]
    for (name, rules, count, games, more), target in zip(simulations, targets, strict=True):
        point = "task=simulate", "game.players=1000", f"game.mafia={count}", *more, *QUIETLY
        run(*point, "task.games=1")  # Compiles the kernel.
        speed = games / run(*point, f"task.games={games}", cores=1).seconds
        what, in_c = f"Mafia, `simulate`, {name}, {vectors}", loop_speed(rules, count, processor)
        yield Measurement(what, speed / 1e6, "million games/s")
        yield Measurement(f"{what}, to the C loop", speed / in_c, "x", at_least=target)


def bench_simulate():
    """1,000 players, 13 or 62 mafia, 5e7 to 1e9 games: one core, the whole command, against C."""
    from llvmlite.binding import get_host_cpu_features

    if get_host_cpu_features().get("avx512f"):
        yield from against_the_loop("AVX-512", "native", targets=(20, 8, 4))
    else:
        yield from against_the_loop("no AVX-512", "native", targets=(10, 4, 2))


def long_simulate_avx2():
    """As `bench_simulate`, with Numba and gcc both held to x86-64-v3."""
    with patch.dict(os.environ, NUMBA_CPU_NAME="x86-64-v3", NUMBA_CPU_FEATURES=""):
        yield from against_the_loop("AVX2", "x86-64-v3", targets=(10, 4, 2))


def bench_solve():
    """From Python, at best of several calls; backstab 0.1.0, from PyPI, with its cache cleared."""
    with tempfile.TemporaryDirectory() as folder:
        only_its_wheel = "--no-deps", "--only-binary=:all:", "backstab==0.1.0"
        command(sys.executable, "-m", "pip", "install", "--target", folder, *only_its_wheel)
        with patch.object(sys, "path", [*sys.path, folder]):
            from backstab import traitor_win_prob

    def theirs():
        traitor_win_prob.cache_clear()
        return float(1 - traitor_win_prob(1000, 11))

    def ours(players=1000, count=11):
        return mafia.solve(Village(players=players, mafia=count)).chance.win_chance

    sys.setrecursionlimit(10_000)
    assert abs(ours() - theirs()) < 1e-14
    ratio = seconds(theirs, repeats=5) / seconds(ours, repeats=100)
    yield Measurement("Mafia, `solve` (1000, 11), to backstab", ratio, "x", at_least=100)
    for size in [(9, 2), (1000, 11), (10**7, 1300), (10**7, 100_000)]:
        taken = seconds(lambda size=size: ours(*size), repeats=20)
        yield Measurement(f"Mafia, `solve` {size}", taken * 1e6, "µs")


def bench_cabal():
    """1,000 players and a cop: `solve` from Python, at 62 mafia; `balance` as a whole command."""
    game = Village(players=1000, mafia=62, cops=1)
    for name, strategy in {
        "`cabal`": Cabal(),
        "`cabal` with both switches": Cabal(**BOTH),
        "`reveal=best`": Cabal(reveal="best"),
        "`reveal=best` with both switches": Cabal(reveal="best", **BOTH),
        "`reveal=adaptive`": Cabal(reveal="adaptive"),
        "`public_cabal`": PublicCabal(play_on=True),
    }.items():
        mafia.solve(replace(game, players=100, mafia=5), strategy)  # Loads the kernels.
        taken = seconds(partial(mafia.solve, game, strategy))
        yield Measurement(f"Mafia, `solve`, {name}", taken, "s", at_most=0.3)
        which = "strategy=cabal" if isinstance(strategy, Cabal) else "strategy=public_cabal"
        keys = (f"strategy.{key}={value}" for key, value in vars(strategy).items())
        taken = run("task=balance", "game.players=1000", "game.cops=1", which, *keys, *QUIETLY)
        yield Measurement(f"Mafia, `balance`, {name}", taken.seconds, "s", at_most=3)


def bench_adaptive():
    """1,000 players, every mafia count to 160, with their policies; the command has one core."""
    games = [Village(players=1000, mafia=count, cops=1) for count in range(1, 161)]
    strategy, what = Cabal(reveal="adaptive", **BOTH), "Mafia, `adaptive` for 160 counts"
    mafia.solve(Village(players=40, cops=1), strategy)  # Loads the kernels.
    taken = seconds(lambda: all(mafia.solve(game, strategy) for game in games))
    yield Measurement(f"{what}, from Python, with both switches", taken, "s", at_most=5)
    grid = "game.players=1000", "game.mafia=range(1,161)", "strategy.reveal=adaptive"
    sweep = run("-m", *grid, *COP, *QUIETLY, cores=1)
    yield Measurement(f"{what}, the whole command", sweep.seconds, "s", at_most=5)
    yield Measurement(f"{what}, the whole command", sweep.peak_gb, "GB", at_most=2)


def long_cabal_limits():
    """Each solver at its largest table and about its fair count, through the command line."""
    for name, players, count, more in [
        ("`cabal`", 10_000, 593, COP),
        ("`cabal` with both switches", 10_000, 593, (*COP, *SWITCHES)),
        ("`reveal=best`", 10_000, 1560, (*COP, "strategy.reveal=best")),
        ("`public_cabal`", 10_000, 240, ("game.cops=1", "strategy=public_cabal")),
        ("`adaptive` with both switches", 2000, 320, (*COP, "strategy.reveal=adaptive", *SWITCHES)),
        ("`cabal_script`", 2000, 38, ("game.cops=1", "strategy=cabal_script")),
    ]:
        run(*more, "game.players=40", *QUIETLY)  # Compiles the kernels.
        point = run(*more, f"game.players={players}", f"game.mafia={count}", *QUIETLY)
        what = f"Mafia, `solve` ({players}, {count}), {name}"
        yield Measurement(what, point.seconds, "s")
        yield Measurement(what, point.peak_gb, "GB")
