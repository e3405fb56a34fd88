"""The constructors of `strategy=ring` and `strategy=tree`."""

from dataclasses import dataclass

from ...contract import InputFile, Refused, Task
from ..options import Play, Simulate
from ..rules import Table
from . import ring
from .evaluation import Games, Source, Value
from .notation import read_shared
from .search import Effort, Search
from .tree import check_merlin, check_table


@dataclass(frozen=True, kw_only=True)
class TreeFile:
    file: InputFile | None = None


def solve_ring(game: Table) -> Task:
    return Value(game, _ring(game))


def simulate_ring(game: Table, task: Simulate, seed: int) -> Task:
    return Games(game, _ring(game), task, seed)


def play_ring(game: Table, task: Play, seed: int) -> Task:
    return Games(game, _ring(game), task, seed)


def search_ring(game: Table, task: Effort, seed: int) -> Task:
    return Search(game, _ring(game), task, seed)


def solve_tree(game: Table, strategy: TreeFile) -> Task:
    return Value(game, _file(game, strategy))


def simulate_tree(game: Table, strategy: TreeFile, task: Simulate, seed: int) -> Task:
    return Games(game, _file(game, strategy), task, seed)


def play_tree(game: Table, strategy: TreeFile, task: Play, seed: int) -> Task:
    return Games(game, _file(game, strategy), task, seed)


def search_tree(game: Table, strategy: TreeFile, task: Effort, seed: int) -> Task:
    return Search(game, _file(game, strategy), task, seed)


def _ring(table: Table) -> Source:
    check_merlin(table)
    check_table(table)
    ring.check_fits(table)
    return ring.Ring()


def _file(table: Table, strategy: TreeFile) -> Source:
    check_merlin(table)
    check_table(table)
    if strategy.file is None:
        raise Refused(
            "strategy=tree needs strategy.file=PATH; without a file, use game.talk=public with "
            "strategy=optimal"
        )
    read_shared(strategy.file.text, table, f"strategy.file={strategy.file.name}")
    return strategy.file.text
