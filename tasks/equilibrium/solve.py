"""The task that finds a game's value: list the components, then settle them in growing waves."""

import gc
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import ClassVar, NamedTuple

from ..contract import Chance, Cost, Json, Refused, Result, Round, Rounds
from .game import Game, Profile
from .summary import summarise

ITERATIONS = 10_000
MOST_PROFILES = 100_000
MOST_ACTIONS = 10_000_000
SHARDS_PER_WAVE = 4
MOST_COMPONENTS_PER_SHARD = 256


@dataclass(frozen=True, kw_only=True)
class Budget:
    iterations: int = ITERATIONS
    """Of self-play, for each component. What is left when that has done its part buys pivots."""

    def __post_init__(self) -> None:
        if self.iterations < 1:
            raise Refused(f"task.iterations={self.iterations}: give at least 1")


DEFAULT_BUDGET = Budget()


@dataclass(frozen=True)
class ListComponents:
    kind: ClassVar[str] = "equilibrium_components"
    version: ClassVar[int] = 1

    game: Game

    def cost(self) -> Cost:
        return Cost(self.game.size.profiles * 1e-4)

    def run(self) -> Json:
        from .openings import components

        return [[" ".join(profile) for profile in part.profiles] for part in components(self.game)]


@dataclass(frozen=True)
class SettleComponents:
    """Bounds on the least value of some components, or proof that it is at least `bar`."""

    kind: ClassVar[str] = "equilibrium_settle"
    version: ClassVar[int] = 1

    game: Game
    components: tuple[tuple[Profile, ...], ...]
    bar: str | None
    iterations: int

    def cost(self) -> Cost:
        size = self.game.size
        if self.bar is None:
            return Cost(size.actions * 5e-5, size.actions * 1000)
        profiles = sum(map(len, self.components))
        return Cost(size.actions * 2e-6 + profiles * 1e-3, size.actions * 500)

    def run(self) -> Json:
        from .component import settle
        from .strategies import Playbook, evil_tree, in_words

        low, high = None if self.bar is None else Fraction(self.bar), Fraction(2)
        playbook, held = Playbook(), None
        for profiles in self.components:
            with _collector_paused():
                settled = settle(self.game, profiles, low, self.iterations)
            playbook.add(settled)
            improves = low is None or settled.low < low
            if improves and settled.evil is not None and settled.high < high:
                high = settled.high
                tree, words = evil_tree(settled, settled.evil), in_words(settled, settled.evil)
                held = {"high": str(high), "evil": tree, **words}
            low = settled.low if improves else low
        return {"low": str(low), "mediator": playbook.json(), "held": held}


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Beliefs are millions of tuples without a cycle, and scanning them would double the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Solution(NamedTuple):
    low: Fraction
    high: Fraction
    playbooks: list[Json]
    held: Json
    """Evil's strategy that holds the good side to `high`, and the play against it in words."""


def solve(game: Game, iterations: int) -> Rounds[Solution]:
    (listed,) = yield Round([ListComponents(game)])
    waiting = [tuple(tuple(profile.split()) for profile in part) for part in listed]
    solution, wave = None, 1
    while waiting:
        taken, waiting = waiting[:wave], waiting[wave:]
        pack = min(-(-wave // SHARDS_PER_WAVE), MOST_COMPONENTS_PER_SHARD)
        bar = solution and str(solution.low)
        shards = [
            SettleComponents(game, tuple(taken[first : first + pack]), bar, iterations)
            for first in range(0, len(taken), pack)
        ]
        progress = {"components_left": len(waiting) + len(taken)}
        if solution:
            progress["at_most"] = float(solution.high)
        for output in (yield Round(shards, progress)):
            solution = _joined(solution, output)
        wave *= 2
    assert solution is not None
    return solution


def _joined(solution: Solution | None, output: Json) -> Solution:
    low, held = Fraction(output["low"]), output["held"]
    if solution is None:
        return Solution(low, Fraction(held["high"]), [output["mediator"]], held)
    if held and Fraction(held["high"]) < solution.high:
        solution = solution._replace(high=Fraction(held["high"]), held=held)
    playbooks = [*solution.playbooks, output["mediator"]]
    return solution._replace(low=min(solution.low, low), playbooks=playbooks)


def refuse_if_large(game: Game, setup: str, instead: str) -> None:
    profiles, actions = game.size
    for count, most, what in (
        (profiles, MOST_PROFILES, "kinds of opening reports"),
        (actions, MOST_ACTIONS, "choices for the good side"),
    ):
        if count > most:
            raise Refused(
                f"{setup}: too large for strategy=optimal, with about {Decimal(count):.0e} {what} "
                f"where the limit is {Decimal(most):.0e}; use {instead}"
            )


class Scene(NamedTuple):
    """A game that is played with some chance, after an event that everybody sees."""

    game: Game
    chance: Fraction = Fraction(1)
    name: str = ""


@dataclass(frozen=True)
class Equilibrium:
    """The good side's chance under optimal play. It loses outside the scenes."""

    scenes: Sequence[Scene]
    rules: Mapping[str, Json]
    """The setup, as the certificate states it."""
    iterations: int = ITERATIONS
    assumes: str | None = None
    """A rule that the setup does not state, and the answer therefore must."""

    def rounds(self) -> Rounds[Result]:
        solutions = []
        for scene in self.scenes:
            solutions.append((yield from solve(scene.game, self.iterations)))
        solved = list(zip(self.scenes, solutions, strict=True))
        low = sum((scene.chance * solution.low for scene, solution in solved), Fraction(0))
        high = sum((scene.chance * solution.high for scene, solution in solved), Fraction(0))
        certificate = {
            "kind": "equilibrium",
            "rules": self.rules,
            "low": str(low),
            "high": str(high),
            "scenes": {
                scene.name: {"mediator": solution.playbooks, "evil": solution.held["evil"]}
                for scene, solution in solved
            },
        }
        notes = [f"This assumes that {self.assumes}."] if self.assumes else []
        if low == high:
            chance = Chance.exact(low, value_of="game", against="any")
        else:
            chance = Chance.bounded(low, high, value_of="game", against="any")
            notes.append(f"task.iterations={self.iterations} ran out; more narrow the bounds.")
        parts = [(scene.name, scene.chance, solution.held) for scene, solution in solved]
        details, tables = summarise(parts, notes)
        columns = {"assumes": self.assumes} if self.assumes else {}
        text = json.dumps(certificate, separators=(",", ":"))
        return Result(chance, columns, tables, {"certificate": text.encode()}, details)
