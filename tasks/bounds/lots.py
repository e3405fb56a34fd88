"""Drawing lots for the seats that a move names.

The mediator cannot tell apart the seats of a class, but a world sorts them by what they really
are. So a move must never go to the seat that merely comes first: each of the class takes its turn.
"""

import numpy as np

from ..jit import inlined, kernel
from .hashing import Ints
from .worlds import CLASS, FIRST_SEAT, ONE, SEAT, WHO

SOURCE, SHARE = range(2)
"""What is kept on each draw: the move and world that it comes from, and its chance."""


@kernel
def draw_seats(worlds: Ints, moves: Ints) -> tuple[Ints, Ints, Ints]:
    """Each different way to fill the named seats from their classes, its source, and its chance."""
    width = worlds.shape[1]
    room = 4 * len(worlds) + width
    drawn, lots, end = np.empty((room, width), np.int64), np.empty((room, 2), np.int64), 0
    for source in range(len(worlds)):
        if end + 1 > len(drawn):
            drawn, lots = _doubled(drawn), _doubled(lots)
        first, filled = end, 0
        drawn[end], lots[end, SOURCE], lots[end, SHARE] = worlds[source], source, ONE
        end += 1
        for part in moves[source]:
            for named in (part & SEAT, part >> WHO & SEAT):
                seat = FIRST_SEAT + named - 1
                if not named or filled >> seat & 1:
                    continue
                for draw in range(first, end):
                    if end + width > len(drawn):
                        drawn, lots = _doubled(drawn), _doubled(lots)
                    end = _fill(drawn, lots, draw, seat, filled, end)
                filled |= 1 << seat
    return drawn[:end], lots[:end, SOURCE].copy(), lots[:end, SHARE].copy()


@inlined
def _fill(drawn: Ints, lots: Ints, draw: int, seat: int, filled: int, end: int) -> int:
    """Append the draws that have another of the seat's class in it, and give the new end."""
    width, own, share = drawn.shape[1], drawn[draw, seat], lots[draw, SHARE]
    left = size = 0
    for other in range(FIRST_SEAT, width):
        if drawn[draw, other] >> CLASS == own >> CLASS and not filled >> other & 1:
            left, size = left | 1 << other, size + 1
    for other in range(FIRST_SEAT, width):
        if not left >> other & 1:
            continue
        word, alike = drawn[draw, other], 0
        for twin in range(other, width):
            if left >> twin & 1 and drawn[draw, twin] == word:
                left, alike = left ^ 1 << twin, alike + 1
        # Rounded at each seat, since the count of all the ways can overflow.
        chance = share if alike == size else share * alike // size
        if word == own:
            lots[draw, SHARE] = chance
            continue
        for column in range(width):
            drawn[end, column] = drawn[draw, column]
        drawn[end, seat], drawn[end, other] = word, own
        lots[end, SOURCE], lots[end, SHARE] = lots[draw, SOURCE], chance
        end += 1
    return end


@kernel
def _doubled(rows: Ints) -> Ints:
    return np.concatenate((rows, rows))
