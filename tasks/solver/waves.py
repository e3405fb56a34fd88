"""Solving one game in shards: list its components, then settle them in growing waves."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from math import ceil
from typing import TYPE_CHECKING, Literal, Self

from ..contract import Cost, Json, Round, Rounds, collector_paused
from ..game import SEATS, Game, Message
from ..mediator.bare import Bare
from ..mediator.opening import Opening, openings_of
from .budget import Budget
from .components import scenes
from .sizes import MOST_ESTIMATED_ACTIONS, MOST_PROFILES, SMALL, Size

if TYPE_CHECKING:
    from .beliefs import Meter
    from .settled import Settled

SHARDS_PER_WAVE = 4
MOST_COMPONENTS_PER_SHARD = 256
MOST_BUDGETS, LEAST_BUDGET = 3, 0.01
"""What all the growing components with as many liars may take, and what each one gets anyway.

They may take twice that for an exact value, since one that falls short spoils it. Each with two
liars may then take a whole budget: those are few, and the hardest to dismiss.
"""
DECIDING_BUDGET = 0.4
"""The least for a component with one liar, which may have to prove the upper bound."""
FAR_SHORT = 0.03
"""One that misses the bar by so much would cost the whole answer that, so it gets another try."""
NEAR_CEILING = 0.01
"""Given any slack, a component so near the game's ceiling is not solved for an upper bound."""


@dataclass(frozen=True)
class Attempt:
    """A game to solve for the sake of one end of the bounds, or of both."""

    proves: Literal["low", "high", "both"] = "both"
    simpler: str | None = None
    """The name of one of `Game.simpler_games`, in place of the game itself."""
    size: Size = SMALL
    bare: Bare = ()
    """Claims that the mediator does not read in full. That can only lower the lower bound."""
    most_liars: int = len(SEATS)
    gap: float = 0
    """How far apart its own bounds may stay."""
    slack: float = 0
    """A component is dismissed this far below the upper bound, if that is more than the gap."""
    grows: bool = False
    """Whether its components are too many to build. Those with as many liars share a budget."""
    seconds: float = 0
    """About how long it takes on one core, if that is known better than from its size."""

    def __post_init__(self) -> None:
        if self.simpler and self.proves == "both":
            raise ValueError(f"the simpler game {self.simpler} bounds only one end: say which")
        if self.most_liars < len(SEATS) and self.proves != "high":
            raise ValueError(f"most_liars={self.most_liars} limits evil, so it proves only `high`")

    @classmethod
    def grown(cls, budget: Budget) -> Self:
        """Of a game whose size is unknown. It aims at the exact value, unless the gap is wide."""
        gap = budget.gap if budget.is_rough else 0
        return cls(size=Size(1, 100 * budget.iterations), gap=gap, grows=True)


@dataclass(frozen=True)
class ListComponents:
    """Gives each scene's components, as lists of openings: a view's number, bare cards and lies."""

    kind = "equilibrium_components"
    version = 6

    game: Game
    size: Size
    bare: Bare = ()
    most_liars: int = len(SEATS)

    def cost(self) -> Cost:
        return Cost(min(self.size.profiles, 3 * MOST_PROFILES) * 1e-4)

    def run(self) -> Json:
        openings = openings_of(self.game)
        listed = openings.all(self.most_liars, self.bare)
        found = scenes(openings, (at for at in listed if openings.liars(at) <= self.most_liars))
        return [[list(map(_write_opening, part)) for part in scene] for scene in found]


def _write_opening(opening: Opening) -> str:
    view, lies, bare = opening
    return ",".join([" ".join([str(view), *bare]), *map(str, lies)])


def _read_opening(text: str) -> Opening:
    head, *lies = text.split(",")
    view, *bare = head.split(" ")
    return Opening(int(view), tuple(map(Message.parse, lies)), tuple(bare))


@dataclass(frozen=True)
class SettleComponents:
    """Bounds on the least value of some components, or proof that it is at least `bar`."""

    kind = "equilibrium_settle"
    version = 14

    game: Game
    size: Size
    components: tuple[tuple[str, ...], ...]
    bar: str | None
    iterations: int
    seconds: float = 0
    most_steps: int | None = None
    """If unrolling them takes more, the output is None."""
    gap: float = 0
    peers: tuple[int, ...] = ()
    """If they grow: how many openings the scene has, for each number of lies."""

    def cost(self) -> Cost:
        return Cost(self.seconds, min(self.size.actions, MOST_ESTIMATED_ACTIONS) * 1000)

    def _share(self, openings: Sequence[Opening]) -> float:
        """Of the budget."""
        if not self.peers:
            return 1
        most, liars = MOST_BUDGETS * (1 if self.gap else 2), len(openings[-1].lies)
        share = most * sum(1 / self.peers[len(each.lies)] for each in openings)
        least = 1 if liars == 2 and not self.gap else DECIDING_BUDGET if liars < 2 else LEAST_BUDGET
        return min(1, max(share, least))

    def _settle(
        self, openings: Sequence[Opening], bar: Fraction | None, meter: "Meter", share: float
    ) -> "Settled":
        from .component import settle

        budget, grows = ceil(self.iterations * share), bool(self.peers)
        settled = settle(self.game, openings, bar, meter, self.size, budget, self.gap, grows=grows)
        if bar is None or settled.low > bar - FAR_SHORT or 4 * share > 1:
            return settled
        return max(self._settle(openings, bar, meter, 4 * share), settled, key=lambda at: at.low)

    def run(self) -> Json:
        with collector_paused():
            return self._settle_all()

    def _settle_all(self) -> Json:
        from .beliefs import Meter, OutOfSteps
        from .certificate import Playbook, evil_tree

        low, playbook = None if self.bar is None else Fraction(self.bar), Playbook()
        held: Json = None
        meter = Meter(self.most_steps)
        for texts in self.components:
            openings = list(map(_read_opening, texts))
            try:
                settled = self._settle(openings, low, meter, self._share(openings))
            except OutOfSteps:
                return None
            playbook.add(settled)
            if low is None or settled.low < low:
                low = settled.low
                # What holds a mediator who reads less says nothing about one who reads all.
                if settled.evil is not None and not any(each.bare for each in openings):
                    found = {
                        "high": str(settled.high),
                        "evil": evil_tree(settled, settled.evil),
                        "liars": max(len(each.lies) for each in openings),
                    }
                    held = _tighter(held, found)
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


@dataclass
class Solution:
    """The bounds that are proved so far in one game, and the strategies that prove them."""

    low: Fraction = Fraction(0)
    high: Fraction = Fraction(1)
    conventions: Json = None
    playbooks: list[Json] = field(default_factory=list)
    evil: Json = field(default_factory=dict)
    liars: int = 0
    """The most in any opening that evil plays."""
    is_out_of_steps: bool = False

    def hold(self, scenes: list[Json]) -> None:
        """Evil's strategies in all the scenes make one for the game."""
        if all(scenes):
            self.high = Fraction(min(1, sum(Fraction(held["high"]) for held in scenes)))
            self.evil, self.liars = {}, max(held["liars"] for held in scenes)
            for held in scenes:
                _graft(self.evil, held["evil"])


def solve(
    game: Game, attempt: Attempt, solution: Solution, iterations: int, steps: int | None
) -> Rounds[None]:
    """Fills in `solution` round by round. It gives up if unrolling takes over so many steps."""
    size, seconds = attempt.size, attempt.seconds or attempt.size.seconds
    listing = ListComponents(game, size, attempt.bare, attempt.most_liars)
    (listed,) = yield Round([listing], seconds_later=seconds)
    held: list[Json] = [None] * len(listed)
    gap, alike = attempt.gap / len(listed), Counter(map(_lies, chain(*chain(*listed))))
    peers = tuple(alike[lies] for lies in range(max(alike) + 1)) * attempt.grows

    def seconds_for(components: Iterable[Sequence[str]]) -> float:
        """The openings with more lies are more, and as much easier."""
        return seconds * sum(1 / alike[_lies(text)] for text in chain(*components)) / len(alike)

    for number, scene in enumerate(listed):
        waiting, low = list(map(tuple, scene)), None
        if attempt.grows:  # Silence is worth so much that it is slow to solve, and easy to dismiss.
            waiting.sort(key=lambda component: not any(map(_lies, component)))
        while waiting:
            wave = max(1, len(scene) - len(waiting))
            progress = {"components_left": len(waiting)}
            taken, waiting = waiting[:wave], waiting[wave:]
            pack = min(ceil(wave / SHARDS_PER_WAVE), MOST_COMPONENTS_PER_SHARD)
            packs = (tuple(taken[first : first + pack]) for first in range(0, len(taken), pack))
            if attempt.slack and len(listed) == 1:
                is_bare = any(_read_opening(component[0]).bare for component in taken)
                slack = attempt.slack if is_bare else min(attempt.slack, NEAR_CEILING)
                low = min(Fraction(1) if low is None else low, game.ceiling - Fraction(str(slack)))
            bar = _bar(low, held[number], max(gap, attempt.slack / len(listed)))
            shards = [
                SettleComponents(
                    game, size, each, bar, iterations, seconds_for(each), steps, gap, peers
                )
                for each in packs
            ]
            later = seconds_for(chain(waiting, *listed[number + 1 :]))
            outputs = yield Round(shards, progress, later)
            if steps is not None and (
                None in outputs or (steps := steps - sum(each["steps"] for each in outputs)) < 0
            ):
                solution.is_out_of_steps = True
                return
            low = min(Fraction(output["low"]) for output in outputs)
            for output in outputs:
                solution.conventions = output["conventions"]
                solution.playbooks.append(output["mediator"])
                held[number] = _tighter(held[number], output["held"])
            solution.hold(held)
        solution.low += low or 0


def _lies(opening: str) -> int:
    return opening.count(",")


def _bar(low: Fraction | None, held: Json, gap: float) -> str | None:
    """What a component must be worth, to be dismissed."""
    if low is None:
        return None
    close_enough = Fraction(held["high"]) - Fraction(str(gap)) if held else low
    return str(max(0, min(low, close_enough)))


def _graft(tree: Json, other: Json) -> None:
    """Evil's trees for two scenes part at a sight, before it has chosen anything."""
    for key, branch in other.items():
        if key in tree:
            _graft(tree[key], branch)
        else:
            tree[key] = json.loads(json.dumps(branch))
