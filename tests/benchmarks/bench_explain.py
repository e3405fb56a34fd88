"""`perfectplay explain`, on a certificate that an untracked run has just written."""

import tempfile
from pathlib import Path

from harness import PERFECTPLAY, Measurement, command


def explaining(what, *overrides):
    with tempfile.TemporaryDirectory() as folder:
        command(PERFECTPLAY, "run", *overrides, "tracking=none", cores=2, cwd=folder)
        [file] = Path(folder, "results", "files").iterdir()
        screen = command(PERFECTPLAY, "explain", str(file), cores=2)
        whole = command(PERFECTPLAY, "explain", str(file), "--lines", "all", cores=2)
    yield Measurement(f"Explain {what}", screen.seconds, "s", at_most=2)
    yield Measurement("… its whole tree", whole.seconds, "s")


def bench_explain_mafia():
    setup = "game.players=7", "game.mafia=2", "game.cops=1", "game.doctors=1"
    yield from explaining("Mafia for seven with a cop and a doctor", *setup)


def bench_explain_avalon():
    setup = "game=avalon", "game.players=7", "game.roles=[merlin,mordred]"
    yield from explaining("Avalon for seven with Mordred", *setup)
