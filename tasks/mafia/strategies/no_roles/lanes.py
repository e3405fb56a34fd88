"""Playing many games of Mafia day by day, side by side in the lanes of vector registers.

A batch is one flat array with a stretch of `LANES` entries per field, which lets the compiler see
that fields do not overlap. A day has no branches: a game that has left the phase computes the day
too, and discards it. Numba widens every sum to 64 bits, so each is cast back to `i32`:
signed, as AVX2 has no unsigned comparison.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ....jit import inlined, kernel
from ....splitmix import splitmix
from ...village import Village

i32: Any = np.int32
u32: Any = np.uint32
Lanes: TypeAlias = Any

LANES = 832
"""A batch fits a first-level cache, and no two of its fields lie a multiple of 4 KB apart."""
FIELDS = 10
PHASE, NUMBER, ALIVE, MAFIA, FOUND, CLEARED, *_RANDOM = range(0, FIELDS * LANES, LANES)
RANDOM_0, RANDOM_1, RANDOM_2, RANDOM_3 = _RANDOM
HIDDEN, CABAL, NO_ROLES, WON, LOST = range(5)
BELOW_ONE = np.float32(2.0**-31 * (1 - 2.0**-24))


class Rules(NamedTuple):
    """The house rules, as numbers."""

    beaten_at: int
    lead_to_win: int
    kills: int
    """How many die each night."""
    may_skip: int
    stretch: int
    """Days between two sweeps for games that have left their phase."""

    @classmethod
    def of(cls, game: Village) -> "Rules":
        kills = game.deaths_per_round - 1
        may_skip = kills * (game.lynch == "optional")
        return cls(game.beaten_at, game.lead_to_win, kills, may_skip, min(32, game.players))


def empty_batch() -> Lanes:
    """Aligned to 64 bytes, so that no vector straddles two cache lines."""
    spare = np.zeros(FIELDS * LANES + 16, np.int32)
    return spare[-spare.ctypes.data % 64 // 4 :]


def count_wins_without_roles(game: Village, stream: int, first: int, count: int) -> int:
    start = game.at_first_dawn, game.mafia
    return _count_wins(empty_batch(), Rules.of(game), *start, np.uint64(stream), first, count)


@kernel
def _count_wins(
    lanes: Lanes, rules: Rules, alive: int, mafia: int, stream: np.uint64, first: int, count: int
) -> int:
    wins = 0
    for start in range(first, first + count, LANES):
        deal(lanes, first + count - start, NO_ROLES, alive, mafia)
        play_without_roles(lanes, rules, stream, start)
        wins += count_won(lanes)
    return wins


@kernel
def play_without_roles(lanes: Lanes, rules: Rules, stream: np.uint64, first: int) -> None:
    """Finish the games in the phase `NO_ROLES`: the sampled twin of `no_roles.town_win_chance`."""
    live = begin(lanes, NO_ROLES, stream, first)
    for lane in range(live):
        lanes[ALIVE + lane] -= rules.may_skip * (lanes[ALIVE + lane] % 2 == rules.lead_to_win)
    while live:
        for _ in range(rules.stretch):
            for lane in range(whole_vectors(live)):
                phase, alive, mafia = lanes[PHASE + lane], lanes[ALIVE + lane], lanes[MAFIA + lane]
                lynched = draw(lanes, lane, alive)
                left = i32(mafia - i32(lynched < mafia))
                after = i32(WON) if left <= i32(rules.beaten_at) else i32(NO_ROLES)
                after = i32(LOST) if mafia_have_won(rules, alive, mafia) else after
                lanes[PHASE + lane] = after if phase == i32(NO_ROLES) else phase
                lanes[ALIVE + lane] = i32(alive - i32(1 + rules.kills))
                lanes[MAFIA + lane] = left
        live = gather(lanes, live, NO_ROLES)


@inlined
def mafia_have_won(rules: Rules, alive: int, mafia: int) -> bool:
    return i32(mafia + mafia) >= i32(alive + i32(rules.lead_to_win))


@inlined
def draw(lanes: Lanes, lane: int, count: int) -> int:
    """One of `count` players, by the lane's own xoshiro128+ (Blackman and Vigna, 2021).

    Scaling in single precision takes half the instructions of a 64-bit product. It moves the
    chance of landing below any number by at most 2**-22 of itself plus 2**-32, so a small group
    belongs at the start of the row.
    """
    first, second = lanes[RANDOM_0 + lane], lanes[RANDOM_1 + lane]
    third, fourth = lanes[RANDOM_2 + lane], lanes[RANDOM_3 + lane]
    bits = i32(first + fourth)
    third, fourth = i32(third ^ first), i32(fourth ^ second)
    lanes[RANDOM_0 + lane], lanes[RANDOM_1 + lane] = first ^ fourth, second ^ third
    lanes[RANDOM_2 + lane], lanes[RANDOM_3 + lane] = third ^ (second << 9), _rotated(fourth, 11)
    share = abs(np.float32(bits)) * BELOW_ONE
    return i32(share * np.float32(i32(count)))


@inlined
def _rotated(bits: int, by: int) -> int:
    return u32(u32(u32(bits) << u32(by)) | u32(u32(bits) >> u32(32 - by)))


@inlined
def whole_vectors(live: int) -> int:
    return (live + 15) // 16 * 16


@kernel
def deal(lanes: Lanes, games: int, phase: int, alive: int, mafia: int) -> None:
    """Start up to `games` games, and count any spare lanes as lost."""
    for lane in range(LANES):
        lanes[PHASE + lane] = phase if lane < games else LOST
        lanes[NUMBER + lane], lanes[ALIVE + lane], lanes[MAFIA + lane] = lane, alive, mafia
        lanes[FOUND + lane] = lanes[CLEARED + lane] = 0


@kernel
def begin(lanes: Lanes, phase: int, stream: np.uint64, first: int) -> int:
    """Gather the games in `phase` and seed them afresh, so that no game's neighbours matter."""
    live = gather(lanes, LANES, phase)
    for lane in range(live):
        position = 2 * (3 * (first + lanes[NUMBER + lane]) + phase)
        low, high = splitmix(stream, position), splitmix(stream, position + 1)
        lanes[RANDOM_0 + lane], lanes[RANDOM_1 + lane] = low, low >> np.uint64(32)
        lanes[RANDOM_2 + lane], lanes[RANDOM_3 + lane] = high, high >> np.uint64(32)
    return live


@kernel
def gather(lanes: Lanes, among: int, phase: int) -> int:
    """Of the first `among` games, move those in `phase` to the front, and count them."""
    front, back = 0, among - 1
    while True:
        while front <= back and lanes[PHASE + front] == phase:
            front += 1
        while front <= back and lanes[PHASE + back] != phase:
            back -= 1
        if front > back:
            return front
        for field in range(0, FIELDS * LANES, LANES):
            lanes[field + front], lanes[field + back] = lanes[field + back], lanes[field + front]


@kernel
def count_won(lanes: Lanes) -> int:
    won = 0
    for lane in range(LANES):
        won += lanes[PHASE + lane] == WON
    return won
