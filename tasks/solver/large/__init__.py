"""The task that bounds the value of a game too large to unroll.

Each round gives both sides four times the work of the one before, until the bounds are close
enough or the budget is spent. The two bounds are shards of their own. The mediator's strategy comes
from `growth` on a `recalling` graph, and evil's from `descent` on a `responding` one.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...contract import Chance, Cost, Json, Result, Round, Rounds
from ...game import Game
from ...mediator.opening import openings_of
from ..budget import ITERATIONS, Budget

WORK_PER_ITERATION = 32_000
FIRST_ITERATIONS, MOST_ITERATIONS = 625, 2_560_000
"""The last round takes hours, and the checker takes on no longer one."""
MOST_OPENINGS = 50_000
"""With their deals. Past this, the mediator of the lower bound asks for cards alone."""
NO_HOPE = 1e-4
"""Evil gives up a number of liars if self-play promises to gain less by it."""
SECONDS_PER_WORK, BYTES_PER_WORK = 2e-7, 4


@dataclass(frozen=True)
class CountLiars:
    """Gives how many of evil may lie at the opening, and whether they have too many ways."""

    kind = "bounds_liars"
    version = 1

    game: Game

    def cost(self) -> Cost:
        return Cost(0.1)

    def run(self) -> Json:
        openings = openings_of(self.game)
        if openings.size() > MOST_OPENINGS:
            return 1, True
        return max(len(each.lies) for each in openings.all()), False


@dataclass(frozen=True)
class LowerBound:
    """Gives a strategy for the mediator, and what it is sure of."""

    kind = "bounds_lower"
    version = 2

    game: Game
    is_brief: bool
    work: int

    def cost(self) -> Cost:
        return Cost(SECONDS_PER_WORK * self.work, BYTES_PER_WORK * self.work)

    def run(self) -> Json:
        from .training import train_mediator

        return train_mediator(self.game, self.work, is_brief=self.is_brief)


@dataclass(frozen=True)
class UpperBound:
    """Gives a strategy for evil, and what it concedes."""

    kind = "bounds_upper"
    version = 4

    game: Game
    most_liars: int
    work: int
    begun: str | None = None
    """How far the round before has come."""

    def cost(self) -> Cost:
        return Cost(SECONDS_PER_WORK * self.work, BYTES_PER_WORK * self.work)

    def run(self) -> Json:
        from .training import train_evil

        return train_evil(self.game, self.most_liars, self.work, self.begun)


@dataclass(frozen=True)
class Bounds:
    game: Game
    rules: Mapping[str, Json]
    """The setup, as the certificate states it."""
    budget: Budget
    tries_brief: bool = False
    """Whether reports name seats, so that a mediator who asks for less may get further."""
    floor: Fraction = Fraction(0)
    """What plain play should win. A small budget is overdrawn rather than prove less."""

    def rounds(self) -> Rounds[Result]:
        lower, upper, upper_game = {"low": "0"}, {"high": "1"}, self.game.upper_game()
        later = 2 * SECONDS_PER_WORK * sum(_works(self.budget.iterations))
        [(liars, is_too_long)] = yield Round([CountLiars(self.game)], seconds_later=later)
        briefs = [True] if is_too_long else [False, True][: 1 + self.tries_brief]
        tries: dict[int, str | None] = dict.fromkeys([0, min(1, liars), liars])
        low, high, work = Fraction(0), Fraction(1), 0
        for number, work in enumerate(_works(self.budget.iterations)):
            lowers = [LowerBound(self.game, is_brief, work) for is_brief in briefs]
            uppers = [UpperBound(upper_game, at, work, tries[at]) for at in tries if upper_game]
            later -= 2 * SECONDS_PER_WORK * work
            outputs = yield Round(
                [*lowers, *uppers], {"low": float(low), "high": float(high)}, later
            )
            found, held = max(outputs[: len(lowers)], key=_low), outputs[len(lowers) :]
            lower, briefs = max(lower, found, key=_low), [found["strategy"]["is_brief"]]
            upper = min([upper, *held], key=_high)
            low, high = _low(lower), _high(upper)
            if high - low <= self.budget.gap:
                break
            tries = dict(_most_promising(held, high)[: 1 if number else 2])
        for more in _works(ITERATIONS):
            if low < self.floor < high and more > work:
                progress = {"low": float(low), "high": float(high)}
                [found] = yield Round([LowerBound(self.game, briefs[0], more)], progress)
                low = _low(lower := max(lower, found, key=_low))
        certificate = {
            "kind": "bounds",
            "format": 1,
            "rules": self.rules,
            "low": lower["low"],
            "high": upper["high"],
            "mediator": lower.get("strategy"),
            "evil": upper.get("strategy"),
        }
        assumes = "; ".join(self.game.assumptions)
        return Result(
            Chance.bounded(float(low), float(high), value_of="game", against="any"),
            {"assumes": assumes} if assumes else {},
            files={"certificate": json.dumps(certificate, separators=(",", ":")).encode()},
            details=None if high - low <= self.budget.gap else self._advice(),
        )

    def _advice(self) -> str:
        if self.game.upper_game() != self.game:
            return "Evil cannot really plot as one here, so the bounds need not meet."
        return f"task.iterations={4 * self.budget.iterations} may tighten these bounds."


def _works(budget: int) -> Iterator[int]:
    iterations, budget = FIRST_ITERATIONS, min(budget, MOST_ITERATIONS)
    while iterations < budget:
        yield iterations * WORK_PER_ITERATION
        iterations *= 4
    yield budget * WORK_PER_ITERATION


def _low(output: Json) -> Fraction:
    return Fraction(output["low"])


def _high(output: Json) -> Fraction:
    return Fraction(output["high"])


def _most_promising(held: Sequence[Json], high: Fraction) -> list[tuple[int, str | None]]:
    """The numbers of liars that may yet concede less, with how far each has come, the best first.

    They go by what they have proved, since self-play flatters more liars: the mediator has more to
    learn. But one with no hope left in self-play comes last.
    """
    ranked = sorted(held, key=lambda each: (each["hope"] > high - NO_HOPE, _high(each)))
    tries: dict[int, str | None] = {}
    for each in ranked:
        if not tries or each["hope"] <= high - NO_HOPE:
            tries.setdefault(each["strategy"]["most_liars"], each["begun"])
    return list(tries.items())
