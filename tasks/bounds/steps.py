"""Playing many moves in many worlds at once."""

from collections.abc import Iterable
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..game import SEATS
from ..jit import inlined, kernel
from ..mediator.opening import Opening, Openings
from ..mediator.symmetry import Script
from .hashing import Ints, mix, name_of, plus, row_name
from .worlds import (
    ABSENT,
    BOARD,
    CLASS,
    COLOUR,
    COLOURS,
    EVIL,
    FIRST_SEAT,
    LOST,
    NOTE,
    NOTES,
    ONE,
    PAST,
    RECORD,
    SEAT,
    SHOWN,
    WHO,
    WON,
    WORD,
    Rules,
    Table,
)

NOTHING, ATTACKS, REPORTS = range(3)
"""What evil notes on seats: whom its team has aimed at; and also what a liar last said of whom."""


class Memory(NamedTuple):
    notes: int
    recalls: bool
    """Whether evil's choices go by its whole past, in a world that has kept that."""


class Steps(NamedTuple):
    """All that can come of some moves. Evil's events form a tree for each move and world."""

    node_source: Any
    """The move and world that each node comes from."""
    parent: Any
    """The node before it, or -1."""
    key: Any
    """Names what evil remembers there."""
    size: Any
    """If evil chose it, how many of its options were just like it. Else 0."""
    source: Any
    node: Any
    share: Any
    """Each step's chance out of `ONE`, rounded down, if evil takes the options that lead to it."""
    heard: Any
    """Names what the mediator learns, up to relabelling."""
    worlds: Any
    """The classes in these are those that the move and the news leave, before any merge."""


def play(table: Table, worlds: Ints, moves: Ints, memory: Memory) -> Steps:
    """The steps of each move in its world."""
    worlds, sources, shares = _draw(worlds, moves)
    keys, orders, states, obeyed = _sort_for_rules(worlds, sources, moves)
    entries, new = table.keys.add(keys)
    table.enter(states[new], obeyed[new])
    steps = Steps(*_advance(worlds, sources, shares, moves, orders, entries, table.rules, memory))
    table.work += len(steps.source) + len(worlds)
    return steps


def opening_key(script: Script) -> int:
    return name_of(*(line.key for line in script))


def open_game(table: Table, openings: Openings, lies: Iterable[Opening]) -> Steps:
    """The steps from the start to the first claims, with each convention as a source."""
    codes, nodes, steps, worlds = table.codes, {}, [], []
    for source, roots in enumerate(openings.roots(lies).values()):
        for profile, root in roots.items():
            for (script, colouring, state), weight in root.worlds.items():
                node = -1
                for depth in range(len(script) + 1):
                    # Each class of options is listed once, and so has the size 1.
                    is_choice = depth > 0 and script[depth - 1].size > 0
                    found = source, node, opening_key(script[:depth]), is_choice
                    node = nodes.setdefault(found, len(nodes))
                share = weight * ONE // prod(line.size or 1 for line in script)
                steps.append((source, node, share, name_of(profile)))
                records = () if isinstance(state, bool) else map(codes.record, state.seats)
                seats = [
                    seat << CLASS | SEATS.index(colour) * (1 << COLOUR | 1 << NOTE) | record
                    for seat, (colour, record) in enumerate(zip(colouring, records, strict=True))
                ]
                absent = [ABSENT] * (table.seats - len(seats))
                worlds.append([codes.board(state), *[opening_key(script)] * 2, *seats, *absent])
    tree, leaves = (
        np.array(list(rows), np.int64).reshape(-1, 4).T.copy() for rows in (nodes, steps)
    )
    return Steps._make(
        (*tree, *leaves, np.array(worlds, np.int64).reshape(-1, FIRST_SEAT + table.seats))
    )


@kernel
def _draw(worlds: Ints, moves: Ints) -> tuple[Ints, Ints, Ints]:
    """Each different way to fill the seats that a move names from their classes, and its chance."""
    width = worlds.shape[1]
    drawn, notes = (
        np.empty((4 * len(worlds) + width, width), np.int64),
        np.empty((4 * len(worlds) + width, 3), np.int64),
    )
    end = 0
    for source in range(len(worlds)):
        if end + 1 > len(drawn):
            drawn, notes = _doubled(drawn), _doubled(notes)
        first, fixed = end, 0
        drawn[end], notes[end, 0], notes[end, 1], notes[end, 2] = worlds[source], source, 1, 1
        end += 1
        for place in range(2 * moves.shape[1]):
            seat = (moves[source, place // 2] >> WHO * (place % 2) & SEAT) + FIRST_SEAT - 1
            if seat < FIRST_SEAT or fixed >> seat & 1:
                continue
            for variant in range(first, end):
                if end + width > len(drawn):
                    drawn, notes = _doubled(drawn), _doubled(notes)
                end = _fill(drawn, notes, variant, seat, fixed, end)
            fixed |= 1 << seat
    return drawn[:end], notes[:end, 0].copy(), notes[:end, 1] * ONE // notes[:end, 2]


@inlined
def _fill(drawn: Ints, notes: Ints, variant: int, seat: int, fixed: int, end: int) -> int:
    """Append the variants that have another of the seat's class in it."""
    width, own, free = drawn.shape[1], drawn[variant, seat], 0
    for other in range(FIRST_SEAT, width):
        if drawn[variant, other] >> CLASS == own >> CLASS and not fixed >> other & 1:
            free |= 1 << other
    size, left, staying = 0, free, 0
    for other in range(FIRST_SEAT, width):
        size += free >> other & 1
    for other in range(FIRST_SEAT, width):
        if not left >> other & 1:
            continue
        word, alike = drawn[variant, other], 0
        for twin in range(other, width):
            if left >> twin & 1 and drawn[variant, twin] == word:
                left, alike = left ^ 1 << twin, alike + 1
        if word == own:
            staying = alike
            continue
        for column in range(width):
            drawn[end, column] = drawn[variant, column]
        drawn[end, seat], drawn[end, other] = word, own
        notes[end, 0] = notes[variant, 0]
        notes[end, 1], notes[end, 2] = notes[variant, 1] * alike, notes[variant, 2] * size
        end += 1
    notes[variant, 1] *= staying
    notes[variant, 2] *= size
    return end


@kernel
def _doubled(rows: Ints) -> Ints:
    return np.concatenate((rows, rows))


@kernel
def _sort_for_rules(worlds: Ints, sources: Ints, moves: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Each world and move as the rules are asked: a key, the order of the seats, and both sorted.

    Orders to evil players are left out, as they change only what evil knows.
    """
    count, seats, parts = len(worlds), worlds.shape[1] - FIRST_SEAT, moves.shape[1]
    keys, orders = np.empty(count, np.int64), np.empty((count, seats), np.int64)
    states, obeyed = np.zeros((count, 1 + seats), np.int64), np.zeros((count, parts), np.int64)
    records, looks, places = (
        np.zeros(seats + 1, np.int64),
        np.zeros(seats + 1, np.int64),
        np.zeros(seats + 1, np.int64),
    )
    for at in range(count):
        present = 0
        while present < seats and worlds[at, FIRST_SEAT + present] != ABSENT:
            present += 1
            records[present] = worlds[at, FIRST_SEAT + present - 1] & RECORD
            looks[present] = records[present] << 20
        for part in range(parts):
            order = moves[sources[at], part]
            who, target = order >> WHO & SEAT, order & SEAT
            if order and not records[who] & EVIL:
                obeyed[at, part] = order
                looks[target] += mix(order >> WORD, records[who]) & 0xFFFF
        for seat in range(present):
            place = seat
            while place and looks[orders[at, place - 1] + 1] > looks[seat + 1]:
                orders[at, place] = orders[at, place - 1]
                place -= 1
            orders[at, place] = seat
        states[at, 0] = worlds[at, BOARD]
        for place in range(present):
            places[orders[at, place] + 1] = place + 1
            states[at, place + 1] = records[orders[at, place] + 1]
        key = row_name(states[at])
        for part in range(parts):
            order = obeyed[at, part]
            if order:
                order = (
                    order >> WORD << WORD
                    | places[order >> WHO & SEAT] << WHO
                    | places[order & SEAT]
                )
                obeyed[at, part], key = order, plus(key, mix(1, order))
        keys[at] = key
        orders[at, present:] = -1
    return keys, orders, states, obeyed


@kernel
def _advance(
    worlds: Ints,
    sources: Ints,
    shares: Ints,
    moves: Ints,
    orders: Ints,
    entries: Ints,
    rules: Rules,
    memory: Memory,
) -> tuple:
    starts, _, steps, outcomes, marks = rules
    seats = orders.shape[1]
    all_nodes = all_steps = most = 0
    for entry in entries:
        all_nodes += starts[entry + 1, 0] - starts[entry, 0]
        all_steps += starts[entry + 1, 1] - starts[entry, 1]
        most = max(most, starts[entry + 1, 0] - starts[entry, 0])
    tree, found = np.empty((4, all_nodes), np.int64), np.empty((4, all_steps), np.int64)
    later = np.full((all_steps, FIRST_SEAT + seats), ABSENT, np.int64)
    by_seat, pasts = np.empty((5, seats), np.int64), np.empty((2, most + 1), np.int64)
    colours, aimed = np.empty((2, most + 1, seats), np.int64), np.zeros((most + 1, seats), np.int64)
    node_end = step_end = 0
    for at in range(len(worlds)):
        source, entry, recalls = sources[at], entries[at], worlds[at, PAST] != 0
        present = _give_orders(worlds[at], orders[at], moves[source], by_seat, colours)
        pasts[NOTED, -1], pasts[RECALLED, -1] = worlds[at, SHOWN], worlds[at, PAST]
        track = RECALLED if recalls and memory.recalls else NOTED
        if recalls:
            _see(rules, entry, present, colours[RECALLED], pasts[RECALLED])
        if track == NOTED:
            _see(rules, entry, present, colours[NOTED], pasts[NOTED])
        _note(rules, entry, present, aimed, memory.notes)
        first_node = node_end
        for local in range(starts[entry + 1, 0] - starts[entry, 0]):
            parent = rules.nodes[starts[entry, 0] + local, 0]
            tree[0, node_end], tree[1, node_end] = source, -1 if parent < 0 else first_node + parent
            tree[2, node_end] = pasts[track, local]
            tree[3, node_end] = rules.nodes[starts[entry, 0] + local, 1]
            node_end += 1
        _count_alike(tree, first_node, node_end)

        for step in range(starts[entry, 1], starts[entry + 1, 1]):
            local, row = steps[step, 0], later[step_end]
            found[0, step_end], found[1, step_end] = source, first_node + local
            found[2, step_end], found[3, step_end] = shares[at] * steps[step, 1] // ONE, 0
            row[BOARD] = outcomes[step, 0]
            if row[BOARD] != WON and row[BOARD] != LOST:
                found[3, step_end] = _hear(by_seat, present, marks, steps[step, 3], steps[step, 4])
                row[PAST] = pasts[RECALLED, local] if recalls else 0
                row[SHOWN], end = plus(worlds[at, SHOWN], steps[step, 2]), FIRST_SEAT
                for seat in range(present):
                    word = outcomes[step, 1 + seat]
                    if word:
                        word |= _rank(by_seat[HEARD], present, seat) << CLASS
                        word |= _noted(by_seat, aimed[local], seat) << NOTE
                        if recalls:
                            word |= _rank(colours[RECALLED, local], present, seat) << COLOUR
                        end = insert(row, end, word)
            step_end += 1
    return tree[0], tree[1], tree[2], tree[3], found[0], found[1], found[2], found[3], later


WORDS, PLACES, TOLD_BY, ORDERED, HEARD = range(5)
"""What is kept on each seat, in the rules' order: its word; where each seat of the world has gone;
the liar who is sent to it; and its class after the move, and after the news."""
NOTED, RECALLED = range(2)
"""Evil's two memories. Each has its colours and its past by node, and at -1 before the first."""


@kernel
def _give_orders(world: Ints, order: Ints, move: Ints, by_seat: Ints, colours: Ints) -> int:
    """The mediator knows whom it has named, and evil overhears its own. Gives the seats' count."""
    present = 0
    while present < len(order) and order[present] >= 0:
        word = by_seat[WORDS, present] = world[FIRST_SEAT + order[present]]
        by_seat[PLACES, order[present]], by_seat[TOLD_BY, present] = present, -1
        by_seat[ORDERED, present] = mix(2, word >> CLASS)
        colours[NOTED, -1, present] = mix(3, word >> NOTE & NOTES)
        colours[RECALLED, -1, present] = mix(3, word >> COLOUR & COLOURS)
        present += 1
    for part in range(len(move)):
        who, target = (move[part] >> WHO & SEAT) - 1, (move[part] & SEAT) - 1
        asked = by_seat[WORDS, by_seat[PLACES, who]] if who >= 0 else 0
        for seat, role in ((who, 4), (target, 5)):
            if seat >= 0:
                place, told = by_seat[PLACES, seat], mix(role, move[part] >> WORD)
                by_seat[ORDERED, place] = plus(by_seat[ORDERED, place], mix(role, part))
                if asked & EVIL:
                    noted, recalled = (
                        mix(told, asked >> NOTE & NOTES),
                        mix(told, asked >> COLOUR & COLOURS),
                    )
                    colours[NOTED, -1, place] = plus(colours[NOTED, -1, place], noted)
                    colours[RECALLED, -1, place] = plus(colours[RECALLED, -1, place], recalled)
        if asked & EVIL and target >= 0:
            by_seat[TOLD_BY, by_seat[PLACES, target]] = by_seat[PLACES, who]
    return present


@kernel
def _see(rules: Rules, entry: int, present: int, colours: Ints, pasts: Ints) -> None:
    """Evil's colours and past at each node, from those before the first."""
    nodes, marks, first = rules.nodes, rules.marks, rules.entries[entry, 0]
    for node in range(rules.entries[entry + 1, 0] - first):
        before, key = nodes[first + node, 0], 0
        for seat in range(present):
            colours[node, seat] = colours[before, seat]
        for mark in range(nodes[first + node, 2], nodes[first + node, 3]):
            seat, signer, name = marks[mark, 0], marks[mark, 1], marks[mark, 2]
            if seat < 0:
                key = plus(key, name)
            else:
                by = colours[before, signer] if signer >= 0 else 0
                colours[node, seat] = plus(colours[node, seat], mix(mix(pasts[before], name), by))
        for seat in range(present):
            key = plus(key, mix(6, colours[node, seat]))
        pasts[node] = mix(pasts[before], key)


@kernel
def _note(rules: Rules, entry: int, present: int, aimed: Ints, notes: int) -> None:
    """At each node, the marks of evil's own choices that it takes note of."""
    nodes, marks, first = rules.nodes, rules.marks, rules.entries[entry, 0]
    for node in range(rules.entries[entry + 1, 0] - first):
        for seat in range(present):
            aimed[node, seat] = aimed[nodes[first + node, 0], seat]
        for mark in range(nodes[first + node, 2], nodes[first + node, 3]):
            seat, kind = marks[mark, 0], ATTACKS if marks[mark, 1] < 0 else REPORTS
            if nodes[first + node, 1] and seat >= 0 and kind <= notes:
                aimed[node, seat] = plus(aimed[node, seat], marks[mark, 2])


@inlined
def _noted(by_seat: Ints, aimed: Ints, seat: int) -> int:
    """A new note on a good seat replaces the old. Those of the opening are below 32."""
    word, note = by_seat[WORDS, seat], aimed[seat]
    if by_seat[TOLD_BY, seat] >= 0:
        note = plus(note, aimed[by_seat[TOLD_BY, seat]])
    return mix(7, note) & NOTES | 32 if note and not word & EVIL else word >> NOTE & NOTES


@inlined
def _count_alike(tree: Ints, first: int, end: int) -> None:
    for node in range(first, end):
        if tree[3, node]:
            size = 0
            for other in range(tree[1, node] + 1, end):
                size += tree[2, other] == tree[2, node] and tree[1, other] == tree[1, node]
            tree[3, node] = size


@inlined
def _hear(by_seat: Ints, present: int, marks: Ints, first: int, end: int) -> Any:
    """Split the mediator's classes by the marks that it hears of, and name the news."""
    name = 0
    for seat in range(present):
        by_seat[HEARD, seat] = by_seat[ORDERED, seat]
    for mark in range(first, end):
        seat, signer = marks[mark, 0], marks[mark, 1]
        if seat < 0:
            name = plus(name, marks[mark, 2])
        else:
            by = by_seat[ORDERED, signer] if signer >= 0 else 0
            by_seat[HEARD, seat] = plus(by_seat[HEARD, seat], mix(marks[mark, 2], by))
    for seat in range(present):
        name = plus(name, mix(8, by_seat[HEARD, seat]))
    return name


@inlined
def _rank(names: Ints, count: int, own: int) -> int:
    rank = 0
    for other in range(count):
        rank += names[other] < names[own]
    return rank


@kernel
def insert(row: Ints, end: int, word: int) -> int:
    """Put a seat among the sorted ones before `end`, and give the new end."""
    place = end
    while place > FIRST_SEAT and row[place - 1] > word:
        row[place] = row[place - 1]
        place -= 1
    row[place] = word
    return end + 1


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
