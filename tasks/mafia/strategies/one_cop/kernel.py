"""The sampled twin of `exact.ExactSolver`, in the vector lanes of `lanes`.

A draw picks a place in a row of players: the cop, found mafia, unchecked mafia, the cleared, and
the rest of town. Groups that the draw excludes are left out of the row.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit import kernel
from ...village import Village
from ..no_roles.lanes import (
    ALIVE,
    CABAL,
    CLEARED,
    FOUND,
    HIDDEN,
    LANES,
    LOST,
    MAFIA,
    NO_ROLES,
    PHASE,
    WON,
    Lanes,
    Rules,
    begin,
    count_won,
    deal,
    draw,
    empty_batch,
    gather,
    i32,
    mafia_have_won,
    play_without_roles,
    u32,
    whole_vectors,
)
from .plan import CopPlan, from_csv

NEVER = 2**62
COP = -1
"""The cop's place, one before the other players'."""
NOBODY = 2**24
"""A draw that is moved on by this, or by a small multiple, lands past the end of any row."""


class Tactics(NamedTuple):
    """A plan, as numbers."""

    rounds: int
    public: bool
    ripe: NDArray[np.uint16]
    """By day, mafia and found: ranges (first, end) of cleared players with whom to reveal."""
    lynch_found: bool
    fallback: int
    """The phase that follows the death of a hidden cop or of the cabal's majority."""


def count_wins(
    game: Village, plan: CopPlan, policy: str, stream: int, first: int, count: int
) -> int:
    tactics = Tactics(
        rounds=plan.reveal if isinstance(plan.reveal, int) else NEVER,
        public=plan.reveal == "public",
        ripe=_ripe(game, policy),
        lynch_found=plan.lynch_found,
        fallback=NO_ROLES if plan.play_on else LOST,
    )
    start = game.players, game.mafia, game.start == "night"
    rules = Rules.of(game)
    return _count_wins(empty_batch(), rules, tactics, start, np.uint64(stream), first, count)


@lru_cache(maxsize=1)
def _ripe(game: Village, policy: str) -> NDArray[np.uint16]:
    """The policy's rows, listed under each of their days. Unused places hold empty ranges."""
    if not (rows := from_csv(policy)):
        return np.zeros((0, 0, 0, 0, 2), np.uint16)
    mafia, found, fewest_alive, most_alive, fewest_cleared, most_cleared = np.array(rows).T
    first_day = (game.at_first_dawn - most_alive) // game.deaths_per_round
    days = (most_alive - fewest_alive) // game.deaths_per_round + 1
    row = np.repeat(np.arange(len(rows)), days)
    day = first_day[row] + _earlier_equals(row)
    shape = day.max() + 1, mafia.max() + 1, found.max() + 1
    place = _earlier_equals(np.ravel_multi_index((day, mafia[row], found[row]), shape))
    ripe = np.zeros((*shape, place.max() + 1, 2), np.uint16)
    ripe[day, mafia[row], found[row], place] = np.c_[fewest_cleared, most_cleared + 1][row]
    return ripe


def _earlier_equals(values: Any) -> NDArray[np.int64]:
    """For each value, how often it has occurred before.

    >>> _earlier_equals(np.array([7, 3, 7, 7, 3])).tolist()
    [0, 0, 1, 2, 1]
    """
    order, earlier = values.argsort(kind="stable"), np.empty(len(values), np.int64)
    earlier[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return earlier


@kernel
def _count_wins(
    lanes: Lanes,
    rules: Rules,
    tactics: Tactics,
    start: tuple[int, int, bool],
    stream: np.uint64,
    first: int,
    count: int,
) -> int:
    players, mafia, night_first = start
    wins = 0
    for game in range(first, first + count, LANES):
        deal(lanes, first + count - game, HIDDEN, players, mafia)
        _hide(lanes, begin(lanes, HIDDEN, stream, game), rules, tactics, players, night_first)
        _rule(lanes, begin(lanes, CABAL, stream, game), rules, tactics)
        play_without_roles(lanes, rules, stream, game)
        wins += count_won(lanes)
    return wins


@kernel
def _hide(
    lanes: Lanes, live: int, rules: Rules, tactics: Tactics, alive: int, night_first: bool
) -> None:
    """Play hidden rounds until each game is over, loses its cop, or comes to the reveal's dawn."""
    day = -1 if night_first else 0
    while live:
        if day == tactics.rounds:
            _reveal_from(lanes, live, 0)
            return
        if tactics.public and day >= alive // 2:
            _reveal_from(lanes, live, alive // 2 + 1)
        if 0 <= day < len(tactics.ripe):
            _reveal_where_ripe(lanes, live, tactics.ripe[day])
        lynches = int(day >= 0)
        _hidden_round(lanes, live, rules, i32(alive), i32(lynches), i32(tactics.fallback))
        day, alive = day + 1, alive - lynches - rules.kills
        if day % rules.stretch == 0:
            live = gather(lanes, live, HIDDEN)


@kernel
def _reveal_from(lanes: Lanes, live: int, fewest_cleared: int) -> None:
    for lane in range(live):
        if (lanes[PHASE + lane] == HIDDEN) & (lanes[CLEARED + lane] >= i32(fewest_cleared)):
            lanes[PHASE + lane] = CABAL


@kernel
def _reveal_where_ripe(lanes: Lanes, live: int, ripe: Any) -> None:
    for lane in range(live):
        mafia, found, cleared = lanes[MAFIA + lane], lanes[FOUND + lane], lanes[CLEARED + lane]
        if lanes[PHASE + lane] == HIDDEN and mafia < ripe.shape[0] and found < ripe.shape[1]:
            for nth in range(ripe.shape[2]):
                if (ripe[mafia, found, nth, 0] <= cleared) & (cleared < ripe[mafia, found, nth, 1]):
                    lanes[PHASE + lane] = CABAL


@kernel
def _hidden_round(
    lanes: Lanes, live: int, rules: Rules, alive: int, lynches: int, fallback: int
) -> None:
    """A step that the rules leave out, such as the lynch before a first night, hits nobody.

    So does each step of a game that has left this phase, as only `HIDDEN` is numbered 0.
    """
    at_dusk, kills = i32(alive - lynches), i32(rules.kills)
    first_lynched, first_killed = i32(COP if lynches else NOBODY), i32(COP if kills else NOBODY)
    too_many = i32((alive + rules.lead_to_win + 1) // 2)
    for lane in range(whole_vectors(live)):
        phase, mafia = lanes[PHASE + lane], lanes[MAFIA + lane]
        found, cleared = lanes[FOUND + lane], lanes[CLEARED + lane]
        absent, lost = i32(phase * NOBODY), mafia >= too_many

        lynched = i32(draw(lanes, lane, alive) + i32(absent + first_lynched))
        # Unsigned, a place before a group is far past it. The lists die with the cop.
        cleared = i32(cleared - i32(u32(lynched - mafia) < u32(cleared)))
        found = i32(found - i32(lynched < found))
        mafia = i32(mafia - i32(u32(lynched) < u32(mafia)))

        choices = i32(i32(at_dusk - 1) - i32(found + cleared))
        checked = i32(draw(lanes, lane, choices) + absent)
        is_mafia = i32(checked < i32(mafia - found))
        found = i32(found + is_mafia)
        cleared = i32(i32(cleared + i32(checked < choices)) - is_mafia)

        killed = i32(draw(lanes, lane, i32(at_dusk - mafia)) + i32(absent + first_killed))
        cleared = i32(cleared - i32(killed < cleared))

        after = fallback if i32(lynched | killed) < i32(0) else i32(HIDDEN)
        after = i32(WON) if mafia <= i32(rules.beaten_at) else after
        after = i32(LOST) if lost else after
        lanes[PHASE + lane] = after if phase == i32(HIDDEN) else phase
        lanes[ALIVE + lane] -= i32(lynches + kills) * i32(phase == i32(HIDDEN))
        lanes[MAFIA + lane], lanes[FOUND + lane], lanes[CLEARED + lane] = mafia, found, cleared


@kernel
def _rule(lanes: Lanes, live: int, rules: Rules, tactics: Tactics) -> None:
    """Lynch the cop, then play until each game is over or its cabal is outvoted."""
    kills, fallback = i32(rules.kills), i32(tactics.fallback)
    for lane in range(live):
        alive, mafia, cleared = lanes[ALIVE + lane], lanes[MAFIA + lane], lanes[CLEARED + lane]
        if mafia_have_won(rules, alive, mafia):
            lanes[PHASE + lane] = LOST
        killed = draw(lanes, lane, i32(alive - 1 - mafia)) < cleared
        lanes[ALIVE + lane], lanes[CLEARED + lane] = alive - 1 - kills, cleared - kills * killed
        lanes[FOUND + lane] *= tactics.lynch_found
    while live:
        for _ in range(rules.stretch):
            for lane in range(whole_vectors(live)):
                phase, alive, mafia = lanes[PHASE + lane], lanes[ALIVE + lane], lanes[MAFIA + lane]
                found, cleared = lanes[FOUND + lane], lanes[CLEARED + lane]
                outside = i32(alive - cleared)
                ruling, outvoted = phase == i32(CABAL), cleared <= mafia

                caught = (draw(lanes, lane, outside) < mafia) | (found > i32(0))
                left = i32(mafia - i32(caught))
                killed = draw(lanes, lane, i32(i32(alive - 1) - left)) < cleared

                # A majority stays one, as every lynch falls outside it.
                won = (left <= i32(rules.beaten_at)) | (cleared > outside)
                after = fallback if outvoted else i32(WON) if won else i32(CABAL)
                lanes[PHASE + lane] = after if ruling else phase
                plays = ruling & ~outvoted
                lanes[ALIVE + lane] = alive - plays * i32(1 + kills)
                lanes[MAFIA + lane] = mafia - (plays & caught)
                lanes[FOUND + lane] = found - 1
                lanes[CLEARED + lane] = i32(cleared - i32(kills & i32(killed)))
        live = gather(lanes, live, CABAL)
