"""Finding the table's entry for a move in a world.

The rules care for neither side's memory, nor for the order of the seats. Without these, very many
worlds share an entry, and the rules are seldom asked.
"""

import numpy as np

from ..jit import inlined, kernel
from .hashing import Ints, mix, put, row_name
from .worlds import ABSENT, BOARD, EVIL, FIRST_SEAT, RECORD, SEAT, WHO, WORD, Table

AIMS, AIM = 20, (1 << 16) - 1
"""Equal records are sorted by what is aimed at them: the bits for that, and those of one order."""


def look_up(table: Table, worlds: Ints, sources: Ints, moves: Ints) -> tuple[Ints, Ints]:
    """Each world's entry under its source's move, and its seats in that entry's order, then -1."""
    keys, seatings, states, obeyed = _sort_for_rules(worlds, sources, moves)
    entries, new = table.keys.add(keys)
    table.enter(states[new], obeyed[new])
    return entries, seatings


@kernel
def _sort_for_rules(worlds: Ints, sources: Ints, moves: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Each world and move as the rules are asked: a key, the order of the seats, and both sorted.

    Orders to evil players are left out, as they change only what evil knows.
    """
    count, seats, parts = len(worlds), worlds.shape[1] - FIRST_SEAT, moves.shape[1]
    keys, seatings = np.empty(count, np.int64), np.full((count, seats), -1, np.int64)
    states, obeyed = np.zeros((count, 1 + seats), np.int64), np.zeros((count, parts), np.int64)
    # These count seats from 1, as a move does, so that 0 can stand for nobody.
    records = np.zeros(1 + seats, np.int64)
    looks, places = records.copy(), records.copy()
    for at in range(count):
        present = 0
        while present < seats and worlds[at, FIRST_SEAT + present] != ABSENT:
            present += 1
            records[present] = worlds[at, FIRST_SEAT + present - 1] & RECORD
            looks[present] = records[present] << AIMS
        for part in range(parts):
            order = moves[sources[at], part]
            who, target = order >> WHO & SEAT, order & SEAT
            if order and not records[who] & EVIL:
                obeyed[at, part] = order
                looks[target] += mix(order >> WORD, records[who]) & AIM
        for seat in range(present):
            place = seat
            while place and looks[seatings[at, place - 1] + 1] > looks[seat + 1]:
                seatings[at, place] = seatings[at, place - 1]
                place -= 1
            seatings[at, place] = seat
        states[at, 0] = worlds[at, BOARD]
        for place in range(present):
            places[seatings[at, place] + 1] = place + 1
            states[at, place + 1] = records[seatings[at, place] + 1]
        key = row_name(states[at])
        for part in range(parts):
            if obeyed[at, part]:
                obeyed[at, part] = _moved(obeyed[at, part], places)
                key = put(key, obeyed[at, part])
        keys[at] = key
    return keys, seatings, states, obeyed


@inlined
def _moved(part: int, places: Ints) -> int:
    return part >> WORD << WORD | places[part >> WHO & SEAT] << WHO | places[part & SEAT]
