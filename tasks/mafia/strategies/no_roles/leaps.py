"""Simulating Mafia without power roles by leaping from one lynched mafioso to the next.

Nothing is decided on the days between, so a game takes one draw per mafioso, however many days it
lasts. The draw is inverted through a table of the chances that every lynch so far has missed.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit import inlined, kernel
from ....splitmix import splitmix
from ...village import Village

BATCH = 4096
"""Games that use one mafia count's tables while those are in the processor's cache."""
MOST_GUIDE_ENTRIES = 2**22
BITS_OF_ONE = int(np.float64(1).view(np.int64))


class Lookups(NamedTuple):
    """Each has a row for each catch that town needs, first to last."""

    all_missed: NDArray[np.float64]
    """The chance that the first so many lynches miss; 0 after the dawn of the mafia's win."""
    guide: NDArray[np.uint32]
    """For each bucket of chances, the earliest day on which `all_missed` can fall below one."""
    shift: NDArray[np.int64]
    """A chance's bucket is its bits' distance from those of 1.0, without this many low bits."""
    last_day: int
    """Town wins if it has all its catches after this many days."""


def count_wins(game: Village, alive: int, stream: int, first: int, count: int) -> int:
    """Town's wins in `count` games from game `first`, with `alive` players at the first lynch."""
    return _count_wins(*_lookups(game, alive), np.uint64(stream), first, count)


@lru_cache(maxsize=1)
def _lookups(game: Village, alive: int) -> Lookups:
    counts = range(game.mafia, game.beaten_at, -1)
    at_dawn = np.arange(alive, 0, -2)
    buckets = min(6 * game.players, MOST_GUIDE_ENTRIES // len(counts))
    all_missed = np.zeros((len(counts), len(at_dawn) + 3))
    guide = np.empty((len(counts), buckets + 1), np.uint32)
    shift = np.empty(len(counts), np.int64)
    days = 0
    for catch, mafia in enumerate(counts):
        playing = at_dawn[2 * mafia < at_dawn + game.lead_to_win]
        days, missed = len(playing), all_missed[catch]
        missed[: days + 1] = np.append(1, 1 - mafia / playing).cumprod()
        span = BITS_OF_ONE - int(missed.view(np.int64)[days])
        shift[catch] = (span // buckets).bit_length()
        tops = np.maximum(BITS_OF_ONE - (np.arange(buckets + 1) << shift[catch]), 1)
        guide[catch] = np.searchsorted(-missed, -tops.view(np.float64), side="right")
    return Lookups(all_missed, guide, shift, days)


@kernel
def _count_wins(
    all_missed: NDArray[np.float64],
    guide: NDArray[np.uint32],
    shift: NDArray[np.int64],
    last_day: int,
    stream: np.uint64,
    first: int,
    count: int,
) -> int:
    catches = len(all_missed)
    day, draws = np.empty(BATCH, np.uint32), np.empty(BATCH)
    wins = 0
    for start in range(first, first + count, BATCH):
        games = min(BATCH, first + count - start)
        day[:] = 0
        for catch in range(catches):
            for game in range(games):
                draws[game] = _uniform(splitmix(stream, (start + game) * catches + catch))
            _leap(day, draws, games, all_missed[catch], guide[catch], shift[catch])
        for game in range(games):
            wins += day[game] <= last_day
    return wins


@inlined
def _uniform(bits: np.uint64) -> float:
    """An odd multiple of 2**-53, so never 0 or 1."""
    return float(np.int64(bits >> np.uint64(11)) | 1) * 2.0**-53


@inlined
def _leap(day: Any, draws: Any, games: int, all_missed: Any, guide: Any, shift: int) -> None:
    """Move each game to the day after its next catch, or after the mafia's win.

    The mafia's win comes one day later with each catch, so a lost game stays lost. Indices are
    unsigned to spare Numba's test for negative ones.
    """
    last_bucket, one = np.uint64(len(guide) - 1), np.uint64(1)
    for game in range(games):
        chance = np.float64(draws[game] * all_missed[day[game]])
        bucket = np.uint64(BITS_OF_ONE - chance.view(np.int64)) >> np.uint64(shift)
        caught = np.uint64(guide[min(bucket, last_bucket)])
        caught += np.uint64(all_missed[caught] >= chance)  # Nearly always enough, with no branch.
        while all_missed[caught] >= chance:
            caught += one
        day[game] = caught
