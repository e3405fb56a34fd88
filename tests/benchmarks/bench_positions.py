"""Positions late in large games: an untracked `perfectplay run` on an empty store."""

import tempfile
from pathlib import Path

from harness import PERFECTPLAY, Measurement, command

LATE = """
players: [Ann, Bob, Cy, Dan, Eve, Fay, Gus, Hal, Ivy, Jo, Kit, Lou, Max, Ned, Oz]
day 1: {Oz: villager}
night 1: {Ned: %s}
day 2: {Max: goon}
night 2: {Lou: villager}
day 3: {Kit: villager}
night 3: {Jo: villager}
day 4: {Ivy: villager}
night 4: {Hal: villager}
day 5: {Gus: villager}
claims:
  Ann: {role: cop, night 1: {Hal: innocent}, night 3: {Cy: innocent}, night 4: {Bob: guilty}}
  Bob: {role: cop, night 2: {Kit: innocent}, night 3: {Dan: innocent}, night 4: {Ann: guilty}}
"""


def bench_six_alive_of_fifteen():
    game = "game.players=15", "game.mafia=3", "game.cops=1", "game.doctors=1"
    for first_victim, doctor in ("doctor", "dead"), ("villager", "alive"):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "late.yaml").write_text(LATE % first_victim)
            words = PERFECTPLAY, "run", *game, "game.position=late.yaml", "tracking=none"
            seconds = command(*words, cores=2, cwd=folder).seconds
        what = f"Six alive of 15, with two mafia, two cop claims and the doctor {doctor}"
        yield Measurement(what, seconds, "s", at_most=120)
