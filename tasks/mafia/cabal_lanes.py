"""The sampled twin of `cabal.exact.ExactGame`, in the vector lanes of `lanes`.

A draw picks a place in a row of players: found mafia, unchecked mafia, the cleared, the rest of
town, and last the cop. Groups that the draw excludes are left out of the row.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit import inlined, kernel
from .cabal.plan import Plan, from_csv
from .lanes import (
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
    mafia_have_won,
    play_without_roles,
    u32,
    whole_vectors,
)
from .rules import Village

NEVER = 2**31


class Tactics(NamedTuple):
    """A plan, as numbers."""

    rounds: int
    public: bool
    ripe: NDArray[np.uint16]
    """By day, mafia and found: ranges (first, end) of cleared players with whom to reveal."""
    lynch_found: bool
    fallback: int
    """The phase that follows the death of a hidden cop or of the cabal's majority."""


def count_wins(game: Village, plan: Plan, policy: str, stream: int, first: int, count: int) -> int:
    tactics = Tactics(
        rounds=min(plan.reveal, NEVER) if isinstance(plan.reveal, int) else NEVER,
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
    if not (rows := from_csv(policy)):
        return np.zeros((0, 0, 0, 0, 2), np.uint16)
    mafia, found, fewest_alive, most_alive, fewest, most = np.array(rows).T
    first_day, last_day = (
        game.at_first_dawn - np.array([most_alive, fewest_alive])
    ) // game.deaths_per_round
    days = last_day + 1 - first_day
    row = np.repeat(np.arange(len(rows)), days)
    day = first_day[row] + np.arange(len(row)) - (days.cumsum() - days)[row]
    shape = day.max() + 1, mafia.max() + 1, found.max() + 1
    state = np.ravel_multi_index((day, mafia[row], found[row]), shape)
    order = state.argsort(kind="stable")
    state, row = state[order], row[order]
    nth = np.arange(len(state)) - np.searchsorted(state, state)
    ripe = np.zeros((np.prod(shape), nth.max() + 1, 2), np.uint16)
    ripe[state, nth] = np.stack([fewest[row], most[row] + 1], axis=1)
    return ripe.reshape(*shape, -1, 2)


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
        needed = 0 if day == tactics.rounds else alive // 2 + 1 if tactics.public else NEVER
        if 0 <= day < len(tactics.ripe):
            _reveal_where_ripe(lanes, live, tactics.ripe[day], alive)
        lynches = int(day >= 0)
        _hidden_round(
            lanes, live, rules, u32(alive), u32(lynches), u32(needed), u32(tactics.fallback)
        )
        day, alive = day + 1, alive - lynches - rules.kills
        if day % rules.stretch == 0 or day > tactics.rounds:
            live = gather(lanes, live, HIDDEN)


@inlined
def _reveal_where_ripe(lanes: Lanes, live: int, ripe: Any, alive: int) -> None:
    for lane in range(live):
        mafia, found, cleared = lanes[MAFIA + lane], lanes[FOUND + lane], lanes[CLEARED + lane]
        if lanes[PHASE + lane] == HIDDEN and mafia < ripe.shape[0] and found < ripe.shape[1]:
            for nth in range(ripe.shape[2]):
                if (ripe[mafia, found, nth, 0] <= cleared) & (cleared < ripe[mafia, found, nth, 1]):
                    lanes[PHASE + lane] = CABAL


@kernel
def _hidden_round(
    lanes: Lanes, live: int, rules: Rules, alive: int, lynches: int, needed: int, fallback: int
) -> None:
    """A cop with `needed` cleared players reveals. A first night comes with no lynch."""
    at_dusk, kills = u32(alive - lynches), u32(rules.kills)
    for lane in range(whole_vectors(live)):
        phase, mafia = lanes[PHASE + lane], lanes[MAFIA + lane]
        found, cleared = lanes[FOUND + lane], lanes[CLEARED + lane]
        phase = u32(CABAL) if (phase == u32(HIDDEN)) & (cleared >= needed) else phase
        hiding = phase == u32(HIDDEN)
        lost = mafia_have_won(rules, alive, mafia)

        lynched = u32(draw(lanes, lane, alive) | u32(lynches - 1))
        cleared = u32(cleared - u32(u32(lynched - mafia) < cleared))
        found, mafia = u32(found - u32(lynched < found)), u32(mafia - u32(lynched < mafia))

        choices = u32(u32(at_dusk - 1) - u32(found + cleared))
        is_mafia = u32(draw(lanes, lane, choices) < u32(mafia - found))
        found = u32(found + is_mafia)
        cleared = u32(u32(cleared + min(choices, u32(1))) - is_mafia)

        town = u32(at_dusk - mafia)
        killed = u32(draw(lanes, lane, town) | u32(kills - 1))
        cleared = u32(cleared - u32(killed < cleared))

        cop_dead = (lynched == u32(alive - 1)) | ((killed == u32(town - 1)) & (kills > 0))
        after = fallback if cop_dead else u32(HIDDEN)
        after = u32(WON) if mafia <= u32(rules.beaten_at) else after
        after = u32(LOST) if lost else after
        lanes[PHASE + lane] = after if hiding else phase
        if hiding:
            lanes[ALIVE + lane], lanes[MAFIA + lane] = u32(at_dusk - kills), mafia
            lanes[FOUND + lane], lanes[CLEARED + lane] = found, cleared


@kernel
def _rule(lanes: Lanes, live: int, rules: Rules, tactics: Tactics) -> None:
    """Lynch the cop, then play until each game is over or its cabal is outvoted."""
    kills, fallback = u32(rules.kills), u32(tactics.fallback)
    for lane in range(live):
        alive, mafia, cleared = lanes[ALIVE + lane], lanes[MAFIA + lane], lanes[CLEARED + lane]
        if mafia_have_won(rules, alive, mafia):
            lanes[PHASE + lane] = LOST
        killed = draw(lanes, lane, u32(alive - 1 - mafia)) < cleared
        lanes[ALIVE + lane], lanes[CLEARED + lane] = alive - 1 - kills, cleared - kills * killed
        lanes[FOUND + lane] *= tactics.lynch_found
    while live:
        for _ in range(rules.stretch):
            for lane in range(whole_vectors(live)):
                phase, alive, mafia = lanes[PHASE + lane], lanes[ALIVE + lane], lanes[MAFIA + lane]
                found, cleared = lanes[FOUND + lane], lanes[CLEARED + lane]
                outside = u32(alive - cleared)
                ruling, outvoted = phase == u32(CABAL), cleared <= mafia

                caught = (draw(lanes, lane, outside) < mafia) | (found > u32(0))
                left = u32(mafia - u32(caught))
                killed = draw(lanes, lane, u32(u32(alive - 1) - left)) < cleared

                # A majority stays one, as every lynch falls outside it.
                won = (left <= u32(rules.beaten_at)) | (cleared > outside)
                after = fallback if outvoted else u32(WON) if won else u32(CABAL)
                lanes[PHASE + lane] = after if ruling else phase
                if ruling & ~outvoted:
                    lanes[ALIVE + lane], lanes[MAFIA + lane] = u32(alive - u32(1 + kills)), left
                lanes[FOUND + lane] = u32(found - min(found, u32(1)))
                lanes[CLEARED + lane] = u32(cleared - u32(kills & u32(killed)))
        live = gather(lanes, live, CABAL)
