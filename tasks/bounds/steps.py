"""Playing many moves in many worlds at once."""

from collections.abc import Iterable
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..game import SEATS, State
from ..jit import inlined, kernel
from ..mediator.opening import Opening, Openings
from ..mediator.symmetry import Script
from .hashing import Ints, name_of, plus, put
from .knowledge import (
    AFTER_OPENING,
    ALL_REPORTS,
    BEFORE,
    HEARD,
    NOTED,
    NOTHING,
    RECALLED,
    give_orders,
    hear,
    note_on,
    rank,
    see,
    take_notes,
)
from .lookup import look_up
from .lots import draw_seats
from .worlds import (
    ABSENT,
    BOARD,
    CHANCE,
    CLASS,
    COLOUR,
    COLOURS,
    END_HEARD,
    FIRST_HEARD,
    FIRST_NODE,
    FIRST_SEAT,
    FIRST_STEP,
    IS_CHOICE,
    LEAF,
    LOST,
    NOTE,
    ONE,
    PARENT,
    PAST,
    PUBLIC,
    SHOWN,
    WON,
    Codes,
    Rules,
    Table,
    insert,
)


class Steps(NamedTuple):
    """All that can come of some moves. Evil's events form a tree for each move and world."""

    node_source: Any
    """The move and world that each node comes from, or 0 in the opening."""
    parent: Any
    """The node before it, or -1."""
    key: Any
    """Names what evil remembers there: its past if the world has kept that, else its notes."""
    habit: Any
    """Names its notes alone, or is 0 if it takes none."""
    size: Any
    """If evil chose it, how many of its options were just like it. Else 0."""
    source: Any
    """From here on there is one of each for a step: its move and world, and evil's last node."""
    node: Any
    share: Any
    """Each step's chance out of `ONE`, rounded down, if evil takes the options that lead to it."""
    heard: Any
    """Names what the mediator learns, up to relabelling."""
    worlds: Any
    """The classes in these are those that the move and the news leave, before any merge."""


def play(table: Table, worlds: Ints, moves: Ints, notes: int) -> Steps:
    """The steps of each move in its world. No move may name a seat that its world lacks."""
    worlds, sources, shares = draw_seats(worlds, moves)
    entries, seatings = look_up(table, worlds, sources, moves)
    steps = Steps(*advance(worlds, sources, shares, moves, seatings, entries, table.rules, notes))
    table.work += len(steps.source) + len(worlds)
    return steps


def opening_key(script: Script) -> int:
    return name_of(*(line.key for line in script))


def open_game(table: Table, openings: Openings, lies: Iterable[Opening]) -> Steps:
    """The steps from the start to the first claims, with each convention as a source.

    Evil does not know the convention. So all share one tree, in which it has the same options
    even where `lies` leaves out all that one of them leads to under some convention.
    """
    return _open_game(table.codes, openings, tuple(lies))


@lru_cache(maxsize=3)
def _open_game(codes: Codes, openings: Openings, lies: tuple[Opening, ...]) -> Steps:
    nodes, steps, worlds = {}, [], []
    for source, roots in enumerate(openings.roots(lies).values()):
        for profile, root in roots.items():
            for (script, colouring, state), weight in root.worlds.items():
                node = -1
                for depth in range(len(script) + 1):
                    # Each class of options is listed once, and so has the size 1.
                    is_choice = depth > 0 and script[depth - 1].size > 0
                    key = opening_key(script[:depth])
                    found = 0, node, key, key, is_choice
                    node = nodes.setdefault(found, len(nodes))
                share = weight * ONE // prod(line.size or 1 for line in script)
                steps.append((source, node, share, name_of(profile)))
                worlds.append(_first_world(codes, script, colouring, state))
    tree = np.array(list(nodes), np.int64).reshape(-1, 5).T.copy()
    leaves = np.array(steps, np.int64).reshape(-1, 4).T.copy()
    return Steps._make(
        (*tree, *leaves, np.array(worlds, np.int64).reshape(-1, FIRST_SEAT + codes.seats))
    )


def first_seat(seat: int, colour: int, record: int) -> int:
    """Each seat is a class of its own, and evil's first note on it is its colour."""
    return seat << CLASS | colour << COLOUR | colour << NOTE | record


def _first_world(codes: Codes, script: Script, colouring: str, state: State | bool) -> list[int]:
    records = () if isinstance(state, bool) else map(codes.record, state.seats)
    colours = map(SEATS.index, colouring)
    seats = [
        first_seat(seat, colour, record)
        for seat, (colour, record) in enumerate(zip(colours, records, strict=True))
    ]
    past = shown = opening_key(script)
    return [codes.board(state), past, shown, *seats, *[ABSENT] * (codes.seats - len(seats))]


@kernel
def advance(
    worlds: Ints,
    sources: Ints,
    shares: Ints,
    moves: Ints,
    seatings: Ints,
    entries: Ints,
    rules: Rules,
    notes: int,
) -> tuple:
    """The fields of `Steps`: each world's entry, with what both sides make of it."""
    starts, nodes, steps, outcomes, marks = rules
    seats, (all_nodes, all_steps, most) = seatings.shape[1], _sizes(starts, entries)
    tree, leaves = np.empty((5, all_nodes), np.int64), np.zeros((4, all_steps), np.int64)
    node_source, parent, key, habit, size = tree[0], tree[1], tree[2], tree[3], tree[4]
    source, leaf, share, heard = leaves[0], leaves[1], leaves[2], leaves[3]
    later = np.full((all_steps, FIRST_SEAT + seats), ABSENT, np.int64)
    by_seat, pasts = np.empty((HEARD + 1, seats), np.int64), np.zeros((2, most + 1), np.int64)
    colours, aimed = np.empty((2, most + 1, seats), np.int64), np.zeros((most + 1, seats), np.int64)
    node_end = step_end = 0
    for at in range(len(worlds)):
        entry, recalls, first_node = entries[at], worlds[at, PAST] != 0, node_end
        present = give_orders(worlds[at], seatings[at], moves[sources[at]], by_seat, colours)
        pasts[NOTED, BEFORE], pasts[RECALLED, BEFORE] = worlds[at, SHOWN], worlds[at, PAST]
        goes_by = RECALLED if recalls else NOTED
        if recalls:
            see(rules, entry, present, colours[RECALLED], pasts[RECALLED])
        if notes != NOTHING:
            see(rules, entry, present, colours[NOTED], pasts[NOTED])
        take_notes(rules, entry, present, aimed, notes)

        for node in range(starts[entry, FIRST_NODE], starts[entry + 1, FIRST_NODE]):
            before = nodes[node, PARENT]
            node_source[node_end], size[node_end] = sources[at], nodes[node, IS_CHOICE]
            parent[node_end] = -1 if before == BEFORE else first_node + before
            key[node_end] = pasts[goes_by, node_end - first_node]
            habit[node_end] = pasts[NOTED, node_end - first_node]
            node_end += 1
        _count_alike(parent, key, size, first_node, node_end)

        for step in range(starts[entry, FIRST_STEP], starts[entry + 1, FIRST_STEP]):
            node, row = steps[step, LEAF], later[step_end]
            source[step_end], leaf[step_end] = sources[at], first_node + node
            share[step_end] = shares[at] * steps[step, CHANCE] // ONE
            row[BOARD] = outcomes[step, BOARD]
            if row[BOARD] != WON and row[BOARD] != LOST:
                first, end = steps[step, FIRST_HEARD], steps[step, END_HEARD]
                heard[step_end] = hear(by_seat, present, marks, first, end)
                row[PAST] = pasts[RECALLED, node] if recalls else 0
                row[SHOWN], end = worlds[at, SHOWN], FIRST_SEAT
                if notes != NOTHING:
                    row[SHOWN] = plus(row[SHOWN], steps[step, PUBLIC])
                for seat in range(present):
                    word = outcomes[step, 1 + seat]
                    note = note_on(by_seat, aimed[node], seat, notes)
                    if word:
                        word |= rank(by_seat[HEARD], present, seat) << CLASS | note << NOTE
                        if recalls:
                            word |= rank(colours[RECALLED, node], present, seat) << COLOUR
                        end = insert(row, end, word)
                    elif notes == ALL_REPORTS and note & AFTER_OPENING:
                        row[SHOWN] = put(row[SHOWN], note)
            step_end += 1
    return node_source, parent, key, habit, size, source, leaf, share, heard, later


@inlined
def _sizes(starts: Ints, entries: Ints) -> tuple[int, int, int]:
    """The nodes and the steps of these entries, and the most nodes in one."""
    all_nodes = all_steps = most = 0
    for entry in entries:
        nodes = starts[entry + 1, FIRST_NODE] - starts[entry, FIRST_NODE]
        all_nodes, most = all_nodes + nodes, max(most, nodes)
        all_steps += starts[entry + 1, FIRST_STEP] - starts[entry, FIRST_STEP]
    return all_nodes, all_steps, most


@inlined
def _count_alike(parent: Ints, key: Ints, size: Ints, first: int, end: int) -> None:
    for node in range(first, end):
        if size[node]:
            alike = 0
            for other in range(parent[node] + 1, end):
                alike += key[other] == key[node] and parent[other] == parent[node]
            size[node] = alike


@kernel
def along_paths(parent: Ints, factors: Ints, divisors: Ints) -> Ints:
    """For each node, the product of the fractions on the way to it: out of `ONE`, rounded down."""
    chances = np.empty(len(parent), np.int64)
    for node in range(len(parent)):
        before = ONE if parent[node] < 0 else chances[parent[node]]
        chances[node] = before * factors[node] // divisors[node]
    return chances


@kernel
def inherited(parent: Ints, own: Ints, starts: Ints) -> Ints:
    """For each node its own number, or if that is -1 its parent's, or its start."""
    found = own.copy()
    for node in range(len(parent)):
        if found[node] < 0:
            found[node] = starts[node] if parent[node] < 0 else found[parent[node]]
    return found


def class_shares(steps: Steps) -> Ints:
    """Each step's chance if evil picks the classes of options that lead to it."""
    ones = np.ones_like(steps.size)
    return (
        steps.share * along_paths(steps.parent, ones, np.maximum(steps.size, 1))[steps.node] // ONE
    )


@kernel
def forgotten(worlds: Ints) -> Ints:
    """The worlds once evil keeps only its notes."""
    later = worlds.copy()
    for at in range(len(worlds)):
        later[at, PAST] = 0
        for place in range(FIRST_SEAT, worlds.shape[1]):
            if worlds[at, place] != ABSENT:
                insert(later[at], place, worlds[at, place] & ~(COLOURS << COLOUR))
    return later
