"""The shards of the bounds. They import the kernels only when they run."""

from dataclasses import dataclass

from ...contract import Cost, Json
from ...game import Game
from ...mediator.brief import Brief
from ...mediator.opening import openings_of
from .parts import Part, parts_of

MOST_OPENINGS = 50_000
"""With their deals. Past this, the mediator of the lower bound asks for cards alone."""
SECONDS_PER_WORK, BYTES_PER_WORK = 1.5e-7, 4


def cost_of(work: int) -> Cost:
    return Cost(SECONDS_PER_WORK * work, BYTES_PER_WORK * work)


@dataclass(frozen=True)
class ListLies:
    """Gives how many of evil may lie at the opening, and the mediators that are worth a try.

    Each of those is whether it is brief, and the parts of its game.
    """

    kind = "bounds_lies"
    version = 1

    game: Game
    tries_brief: bool = False

    def cost(self) -> Cost:
        return Cost(0.1)

    def run(self) -> Json:
        openings = openings_of(self.game)
        if openings.size() > MOST_OPENINGS:
            return 1, [self._brief()]
        mediators = [(False, parts_of(openings)), *([self._brief()] if self.tries_brief else [])]
        return max(len(each.lies) for each in openings.all()), mediators

    def _brief(self) -> Json:
        return True, parts_of(openings_of(Brief(self.game)))


@dataclass(frozen=True)
class LowerBound:
    """Gives a strategy for the mediator in one part, what it is sure of, and self-play's hope."""

    kind = "bounds_lower"
    version = 3

    game: Game
    is_brief: bool
    work: int
    part: Part | None = None
    """By default, the whole game."""
    memory: int = 1
    """Of the evil side that it is trained against: 0 for the least notes, 2 for the most."""

    def cost(self) -> Cost:
        return cost_of(self.work)

    def run(self) -> Json:
        from .training import train_mediator

        return train_mediator(self.game, self.work, self.part, self.memory, is_brief=self.is_brief)


@dataclass(frozen=True)
class JoinParts:
    """Gives one strategy for the mediator from those of all the parts, and what it is sure of."""

    kind = "bounds_join"
    version = 1

    game: Game
    strategies: str

    def cost(self) -> Cost:
        return Cost(2)

    def run(self) -> Json:
        from .training import join_parts

        return join_parts(self.game, self.strategies)


@dataclass(frozen=True)
class UpperBound:
    """Gives a strategy for evil, and what it concedes."""

    kind = "bounds_upper"
    version = 5

    game: Game
    most_liars: int
    work: int
    begun: str | None = None
    """How far the round before has come."""

    def cost(self) -> Cost:
        return cost_of(self.work)

    def run(self) -> Json:
        from .training import train_evil

        return train_evil(self.game, self.most_liars, self.work, self.begun)
