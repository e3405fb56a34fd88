"""The sampled twin of `exact.Solver`, against mafia who act at random.

Players keep their seats, with those who act at night first and in order. A draw picks among the
living until it hits its pool, so a round takes a time that does not grow with the players.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from ....jit import kernel
from ....splitmix import splitmix
from . import model
from .match import Match
from .model import ACTION, CHECK, CLAIMED, HIDDEN, RESTING, WON, Census, Rules

Array: TypeAlias = NDArray[Any]
Pair: TypeAlias = tuple[int, int]
NOBODY = -1
NEITHER = NOBODY, NOBODY
FOREVER = 2**31 - 1

# Numba's runtime would count references to every array of the table at each call, which takes
# twenty times as long as the game. These functions allocate nothing, so they can do without it.
pasted: Any = register_jitable(forceinline=True, _nrt=False)


class Table(NamedTuple):
    """The state of one game. Arrays are by seat, unless they say otherwise."""

    players: Array
    living: Array
    """Seats, the living first."""
    place: Array
    """Where each seat is in `living`."""
    lists: Array
    """By cop, then by seat: whether he has checked it."""
    first_cop: int
    idle_through: Array
    """The last night on which he cannot act."""
    last_target: Array
    shielded_on: Array
    attacked: Array
    """Tonight's victims, unless they are shielded."""
    dice: Array
    """The game's own stream, and how far it has been read."""


def count_wins(match: Match, reveal: int, stream: int, first: int, count: int) -> int:
    census = model.census_of(players := model.deal(match))
    dealt = np.array(players, np.uint8)
    seats, actors = len(dealt), np.count_nonzero(dealt & ACTION)
    table = Table(
        players=np.empty(seats, np.uint8),
        living=np.empty(seats, np.uint32),
        place=np.empty(seats, np.uint32),
        lists=np.empty((census.cops, seats), np.bool_),
        first_cop=int(np.argmax(dealt & ACTION == CHECK)),
        idle_through=np.empty(actors, np.int32),
        last_target=np.empty(actors, np.int64),
        shielded_on=np.empty(seats, np.int32),
        attacked=np.empty(actors + 1, np.uint32),
        dice=np.empty(2, np.uint64),
    )
    return _count_wins(model.rules_of(match), table, dealt, census, reveal, stream, first, count)


@kernel
def _count_wins(
    rules: Rules,
    table: Table,
    dealt: Array,
    everyone: Census,
    reveal: int,
    stream: int,
    first: int,
    count: int,
) -> int:
    wins = 0
    for game in range(first, first + count):
        _seat(table, dealt, splitmix(np.uint64(stream), game))
        census, stage, day = everyone, rules.first_stage, 0
        is_night = rules.starts_at_night
        while stage < WON:
            if is_night:
                census = _night(rules, table, stage, census, day)
                stage = model.after_deaths(rules, stage, census)
                if stage >= WON:
                    break
            today = model.at_dawn(rules, stage, census, day == reveal)
            if stage == HIDDEN and today == CLAIMED:
                census = _reveal(table, census)
            stage, day, is_night = today, day + 1, True
            if stage < RESTING:
                pool = model.lynch_pool(rules, stage, census)
                census = _bury(table, census, _draw(table, census.alive, pool, NEITHER, NOBODY))
                stage = model.after_deaths(rules, stage, census)
        wins += stage == WON
    return wins


@pasted
def _seat(table: Table, dealt: Array, stream: np.uint64) -> None:
    for seat in range(len(dealt)):
        table.players[seat] = dealt[seat]
        table.living[seat] = table.place[seat] = seat
        table.shielded_on[seat] = -1
    for seat in range(len(table.idle_through)):
        table.idle_through[seat], table.last_target[seat] = -1, NOBODY
    table.lists.fill(False)
    table.dice[0], table.dice[1] = stream, 0


@pasted
def _night(rules: Rules, table: Table, stage: int, census: Census, night: int) -> Census:
    alive, attacks = census.alive, 0
    if census.mafia and not rules.nightless:
        table.attacked[0] = _draw(table, alive, (0, model.MAFIA), NEITHER, NOBODY)
        attacks = 1
    for seat in range(len(table.idle_through)):
        actor, last_target = table.players[seat], table.last_target[seat]
        table.last_target[seat] = NOBODY
        if table.idle_through[seat] >= night or not model.acts(rules, stage, actor):
            continue
        action = actor & ACTION
        pool = model.target_pool(rules, stage, census, actor)
        himself = NOBODY if model.may_target_himself(rules, actor) else seat
        cop = seat - table.first_cop if action == CHECK else NOBODY
        target = _draw(table, alive, pool, (himself, last_target), cop)
        if target == NOBODY:
            if action == CHECK:  # He has checked everyone, and need not search again.
                table.idle_through[seat] = FOREVER
        elif action == CHECK:
            table.lists[cop, target] = True
        elif action == model.ATTACK:
            table.attacked[attacks] = target
            attacks += 1
        elif action == model.SHIELD:
            table.shielded_on[target] = night
            if model.must_change_target(rules, actor):
                table.last_target[seat] = target
        elif target < len(table.idle_through):
            table.idle_through[target] = max(table.idle_through[target], night)
    for attack in range(attacks):
        seat = table.attacked[attack]
        if table.shielded_on[seat] != night and table.place[seat] < census.alive:
            census = _bury(table, census, seat)
    return census


@pasted
def _reveal(table: Table, census: Census) -> Census:
    cop = table.first_cop
    while table.place[cop] >= census.alive:
        cop += 1
    table.players[cop] |= model.CLAIMANT
    recount = model.NO_ONE
    for place in range(census.alive):
        seat = int(table.living[place])
        if table.lists[cop - table.first_cop, seat]:
            table.players[seat] = model.listed(table.players[seat])
        recount = model.counted(recount, table.players[seat], 1)
    return recount


@pasted
def _bury(table: Table, census: Census, seat: int) -> Census:
    last = np.uint64(census.alive - 1)
    mover, place = table.living[last], table.place[seat]
    table.living[place], table.place[mover], table.place[seat] = mover, place, last
    if seat < len(table.idle_through):
        table.idle_through[seat] = FOREVER
    return model.counted(census, table.players[seat], -1)


@pasted
def _draw(table: Table, alive: int, pool: Pair, barred: Pair, cop: int) -> int:
    """A uniform seat of the pool, other than the barred ones and those on the cop's list."""
    for _ in range(alive):
        seat = int(table.living[_below(table.dice, alive)])
        if _fits(table, seat, pool, barred, cop):
            return seat
    return _search(table, alive, pool, barred, cop)


@kernel
def _search(table: Table, alive: int, pool: Pair, barred: Pair, cop: int) -> int:
    """`_draw` for a pool that is tiny or empty, by reservoir sampling."""
    drawn, seen = NOBODY, 0
    for prefer in (pool[0], 0):
        for place in range(alive):
            seat = int(table.living[place])
            if _fits(table, seat, (prefer, pool[1]), barred, cop):
                seen += 1
                if _below(table.dice, seen) == 0:
                    drawn = seat
        if seen:
            break
    return drawn


@pasted
def _fits(table: Table, seat: int, pool: Pair, barred: Pair, cop: int) -> bool:
    prefer, avoid = pool
    if table.players[seat] & (prefer | avoid) != prefer or seat in barred:
        return False
    return cop == NOBODY or not table.lists[cop, seat]


@pasted
def _below(dice: Array, bound: int) -> np.uint64:
    """For bounds up to 2**20, from 44 random bits: each chance is off by less than 6e-14."""
    dice[1] += np.uint64(1)
    return (splitmix(dice[0], dice[1]) >> np.uint64(20)) * np.uint64(bound) >> np.uint64(44)
