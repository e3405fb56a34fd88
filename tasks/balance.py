"""The number of mafia or players that makes a game fair, found by trying a few counts."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, inf
from typing import Any, NamedTuple

from .contract import Chance, Result, Rounds, Task, digest
from .sampling import Sample


class Varied(NamedTuple):
    """What is counted."""

    name: str
    helps_town: bool
    step: int
    """Town's chance moves one way only among counts that lie so far apart."""
    growth: float
    """The search multiplies a count by at most this much at a time."""


MAFIA = Varied("mafia", helps_town=False, step=1, growth=4)
PLAYERS = Varied("players", helps_town=True, step=2, growth=1.25)


@dataclass(frozen=True, kw_only=True)
class Balance:
    """The task of finding the two counts whose chances straddle one half, and the nearer of them.

    Town's chance must fall with more mafia. With more players it may fall at first, as plain cards
    join the special ones, and must then rise. That holds only in steps of two: an even table can be
    worse than the odd one below it, so each kind has its own search.

    If `sample` asks for games or a precision, the counts are chosen by simulation. Choosing favours
    lucky estimates, so the reported ones come from other games: those that a plain simulation with
    the same seed would play.
    """

    counts: range
    solve: Callable[[int], Task]
    simulate: Callable[[int, int], Task]
    """Takes a count and a seed."""
    sample: Sample
    seed: int
    of: Varied = MAFIA

    def __post_init__(self) -> None:
        self._task(self.counts[0], self.seed)  # What it refuses is refused before any work.

    def rounds(self) -> Rounds[Result]:
        tried: dict[int, Result] = {}
        name, step, pairs = self.of.name, self.of.step, []
        for counts in filter(None, (self.counts[first::step] for first in range(step))):
            start = (yield from self._end_of_fall(counts, tried)) if self.of.helps_town else 0
            if start and _likeliest(tried[counts[start]]) < 0.5:
                pairs.append((counts[start - 1], counts[start]))
            pairs.append((yield from self._search(counts[start:], tried)))
        found = [count for pair in pairs for count in pair if count is not None]
        nearest = min(found, key=lambda count: abs(_likeliest(tried[count]) - 0.5))
        fewer, more = next(pair for pair in pairs if nearest in pair)
        around = [count for count in (fewer, more) if count is not None]
        is_possible = any(_likeliest(tried[count]) >= 0.5 for count in found)
        if self.simulated:
            for count in around:
                tried[count] = yield from self._task(count, self.seed).rounds()

        columns: dict[str, Any] = {f"fair_{name}": nearest if is_possible else None}
        for side, count in (("fewer", fewer), ("more", more)):
            chance = None if count is None else _chance(tried[count])
            columns[f"{side}_{name}"] = count
            columns[f"{side}_chance"] = chance and chance.win_chance
            if any(_chance(tried[count]).basis != "exact" for count in around):
                columns[f"{side}_low"] = chance and chance.low
                columns[f"{side}_high"] = chance and chance.high
        result = tried[nearest]
        columns |= result.columns
        doubt = _doubt(_chance(result), [_chance(tried[at]) for at in found if at != nearest])
        return Result(result.chance, columns, result.tables, result.files, doubt)

    @property
    def simulated(self) -> bool:
        return self.sample.games is not None or self.sample.half_width is not None

    def _task(self, count: int, seed: int) -> Task:
        return self.simulate(count, seed) if self.simulated else self.solve(count)

    def _try(self, count: int, tried: dict[int, Result]) -> Rounds[float]:
        if count not in tried:
            seed = int.from_bytes(digest("balance", self.seed)[:7])
            tried[count] = yield from self._task(count, seed).rounds()
        return _likeliest(tried[count])

    def _end_of_fall(self, counts: range, tried: dict[int, Result]) -> Rounds[int]:
        """The place of the first count whose chance is at most one half, or is about to rise."""
        for place, (count, larger) in enumerate(pairwise(counts)):
            chance = yield from self._try(count, tried)
            if chance <= 0.5 or chance < (yield from self._try(larger, tried)):
                return place
        return len(counts) - 1

    def _search(self, counts: range, tried: dict[int, Result]) -> Rounds[tuple[int | None, ...]]:
        """The counts on either side of one half, or None where there is none.

        It climbs from the smallest count, as large ones cost most, and then closes in.
        """
        count, step, gaps = counts[0], counts.step, [inf, inf]
        chances: dict[int, float] = {}
        fewer = more = None
        while True:
            chances[count] = yield from self._try(count, tried)
            if (chances[count] >= 0.5) != self.of.helps_town:
                fewer = count
            else:
                more = count
            if fewer is None or fewer == counts[-1] or more == fewer + step:
                return fewer, more
            if more is None:
                aim = _crossing(chances, *sorted(chances)[-2:]) if len(chances) > 1 else inf
                farthest = self.of.growth * fewer
                steps = ceil((min(aim if aim >= fewer else inf, farthest) - fewer) / step)
                count = min(fewer + step * max(steps, 1), counts[-1])
            else:
                # A line is quick on a smooth curve, and halving bounds its worst case.
                stalls = 2 * (more - fewer) > gaps[-2]
                aim = (fewer + more) / 2 if stalls else _crossing(chances, fewer, more)
                count = min(fewer + step * max(round((aim - fewer) / step), 1), more - step)
                gaps.append(more - fewer)


def _crossing(chances: dict[int, float], fewer: int, more: int) -> float:
    """Where the line through two counts' chances meets one half."""
    fall = chances[fewer] - chances[more]
    return fewer + (more - fewer) * (chances[fewer] - 0.5) / fall if fall else inf


def _is_bounded_game(chance: Chance) -> bool:
    return (chance.basis, chance.value_of) == ("bounded", "game")


def _likeliest(result: Result) -> float:
    """A game's value may be anywhere between its bounds, while a guarantee is its lower one."""
    chance = _chance(result)
    return (chance.low + chance.high) / 2 if _is_bounded_game(chance) else chance.win_chance


def _doubt(nearest: Chance, others: list[Chance]) -> str | None:
    """A warning, unless the bounds prove each count's side of one half, and which is nearest."""
    chances = [nearest, *others]
    if not any(map(_is_bounded_game, chances)):
        return None
    distances = [sorted((abs(each.low - 0.5), abs(each.high - 0.5))) for each in chances]
    is_nearest = all(distances[0][1] <= least for least, _ in distances[1:])
    if is_nearest and not any(each.low < 0.5 < each.high for each in chances):
        return None
    return "The bounds do not settle the fair count, so it goes by their midpoints."


def _chance(result: Result) -> Chance:
    assert result.chance is not None, "only tasks that give a chance can be balanced"
    return result.chance
