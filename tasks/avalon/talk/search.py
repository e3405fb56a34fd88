"""`task=search`: a population of trees that grow from round to round, the better half going on."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ...contract import Cost, Json, Refused, Result, Round, Rounds, digest, typed
from ..rules import Table
from .certificate import win_chance
from .evaluation import Certify, Source, Value, text_of
from .notation import read_shared, write_tree
from .ring import TRANSCRIPTS, Ring
from .scenes import count_deals
from .tree import count_leaves

USUAL_LEAVES = 128
FIRST_LEAVES = 64
"""What the first round may use."""
LIMITS = {"seeds": 1_000, "rounds": 1_000, "moves": 100_000, "most_leaves": 10_000}
MOST_CELLS = 10**6
"""Leaves times the deals for each good player. It keeps a shard's memory below a gigabyte or so."""


@dataclass(frozen=True, kw_only=True)
class Effort:
    """The `task` keys. A search is bounded by counts, so that its seed reproduces it."""

    seeds: int = 4
    rounds: int = 4
    moves: int = 100
    most_leaves: int | None = None

    def __post_init__(self) -> None:
        for key, most in LIMITS.items():
            if (count := getattr(self, key)) is not None and not 1 <= count <= most:
                raise Refused(f"task.{key}={count}: give a count from 1 to {most:,}")


class Found(NamedTuple):
    text: str
    value: Fraction
    leaves: int


@dataclass(frozen=True)
class Improve:
    """The shard: one seed's moves from one tree."""

    table: Table
    text: str
    most_leaves: int
    moves: int
    seed: tuple[int, int, int]
    """The run's seed, the round, and the shard's place in the round."""
    kind = "avalon_talk_search"
    version = 1

    def cost(self) -> Cost:
        cells = self.most_leaves * count_deals(self.table)
        return Cost((self.moves + 15) * (1e-3 + 3e-6 * cells), memory=200 * cells)

    def run(self) -> Json:
        from numpy.random import default_rng

        from .reshape import improve

        rng = default_rng(int.from_bytes(digest(self.seed)))
        start = read_shared(self.text, self.table)
        tree = improve(self.table, start, most_leaves=self.most_leaves, moves=self.moves, rng=rng)
        value = win_chance(self.table, tree)
        return {"text": write_tree(tree), "value": str(value), "leaves": count_leaves(tree)}


@dataclass(frozen=True)
class Search:
    """Its result is the `Value` of the best tree found, which may be the start."""

    table: Table
    start: Source
    effort: Effort
    seed: int
    sketches: tuple[str, ...] = ()
    """Other trees to start from, which share the first round's shards."""

    def __post_init__(self) -> None:
        most = min(LIMITS["most_leaves"], MOST_CELLS * self.table.good // count_deals(self.table))
        if (leaves := self._allowances()[-1]) > most:
            raise Refused(
                f"task.most_leaves={leaves}: with game.players={self.table.players} and "
                f"game.roles={typed(self.table.roles)}, give at most {most:,}"
            )

    def rounds(self) -> Rounds[Result]:
        text = yield from text_of(self.start)
        [certificate] = yield Round([Certify(self.table, text)])
        ranked = [Found(text, Fraction(certificate["value"]), count_leaves(certificate["tree"]))]
        seeds, moves = self.effort.seeds, self.effort.moves
        for number, most_leaves in enumerate(self._allowances()):
            parents = [parent.text for parent in ranked[: (seeds + 1) // 2]]
            if number == 0:
                parents += self.sketches
            shards = [
                Improve(self.table, parent, most_leaves, moves, (self.seed, number, place))
                for place, parent in zip(range(seeds), parents * seeds, strict=False)
            ]
            outputs = yield Round(shards, _progress(ranked[0]))
            found = [Found(new["text"], Fraction(new["value"]), new["leaves"]) for new in outputs]
            if ranked[0].leaves <= most_leaves:
                found.append(ranked[0])  # So the value never falls.
            ranked = sorted(found, key=lambda tree: (-tree.value, tree.leaves))
        yield Round([], _progress(ranked[0]))  # Only to report the last round.
        return (yield from Value(self.table, ranked[0].text).rounds())

    def _start_leaves(self) -> int:
        if isinstance(self.start, Ring):
            return len(TRANSCRIPTS)
        return count_leaves(read_shared(self.start, self.table))

    def _allowances(self) -> list[int]:
        """The most leaves in each round. Small trees are cheap to try, so growth starts slowly."""
        start_leaves = self._start_leaves()
        last = self.effort.most_leaves or max(USUAL_LEAVES, start_leaves)
        first, steps = min(last, max(FIRST_LEAVES, start_leaves)), self.effort.rounds - 1
        return [first + (last - first) * step**2 // steps**2 for step in range(steps)] + [last]


def _progress(best: Found) -> dict[str, float]:
    return {"value": float(best.value), "leaves": best.leaves}
