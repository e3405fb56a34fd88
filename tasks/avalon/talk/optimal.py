"""`strategy=optimal` without whispering: the best play known, since the game's value is not."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from ...contract import Refused, Result, Round, Rounds, Task, encode_output
from ...solver.budget import DEFAULT_BUDGET, Budget
from .. import mediated
from ..guesses import flaw_in_reduction, guess_sizes
from ..matches import task_for
from ..options import Play, Simulate, choose_opponent
from ..rules import OFFICIAL, Table
from . import aloud
from .bounds import Bounds, certificate_of, floor_aloud
from .evaluation import Certify, Games
from .notation import write_tree
from .search import Effort, Search
from .sketches import sketches
from .tree import check_merlin, check_table, silent

SHIPPED = Path(__file__).with_name("best")
"""The tree files that `experiment=public_talk_search` finds, by players and by further roles."""
QUICK_PLAYERS, QUICK_WITH_OBERON_OR_LADY = 8, 6
"""At larger tables a game with whispering is slow, so only `task.gap=0` borrows its bounds."""


def solve(game: Table, task: Budget = DEFAULT_BUDGET) -> Task:
    bounds = Bounds(game, best_known(game), _no_roles(game, task))
    if (game.lady or _whispering_may_help(game)) and _is_too_slow(game, task):
        return replace(bounds, advice=("task.gap=0 may narrow these bounds, in minutes.",))
    if _whispering_may_help(game):
        with suppress(Refused):  # It is too large, and the other bounds still hold.
            return replace(bounds, whispering=mediated.ceiling(replace(game, talk="private"), task))
    return bounds


def covers(table: Table) -> bool:
    """Without Merlin, whispering changes nothing, so a custom table is left to its methods."""
    return table.talk == "public" and ("merlin" in table.roles or _is_official(table))


def games(game: Table, task: Simulate | Play, seed: int, budget: Budget) -> Task:
    if not game.lady or (no_roles := _no_roles(game, budget)) is None:
        return Games(game, best_known(game), task, seed)
    task = replace(task, opponent=choose_opponent(task, aloud.OPPONENTS))
    return WithLady(Games(game, best_known(game), task, seed), no_roles)


@dataclass(frozen=True)
class WithLady:
    """Games of the tree or of the play with no roles, whichever is sure of more."""

    by_tree: Games
    no_roles: Task

    def rounds(self) -> Rounds[Result]:
        table, task = self.by_tree.table, self.by_tree.task
        no_roles = yield from certificate_of(self.no_roles)
        [tree] = yield Round([Certify(table, best_known(table))])
        if floor_aloud(table, no_roles) <= Fraction(tree["value"]):
            return (yield from self.by_tree.rounds())
        opponent = choose_opponent(task, aloud.OPPONENTS)
        match = aloud.AloudMatch(table, encode_output(no_roles), opponent)
        return (yield from task_for(match, task, self.by_tree.seed).rounds())


def search(game: Table, task: Effort, seed: int) -> Task:
    """From silence and sketches, so that the result does not depend on what is shipped."""
    if game.talk != "public":
        raise Refused(
            f"game.talk={game.talk}: task=search looks for strategies without whispering; give "
            "game.talk=public"
        )
    check_merlin(game)
    check_table(game)
    rough = tuple(map(write_tree, sketches(game)))
    return Search(game, write_tree(silent(game)), task, seed, rough)


def _is_official(table: Table) -> bool:
    """Whether it has as many evil players, and guesses of the same sizes, as an official table."""
    if table.players not in OFFICIAL or flaw_in_reduction(table):
        return False
    official = Table(players=table.players)
    return (table.evil, guess_sizes(table)) == (official.evil, guess_sizes(official))


@lru_cache(maxsize=16)
def best_known(table: Table) -> str:
    """The text of the shipped tree for these roles, or else for them without Percival, or silence.

    Oberon, and Morgana without Percival, look to good like minions. No other role can be swapped:
    Merlin cannot point out a Mordred, and a Percival who sees no Morgana cannot make one up.
    """
    check_table(table)
    if "merlin" in table.roles and _is_official(table):
        further = [role for role in table.roles if role not in ("merlin", "oberon")]
        mordreds = [role for role in further if role == "mordred"]
        for roles in (further, mordreds):
            if (file := SHIPPED / f"{'-'.join([str(table.players), *roles])}.txt").exists():
                return file.read_text(encoding="utf-8")
    return write_tree(silent(table))


def _no_roles(table: Table, budget: Budget) -> Task | None:
    """With the Lady it gives a floor. With her or Oberon, it lowers any ceiling but Percival's."""
    oberon = tuple(role for role in table.roles if role == "oberon")
    if table.lady and _is_too_slow(table, budget):
        return None
    if table.lady or (oberon and "percival" not in table.roles):
        with suppress(Refused):
            private = replace(table, roles=oberon, talk="private")
            return mediated.equilibrium(private, budget)
    return None


def _whispering_may_help(table: Table) -> bool:
    """Its ceiling is the lower one only with Mordred, and then with Percival or a second one."""
    return not table.lady and table.roles.count("mordred") + ("percival" in table.roles) > 1


def _is_too_slow(table: Table, budget: Budget) -> bool:
    """Without Merlin the game with whispering is this game, and so is always worth its time."""
    most = QUICK_WITH_OBERON_OR_LADY if table.lady or "oberon" in table.roles else QUICK_PLAYERS
    return "merlin" in table.roles and table.players > most and budget.gap > 0
