"""Kernels that list the closed boards, once each up to relabelling the players.

Every subset of a closed board is closed, so boards grow claim by claim. Growth is by canonical
augmentation (McKay, "Isomorph-free exhaustive generation", 1998): a board is kept only if its new
claim can come last in its canonical form. So it has one parent, and shards need not compare notes.
"""

import numpy as np

from ....jit import kernel
from .worlds import Integers, first, is_closed, size


@kernel
def children(parent: Integers, players: int) -> list[int]:
    """The canonical boards that have this canonical parent, with their claims end to end."""
    claims = len(parent) + 1
    board = np.zeros(claims, np.int64)
    form, ranks = np.zeros_like(board), np.zeros_like(board)
    # Players in the same claims sit side by side, and a new claim may as well take the first ones.
    like_previous = (1 << players) - 2
    for claim in range(claims - 1):
        board[claim] = parent[claim]
        like_previous &= ~(parent[claim] ^ parent[claim] << 1)

    found = [0 for _ in range(0)]
    for new in range(1 << players):
        if size(new) != size(parent[0]) or new & like_previous & ~(new << 1):
            continue
        board[-1] = new
        if not _rank_claims(board, ranks) or not is_closed(board):
            continue
        if _canonical_form(board, players, ranks, form) and not _holds(found, form):
            for claim in range(claims):
                found.append(form[claim])
    return found


@kernel
def _rank_claims(board: Integers, ranks: Integers) -> bool:
    """Rank claims by how they overlap, which no relabelling changes. Is the last one the lowest?"""
    for claim in range(len(board) - 1, -1, -1):
        ranks[claim] = 0
        for other in range(len(board)):
            ranks[claim] += 1 << 4 * size(board[claim] & board[other])
        if ranks[claim] < ranks[-1]:
            return False
    return True


@kernel
def _canonical_form(board: Integers, players: int, ranks: Integers, form: Integers) -> bool:
    """Write the canonical form, and say whether the board's last claim can come last in it.

    An order of the claims seats the players: those in the first claim before the others, ties
    broken by the second, and so on. The canonical form is the alphabetically first board that an
    order by falling rank gives. It is built claim by claim, keeping all orders that are tied.
    """
    # An order is the set of claims that it has used, and the player whom it puts in each seat.
    orders = [(0, 0xEDCBA9876543210)]
    cuts = 1 << players  # The seats at which a group of players who are alike so far ends.
    last_comes_last = False
    for place in range(len(board)):
        best = (-1, 0)
        tied = orders[:0]
        for used, seating in orders:
            for claim in range(len(board)):
                if used >> claim & 1 or ranks[claim] < best[0]:
                    continue
                reseated, relabelled, earliness = _seat_first(board[claim], seating, cuts)
                if (ranks[claim], earliness) > best:
                    best, form[place], last_comes_last = (
                        (ranks[claim], earliness),
                        relabelled,
                        False,
                    )
                    tied.clear()
                if (ranks[claim], earliness) == best:
                    tied.append((used | 1 << claim, reseated))
                    last_comes_last |= claim == len(board) - 1
        orders = tied
        cuts |= (form[place] ^ form[place] << 1) & ~1
    return last_comes_last


@kernel
def _seat_first(claim: int, seating: int, cuts: int) -> tuple[int, int, int]:
    """Move a claim's members to the front of each group.

    Returns the new seating (four bits a seat), the claim's seats, and a number that is higher the
    earlier those seats come in the alphabet.
    """
    reseated = relabelled = earliness = start = 0
    while cuts:
        end = first(cuts)
        cuts &= cuts - 1
        front, back = start, end - 1
        for seat in range(start, end):
            player = seating >> 4 * seat & 15
            if claim >> player & 1:
                reseated |= player << 4 * front
                relabelled |= 1 << front
                earliness |= 1 << 15 - front
                front += 1
            else:
                reseated |= player << 4 * back
                back -= 1
        start = end
    return reseated, relabelled, earliness


@kernel
def _holds(boards: list[int], board: Integers) -> bool:
    for start in range(0, len(boards), len(board)):
        claim = len(board) - 1
        while claim >= 0 and boards[start + claim] == board[claim]:
            claim -= 1
        if claim < 0:
            return True
    return False
