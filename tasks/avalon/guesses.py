"""Five quests as three guesses at the good players.

Good loses at the third failed quest, so it can afford to be wrong twice. A guess is sent, cut to
size or padded, until it fails; one that is all good never does. `reduction` says why no more is
to be had.
"""

from collections.abc import Sequence

from ..contract import typed
from .rules import QUESTS, QUESTS_TO_WIN, Seats, Table, members, seats

GUESSES = QUESTS - QUESTS_TO_WIN + 1


def need(table: Table, quest: int) -> int:
    """How many good players make a quest safe. Quests count from 0.

    >>> [need(Table(players=7), quest) for quest in range(5)]
    [2, 3, 3, 3, 4]
    """
    if table.fails[quest] > table.evil:
        return 0
    return table.quests[quest] - table.fails[quest] + 1


def hardest_quests(table: Table) -> list[int]:
    """The three that need the most good players, easiest first. One-fail quests win a tie."""
    quests = sorted(range(QUESTS), key=lambda quest: (need(table, quest), -table.fails[quest]))
    return quests[-GUESSES:]


def guess_sizes(table: Table) -> tuple[int, ...]:
    """The sizes of three guesses that are fixed beforehand, smallest first.

    >>> guess_sizes(Table(players=6))
    (3, 4, 4)
    """
    return tuple(need(table, quest) for quest in hardest_quests(table))


def guess_sizes_in_turn(table: Table, won: int = 0, lost: int = 0) -> tuple[int, ...]:
    """The sizes of three guesses that are each chosen when the one before has failed.

    In a game that is under way, the guesses and quests that are used up are left out.

    >>> guess_sizes_in_turn(Table(players=6)), guess_sizes_in_turn(Table(players=6), won=2, lost=1)
    ((4, 4, 4), (3, 4))
    """
    left = (quests_for(guess)[won:] for guess in range(lost, GUESSES))
    return tuple(max(need(table, at) for at in quests) for quests in left)


def quests_for(guess: int) -> range:
    """Guess 1 may have to go on quests 1 to 3, guess 2 on 2 to 4, and guess 3 on 3 to 5."""
    return range(guess, guess + QUESTS_TO_WIN)


def flaw_in_reduction(table: Table) -> str | None:
    """Why good might beat the best three guesses at this table, if it might.

    Evil holds good to three guesses by failing just the hardest quests, whenever it can. That
    takes a single evil player on the team only if those quests fail at one card.
    """
    if 0 in guess_sizes(table):
        return None  # Three quests cannot fail, and nothing beats a sure win.
    for quest in hardest_quests(table):
        if table.fails[quest] > 1:
            return (
                f"game.quests={typed(table.quests)} game.fails={typed(table.fails)}: quest "
                f"{quest + 1} takes {table.fails[quest]} fail cards and is still among the three "
                "hardest, so the game does not reduce to three guesses at the good players"
            )
    return None


def team_for(table: Table, quest: int, guess: Seats) -> Seats:
    """The guess, cut to the quest's size or padded with other players."""
    preferred = members(guess) + members(table.everyone & ~guess)
    return seats(preferred[: table.quests[quest]])


def guess_for(table: Table, quest: int, live: Sequence[Seats]) -> Seats:
    """The smallest guess that has not failed and is big enough."""
    big_enough = (guess for guess in live if guess.bit_count() >= need(table, quest))
    return min(big_enough, key=int.bit_count)
