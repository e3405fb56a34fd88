"""A strategy for good that needs no whispering: public questions, and then three guesses."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import comb
from typing import TypeAlias

from ...contract import Impossible, Refused, refuse_position, typed
from ..guesses import flaw_in_reduction, guess_sizes
from ..rules import Seats, Table
from ..strategies.three_guesses import best_guesses
from .scenes import Voice

MOST_GOOD_SETS = 1_000
MOST_ANSWERS = 64
"""The longest talk."""


@dataclass(frozen=True)
class Question:
    """One player says yes or no. With no speaker, a public coin does."""

    speaker: int | None
    servant: Fraction
    """The chance of yes from a servant, or from the coin."""
    merlin: Mapping[Seats, Fraction]
    """Merlin's chance of yes, for each set of seats that may look good to him."""
    percival: Mapping[Seats, Fraction] = field(default_factory=dict)
    """Percival's, for each set that he may be shown. If it is empty, he talks like a servant."""

    def chance(self, voice: Voice) -> Fraction:
        return self.seers().get(voice.role, {}).get(voice.sight, self.servant)

    def seers(self) -> dict[str, Mapping[Seats, Fraction]]:
        """The roles that speak from what they see."""
        return {"merlin": self.merlin} | ({"percival": self.percival} if self.percival else {})


Guesses: TypeAlias = tuple[Seats, ...]
"""Three teams, smallest first."""
Lottery: TypeAlias = Mapping[Guesses, Fraction]
Tree: TypeAlias = Mapping[str, Question | Lottery]
"""What happens after each string of answers, such as "" or "yny". Lotteries are the leaves."""


def in_order(guesses: Guesses) -> Guesses:
    return tuple(sorted(guesses, key=lambda team: (team.bit_count(), team)))


def count_leaves(tree: Tree) -> int:
    return (len(tree) + 1) // 2


def as_played(table: Table, tree: Tree) -> Table:
    """A Percival who always talks like a servant is one, which leaves far fewer deals."""
    if any(isinstance(node, Question) and node.percival for node in tree.values()):
        return table
    return replace(table, roles=tuple(role for role in table.roles if role != "percival"))


def silent(table: Table) -> Tree:
    """Merlin ignores what he knows."""
    return {"": {in_order(best_guesses(table)): Fraction(1)}}


def unnamed(table: Table) -> Fraction:
    """The chance that a shot at random misses Merlin."""
    return 1 - Fraction("merlin" in table.roles, table.good)


def check_merlin(table: Table) -> None:
    if "merlin" not in table.roles:
        raise Refused(
            f"game.roles={typed(table.roles)}: without merlin nobody has anything to answer; add "
            "him, or use task=solve with strategy=optimal"
        )


def check_table(table: Table) -> None:
    """Refuse a table on which a tree's value is not the one that `win_chance` computes."""
    refuse_position(table.position, "public talk")
    if flaw := flaw_in_reduction(table):
        raise Refused(flaw)
    if 0 in guess_sizes(table):
        raise Refused(
            f"game.fails={typed(table.fails)}: three quests cannot fail, so there is nothing to "
            "talk about; use strategy=three_guesses"
        )
    if min(guess_sizes(table)) > table.good:
        raise Impossible(
            f"game.quests={typed(table.quests)}: three quests need more than the {table.good} "
            "good players, so evil always wins"
        )
    largest = max(comb(table.players, size) for size in (table.good, *guess_sizes(table)))
    if largest > MOST_GOOD_SETS:
        raise Refused(
            f"game.players={table.players}: there are {largest:,} good sets or teams, and public "
            f"talk handles {MOST_GOOD_SETS:,}; use strategy=three_guesses"
        )
