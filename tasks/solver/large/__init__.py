"""The task that bounds the value of a game too large to unroll.

Each round gives both sides four times the work of the one before, until the bounds are close
enough or the budget is spent. The two bounds are shards of their own.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from ...contract import Chance, Cost, Json, Result, Round, Rounds
from ...game import Game
from ...mediator.opening import openings_of
from ..budget import Budget

WORK_PER_ITERATION = 32_000
FIRST_ITERATIONS = 625
MOST_OPENINGS = 50_000
"""With their deals. Past this, the mediator of the lower bound asks for cards alone."""
FAR = 0.05
"""A best response that ends so far from self-play has run out of work."""
SECONDS_PER_WORK, BYTES_PER_WORK = 2e-7, 4


@dataclass(frozen=True)
class ListLies:
    """Gives the cards that evil may claim, and whether there are too many ways to tell it."""

    kind = "bounds_lies"
    version = 1

    game: Game

    def cost(self) -> Cost:
        return Cost(0.1)

    def run(self) -> Json:
        openings = openings_of(self.game)
        cards = {card for each in openings.all(most_liars=1) for card in each.cards}
        return sorted(cards), openings.size() > MOST_OPENINGS


@dataclass(frozen=True)
class LowerBound:
    """Gives a strategy for the mediator, and what it is sure of."""

    kind = "bounds_lower"
    version = 1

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
    """Gives a strategy in which one of evil may claim one of `cards`, and what it concedes."""

    kind = "bounds_upper"
    version = 1

    game: Game
    cards: tuple[str, ...]
    work: int

    def cost(self) -> Cost:
        return Cost(SECONDS_PER_WORK * self.work, BYTES_PER_WORK * self.work)

    def run(self) -> Json:
        from .training import train_evil

        return train_evil(self.game, self.cards, self.work)


@dataclass(frozen=True)
class Bounds:
    game: Game
    rules: Mapping[str, Json]
    """The setup, as the certificate states it."""
    budget: Budget
    tries_brief: bool = False
    """Whether reports name seats, so that a mediator who asks for less may get further."""

    def rounds(self) -> Rounds[Result]:
        lower, upper, stories = {"low": "0"}, {"high": "1"}, []
        upper_game = self.game.upper_game()
        later = 2 * SECONDS_PER_WORK * sum(self._works())
        [(cards, is_too_long)] = yield Round([ListLies(self.game)], seconds_later=later)
        briefs = [True] if is_too_long else [False, True][: 1 + self.tries_brief]
        if upper_game:
            stories = [(), *((card,) for card in cards), *[tuple(cards)] * (len(cards) > 1)]
        low, high = Fraction(0), Fraction(1)
        for work in self._works():
            # The first round tries each kind of lie, and the later ones the most promising.
            share = work // max(1, len(stories) // 2)
            uppers = [UpperBound(upper_game, each, share) for each in stories if upper_game]
            progress = {"low": float(low), "high": float(high)}
            later -= 2 * SECONDS_PER_WORK * work
            lowers = [LowerBound(self.game, is_brief, work) for is_brief in briefs]
            outputs = yield Round([*lowers, *uppers], progress, later)
            found, held = max(outputs[: len(lowers)], key=_low), outputs[len(lowers) :]
            lower, briefs = max(lower, found, key=_low), [found["strategy"]["is_brief"]]
            upper = min([upper, *held], key=lambda each: Fraction(each["high"]))
            low, high = _low(lower), Fraction(upper["high"])
            if high - low <= self.budget.gap:
                break
            stories = _most_promising(dict(zip(stories, held, strict=True)))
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

    def _works(self) -> Iterator[int]:
        iterations = FIRST_ITERATIONS
        while iterations < self.budget.iterations:
            yield iterations * WORK_PER_ITERATION
            iterations *= 4
        yield self.budget.iterations * WORK_PER_ITERATION

    def _advice(self) -> str:
        if self.game.upper_game() != self.game:
            return "Evil cannot really plot as one here, so the bounds need not meet."
        return f"task.iterations={4 * self.budget.iterations} may tighten these bounds."


def _low(output: Json) -> Fraction:
    return Fraction(output["low"])


def _most_promising(held: dict[tuple[str, ...], Json]) -> list[tuple[str, ...]]:
    """By self-play, which flatters a choice of several cards, as the mediator has more to learn.

    So that choice must have proved the best bound too. Silence is the quickest to prove, and stays
    until its search has come to an end.
    """
    best = min(held, key=lambda cards: Fraction(held[cards]["high"]), default=None)
    fair = [cards for cards in held if len(cards) < 2 or cards == best]
    chosen = sorted(fair, key=lambda cards: held[cards]["self_play"])[:1]
    is_open = () in held and Fraction(held[()]["high"]) > held[()]["self_play"] + FAR
    return list(dict.fromkeys([*chosen, *[()] * is_open]))
