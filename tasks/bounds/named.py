"""One move at a table whose seats have names, as either side's memory takes it in.

The steps are made up from what one side knows, and put through the kernel that the bounds use. In
place of its record each seat bears its number, so that it can be found again once it is sorted.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..mediator.turns import Step
from .hashing import Ints
from .steps import Steps, advance
from .worlds import ABSENT, EVIL, FIRST_SEAT, ONE, RECORD, WON, Codes, Entry, Rules

FLAGS = 2
"""The bits of a record that its flags take."""
GOES_ON = WON + 1
"""A board of a game that is not over."""


class Later(NamedTuple):
    key: int
    habit: int
    """These name evil's last event, as in `Steps`."""
    heard: int
    columns: tuple[int, ...]
    """The world's, up to its first seat."""
    words: dict[int, int]
    """For each seat that is left, its word with no record but the flag `EVIL`."""


def after(
    codes: Codes,
    columns: Sequence[int],
    words: Mapping[int, int],
    move: Sequence[int],
    steps: Sequence[Step],
    left: Sequence[int],
    notes: int,
) -> list[Later]:
    """For each step, what follows. It and the move count only the seats in `words`, in order."""
    entry = Entry(codes)
    for step in steps:
        entry.add(step)
    nodes, leaves, _, marks = entry.arrays()
    tags = [(seat + 1) << FLAGS | word & EVIL for seat, word in words.items()]
    outcome = [GOES_ON, *(tag * (seat not in left) for seat, tag in zip(words, tags, strict=True))]
    entries = _rows((0, 0), (len(nodes), len(leaves)))
    rules = Rules(entries, nodes, leaves, _rows(*[outcome] * len(leaves)), marks.reshape(-1, 3))
    world, seating = _rows([*columns, *words.values()]), _rows(range(len(words)))
    first, share = np.zeros(1, np.int64), np.full(1, ONE)
    played = Steps(*advance(world, first, share, _rows(move), seating, first, rules, notes))
    names = played.key[played.node], played.habit[played.node], played.heard, played.worlds
    return [
        Later(key, habit, heard, tuple(row[:FIRST_SEAT]), _by_seat(row[FIRST_SEAT:]))
        for key, habit, heard, row in zip(*(each.tolist() for each in names), strict=True)
    ]


def _by_seat(words: Sequence[int]) -> dict[int, int]:
    seated = (word for word in words if word != ABSENT)
    return {((word & RECORD) >> FLAGS) - 1: word & (~RECORD | EVIL) for word in seated}


def _rows(*rows: Sequence[int]) -> Ints:
    return np.array(rows, np.int64)
