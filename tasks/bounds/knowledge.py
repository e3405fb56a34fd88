"""What each side learns from one move in one world.

A side knows each seat by a name, which sums up all the marks that it has seen on that seat, and
whose they were. Seats that it cannot tell apart get the same name, and the bag of these names says
what it has learnt, up to relabelling. Neither side's names may take in anything else: a bound is
only as sound as that.
"""

from typing import Any

from ..jit import inlined, kernel
from .hashing import Ints, mix, plus, put
from .worlds import (
    CLASS,
    COLOUR,
    COLOURS,
    END_MARK,
    EVIL,
    FIRST_MARK,
    FIRST_NODE,
    FIRST_SEAT,
    IS_CHOICE,
    MARK,
    MARKED,
    NOTE,
    NOTES,
    PARENT,
    SEAT,
    SIGNER,
    WHO,
    WORD,
    Rules,
)

NOTHING, ATTACKS, REPORTS, ALL_REPORTS = range(4)
"""What evil notes on seats, each with all before it: whom its team has aimed at; what a liar last
said of each good player; and what he said of its own players, and of those who have since left.

Only a side that recalls everything, or plays by lot, can do without notes."""
WORDS, PLACES, TOLD_BY, ORDERED, HEARD = range(5)
"""The rows of `by_seat`, in the rules' order: each seat's word; where each seat of the world has
gone; the liar who is sent to it; and the mediator's name for it after the move, and the news."""
NOTED, RECALLED = range(2)
"""Evil's two memories. Each has its colours and its past by node, and at `BEFORE`."""
BEFORE = -1
"""The parent of a first node. As an index it is a spare row, for what holds before that node."""
KNOWN_AS, ASKED, NAMED = range(3)
"""What a number says of a seat. It is mixed in, so that equal numbers do not give equal names."""
AFTER_OPENING = COLOURS + 1
"""A bit that sets a note apart from those of the opening, which are its colours."""


@kernel
def give_orders(world: Ints, seating: Ints, move: Ints, by_seat: Ints, colours: Ints) -> int:
    """The mediator knows whom it has named, and evil overhears its own. Gives the seats' count."""
    present = 0
    while present < len(seating) and seating[present] >= 0:
        word = by_seat[WORDS, present] = world[FIRST_SEAT + seating[present]]
        by_seat[PLACES, seating[present]], by_seat[TOLD_BY, present] = present, -1
        by_seat[ORDERED, present] = mix(KNOWN_AS, word >> CLASS)
        colours[NOTED, BEFORE, present] = mix(KNOWN_AS, word >> NOTE & NOTES)
        colours[RECALLED, BEFORE, present] = mix(KNOWN_AS, word >> COLOUR & COLOURS)
        present += 1
    for part in range(len(move)):
        who, target = (move[part] >> WHO & SEAT) - 1, (move[part] & SEAT) - 1
        asked = by_seat[WORDS, by_seat[PLACES, who]] if who >= 0 else 0
        for seat, role in ((who, ASKED), (target, NAMED)):
            if seat < 0:
                continue
            place = by_seat[PLACES, seat]
            by_seat[ORDERED, place] = plus(by_seat[ORDERED, place], mix(role, part))
            if asked & EVIL:
                told = mix(role, move[part] >> WORD)
                noted = mix(told, asked >> NOTE & NOTES)
                recalled = mix(told, asked >> COLOUR & COLOURS)
                colours[NOTED, BEFORE, place] = plus(colours[NOTED, BEFORE, place], noted)
                colours[RECALLED, BEFORE, place] = plus(colours[RECALLED, BEFORE, place], recalled)
        # Of two liars the last would count, which evil cannot know. So no habit notes reports.
        if asked & EVIL and target >= 0:
            by_seat[TOLD_BY, by_seat[PLACES, target]] = by_seat[PLACES, who]
    return present


@kernel
def see(rules: Rules, entry: int, present: int, colours: Ints, pasts: Ints) -> None:
    """Evil's colours and past at each node, from those before the first."""
    nodes, marks, first = rules.nodes, rules.marks, rules.entries[entry, FIRST_NODE]
    for node in range(rules.entries[entry + 1, FIRST_NODE] - first):
        before, key = nodes[first + node, PARENT], 0
        for seat in range(present):
            colours[node, seat] = colours[before, seat]
        for mark in range(nodes[first + node, FIRST_MARK], nodes[first + node, END_MARK]):
            seat, signer, name = marks[mark, MARKED], marks[mark, SIGNER], marks[mark, MARK]
            if seat < 0:
                key = plus(key, name)
            else:
                by = colours[before, signer] if signer >= 0 else 0
                colours[node, seat] = plus(colours[node, seat], mix(mix(pasts[before], name), by))
        for seat in range(present):
            key = put(key, colours[node, seat])
        pasts[node] = mix(pasts[before], key)


@kernel
def take_notes(rules: Rules, entry: int, present: int, aimed: Ints, notes: int) -> None:
    """At each node, the marks of evil's own choices that it takes note of."""
    nodes, marks, first = rules.nodes, rules.marks, rules.entries[entry, FIRST_NODE]
    for node in range(rules.entries[entry + 1, FIRST_NODE] - first):
        for seat in range(present):
            aimed[node, seat] = aimed[nodes[first + node, PARENT], seat]
        for mark in range(nodes[first + node, FIRST_MARK], nodes[first + node, END_MARK]):
            seat, kind = marks[mark, MARKED], ATTACKS if marks[mark, SIGNER] < 0 else REPORTS
            if nodes[first + node, IS_CHOICE] and seat >= 0 and kind <= notes:
                aimed[node, seat] = plus(aimed[node, seat], marks[mark, MARK])


@inlined
def note_on(by_seat: Ints, aimed: Ints, seat: int, notes: int) -> int:
    """A new note replaces the old, but an evil seat keeps its colour from the opening."""
    word, liar = by_seat[WORDS, seat], by_seat[TOLD_BY, seat]
    report = aimed[liar] if notes >= REPORTS and liar >= 0 else 0
    note = plus(aimed[seat], report)
    if note and not word & EVIL:
        return mix(KNOWN_AS, note) & NOTES | AFTER_OPENING
    if report and notes == ALL_REPORTS:
        return mix(KNOWN_AS, report) & NOTES & ~COLOURS | AFTER_OPENING | word >> NOTE & COLOURS
    return word >> NOTE & NOTES


@inlined
def hear(by_seat: Ints, present: int, marks: Ints, first: int, end: int) -> Any:
    """Split the mediator's classes by the marks that it hears of, and name the news."""
    name = 0
    for seat in range(present):
        by_seat[HEARD, seat] = by_seat[ORDERED, seat]
    for mark in range(first, end):
        seat, signer = marks[mark, MARKED], marks[mark, SIGNER]
        if seat < 0:
            name = plus(name, marks[mark, MARK])
        else:
            by = by_seat[ORDERED, signer] if signer >= 0 else 0
            by_seat[HEARD, seat] = plus(by_seat[HEARD, seat], mix(marks[mark, MARK], by))
    for seat in range(present):
        name = put(name, by_seat[HEARD, seat])
    return name


@inlined
def rank(names: Ints, present: int, seat: int) -> int:
    """A seat's name as a number that fits in its word."""
    below = 0
    for other in range(present):
        below += names[other] < names[seat]
    return below
