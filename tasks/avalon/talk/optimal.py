"""`strategy=optimal` without whispering: the best tree known, since the game's value is not."""

from functools import lru_cache
from pathlib import Path

from ...contract import Refused, Task
from ..guesses import guess_sizes
from ..options import Play, Simulate
from ..rules import OFFICIAL, Table
from .evaluation import Bounds, Games
from .notation import write_tree
from .search import Effort, Search
from .tree import check_table, silent

SHIPPED = Path(__file__).with_name("best")
"""The tree files that `experiment=public_talk_search` finds, by number of players."""


def solve(game: Table) -> Task:
    return Bounds(game, best_known(game))


def simulate(game: Table, task: Simulate, seed: int) -> Task:
    return Games(game, best_known(game), task, seed)


def play(game: Table, task: Play, seed: int) -> Task:
    return Games(game, best_known(game), task, seed)


def search(game: Table, task: Effort, seed: int) -> Task:
    """From silence, so that the result does not depend on what is shipped."""
    if game.talk != "public":
        raise Refused(
            f"game.talk={game.talk}: task=search looks for strategies without whispering; give "
            "game.talk=public"
        )
    check_table(game)
    return Search(game, write_tree(silent(game)), task, seed)


@lru_cache(maxsize=16)
def best_known(table: Table) -> str:
    """The shipped tree for an official table, as text. For another table, Merlin is silent."""
    check_table(table)
    if table.players in OFFICIAL:
        official = Table(players=table.players)
        if (table.evil, guess_sizes(table)) == (official.evil, guess_sizes(official)):
            return (SHIPPED / f"{table.players}.txt").read_text(encoding="utf-8")
    return write_tree(silent(table))
