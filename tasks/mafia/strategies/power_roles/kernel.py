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
from .match import RoleMatch
from .model import ACTION, CHECK, CLAIMED, HIDDEN, RESTING, WON, Census, Rules

Array: TypeAlias = NDArray[Any]
Pair: TypeAlias = tuple[int, int]
NOBODY = -1
NEITHER = NOBODY, NOBODY
FOREVER = 2**31 - 1

# Numba's runtime would count references to every array of the table at each call, which takes
# twenty times as long as the game. These functions allocate nothing, so they can do without it.
pasted: Any = register_jitable(forceinline=True, _nrt=False)


class Seating(NamedTuple):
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


def count_wins(match: RoleMatch, reveal: int, stream: int, first: int, count: int) -> int:
    census = model.census_of(players := model.deal(match))
    dealt = np.array(players, np.uint8)
    seats, actors = len(dealt), np.count_nonzero(dealt & ACTION)
    seating = Seating(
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
    return _count_wins(model.rules_of(match), seating, dealt, census, reveal, stream, first, count)


@kernel
def _count_wins(
    rules: Rules,
    seating: Seating,
    dealt: Array,
    everyone: Census,
    reveal: int,
    stream: int,
    first: int,
    count: int,
) -> int:
    wins = 0
    for game in range(first, first + count):
        _seat(seating, dealt, splitmix(np.uint64(stream), game))
        census, stage, day = everyone, rules.first_stage, 0
        is_night = rules.starts_at_night
        while stage < WON:
            if is_night:
                census = _night(rules, seating, stage, census, day)
                stage = model.after_deaths(rules, stage, census)
                if stage >= WON:
                    break
            today = model.at_dawn(rules, stage, census, day == reveal)
            if stage == HIDDEN and today == CLAIMED:
                census = _reveal(seating, census)
            stage, day, is_night = today, day + 1, True
            if stage < RESTING:
                pool = model.lynch_pool(rules, stage, census)
                census = _bury(seating, census, _draw(seating, census.alive, pool, NEITHER, NOBODY))
                stage = model.after_deaths(rules, stage, census)
        wins += stage == WON
    return wins


@pasted
def _seat(seating: Seating, dealt: Array, stream: np.uint64) -> None:
    for seat in range(len(dealt)):
        seating.players[seat] = dealt[seat]
        seating.living[seat] = seating.place[seat] = seat
        seating.shielded_on[seat] = -1
    for seat in range(len(seating.idle_through)):
        seating.idle_through[seat], seating.last_target[seat] = -1, NOBODY
    seating.lists.fill(False)
    seating.dice[0], seating.dice[1] = stream, 0


@pasted
def _night(rules: Rules, seating: Seating, stage: int, census: Census, night: int) -> Census:
    alive, attacks = census.alive, 0
    if census.mafia and not rules.nightless:
        seating.attacked[0] = _draw(seating, alive, (0, model.MAFIA), NEITHER, NOBODY)
        attacks = 1
    for seat in range(len(seating.idle_through)):
        actor, last_target = seating.players[seat], seating.last_target[seat]
        seating.last_target[seat] = NOBODY
        if seating.idle_through[seat] >= night or not model.acts(rules, stage, actor):
            continue
        action = actor & ACTION
        pool = model.target_pool(rules, stage, census, actor)
        himself = NOBODY if model.may_target_himself(rules, actor) else seat
        cop = seat - seating.first_cop if action == CHECK else NOBODY
        target = _draw(seating, alive, pool, (himself, last_target), cop)
        if target == NOBODY:
            if action == CHECK:  # He has checked everyone, and need not search again.
                seating.idle_through[seat] = FOREVER
        elif action == CHECK:
            seating.lists[cop, target] = True
        elif action == model.ATTACK:
            seating.attacked[attacks] = target
            attacks += 1
        elif action == model.SHIELD:
            seating.shielded_on[target] = night
            if model.must_change_target(rules, actor):
                seating.last_target[seat] = target
        elif target < len(seating.idle_through):
            seating.idle_through[target] = max(seating.idle_through[target], night)
    for attack in range(attacks):
        seat = seating.attacked[attack]
        if seating.shielded_on[seat] != night and seating.place[seat] < census.alive:
            census = _bury(seating, census, seat)
    return census


@pasted
def _reveal(seating: Seating, census: Census) -> Census:
    cop = seating.first_cop
    while seating.place[cop] >= census.alive:
        cop += 1
    seating.players[cop] |= model.CLAIMANT
    recount = model.NO_ONE
    for place in range(census.alive):
        seat = int(seating.living[place])
        if seating.lists[cop - seating.first_cop, seat]:
            seating.players[seat] = model.listed(seating.players[seat])
        recount = model.counted(recount, seating.players[seat], 1)
    return recount


@pasted
def _bury(seating: Seating, census: Census, seat: int) -> Census:
    last = np.uint64(census.alive - 1)
    mover, place = seating.living[last], seating.place[seat]
    seating.living[place], seating.place[mover], seating.place[seat] = mover, place, last
    if seat < len(seating.idle_through):
        seating.idle_through[seat] = FOREVER
    return model.counted(census, seating.players[seat], -1)


@pasted
def _draw(seating: Seating, alive: int, pool: Pair, barred: Pair, cop: int) -> int:
    """A uniform seat of the pool, other than the barred ones and those on the cop's list."""
    for _ in range(alive):
        seat = int(seating.living[_below(seating.dice, alive)])
        if _fits(seating, seat, pool, barred, cop):
            return seat
    return _search(seating, alive, pool, barred, cop)


@kernel
def _search(seating: Seating, alive: int, pool: Pair, barred: Pair, cop: int) -> int:
    """`_draw` for a pool that is tiny or empty, by reservoir sampling."""
    drawn, seen = NOBODY, 0
    for prefer in (pool[0], 0):
        for place in range(alive):
            seat = int(seating.living[place])
            if _fits(seating, seat, (prefer, pool[1]), barred, cop):
                seen += 1
                if _below(seating.dice, seen) == 0:
                    drawn = seat
        if seen:
            break
    return drawn


@pasted
def _fits(seating: Seating, seat: int, pool: Pair, barred: Pair, cop: int) -> bool:
    prefer, avoid = pool
    if seating.players[seat] & (prefer | avoid) != prefer or seat in barred:
        return False
    return cop == NOBODY or not seating.lists[cop, seat]


@pasted
def _below(dice: Array, bound: int) -> np.uint64:
    """For bounds up to 2**20, from 44 random bits: each chance is off by less than 6e-14."""
    dice[1] += np.uint64(1)
    return (splitmix(dice[0], dice[1]) >> np.uint64(20)) * np.uint64(bound) >> np.uint64(44)
