"""The number of mafia that makes a game fair, found by solving or simulating a few counts."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil, inf
from typing import Any

from .contract import Chance, Result, Rounds, Task, digest
from .sampling import Sample


@dataclass(frozen=True, kw_only=True)
class Balance:
    """The task of finding the two counts whose chances straddle one half, and the nearer of them.

    Town's chance must fall as the count rises. If `sample` asks for games or a precision, the
    counts are chosen by simulation. Choosing favours lucky estimates, so the reported ones come
    from other games: those that a plain simulation with the same seed would play.
    """

    counts: range
    solve: Callable[[int], Task]
    simulate: Callable[[int, int], Task]
    """Takes a count and a seed."""
    sample: Sample
    seed: int

    def __post_init__(self) -> None:
        self._task(self.counts[0], self.seed)  # What it refuses is refused before any work.

    def rounds(self) -> Rounds[Result]:
        tried = yield from self._search()
        fewer, more = _straddling(tried)
        around = [count for count in (fewer, more) if count is not None]
        nearest = min(around, key=lambda count: abs(_likeliest(tried[count]) - 0.5))
        if self.simulated:
            for count in around:
                tried[count] = yield from self._task(count, self.seed).rounds()

        columns: dict[str, Any] = {"fair_mafia": None if fewer is None else nearest}
        for side, count in (("fewer", fewer), ("more", more)):
            chance = None if count is None else _chance(tried[count])
            columns[f"{side}_mafia"] = count
            columns[f"{side}_chance"] = chance and chance.win_chance
            if any(_chance(tried[count]).basis != "exact" for count in around):
                columns[f"{side}_low"] = chance and chance.low
                columns[f"{side}_high"] = chance and chance.high
        result = tried[nearest]
        columns |= result.columns
        return Result(result.chance, columns, result.tables, result.files, _doubt(tried, around))

    @property
    def simulated(self) -> bool:
        return self.sample.games is not None or self.sample.half_width is not None

    def _task(self, count: int, seed: int) -> Task:
        return self.simulate(count, seed) if self.simulated else self.solve(count)

    def _search(self) -> Rounds[dict[int, Result]]:
        """Climb from the smallest count, as large ones cost most; then close in on one half."""
        seed = int.from_bytes(digest("balance", self.seed)[:7])
        tried: dict[int, Result] = {}
        count, gaps = self.counts[0], [inf, inf]
        while True:
            tried[count] = yield from self._task(count, seed).rounds()
            fewer, more = _straddling(tried)
            if fewer is None or fewer == self.counts[-1] or more == fewer + 1:
                return tried
            if more is None:
                aim = _crossing(tried, *sorted(tried)[-2:]) if len(tried) > 1 else inf
                count = min(max(ceil(min(aim, 4 * fewer)), fewer + 1), self.counts[-1])
            else:
                # A line is quick on a smooth curve, and halving bounds its worst case.
                stalls = 2 * (more - fewer) > gaps[-2]
                aim = (fewer + more) / 2 if stalls else _crossing(tried, fewer, more)
                count = min(max(round(aim), fewer + 1), more - 1)
                gaps.append(more - fewer)


def _crossing(tried: dict[int, Result], fewer: int, more: int) -> float:
    """Where the line through two counts' chances falls to one half."""
    high, low = (_likeliest(tried[count]) for count in (fewer, more))
    return fewer + (more - fewer) * (high - 0.5) / (high - low) if high > low else inf


def _straddling(tried: dict[int, Result]) -> tuple[int | None, int | None]:
    """The largest count that leaves town at least even, and the smallest that does not."""
    even = {count for count, result in tried.items() if _likeliest(result) >= 0.5}
    return max(even, default=None), min(tried.keys() - even, default=None)


def _is_bounded_game(chance: Chance) -> bool:
    return (chance.basis, chance.value_of) == ("bounded", "game")


def _likeliest(result: Result) -> float:
    """A game's value may be anywhere between its bounds, while a guarantee is its lower one."""
    chance = _chance(result)
    return (chance.low + chance.high) / 2 if _is_bounded_game(chance) else chance.win_chance


def _doubt(tried: dict[int, Result], around: list[int]) -> str | None:
    """A warning, unless the bounds prove the counts to straddle one half, and which is nearer."""
    chances = [_chance(tried[count]) for count in around]
    if not any(map(_is_bounded_game, chances)):
        return None
    ranges = [(each.low, each.high) for each in chances]
    if len(chances) == 2:
        ranges.append((sum(low for low, _ in ranges) / 2, sum(high for _, high in ranges) / 2))
    if not any(low < 0.5 < high for low, high in ranges):
        return None
    return "The bounds do not settle the fair count, so it goes by their midpoints."


def _chance(result: Result) -> Chance:
    assert result.chance is not None, "only tasks that give a chance can be balanced"
    return result.chance
