"""The task that finds a game's value: list the components, then settle them in growing waves."""

import gc
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ..contract import Chance, Cost, Json, Refused, Result, Round, Rounds
from .game import MOST_ACTIONS, Game, Profile
from .summary import summarise

ITERATIONS = 10_000
MOST_PROFILES = 100_000
MOST_ESTIMATED_ACTIONS = MOST_ACTIONS // 3
"""An estimate may be that much too low."""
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
    kind = "equilibrium_components"
    version = 1

    game: Game

    def cost(self) -> Cost:
        return Cost(self.game.size.profiles * 1e-4)

    def run(self) -> Json:
        from .openings import components

        return [[" ".join(profile) for profile in part.profiles] for part in components(self.game)]


@dataclass(frozen=True)
class SettleComponents:
    """Bounds on the least value of some components, or proof that it is at least `bar`."""

    kind = "equilibrium_settle"
    version = 2

    game: Game
    components: tuple[tuple[Profile, ...], ...]
    bar: str | None
    iterations: int
    foremost: bool = False
    """Whether it comes so early that it will hardly be dismissed."""

    def cost(self) -> Cost:
        size = self.game.size
        if self.foremost:
            return Cost(size.actions * 5e-5, size.actions * 1000)
        profiles = sum(map(len, self.components))
        return Cost(size.actions * 2e-6 + profiles * 1e-3, size.actions * 500)

    def run(self) -> Json:
        from .certificate import Playbook, evil_tree, in_words
        from .component import settle

        low, playbook = None if self.bar is None else Fraction(self.bar), Playbook()
        held: Json = None
        for profiles in self.components:
            with _collector_paused():
                settled = settle(self.game, profiles, low, self.iterations)
            playbook.add(settled)
            if low is None or settled.low < low:
                low = settled.low
                if settled.evil is not None:
                    tree, words = evil_tree(settled, settled.evil), in_words(settled, settled.evil)
                    held = _tighter(held, {"high": str(settled.high), "evil": tree, **words})
        return {"low": str(low), "mediator": playbook.json(), "held": held}


def _tighter(first: Json, second: Json) -> Json:
    """Of two strategies for evil, either of which may be missing, the one that concedes less."""
    return min(filter(None, (first, second)), key=lambda held: Fraction(held["high"]), default=None)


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
    playbooks: list[Json]
    held: Json
    """Evil's best strategy, what it concedes as `high`, and the play against it in words."""


NOT_HELD = {"high": "1", "evil": {}, "claims": [], "first_moves": []}


def solve(game: Game, iterations: int) -> Rounds[Solution]:
    (listed,) = yield Round([ListComponents(game)])
    waiting = [tuple(tuple(profile.split()) for profile in part) for part in listed]
    low, playbooks, held = None, [], None
    while waiting:
        wave = max(1, len(listed) - len(waiting))
        progress: dict[str, float] = {"components_left": len(waiting)}
        if held:
            progress["at_most"] = float(Fraction(held["high"]))
        taken, waiting = waiting[:wave], waiting[wave:]
        pack = min(-(-wave // SHARDS_PER_WAVE), MOST_COMPONENTS_PER_SHARD)
        shards = [
            SettleComponents(game, tuple(taken[first : first + pack]), low, iterations, wave == 1)
            for first in range(0, len(taken), pack)
        ]
        outputs = yield Round(shards, progress)
        low = min((output["low"] for output in outputs), key=Fraction)
        for output in outputs:
            playbooks.append(output["mediator"])
            held = _tighter(held, output["held"])
    return Solution(Fraction(low or 0), playbooks, held or NOT_HELD)


def refuse_if_large(game: Game, setup: str, instead: str) -> None:
    profiles, actions = game.size
    for count, most, what in (
        (profiles, MOST_PROFILES, "kinds of opening reports"),
        (actions, MOST_ESTIMATED_ACTIONS, "choices for the good side"),
    ):
        if count > most:
            size = f"about {count:.1e}" if count < 1e15 else "over 1e+15"
            raise Refused(
                f"{setup}: too large for strategy=optimal, with {size} {what} where the limit is "
                f"{most:.0e}; use {instead}"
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
        high = sum(
            (scene.chance * Fraction(solution.held["high"]) for scene, solution in solved),
            Fraction(0),
        )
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
            notes.append(
                f"These are bounds: task.iterations={self.iterations} ran out, or a component was "
                "too large to build in full."
            )
        parts = [(scene.name, scene.chance, solution.held) for scene, solution in solved]
        details, tables = summarise(parts, notes)
        columns = {"assumes": self.assumes} if self.assumes else {}
        text = json.dumps(certificate, separators=(",", ":"))
        return Result(chance, columns, tables, {"certificate": text.encode()}, details)
