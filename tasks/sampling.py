"""Simulation that tops up, gives the same bits on any cluster, and states an honest interval."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Protocol

from .contract import Chance, Cost, Refused, Result, Round, Rounds, ValueOf, digest

ERROR = 0.05
"""The chance that an interval misses the truth."""
EARLY_LOOKS = (256, 64, 16, 4)
"""A precision target is checked after these fractions (1/256, ...) of the most games it needs."""
EARLY_ERROR = 0.0025
"""The share of `ERROR` that each early look spends."""
BLOCK_SECONDS = 3.0
MOST_BLOCKS = 1_000_000


class Sampler(Protocol):
    """A game and a strategy that can be played at random: a frozen dataclass, like a shard."""

    @property
    def kind(self) -> str: ...

    @property
    def version(self) -> int: ...

    def seconds_per_game(self) -> float:
        """A rough formula in the fields. It sizes the blocks."""
        ...

    def wins(self, stream: int, first: int, count: int) -> int:
        """How many of the games `first`, ..., `first + count - 1` the good side wins.

        A game's draws depend on `stream`, which is below 2**63, and on its own number alone.
        """
        ...


@dataclass(frozen=True, kw_only=True)
class Sample:
    """How long to simulate. With neither field: a million games, or fewer if they are slow."""

    games: int | None = field(default=None, metadata={"column": "games_requested"})
    half_width: float | None = None

    def __post_init__(self) -> None:
        if self.games is not None and self.half_width is not None:
            raise Refused("task.games and task.half_width are both set: give only one of them")
        if self.games is not None and self.games < 1:
            raise Refused(f"task.games={self.games}: play at least 1 game")
        if self.half_width is not None and not 1e-8 <= self.half_width < 0.5:
            raise Refused(
                f"task.half_width={self.half_width}: give a chance from 1e-8 to below 0.5, "
                "such as 0.001"
            )


@dataclass(frozen=True)
class Block:
    """The shard of a simulation: a run of consecutive games."""

    sampler: Sampler
    seed: int
    first: int
    count: int

    @property
    def kind(self) -> str:
        return self.sampler.kind

    @property
    def version(self) -> int:
        return self.sampler.version

    def cost(self) -> Cost:
        return Cost(self.count * self.sampler.seconds_per_game())

    def run(self) -> int:
        # The game and strategy are mixed in, so the points of a sweep are independent.
        stream = int.from_bytes(digest(self.kind, self.sampler, self.seed)[:8]) >> 1
        return int(self.sampler.wins(stream, self.first, self.count))


@dataclass(frozen=True, kw_only=True)
class Simulation:
    """The task of estimating a sampler's chance, with a 95% interval."""

    sampler: Sampler
    sample: Sample
    seed: int
    value_of: ValueOf
    against: str

    def __post_init__(self) -> None:
        most = MOST_BLOCKS * self._largest_block()
        if (games := self._looks()[-1][0]) > most:
            asked = f"task.games={games}"
            if self.sample.half_width is not None:
                asked = f"task.half_width={self.sample.half_width} may need {games:.0e} games"
            raise Refused(f"{asked}: a point of this size plays at most {most:.0e} games")

    def rounds(self) -> Rounds[Result]:
        games = wins = 0
        low, high = 0.0, 1.0
        for target, error in self._looks():
            wins += sum((yield Round(list(self._blocks(games, target)))))
            games = target
            low, high = interval(wins, games, error)
            if high - low <= 2 * (self.sample.half_width or 0):
                break
        chance = Chance(
            win_chance=wins / games,
            basis="estimated",
            low=low,
            high=high,
            value_of=self.value_of,
            against=self.against,
        )
        return Result(chance, {"games": games, "wins": wins})

    def _looks(self) -> list[tuple[int, float]]:
        """The counts at which to stop and look, and the error that each look may make.

        The counts are fixed beforehand and the errors add up to `ERROR`, so by the union bound
        the interval keeps its coverage wherever the simulation stops.
        """
        if self.sample.half_width is None:
            return [(self.sample.games or min(10**6, self._largest_block()), ERROR)]
        last_error = ERROR - len(EARLY_LOOKS) * EARLY_ERROR
        most = _games_for(self.sample.half_width, last_error)
        early = [(_round_up(most // share + 1), EARLY_ERROR) for share in EARLY_LOOKS]
        return [*early, (_round_up(most), last_error)]

    def _largest_block(self) -> int:
        return 10 ** max(0, int(math.log10(BLOCK_SECONDS / self.sampler.seconds_per_game())))

    def _blocks(self, first: int, end: int) -> Iterator[Block]:
        """Cut at 10,000, 20,000, ..., 100,000, 200,000, ..., and then at every largest block.

        The cuts do not depend on `end`, so a longer simulation reuses a shorter one's blocks.
        """
        largest = self._largest_block()
        smallest = min(10_000, max(1, largest // 100))
        while first < end:
            size = min(max(smallest, _leading_unit(first)), largest)
            count = min(size - first % size, end - first)
            yield Block(self.sampler, self.seed, first, count)
            first += count


def interval(wins: int, games: int, error: float = ERROR) -> tuple[float, float]:
    """Clopper and Pearson's interval, which misses the truth with chance at most `error`.

    >>> [round(bound, 4) for bound in interval(wins=0, games=10)]
    [0.0, 0.3085]
    """
    from scipy.special import betaincinv  # Exact answers need not wait for SciPy to load.

    losses = games - wins
    low = betaincinv(wins, losses + 1, error / 2) if wins else 0
    high = betaincinv(wins + 1, losses, 1 - error / 2) if losses else 1
    # SciPy's last digits differ between builds; rounding outwards keeps both bits and coverage.
    return math.floor(low * 1e12) / 1e12, math.ceil(high * 1e12) / 1e12


def _games_for(half_width: float, error: float) -> int:
    """Enough games for the widest interval, at one half: the normal count, corrected for steps."""
    deviations = NormalDist().inv_cdf(1 - error / 2)
    return math.ceil((deviations / (2 * half_width)) ** 2 + 2 / half_width)


def _leading_unit(count: int) -> int:
    return 10 ** (len(str(count)) - 1)


def _round_up(count: int) -> int:
    """To two significant digits."""
    unit = max(1, _leading_unit(count) // 10)
    return -(-count // unit) * unit
