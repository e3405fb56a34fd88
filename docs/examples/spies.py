"""A strategy of your own: the town sends a random team, and wins if it holds no spy."""

import random
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from perfectplay.tasks.contract import Chance, Cost, Impossible, Result, Round
from perfectplay.tasks.sampling import Sample, Simulation


@dataclass(frozen=True, kw_only=True)
class Table:
    players: int
    spies: int

    def __post_init__(self):
        if not 0 < self.spies < self.players:
            raise Impossible(f"game.spies={self.spies}: give 1 to {self.players - 1}")


@dataclass(frozen=True, kw_only=True)
class Team:
    size: int


@dataclass(frozen=True)
class Mission:
    """Both a shard, by `cost` and `run`, and a sampler, by `seconds_per_game` and `wins`."""

    table: Table
    size: int
    kind = "spies_mission"
    version = 1

    def cost(self):
        return Cost(seconds=1e-5)

    def run(self):
        players, spies = self.table.players, self.table.spies
        return [comb(players - spies, self.size), comb(players, self.size)]

    def seconds_per_game(self):
        return 1e-5

    def wins(self, stream, first, count):
        seats = range(self.table.players)
        games = (random.Random(stream + game) for game in range(first, first + count))
        return sum(min(game.sample(seats, self.size)) >= self.table.spies for game in games)


@dataclass(frozen=True, kw_only=True)
class Solve:
    game: Table
    strategy: Team

    def rounds(self):
        [(clean, teams)] = yield Round([Mission(self.game, self.strategy.size)])
        return Result(Chance.exact(Fraction(clean, teams), value_of="strategy", against="any"))


def simulate(game: Table, strategy: Team, task: Sample, seed: int):
    mission = Mission(game, strategy.size)
    return Simulation(sampler=mission, sample=task, seed=seed, value_of="strategy", against="any")
