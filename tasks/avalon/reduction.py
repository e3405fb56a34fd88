"""The shortest game that is known to have the value of a table's five quests."""

from dataclasses import replace
from itertools import combinations

from .game import LOST, WON, Avalon, Stage, five_quests
from .guesses import GUESSES, guess_sizes_in_turn
from .rules import Table

SIX_PLAYER_QUESTS = [(2, 1), (3, 1), (4, 1), (3, 1), (4, 1)]
SIX_PLAYER_STAGES = (
    Stage(3, 1, passed=1, failed=3),
    Stage(4, 1, passed=WON, failed=2),
    Stage(3, 1, passed=WON, failed=4),
    Stage(4, 1, passed=WON, failed=4),
    Stage(4, 1, passed=WON, failed=LOST),
)
"""Quest 2; then guesses of 4, 3 and 4 if it passes, and of 4 and 4 if it fails."""


def reduced(table: Table) -> Avalon:
    """Three guesses in turn, where that is enough.

    Good can do as well as they do by sending guess k, until it fails, on quests k to k + 2. Evil
    holds it to them if three one-fail quests have their sizes, by failing just those.

    >>> [stage.size for stage in reduced(Table(players=7)).stages]
    [3, 3, 4]
    """
    if table.lady:  # To fail early keeps her from good, so no quest can be left out.
        return replace(Avalon.at(table), in_full=False)
    quests = list(zip(table.quests, table.fails, strict=True))
    if quests == SIX_PLAYER_QUESTS:
        return Avalon(table.cards, SIX_PLAYER_STAGES)
    sizes = guess_sizes_in_turn(table)
    if [(size, 1) for size in sizes] in map(list, combinations(quests, GUESSES)):
        guesses = zip(sizes, (1, 2, LOST), strict=True)
        return Avalon(table.cards, tuple(Stage(size, 1, WON, failed) for size, failed in guesses))
    return Avalon(table.cards, five_quests(table))
