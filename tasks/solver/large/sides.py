"""What each side of the bounds tries in the next round, given what it has found so far."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from ...contract import Json, Round, Rounds
from ...game import Game
from .parts import Part
from .shards import JoinParts, LowerBound, UpperBound

MOST_MEMORY = 2
NEAR = 0.01
"""With hope so near the upper bound, more is gained by memory than by learning faster."""
OVERHOPE = 2e-4
"""Both sides tremble in self-play, which can put its value this far above the true one."""
NO_HOPE = 1e-4
"""Evil gives up a number of liars if self-play promises to gain less by it."""


class Trained(NamedTuple):
    """One part: its last shard, that shard's output, and the best output so far."""

    shard: LowerBound
    last: Json
    best: Json

    @property
    def low(self) -> Fraction:
        return Fraction(self.best["low"])

    def memory_against(self, high: Fraction) -> int:
        """Evil's next. With more, self-play learns slowly, but proves more of what it hopes."""
        hope, low = self.last["hope"], Fraction(self.last["low"])
        if hope >= high:
            return MOST_MEMORY
        is_learnt = high - hope < max(NEAR, 2 * (hope - low))
        is_slow = high - hope > max(NEAR, 5 * (hope - low))
        return min(MOST_MEMORY, max(0, self.shard.memory + is_learnt - is_slow))


class Mediator:
    """Evil picks the part, so the mediator is sure of what it wins in the worst."""

    def __init__(self, game: Game, parts: Sequence[Json], *, is_brief: bool) -> None:
        self._game, self._is_brief = game, is_brief
        self._parts = [tuple(map(tuple, part)) for part in parts]
        self._trained: dict[Part | None, Trained] = {}

    @property
    def low(self) -> Fraction:
        return min((each.low for each in self._trained.values()), default=Fraction(0))

    def next_shards(self, work: int, high: Fraction) -> list[LowerBound]:
        """The worst part gets all of `work`, and each next one half as much as the one before.

        A part rests while it is sure of more than another can hope for.
        """
        if not self._trained:
            each = work // max(1, len(self._parts) // 4)
            return [LowerBound(self._game, self._is_brief, each, part) for part in self._parts]
        worst, *others = sorted(self._trained.values(), key=lambda each: each.low)
        bar = min(high, *(each.last["hope"] - OVERHOPE for each in self._trained.values()))
        return [
            replace(each.shard, work=work >> rank, memory=each.memory_against(high))
            for rank, each in enumerate([worst, *others])
            if not rank or (each.low < bar and work >> rank > each.shard.work)
        ]

    def take(self, done: Iterable[tuple[LowerBound, Json]]) -> None:
        """Those of another mediator's shards are left out."""
        for shard, found in done:
            if shard.is_brief == self._is_brief:
                before = self._trained.get(shard.part)
                outputs = [before.best, found] if before else [found]
                best = max(outputs, key=lambda each: Fraction(each["low"]))
                self._trained[shard.part] = Trained(shard, found, best)

    def joined(self, high: Fraction) -> Rounds[Json]:
        """One output for the whole game."""
        found = [each.best for each in self._trained.values()]
        if len(found) > 1:
            strategies = json.dumps([each["strategy"] for each in found])
            found = yield Round([JoinParts(self._game, strategies)], progress(self.low, high))
        return found[0]


class Evil:
    """It tries no liar, one and all; then the better two of these; and from then on the best."""

    def __init__(self, game: Game | None, most_liars: int) -> None:
        """With no game, evil cannot plot as one, and there is no upper bound."""
        self._game, self._kept = game, 2
        self._tries: dict[int, str | None] = dict.fromkeys([0, min(1, most_liars), most_liars])
        """For each number of liars, how far it has come."""
        self.best: Json = {"high": "1", "strategy": None}

    @property
    def high(self) -> Fraction:
        return _high(self.best)

    def next_shards(self, work: int) -> list[UpperBound]:
        game, tries = self._game, self._tries.items()
        return [UpperBound(game, liars, work, begun) for liars, begun in tries] if game else []

    def take(self, outputs: Sequence[Json]) -> None:
        """Tries go by what they have proved, since self-play flatters more liars: the mediator has
        more to learn. But one with no hope left in self-play is kept only if none has any.
        """
        self.best = min([self.best, *outputs], key=_high)
        ranked = sorted(outputs, key=_high)
        hopeful = [each for each in ranked if each["hope"] <= self.high - NO_HOPE] or ranked[:1]
        tries: dict[int, str | None] = {}
        for each in hopeful:
            tries.setdefault(each["strategy"]["most_liars"], each["begun"])
        self._tries, self._kept = dict(islice(tries.items(), self._kept)), 1


def progress(low: Fraction, high: Fraction) -> Mapping[str, float]:
    return {"low": float(low), "high": float(high)}


def _high(output: Json) -> Fraction:
    return Fraction(output["high"])
