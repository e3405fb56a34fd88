"""Boards and their worlds, in plain Python.

A claim is a set of as many players as there are good ones, whispered by one of them, its claimant,
to the others. Merlin claims the truth. A board is the claims that all their members report.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from ....contract import Refused
from ...rules import Seats, Table, from_letters, letters, members

Board: TypeAlias = tuple[Seats, ...]
World: TypeAlias = dict[Seats, int]
"""The evil claimant of each claim but the true one."""

Strategy: TypeAlias = list[Any]
"""Guesses, in letters, and perhaps a last move `{"ask": player, views: strategy, ...}`.

This is the form that certificates hold; `checkers.claims` defines it.
"""
NOT_HIS, ANYONE, OTHERWISE = "-", "?", "else"


def worlds(board: Board, true: Seats) -> Iterator[World]:
    """The ways in which evil could have made the other claims.

    A good player hears one claim from each claimant, so two claims of one claimant share no good
    player.

    >>> abc, abd, cde = map(from_letters, ["ABC", "ABD", "CDE"])
    >>> [[letters(1 << seat) for seat in world.values()] for world in worlds((abc, abd, cde), abc)]
    [['D', 'D'], ['D', 'E']]
    """

    def extend(world: World, rest: Sequence[Seats]) -> Iterator[World]:
        if not rest:
            yield world
            return
        claim = rest[0]
        taken = {claimant for other, claimant in world.items() if other & claim & true}
        for claimant in members(claim & ~true):
            if claimant not in taken:
                yield from extend({**world, claim: claimant}, rest[1:])

    # Claims with few possible claimants go first, so that dead ends show early.
    others = (claim for claim in board if claim != true)
    return extend({}, sorted(others, key=lambda claim: (claim & ~true).bit_count()))


def closed_part(board: Board) -> Board:
    """The claims that are true in some world. Each is still so once the others are deleted."""
    return tuple(claim for claim in board if next(worlds(board, claim), None) is not None)


def words(board: Sequence[Seats]) -> str:
    return " ".join(map(letters, board))


def read_board(table: Table, typed: str | Sequence[str]) -> Board:
    """A board as a user types it, which evil must be able to bring about.

    >>> words(read_board(Table(players=5), "abd, CBA"))
    'ABC ABD'
    """
    text = typed if isinstance(typed, str) else " ".join(typed)
    given = f'task.board="{text}"'
    claims = re.findall(r"[^\s,;{}\[\]()'\"]+", text.upper())
    names = letters(table.everyone)
    if not claims:
        raise Refused(f"{given}: give at least one claim, such as {names[: table.good]}")
    for claim in claims:
        if strangers := sorted(set(claim) - set(names)):
            raise Refused(
                f"{given}: {strangers[0]} is not a player; with game.players={table.players} "
                f"they are A to {names[-1]}"
            )
        if len(claim) != table.good or len(set(claim)) != table.good:
            raise Refused(
                f"{given}: {claim} should name {table.good} different players, as many as are "
                f"good with game.players={table.players}"
            )
    board = tuple(sorted(map(from_letters, claims), key=letters))
    if repeated := [claim for claim in board if board.count(claim) > 1]:
        raise Refused(f"{given}: {letters(repeated[0])} is there twice; give each claim once")
    if len(board) > 1 + table.evil * table.good or not closed_part(board):
        raise Refused(
            f"{given}: evil cannot bring this board about, whichever claim is true, because a good "
            "player keeps one claim from each claimant; leave some claims out"
        )
    return board
