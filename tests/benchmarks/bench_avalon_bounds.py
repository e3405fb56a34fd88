"""Ten players, Oberon and the Lady: an untracked `perfectplay run`, then `verify`."""

import tempfile
from pathlib import Path

import pyarrow.parquet as pq
from harness import PERFECTPLAY, Measurement, command

MORDRED, FOUR_ROLES = "merlin,mordred", "merlin,percival,mordred,morgana"
LADY = "game.lady=true"


def solve_and_verify(players, roles, *overrides, gap=None, low=None, high=None, seconds=None):
    game = "game=avalon", f"game.players={players}", f"game.roles=[{roles}]"
    with tempfile.TemporaryDirectory() as folder:
        words = PERFECTPLAY, "run", *game, *overrides, "tracking=none", "output=table.parquet"
        solved = command(*words, cores=2, cwd=folder)
        [row] = pq.read_table(Path(folder, "table.parquet")).to_pylist()
        verified = command(PERFECTPLAY, "verify", row["certificate"], cores=2)
    what = " ".join([f"Avalon for {players} with [{roles}]", *overrides])
    yield Measurement(f"{what}: upper bound", 100 * row["high"], "%", at_most=high)
    yield Measurement("… lower bound", 100 * row["low"], "%", at_least=low)
    yield Measurement("… gap", 100 * (row["high"] - row["low"]), "points", at_most=gap)
    yield Measurement("… solving", solved.seconds, "s", at_most=None if overrides else 120)
    yield Measurement("… with verifying", solved.seconds + verified.seconds, "s", at_most=seconds)
    yield Measurement("… largest process", max(solved.peak_gb, verified.peak_gb), "GB", at_most=4)


def bench_seven_with_oberon():
    yield from solve_and_verify(7, f"{MORDRED},oberon", high=61.70)
    yield from solve_and_verify(7, f"{FOUR_ROLES},oberon", high=70.28)


def bench_ten_with_mordred():
    yield from solve_and_verify(10, MORDRED, gap=0, seconds=300)


def bench_ten_with_four_roles():
    yield from solve_and_verify(10, FOUR_ROLES, high=78.66)


def long_ten_with_four_roles():
    yield from solve_and_verify(10, FOUR_ROLES, "task.iterations=40000", gap=0.5, seconds=900)


def long_the_other_large_lists():
    for players in (8, 9, 10):
        for roles in (MORDRED, "merlin,percival,mordred", FOUR_ROLES):
            yield from solve_and_verify(players, f"{roles},oberon")


def bench_the_lady():
    for players in (5, 6, 7):
        yield from solve_and_verify(players, "", LADY, gap=0)
    yield from solve_and_verify(5, MORDRED, LADY, low=62.2, gap=2)
    yield from solve_and_verify(7, MORDRED, LADY, low=59.2)
    yield from solve_and_verify(7, "oberon", LADY)


def long_the_lady_and_mordred_for_seven():
    yield from solve_and_verify(7, MORDRED, LADY, "task.iterations=50000", low=59.6, seconds=900)


def long_the_lady_for_eight_to_ten():
    for players in (8, 9, 10):
        yield from solve_and_verify(players, "", LADY, "task.iterations=60000", gap=1, seconds=900)
