"""Kernels for the worlds of a board, which is an array of claims.

A world is an integer of four-bit fields. The lowest holds the index of the true claim, and the
next ones hold the claimant of each false claim. Merlin, who made the true claim, is left open.
"""

import numpy as np
from numpy.typing import NDArray

from ....jit import kernel

Integers = NDArray[np.int64]

FIELD_BITS = 4
FIELD = 2**FIELD_BITS - 1
NO_LIMIT = 2**62


@kernel
def size(team: int) -> int:
    count = 0
    while team:  # LLVM turns this loop into one instruction.
        team &= team - 1
        count += 1
    return count


@kernel
def first(team: int) -> int:
    return size((team & -team) - 1)


@kernel
def true_claim(world: int) -> int:
    return world & FIELD


@kernel
def field_of(claim: int) -> int:
    """The shift of a claim's field."""
    return FIELD_BITS * (claim + 1)


@kernel
def add_worlds(board: Integers, true: int, worlds: list[int], most: int) -> None:
    """Append the worlds in which one claim is true, until there are `most` in the list.

    Each other claim takes an evil member as its claimant, and two claims of one claimant may not
    share a good player.
    """
    good = board[true]
    reached = np.zeros(FIELD + 1, np.int64)  # By claimant: the good players who have his claim.
    tried = np.zeros(len(board), np.int64)  # By claim: the seats tried as its claimant.
    world, claim, step = true, 0, 1
    while claim >= 0 and len(worlds) < most:
        if claim == len(board):
            worlds.append(world)
            step = -1
        elif claim != true:
            listeners = board[claim] & good
            if tried[claim]:
                reached[world >> field_of(claim) & FIELD] ^= listeners
                world &= ~(FIELD << field_of(claim))
            step = -1
            while step < 0 and tried[claim] != board[claim] & ~good:
                claimant = first(board[claim] & ~good & ~tried[claim])
                tried[claim] |= 1 << claimant
                if not reached[claimant] & listeners:
                    reached[claimant] |= listeners
                    world |= claimant << field_of(claim)
                    step = 1
            if step < 0:
                tried[claim] = 0
        claim += step


@kernel
def worlds_of(board: Integers) -> list[int]:
    worlds = [0 for _ in range(0)]
    for true in range(len(board)):
        add_worlds(board, true, worlds, len(worlds) + NO_LIMIT)
    return worlds


@kernel
def is_closed(board: Integers) -> bool:
    """Whether every claim is true in some world."""
    worlds = [0 for _ in range(0)]
    for found in range(len(board)):
        # A board grows at its end, and the newest claim is the likeliest to have no world.
        add_worlds(board, len(board) - 1 - found, worlds, found + 1)
        if len(worlds) == found:
            return False
    return True
