"""Solving and simulating any channel."""

from dataclasses import dataclass
from fractions import Fraction

from ..contract import Chance, Cost, Json, Refused, Result, Round, Rounds, Task
from ..sampling import Sample, Simulation
from .amplify import at_least_once, rounds_needed, whispering
from .ballot import Ballot
from .channel import Channel, as_typed
from .memory import Memory
from .merkle import Merkle
from .xor import Xor

DRAWS_AT_ONCE = 2**17


@dataclass(frozen=True)
class Solution:
    """The task of solving a channel, which is also its only shard."""

    channel: Channel
    kind = "channel_odds"
    version = 1

    def cost(self) -> Cost:
        return Cost(2e-4)

    def run(self) -> Json:
        channel, odds = self.channel, self.channel.odds()
        columns = {
            **{f"{name}_chance": float(chance) for name, chance in odds._asdict().items()},
            **{name: float(fact) for name, fact in channel.facts().items()},
            "cost": float(channel.cost()),
            "cost_unit": channel.cost_unit,
            "rounds_needed": rounds_needed(odds.private, as_typed(channel.risk)),
            **(whispering(channel, channel.protocol) if channel.protocol else {}),
        }
        chance = at_least_once(odds.private, channel.rounds)
        return {"chance": chance if isinstance(chance, float) else str(chance), "columns": columns}

    def rounds(self) -> Rounds[Result]:
        [solved] = yield Round([self])
        chance = solved["chance"]
        chance = Fraction(chance) if isinstance(chance, str) else chance
        exact = Chance.exact(chance, value_of="strategy", against=self.channel.opponent)
        return Result(exact, solved["columns"])


@dataclass(frozen=True)
class Attempts:
    """The sampler: each game takes its own stretch of one random stream."""

    channel: Channel
    kind = "channel_games"
    version = 1

    def seconds_per_game(self) -> float:
        return 2e-8 * self.channel.rounds * self.channel.draws_per_round

    def wins(self, stream: int, first: int, count: int) -> int:
        import numpy as np

        rounds, draws = self.channel.rounds, self.channel.draws_per_round
        rng = np.random.Generator(np.random.PCG64(stream).advance(first * rounds * draws))
        batch, wins, last_won = max(1, DRAWS_AT_ONCE // draws), 0, -1
        for done in range(0, count * rounds, batch):
            private = self.channel.play(rng.random((min(batch, count * rounds - done), draws)))
            # A game is won once, however many of its rounds succeed.
            won = np.r_[last_won, (done + np.flatnonzero(private)) // rounds]
            wins, last_won = wins + int(np.count_nonzero(np.diff(won))), won[-1]
        return wins


def simulation(channel: Channel, sample: Sample, seed: int) -> Task:
    if channel.protocol or channel.risk != Channel.risk:
        raise Refused(
            "game.protocol and game.risk ask how many rounds are needed, which task=solve answers; "
            "task=simulate plays game.rounds rounds"
        )
    return Simulation(
        sampler=Attempts(channel),
        sample=sample,
        seed=seed,
        value_of="strategy",
        against=channel.opponent,
    )


# The pipeline learns from a constructor's annotation which channel to build.


def solve_merkle(game: Merkle) -> Task:
    return Solution(game)


def solve_memory(game: Memory) -> Task:
    return Solution(game)


def solve_ballot(game: Ballot) -> Task:
    return Solution(game)


def solve_xor(game: Xor) -> Task:
    return Solution(game)


def simulate_merkle(game: Merkle, task: Sample, seed: int) -> Task:
    return simulation(game, task, seed)


def simulate_memory(game: Memory, task: Sample, seed: int) -> Task:
    return simulation(game, task, seed)


def simulate_ballot(game: Ballot, task: Sample, seed: int) -> Task:
    return simulation(game, task, seed)


def simulate_xor(game: Xor, task: Sample, seed: int) -> Task:
    return simulation(game, task, seed)
