"""A game of several rounds for the pipeline's tests, written as a user would write one.

Each round rolls some dice, which depend on the total so far. Every roll is noted in the file that
TOY_JOURNAL names, so that a test can see what was computed, and by which process. While the
folder TOY_GATE exists, rolls after the first round wait at it, and leave their process id there.
"""

import hashlib
import os
import signal
import time
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import ClassVar, Literal

from perfectplay.tasks.contract import Chance, Cost, Impossible, InputFile, Refused, Result, Round


@dataclass(frozen=True, kw_only=True)
class Dice:
    sides: int = 6
    dice: int = 2
    rounds: int = 3
    faces: tuple[int, ...] | None = None

    def __post_init__(self):
        if self.sides < 2:
            raise Impossible(f"game.sides={self.sides}: a die needs at least 2 sides")
        if self.sides > 10**7:
            raise Refused(f"game.sides={self.sides}: the limit is 10,000,000")


@dataclass(frozen=True, kw_only=True)
class Habit:
    pause: float = 0.0
    trouble: Literal["none", "error", "crash", "books", "flaky", "glutton"] = "none"
    charm: InputFile | None = None
    souvenir: bool = field(default=False, metadata={"column": "keeps_souvenir"})


def eat_memory():
    """Until Ray ends it, or else up to 6 GB, which spares the machine."""
    eaten = [b"x" * 10**8 for _ in range(60)]
    time.sleep(60)
    raise AssertionError(f"nobody minded {len(eaten)} helpings")


def wait_at(gate):
    with suppress(FileNotFoundError):
        (gate / str(os.getpid())).touch()
    while gate.exists():
        time.sleep(0.05)


@dataclass(frozen=True)
class Roll:
    kind: ClassVar[str] = "toy_roll"
    version: ClassVar[int] = 1

    sides: int
    name: str
    pause: float
    trouble: str

    def cost(self):
        return Cost(self.pause)

    def run(self):
        time.sleep(self.pause)
        if self.trouble == "error" or (self.trouble == "flaky" and "TOY_MENDED" not in os.environ):
            raise RuntimeError("the die rolled off the table")
        if self.trouble == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.trouble == "glutton":
            eat_memory()
        if "TOY_GATE" in os.environ and self.name.split("/")[1] != "0":
            wait_at(Path(os.environ["TOY_GATE"]))
        if journal := os.environ.get("TOY_JOURNAL"):
            with Path(journal).open("a") as file:
                file.write(f"{os.getpid()} {self.sides} {self.name}\n")
        name = self.name + os.environ.get("TOY_DRIFT", "")
        return int.from_bytes(hashlib.sha256(name.encode()).digest()) % self.sides


@dataclass(frozen=True, kw_only=True)
class Throw:
    game: Dice
    strategy: Habit
    seed: int

    def rounds(self):
        game, habit, totals = self.game, self.strategy, [0]
        charm = habit.charm.text.strip() if habit.charm else ""
        for number in range(game.rounds):
            names = [f"{charm}{self.seed}/{number}/{die}/{totals[-1]}" for die in range(game.dice)]
            rolls = [Roll(game.sides, name, habit.pause, habit.trouble) for name in names]
            outputs = yield Round(rolls, {"total": totals[-1]} if habit.souvenir else {})
            # The weights make the total depend on the order of the outputs.
            totals.append(totals[-1] + sum(i * pips for i, pips in enumerate(outputs, 1)))
        if habit.trouble == "books":
            raise KeyError("the books do not balance")
        chance = Chance.exact(Fraction(1, 1 + totals[-1]), value_of="strategy", against="any")
        if not habit.souvenir:
            return Result(chance, {"total": totals[-1]})
        files = {"certificate": str(totals).encode()}
        return Result(chance, {"total": totals[-1]}, {"totals": {"so_far": totals}}, files)
