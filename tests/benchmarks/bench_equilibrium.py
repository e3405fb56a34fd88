"""Optimal play with roles: an untracked `perfectplay run` on an empty store, then `verify`."""

import tempfile
from pathlib import Path

import pyarrow.parquet as pq
from harness import PERFECTPLAY, Measurement, command

MORDRED = "[merlin,mordred]"
FOUR_ROLES = "[merlin,mordred,percival,morgana]"


def solve_and_verify(what, *overrides, at_most=None):
    with tempfile.TemporaryDirectory() as folder:
        words = PERFECTPLAY, "run", "-m", *overrides, "tracking=none", "output=table.parquet"
        commands = [command(*words, cores=2, cwd=folder)]
        rows = pq.read_table(Path(folder, "table.parquet")).to_pylist()
        if any(row["basis"] != "exact" for row in rows):
            raise RuntimeError(f"{what} gave mere bounds")
        certificates = filter(None, (row["certificate"] for row in rows))
        commands += [command(PERFECTPLAY, "verify", file, cores=2) for file in certificates]
    seconds = sum(finished.seconds for finished in commands)
    yield Measurement(f"Solve and verify {what}", seconds, "s", at_most=at_most)
    yield Measurement("… of which verifying", seconds - commands[0].seconds, "s")
    peak = max(finished.peak_gb for finished in commands)
    yield Measurement("… largest process", peak, "GB", at_most=at_most and 4)


def bench_five_and_six_players():
    """The ten cells of the published table as one sweep, and each of their certificates."""
    roles = f"game.roles=[],[merlin],{MORDRED},[merlin,mordred,mordred],{FOUR_ROLES}"
    overrides = "game=avalon", "game.players=5,6", roles
    yield from solve_and_verify("Avalon's table for five and six", *overrides, at_most=20)


def bench_seven_players_with_four_roles():
    """Merlin, Percival, Mordred and Morgana: 1,391 components."""
    overrides = "game=avalon", "game.players=7", f"game.roles={FOUR_ROLES}"
    yield from solve_and_verify("Avalon for seven with four roles", *overrides, at_most=90)


def bench_nine_players_with_mordred():
    """Merlin and Mordred."""
    overrides = "game=avalon", "game.players=9", f"game.roles={MORDRED}"
    yield from solve_and_verify("Avalon for nine with Mordred", *overrides, at_most=180)


def bench_mafia_with_cop_and_doctor():
    """Seven players, two of them mafia."""
    overrides = "game=mafia", "game.players=7", "game.cops=1", "game.doctors=1"
    yield from solve_and_verify("Mafia for seven with cop and doctor", *overrides, at_most=3)


def long_eight_players_with_four_roles():
    """Merlin, Percival, Mordred and Morgana: 1,454 components."""
    overrides = "game=avalon", "game.players=8", f"game.roles={FOUR_ROLES}"
    yield from solve_and_verify("Avalon for eight with four roles", *overrides)


def long_mafia_for_eight():
    """Two mafia, a cop and a doctor."""
    overrides = "game=mafia", "game.players=8", "game.cops=1", "game.doctors=1"
    yield from solve_and_verify("Mafia for eight with cop and doctor", *overrides, at_most=20)
