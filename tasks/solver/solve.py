"""The task that finds a game's value: list the components, then settle them in growing waves."""

import gc
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction

from ..contract import Chance, Cost, Json, Result, Round, Rounds, Task
from ..game import Game, Message
from ..mediator.opening import Opening, openings_of
from .budget import ITERATIONS
from .components import scenes
from .sizes import SMALL, Size

STEPS_PER_ITERATION = 200
SHARDS_PER_WAVE = 4
MOST_COMPONENTS_PER_SHARD = 256


@dataclass(frozen=True)
class ListComponents:
    """Gives each scene's components, as lists of openings: a view's number, and the lies."""

    kind = "equilibrium_components"
    version = 3

    game: Game
    size: Size

    def cost(self) -> Cost:
        return Cost(self.size.profiles * 1e-4)

    def run(self) -> Json:
        return [
            [[",".join([str(view), *map(str, lies)]) for view, lies in part] for part in scene]
            for scene in scenes(openings_of(self.game))
        ]


def _read_opening(text: str) -> Opening:
    view, *lies = text.split(",")
    return Opening(int(view), tuple(map(Message.parse, lies)))


@dataclass(frozen=True)
class SettleComponents:
    """Bounds on the least value of some components, or proof that it is at least `bar`."""

    kind = "equilibrium_settle"
    version = 4

    game: Game
    size: Size
    components: tuple[tuple[str, ...], ...]
    bar: str | None
    iterations: int
    foremost: bool = False
    """Whether it comes so early that it will hardly be dismissed."""
    most_steps: int | None = None
    """If unrolling them takes more, the output is None."""

    def cost(self) -> Cost:
        actions = self.size.actions
        if self.foremost:
            return Cost(self.size.seconds, actions * 1000)
        return Cost(actions * 2e-6 + sum(map(len, self.components)) * 5e-3, actions * 500)

    def run(self) -> Json:
        with _collector_paused():
            return self._settle_all()

    def _settle_all(self) -> Json:
        from .beliefs import Meter, OutOfSteps
        from .certificate import Playbook, evil_tree
        from .component import settle
        from .summary import in_words

        low, playbook = None if self.bar is None else Fraction(self.bar), Playbook()
        held: Json = None
        meter = Meter(self.most_steps)
        for texts in self.components:
            openings = list(map(_read_opening, texts))
            try:
                settled = settle(self.game, openings, low, self.iterations, meter)
            except OutOfSteps:
                return None
            playbook.add(settled)
            if low is None or settled.low < low:
                low = settled.low
                if settled.evil is not None:
                    tree, words = evil_tree(settled, settled.evil), in_words(settled, settled.evil)
                    held = _tighter(held, {"high": str(settled.high), "evil": tree, "words": words})
        return {
            "low": str(low),
            "conventions": playbook.conventions,
            "mediator": playbook.json(),
            "held": held,
            "steps": meter.steps,
        }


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


@dataclass
class Solution:
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(0)
    conventions: Json = None
    playbooks: list[Json] = field(default_factory=list)
    evil: Json = field(default_factory=dict)
    words: Json = field(default_factory=dict)


def solve(game: Game, size: Size, iterations: int, steps: int | None) -> Rounds[Solution | None]:
    """None if it takes more than so many steps."""
    (listed,) = yield Round([ListComponents(game, size)], seconds_later=size.seconds)
    solution = Solution()
    for scene in listed:
        waiting, low, held = list(map(tuple, scene)), None, None
        while waiting:
            wave = max(1, len(scene) - len(waiting))
            progress: dict[str, float] = {"components_left": len(waiting)}
            if held and len(listed) == 1:
                progress["high"] = float(Fraction(held["high"]))
            taken, waiting = waiting[:wave], waiting[wave:]
            pack = min(-(-wave // SHARDS_PER_WAVE), MOST_COMPONENTS_PER_SHARD)
            packs = (tuple(taken[first : first + pack]) for first in range(0, len(taken), pack))
            shards = [
                SettleComponents(game, size, each, low, iterations, wave == 1, steps)
                for each in packs
            ]
            outputs = yield Round(shards, progress)
            if None in outputs:
                return None
            if steps is not None and (steps := steps - sum(each["steps"] for each in outputs)) < 0:
                return None
            low = min((output["low"] for output in outputs), key=Fraction)
            for output in outputs:
                solution.conventions = output["conventions"]
                solution.playbooks.append(output["mediator"])
                held = _tighter(held, output["held"])
        solution.low += Fraction(low or 0)
        solution.high += Fraction(held["high"]) if held else 1
        if held:
            _graft(solution.evil, held["evil"])
            solution.words |= held["words"]
    solution.high = min(solution.high, Fraction(1))
    return solution


def _graft(tree: Json, other: Json) -> None:
    """Evil's trees for two scenes part at a sight, before it has chosen anything."""
    for key, branch in other.items():
        if key in tree:
            _graft(tree[key], branch)
        else:
            tree[key] = json.loads(json.dumps(branch))


@dataclass(frozen=True)
class Equilibrium:
    """The good side's chance under optimal play."""

    game: Game
    rules: Mapping[str, Json] = field(default_factory=dict)
    """The setup, as the certificate states it."""
    iterations: int = ITERATIONS
    size: Size = SMALL
    otherwise: Task | None = None
    """What answers instead, if the game takes more than `STEPS_PER_ITERATION` to unroll."""

    def rounds(self) -> Rounds[Result]:
        from .summary import summarise

        steps = None if self.otherwise is None else STEPS_PER_ITERATION * self.iterations
        lower = upper = yield from solve(self.game, self.size, self.iterations, steps)
        notes = []
        if lower and (upper_game := self.game.upper_game()) != self.game:
            notes.append("Evil cannot really plot as one here, so this play gives the lower bound.")
            upper = Solution(high=Fraction(1))
            if upper_game is not None:
                upper = yield from solve(upper_game, self.size, self.iterations, steps)
        if lower is None or upper is None:
            assert self.otherwise is not None
            return (yield from self.otherwise.rounds())
        if lower.low < lower.high:
            notes.append(
                f"These are bounds: task.iterations={self.iterations} ran out, or a component was "
                "too large to build in full."
            )
        low, high = lower.low, upper.high
        certificate = {
            "kind": "equilibrium",
            "format": 2,
            "rules": self.rules,
            "low": str(low),
            "high": str(high),
            "conventions": lower.conventions,
            "mediator": lower.playbooks,
            "evil": upper.evil,
        }
        if low == high:
            chance = Chance.exact(low, value_of="game", against="any")
        else:
            chance = Chance.bounded(low, high, value_of="game", against="any")
        details, tables = summarise(lower.words, notes)
        assumes = "; ".join(self.game.assumptions)
        text = json.dumps(certificate, separators=(",", ":"))
        columns = {"assumes": assumes} if assumes else {}
        return Result(chance, columns, tables, {"certificate": text.encode()}, details)
