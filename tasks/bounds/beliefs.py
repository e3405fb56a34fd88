"""What the mediator believes after a move, in a form that equal beliefs tend to share.

Classes of seats that a belief treats alike are merged, and the rest are put in order by a hash of
all that is believed of them. Where two tie, one belief may keep two forms, which costs only time.
"""

from typing import Any, NamedTuple

import numpy as np

from ..jit import inlined, kernel
from .hashing import Index, Ints, mix, plus, put, row_name
from .worlds import ABSENT, CLAIMANT, CLASS, FIRST_SEAT, insert

BELOW_CLASS = (1 << CLASS) - 1
EVEN_ENOUGH = 1 << 12
"""Classes are merged if that loses no more than one part in so many of a belief's weight."""
ROUNDING = 8
"""The weight that a world may lose besides, which rounding alone can cost."""
WEIGHT, NAME, WAYS, LEAST = range(4)
"""The rows of `by_world`. `WAYS` counts the splits of a merged class that give this world, and
`LEAST` is the merged world's weight, or -1 if an earlier world stands for it."""
ALIKE, LOWEST, SIGN, NEXT_SIGN = range(4)
"""The rows of `signs`, which hold names for the classes: two for merging and two for ordering."""


class Beliefs(NamedTuple):
    first: Any
    """Belief b has the worlds from `first[b]` up to `first[b + 1]`, in a standard order."""
    worlds: Any
    weights: Any
    support: Any
    """Names each belief's worlds, whatever their weights."""
    classes: Any
    """For each belief, what each class of its steps has become."""
    example: Any
    """One of its steps."""
    of_step: Any

    def only(self, is_kept: Any) -> "Beliefs":
        """Some of them, as if the others' steps had not been there."""
        sizes, steps = np.diff(self.first), is_kept[self.of_step]
        worlds = is_kept.repeat(sizes)
        return Beliefs(
            np.append(0, sizes[is_kept].cumsum()),
            self.worlds[worlds],
            self.weights[worlds],
            self.support[is_kept],
            self.classes[is_kept],
            steps.cumsum()[self.example[is_kept]] - 1,
            is_kept.cumsum()[self.of_step[steps]] - 1,
        )


def gather(names: Ints, worlds: Ints, weights: Ints, *, forgets_weights: bool) -> Beliefs:
    """The beliefs of the steps that have one name.

    If weights count, a merge only ever lowers them, and so never raises the mediator's least loss.
    """
    of_step, example = Index().add(names)
    found = _gather(of_step, len(example), worlds, weights, forgets_weights)
    return Beliefs._make((*found, example, of_step))


@kernel
def reclassed(worlds: Ints, classes: Any, links: Ints) -> Ints:
    """Each world with the classes that its link gives."""
    later = worlds.copy()
    for at in range(len(worlds)):
        _reclass(later[at], classes[links[at]])
    return later


@kernel
def _reclass(row: Ints, classes: Any) -> None:
    for place in range(FIRST_SEAT, len(row)):
        word = row[place]
        if word != ABSENT:
            insert(row, place, np.int64(classes[word >> CLASS]) << CLASS | word & BELOW_CLASS)


@kernel
def _gather(of_step: Ints, count: int, worlds: Ints, weights: Ints, forgets: bool) -> tuple:
    seats, first = worlds.shape[1] - FIRST_SEAT, np.zeros(count + 2, np.int64)
    for belief in of_step:
        first[belief + 2] += 1
    most = max(first.max(), 1)
    first = first.cumsum()
    by_belief = np.empty(len(of_step), np.int64)
    for step in range(len(of_step)):
        by_belief[first[of_step[step] + 1]] = step
        first[of_step[step] + 1] += 1

    kept, kept_weights = np.empty_like(worlds), np.empty_like(weights)
    starts, supports = np.zeros(count + 1, np.int64), np.zeros(count, np.int64)
    classes = np.zeros((count, seats), np.int8)
    rows, by_world = np.empty((most, worlds.shape[1]), np.int64), np.empty((4, most), np.int64)
    signs, order = np.empty((4, seats), np.int64), np.empty(most, np.int64)
    renamed = np.empty(seats, np.int8)
    for belief in range(count):
        size = first[belief + 1] - first[belief]
        for at in range(size):
            step = by_belief[first[belief] + at]
            for column in range(rows.shape[1]):
                rows[at, column] = worlds[step, column]
            by_world[WEIGHT, at] = weights[step]
        size = _add_up(rows, by_world, size)
        size = _merge_all(rows, by_world, size, signs, forgets, renamed, classes[belief])
        _order_classes(rows, size, signs, renamed)
        for old in range(seats):
            classes[belief, old] = renamed[classes[belief, old]]
        for at in range(size):
            _reclass(rows[at], renamed)
            by_world[NAME, at] = row_name(rows[at])
            supports[belief] = put(supports[belief], by_world[NAME, at])
            place = at
            while place and by_world[NAME, order[place - 1]] > by_world[NAME, at]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = at
        for at in range(size):
            for column in range(rows.shape[1]):
                kept[starts[belief] + at, column] = rows[order[at], column]
            kept_weights[starts[belief] + at] = by_world[WEIGHT, order[at]]
        starts[belief + 1] = starts[belief] + size
    return starts, kept[: starts[-1]], kept_weights[: starts[-1]], supports, classes


@kernel
def _add_up(rows: Ints, by_world: Ints, size: int) -> int:
    """Keep each world once, with the sum of its weights."""
    kept = 0
    for at in range(size):
        name, same = row_name(rows[at]), 0
        while same < kept and by_world[NAME, same] != name:
            same += 1
        if same < kept:
            by_world[WEIGHT, same] += by_world[WEIGHT, at]
            continue
        for column in range(rows.shape[1]):
            rows[kept, column] = rows[at, column]
        by_world[NAME, kept], by_world[WEIGHT, kept] = name, by_world[WEIGHT, at]
        kept += 1
    return kept


@inlined
def _merge_all(
    rows: Ints, by_world: Ints, size: int, signs: Ints, forgets: bool, renamed: Any, classes: Any
) -> int:
    """Fill `classes` with the class that each has joined, and give the number of worlds left."""
    for each in range(len(classes)):
        classes[each] = each
    _sign(rows, size, signs)
    for one in range(len(classes)):
        for other in range(one + 1, len(classes)):
            if signs[ALIKE, one] and signs[ALIKE, one] == signs[ALIKE, other]:
                merged = _merge(rows, by_world, size, one, other, forgets, renamed)
                if merged:
                    size, signs[ALIKE, other], classes[other] = merged, 0, one
    return size


@kernel
def _sign(rows: Ints, size: int, signs: Ints) -> None:
    """A name for each class that those which might merge with it share, and 0 for claimants.

    A claimant stays a class of his own, or the mediator would lose track of who has told it what.
    """
    signs[:] = 0
    for at in range(size):
        bag = row_name(rows[at, :FIRST_SEAT])
        for place in range(FIRST_SEAT, rows.shape[1]):
            if rows[at, place] != ABSENT:
                bag = put(bag, rows[at, place] & BELOW_CLASS)
        for place in range(FIRST_SEAT, rows.shape[1]):
            word = rows[at, place]
            if word != ABSENT and not word & CLAIMANT:
                name = mix(bag, word & BELOW_CLASS)
                signs[ALIKE, word >> CLASS] |= 1 << (name & 63)
                signs[LOWEST, word >> CLASS] = min(signs[LOWEST, word >> CLASS], name | 1 << 63)
    for each in range(signs.shape[1]):
        if signs[ALIKE, each]:
            signs[ALIKE, each] = mix(signs[ALIKE, each], signs[LOWEST, each]) | 1


@inlined
def _count_splits(rows: Ints, by_world: Ints, size: int, one: int, other: int) -> int:
    """The ways to split two merged classes again. Each world gets its merged name and its ways."""
    splits = 1
    for at in range(size):
        name, ways, splits, members, firsts = row_name(rows[at, :FIRST_SEAT]), 1, 1, 0, 0
        for place in range(FIRST_SEAT, rows.shape[1]):
            word = rows[at, place]
            if word == ABSENT:
                break
            if word >> CLASS == one:
                firsts += 1
            elif word >> CLASS == other:
                # Binomials, a factor at a time: of the two classes, and of those like him in them.
                members += 1
                same = twins = 0
                for earlier in range(FIRST_SEAT, place + 1):
                    same += rows[at, earlier] == word
                    twins += rows[at, earlier] == one << CLASS | word & BELOW_CLASS
                splits, ways = splits * (firsts + members) // members, ways * (twins + same) // same
                word = one << CLASS | word & BELOW_CLASS
            name = put(name, word)
        by_world[NAME, at], by_world[WAYS, at] = name, ways
    return splits


@kernel
def _merge(
    rows: Ints, by_world: Ints, size: int, one: int, other: int, forgets: bool, renamed: Any
) -> int:
    """Merge two classes if every way to split them again is as likely. Gives the size, or 0."""
    splits, whole, kept = _count_splits(rows, by_world, size, one, other), 0, 0
    for at in range(size):
        by_world[LEAST, at] = -1
        first = 0
        while by_world[NAME, first] != by_world[NAME, at]:
            first += 1
        if first < at:
            continue
        ways, least, total = 0, ABSENT, 0
        for same in range(at, size):
            if by_world[NAME, same] == by_world[NAME, at]:
                ways, total = ways + by_world[WAYS, same], total + by_world[WEIGHT, same]
                least = min(least, by_world[WEIGHT, same] * splits // by_world[WAYS, same])
        if ways != splits:
            return 0
        by_world[LEAST, at] = total if forgets else least
        whole, kept = whole + total, kept + by_world[LEAST, at]
    if (whole - kept - ROUNDING * size) * EVEN_ENOUGH > whole:
        return 0

    for each in range(len(renamed)):
        renamed[each] = one if each == other else each
    merged = 0
    for at in range(size):
        if by_world[LEAST, at] >= 0:
            for column in range(rows.shape[1]):
                rows[merged, column] = rows[at, column]
            _reclass(rows[merged], renamed)
            by_world[WEIGHT, merged] = by_world[LEAST, at]
            merged += 1
    return merged


@kernel
def _order_classes(rows: Ints, size: int, signs: Ints, renamed: Any) -> None:
    """Fill `renamed` with each class's place.

    This is colour refinement: a class is named by the worlds that it is in, and those by their
    classes. A tie that outlasts the second stage is broken by hand.
    """
    seats = signs.shape[1]
    signs[SIGN] = 0
    for stage in range(3):
        signs[NEXT_SIGN] = 0
        for at in range(size):
            bag = row_name(rows[at, :FIRST_SEAT])
            for place in range(FIRST_SEAT, rows.shape[1]):
                word = rows[at, place]
                if word != ABSENT:
                    bag = plus(bag, mix(signs[SIGN, word >> CLASS], word & BELOW_CLASS))
            for place in range(FIRST_SEAT, rows.shape[1]):
                word = rows[at, place]
                if word != ABSENT:
                    name = mix(plus(bag, signs[SIGN, word >> CLASS]), word & BELOW_CLASS)
                    signs[NEXT_SIGN, word >> CLASS] = plus(signs[NEXT_SIGN, word >> CLASS], name)
        signs[SIGN] = signs[NEXT_SIGN]
        tied = -1
        for one in range(seats):
            for other in range(one):
                is_tied = signs[SIGN, one] and signs[SIGN, one] == signs[SIGN, other]
                if is_tied and (tied < 0 or signs[SIGN, one] < signs[SIGN, tied]):
                    tied = one
        if tied < 0:
            break
        if stage:
            signs[SIGN, tied] = put(0, signs[SIGN, tied])
    for one in range(seats):
        place = 0
        for other in range(seats):
            if signs[SIGN, other]:
                own, its = signs[SIGN, one], signs[SIGN, other]
                place += its < own or (its == own and other < one)
        renamed[one] = min(place, seats - 1)
