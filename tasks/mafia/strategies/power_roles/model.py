"""The rules and the town's strategy for any mix of roles, on players who have no names.

A player is an integer: his night action and some flags. Every choice is a uniform draw from a pool
of such players. The exact solver follows each draw and the kernel samples one, and both ask the
functions here what to draw and what follows.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ....jit import shared
from ...parameters import skips_lynch
from .match import RoleMatch

ABILITIES = ("none", "block", "check", "attack", "shield")
"""Those that are implemented here, in the order in which they act."""
BLOCK, CHECK, ATTACK, SHIELD = range(1, len(ABILITIES))
ACTION = 0b111
MAFIA = 1 << 3
HOSTILE = 1 << 4
"""A mafioso or a serial killer."""
CLEARED = 1 << 5
"""On the revealed list as town, and so in the cabal."""
FOUND = 1 << 6
"""On the revealed list as not town."""
CLAIMANT = 1 << 7
"""The cop who has revealed."""

# The stages of a game. Town lynches by lot while HIDDEN or OPEN, and not at all while RESTING.
HIDDEN, CLAIMED, CABAL, OPEN, RESTING, WON, LOST = range(7)


class Rules(NamedTuple):
    """The house rules and the strategy's switches, in a form that a kernel can take."""

    first_stage: int
    starts_at_night: bool
    nightless: bool
    beaten_at: int
    lead_to_win: int
    skips_when_even: bool
    skips_when_odd: bool
    self_shield: bool
    repeat_shield: bool
    lynch_found: bool
    play_on: bool
    hold_fire: bool


class Census(NamedTuple):
    """Counts of the living."""

    alive: int
    mafia: int
    hostile: int
    cops: int
    gunmen: int
    cleared: int
    found: int
    claimants: int


NO_ONE = Census(0, 0, 0, 0, 0, 0, 0, 0)


def rules_of(match: RoleMatch) -> Rules:
    game = match.game
    return Rules(
        first_stage=HIDDEN if match.has_cabal else OPEN,
        starts_at_night=game.start == "night",
        nightless=game.nightless,
        beaten_at=game.beaten_at,
        lead_to_win=game.lead_to_win,
        skips_when_even=skips_lynch(game, alive=4),
        skips_when_odd=skips_lynch(game, alive=5),
        self_shield=game.self_shield,
        repeat_shield=game.repeat_shield,
        lynch_found=match.lynch_found,
        play_on=match.play_on,
        hold_fire=match.hold_fire,
    )


def deal(match: RoleMatch) -> list[int]:
    """Those who act at night come first, in the order of their actions."""
    flags = {"town": 0, "mafia": MAFIA | HOSTILE, "killer": HOSTILE}
    idle = (ATTACK, SHIELD) if match.game.nightless else ()
    players = []
    for role in sorted(match.cast, key=lambda role: ABILITIES.index(role.ability)):
        action = ABILITIES.index(role.ability)
        players += [flags[role.side] | (0 if action in idle else action)] * match.cast[role]
    return sorted(players, key=lambda player: player & ACTION == 0)


def census_of(players: Sequence[int]) -> Census:
    census = NO_ONE
    for player in set(players):
        census = counted(census, player, players.count(player))
    return census


@shared
def counted(census: Census, player: int, count: int) -> Census:
    """The census with `count` more of this player."""
    return Census(
        census.alive + count,
        census.mafia + count * (player & MAFIA != 0),
        census.hostile + count * (player & HOSTILE != 0),
        census.cops + count * (player & ACTION == CHECK),
        census.gunmen + count * (player & ACTION == ATTACK),
        census.cleared + count * (player & CLEARED != 0),
        census.found + count * (player & FOUND != 0),
        census.claimants + count * (player & CLAIMANT != 0),
    )


@shared
def at_dawn(rules: Rules, stage: int, census: Census, reveal_is_due: bool) -> int:
    """The stage in which the day is played."""
    if 2 * max(census.mafia, census.hostile - census.mafia) >= census.alive + rules.lead_to_win:
        return LOST
    if stage == HIDDEN and reveal_is_due:
        return CLAIMED
    if stage == CABAL and census.cleared <= census.hostile:
        stage = OPEN if rules.play_on else LOST
    skips = rules.skips_when_odd if census.alive % 2 else rules.skips_when_even
    if stage == OPEN and skips and not census.gunmen:
        return RESTING
    return OPEN if stage == RESTING else stage


@shared
def after_deaths(rules: Rules, stage: int, census: Census) -> int:
    if census.hostile == census.alive:
        return LOST
    if census.hostile == census.mafia <= rules.beaten_at:
        return WON
    if stage == CLAIMED and not census.claimants:
        return CABAL
    if stage == HIDDEN and not census.cops:
        return OPEN if rules.play_on else LOST
    return stage


@shared
def listed(player: int) -> int:
    """A player whom the revealing cop has checked."""
    return player | (FOUND if player & HOSTILE else CLEARED)


@shared
def lynch_pool(rules: Rules, stage: int, census: Census) -> tuple[int, int]:
    """A pool is a flag to prefer, if any player left in it has that flag, and flags to avoid."""
    if stage == CLAIMED:
        return CLAIMANT, 0
    if stage == CABAL:
        return FOUND if rules.lynch_found and census.found else 0, CLEARED
    return 0, 0


@shared
def acts(rules: Rules, stage: int, actor: int) -> bool:
    """Whether a player who has a night action uses it."""
    if actor & ACTION == CHECK:
        return stage == HIDDEN
    if actor & (ACTION | HOSTILE) == ATTACK and rules.hold_fire:
        return stage >= OPEN or _in_cabal(stage, actor)
    return True


@shared
def target_pool(rules: Rules, stage: int, census: Census, actor: int) -> tuple[int, int]:
    if actor & MAFIA:
        return 0, MAFIA
    if _in_cabal(stage, actor) and actor & ACTION == SHIELD:
        return CLEARED, 0
    if _in_cabal(stage, actor) and actor & ACTION == ATTACK:
        return lynch_pool(rules, stage, census)
    return 0, 0


@shared
def may_target_himself(rules: Rules, actor: int) -> bool:
    return actor & ACTION == SHIELD and rules.self_shield


@shared
def must_change_target(rules: Rules, actor: int) -> bool:
    return actor & ACTION == SHIELD and not rules.repeat_shield


@shared
def _in_cabal(stage: int, player: int) -> bool:
    return stage == CABAL and player & CLEARED != 0
