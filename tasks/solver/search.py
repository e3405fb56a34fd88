"""The mediator's best response to a strategy of evil, by branch and bound in compiled code.

A world is a row: a situation of the `transitions`, a history of evil, and for each of that
situation's seats first its label in the belief and then evil's colour for it. Once evil sees what
its strategy has no plan for, the history is `BY_HABIT`.
"""

from typing import NamedTuple

import numpy as np

from ..bounds.hashing import Ints, mix, number_in, plus
from ..jit import kernel
from ..mediator.rulebook import LOST, WON
from .sequence_form import Floats
from .transitions import CHOICE, END_OF_MESSAGE, LEAVING, MARK, RANK, SEAT, Arrays, name_of_bundle

SITUATION, HISTORY, LABELS = range(3)
BY_HABIT, NO_MOVE = -1, -1
EMPTY = 1 << 10
"""The colour of an empty seat, and the rank of a seat with no mark. Both sort last."""
TOO_LITTLE = 1e-13
"""A move is better only if it gains this share of the belief's weight."""
BEAM, WORK, MOST_WORK, CUTS, TRIES = range(5)
"""The entries of `limits`. `CUTS` counts the searches that the beam or the work cut short."""


class Strategy(NamedTuple):
    """Evil's."""

    cells: Ints
    """An `Index` that finds a row of `histories` from the history before and the name of a key."""
    histories: Ints
    chances: Floats
    """For each history that ends in a choice, the chance of each option with that key."""


@kernel
def search(
    game: Arrays,
    evil: Strategy,
    worlds: Ints,
    weights: Floats,
    looks: Ints,
    tried: Ints,
    to_beat: float,
    limits: Ints,
) -> tuple[float, int]:
    """The best of the first world's moves and what it wins, or else `to_beat` and `NO_MOVE`.

    Seats whose labels have equal `looks` can swap. Moves with a name in `tried` are left out.
    """
    moves, bounds, hopes = _candidates(game, worlds, weights, looks, tried, limits)
    best, best_move, margin = to_beat, NO_MOVE, TOO_LITTLE * weights.sum()
    beam = limits[BEAM]
    for candidate in np.argsort(-hopes, kind="mergesort"):
        if bounds[candidate] <= best + margin:
            continue
        if beam == 0 or (limits[WORK] > limits[MOST_WORK] and beam < limits[BEAM]):
            limits[CUTS] += 1
            break
        beam -= 1
        limits[TRIES] += 1
        value, later, shares, sights = _play(game, evil, worlds, weights, moves[candidate])
        limits[WORK] += 8 * len(later) + 32
        mosts = _mosts(game, later, shares, sights)
        value += mosts.sum()
        for sight in range(len(mosts)):
            if value <= best + margin:
                break
            begin, end, parent, step = sights[sight]
            if end - begin > 1 or later[begin, HISTORY] != BY_HABIT:
                move = moves[candidate, parent]
                finer = _finer(game.marks, game.moves[move], worlds[parent], looks)
                finer = _finer(game.marks, game.steps[step], worlds[parent], finer)
                value -= mosts[sight]
                enough = max(best - value, 0.0)
                value += search(
                    game,
                    evil,
                    later[begin:end],
                    shares[begin:end],
                    finer,
                    tried[:0],
                    enough,
                    limits,
                )[0]
        if value > best + margin:
            best, best_move = value, moves[candidate, 0]
    return best, best_move


@kernel
def _candidates(
    game: Arrays, worlds: Ints, weights: Floats, looks: Ints, tried: Ints, limits: Ints
) -> tuple[Ints, Floats, Floats]:
    """One move of each kind as each world has it, the most that it can win, and its promise."""
    marks, all_moves, cells, prospects = game.marks, game.moves, game.cells, game.prospects
    first, last, seats = game.situations[worlds[0, SITUATION]]
    places, place_of = np.empty((len(worlds), seats), np.int64), np.empty(len(looks), np.int64)
    for world in range(len(worlds)):
        for seat in range(seats):
            place_of[worlds[world, LABELS + seat]] = seat
        for seat in range(seats):
            places[world, seat] = place_of[worlds[0, LABELS + seat]]
    twins_before = np.zeros(seats, np.int64)
    for seat in range(seats):
        label = worlds[0, LABELS + seat]
        for other in range(seats):
            if (
                worlds[0, LABELS + other] < label
                and looks[worlds[0, LABELS + other]] == looks[label]
            ):
                twins_before[seat] |= 1 << other

    moves, count = np.empty((last - first, len(worlds)), np.int64), 0
    bounds, hopes = np.zeros(last - first), np.zeros(last - first)
    for move in range(first, last):
        begin, end = all_moves[move, 0], all_moves[move, 1]
        named = needed = 0
        for at in range(begin, end):
            if marks[at, SEAT] != END_OF_MESSAGE:
                named, needed = named | 1 << marks[at, SEAT], needed | twins_before[marks[at, SEAT]]
        name = name_of_bundle(marks, begin, end, worlds, 0, LABELS)
        if needed & ~named or name in tried:
            continue
        for world in range(len(worlds)):
            there = name_of_bundle(marks, begin, end, places, world, 0)
            moves[count, world] = own = number_in(cells, mix(worlds[world, SITUATION], there))
            bounds[count] += (
                weights[world] * prospects[own, int(worlds[world, HISTORY] == BY_HABIT)]
            )
            hopes[count] += weights[world] * prospects[own, 2]
        if limits[BEAM] < last - first:  # A beam must not leave out the same moves each time.
            hopes[count] *= 1 + (mix(limits[TRIES], name) & 255) / 512
        count += 1
    limits[WORK] += count * len(worlds) + last - first + 32
    return moves[:count], bounds[:count], hopes[:count]


@kernel
def _play(
    game: Arrays, evil: Strategy, worlds: Ints, weights: Floats, moves: Ints
) -> tuple[float, Ints, Floats, Ints]:
    """What a move wins at once, and the worlds after it with their weights, sight by sight.

    A sight is a range of those worlds, and an earlier world with a step that shows it.
    """
    marks, steps, chances, all_moves = game.marks, game.steps, game.chances, game.moves
    room, colours = 0, LABELS + (worlds.shape[1] - LABELS) // 2
    for move in moves:
        room += all_moves[move, 3] - all_moves[move, 2]
    later, shares = np.empty((room, worlds.shape[1]), np.int64), np.empty(room)
    sights, names, seen = np.zeros((room, 4), np.int64), np.empty(room, np.int64), 0
    sight_of, colouring = np.empty(room, np.int64), np.empty(colours - LABELS, np.int64)
    won, count, seats = 0.0, 0, game.situations[worlds[0, SITUATION], 2]
    for world in range(len(worlds)):
        for step in range(all_moves[moves[world], 2], all_moves[moves[world], 3]):
            if steps[step, 4] == LOST:
                continue
            history, chance = worlds[world, HISTORY], chances[step, 1]
            if history != BY_HABIT:
                for seat in range(len(colouring)):
                    colouring[seat] = worlds[world, colours + seat]
                history, chance = _follow(game, evil, history, step, colouring[:seats])
            share = weights[world] * chances[step, 0] * chance
            if steps[step, 4] == WON or share == 0:
                won += share
                continue
            later[count, SITUATION], later[count, HISTORY] = steps[step, 4], history
            for seat in range(len(colouring)):
                later[count, LABELS + seat] = worlds[world, LABELS + steps[step, 5 + seat]]
                later[count, colours + seat] = colouring[steps[step, 5 + seat]]
            name, sight = (
                name_of_bundle(marks, steps[step, 0], steps[step, 1], worlds, world, LABELS),
                0,
            )
            while sight < seen and names[sight] != name:
                sight += 1
            if sight == seen:
                names[sight], sights[sight, 2], sights[sight, 3] = name, world, step
                seen += 1
            sights[sight, 1] += 1
            shares[count], sight_of[count] = share, sight
            count += 1

    begin = 0
    for sight in range(seen):
        begin, sights[sight, 0], sights[sight, 1] = begin + sights[sight, 1], begin, begin
    by_sight, their_shares = np.empty((count, worlds.shape[1]), np.int64), np.empty(count)
    for world in range(count):
        place = sights[sight_of[world], 1]
        sights[sight_of[world], 1], their_shares[place] = place + 1, shares[world]
        for column in range(worlds.shape[1]):
            by_sight[place, column] = later[world, column]
    return won, by_sight, their_shares, sights[:seen]


@kernel
def _mosts(game: Arrays, worlds: Ints, weights: Floats, sights: Ints) -> Floats:
    """What the mediator would win after each sight if it knew the world, or more."""
    mosts, values = np.zeros(len(sights)), game.values
    for sight in range(len(sights)):
        for world in range(sights[sight, 0], sights[sight, 1]):
            by_habit = worlds[world, HISTORY] == BY_HABIT
            mosts[sight] += weights[world] * (values[worlds[world, SITUATION]] if by_habit else 1.0)
    return mosts


@kernel
def _finer(marks: Ints, bundle: Ints, world: Ints, looks: Ints) -> Ints:
    """Seats stay alike only if each message of the bundle treats them alike."""
    finer = looks.copy()
    message = bundle[0]
    for at in range(bundle[0], bundle[1]):
        if marks[at, SEAT] == END_OF_MESSAGE:
            message = at
        else:
            label = world[LABELS + marks[at, SEAT]]
            finer[label] = mix(plus(finer[label], message), marks[at, MARK])
    return finer


@kernel
def _follow(
    game: Arrays, evil: Strategy, history: int, step: int, colouring: Ints
) -> tuple[int, float]:
    """Evil's history after a step, and the chance of its choices. Twin of `symmetry.follow`."""
    marks, events, spellings = game.marks, game.events, game.spellings
    chance, finer = 1.0, np.empty((3, len(colouring)), np.int64)
    for event in range(game.steps[step, 2], game.steps[step, 3]):
        kind, odds, first, last = (
            events[event, 0],
            events[event, 1],
            events[event, 2],
            events[event, 3],
        )
        if kind == LEAVING:
            for at in range(spellings[first, 0], spellings[first, 1] - 1):
                colouring[marks[at, SEAT]] = EMPTY
            continue
        found = -1
        while history != BY_HABIT and found < 0 and first < last:
            for seat in range(len(colouring)):
                finer[0, seat] = colouring[seat]
            key = _refine(marks, spellings[first, 0], spellings[first, 1], finer)
            found, first = number_in(evil.cells, mix(history, key)), first + 1
        history = BY_HABIT if found < 0 else evil.histories[found]
        for seat in range(len(colouring)):
            colouring[seat] = finer[0, seat]
        if kind == CHOICE:
            chance *= evil.chances[history] if found >= 0 else 1 / odds if odds else 0.0
    return history, chance


@kernel
def _refine(marks: Ints, begin: int, end: int, rows: Ints) -> int:
    """The name of a key. It refines the colouring in the first of three rows."""
    key, seats = 0, rows.shape[1]
    for last in range(begin, end):
        if marks[last, SEAT] != END_OF_MESSAGE:
            continue
        key = mix(key, name_of_bundle(marks, begin, last + 1, rows, 0, 0))
        for seat in range(seats):
            rows[1, seat] = 2 * EMPTY * rows[0, seat] + EMPTY
        for at in range(begin, last):
            rows[1, marks[at, SEAT]] += marks[at, RANK] - EMPTY
        for seat in range(seats):
            rows[0, seat], rows[2, seat] = 0, 1
            for other in range(seat):
                rows[2, seat] &= rows[1, other] != rows[1, seat]
        for seat in range(seats):
            for other in range(seats):
                rows[0, seat] += rows[2, other] * (rows[1, other] < rows[1, seat])
        begin = last + 1
    return key
