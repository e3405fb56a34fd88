"""Optimal play in Mafia with any roles and options: exact where that is quick, else bounds."""

from collections import Counter
from functools import reduce
from math import factorial, log10, prod
from operator import or_

import msgspec

from ..contract import Refused, Task
from ..game import SEATS
from ..solver.budget import DEFAULT_BUDGET, Budget
from ..solver.large import Bounds
from ..solver.sizes import MOST_ESTIMATED_ACTIONS, Size
from ..solver.solve import Equilibrium
from .rules import Mafia
from .village import Village

MOST_PLAYERS = 15
MOST_DEALS = 200_000
WORTH_A_TRY = 30_000_000
"""With a larger estimate of its actions, a game is not even tried exactly."""


def equilibrium(village: Village, budget: Budget = DEFAULT_BUDGET) -> Task:
    if village.nightless and village.lynch == "optional":
        reason = "a town with roles could wait for ever in a nightless game"
        others = set(village.unsupported()) - {"lynch"}
        village.require("optimal", *others, "wipe_out", lynch=reason)
    game, rules = Mafia(village), {"game": "mafia", **msgspec.to_builtins(village)}
    size = _size(village)
    if (
        village.players <= len(SEATS)
        and _is_well_estimated(village)
        and size.actions <= MOST_ESTIMATED_ACTIONS
    ):
        return Equilibrium(game, rules, budget.iterations, size)
    _refuse_if_large(village)
    bounds = Bounds(game, rules, budget, village.may_have("track", "watch", "greet"))
    if size.actions * _deals(village) > WORTH_A_TRY * 100 or size.actions > WORTH_A_TRY:
        return bounds
    return Equilibrium(game, rules, budget.iterations, Size(1, min(size.actions, 100_000)), bounds)


def _refuse_if_large(village: Village) -> None:
    setup = " ".join([f"game.players={village.players}", *village.role_keys()])
    if village.players > MOST_PLAYERS:
        raise Refused(
            f"{setup}: optimal play with roles or these options takes at most {MOST_PLAYERS} "
            "players. For more, task=simulate with strategy=random or strategy=cabal gives what "
            "that one strategy wins, which can be far less"
        )
    if (deals := _deals(village)) > MOST_DEALS:
        raise Refused(
            f"{setup}: the mafia must reckon with about {deals:,} deals, and optimal play takes "
            f"{MOST_DEALS:,}; leave out a role or some players"
        )


def _deals(village: Village) -> int:
    """The ways to seat the town, and to aim its abilities before any claim."""
    deals = 0
    for cast in village.casts:
        town = {role: count for role, count in cast.items() if role.side == "town"}
        seatings = factorial(sum(town.values())) // prod(map(factorial, town.values()))
        aiming = sum(count for role, count in town.items() if role.ability != "none")
        deals += seatings * village.players ** (aiming if _starts_in_silence(village) else 0)
    return deals


def _starts_in_silence(village: Village) -> bool:
    return village.start == "night" and not village.early_claims


def _is_well_estimated(village: Village) -> bool:
    """Whether it is like the setups that `_size` was fitted to."""
    has_choices = village.vigilantes or village.roleblockers or village.self_shield
    is_plain = not village.serial_killers and not (_starts_in_silence(village) and has_choices)
    return village.is_classic and is_plain


def _size(village: Village) -> Size:
    """Each night multiplies the actions by a power of the living, fitted to solved setups."""
    most = reduce(or_, village.special_cards)
    abilities = Counter(role.ability for role in most.elements() if role.side == "town")
    evil = sum(count for role, count in most.items() if role.is_enemy and role.ability != "none")
    learners = sum(abilities[each] for each in ("check", "track", "watch", "greet", "potions"))
    savers = sum(abilities[each] for each in ("shield", "guard", "jail", "block", "potions"))
    first_night = min(village.players, len(SEATS)) - (village.start == "day")
    any_night = range(first_night, 3, -1)
    usual_nights = any_night[::2]  # A save makes the others possible.
    by_usual = 0.4 + 1.3 * learners + abilities["attack"] + evil
    by_any = 1.15 * savers + 0.5 * abilities["attack"]
    digits = by_usual * log10(prod(usual_nights)) + by_any * log10(prod(any_night))
    if village.lynch == "optional":  # Skips and saves together repeat even the last nights.
        digits += 1 + 0.9 * savers * log10(prod(range(first_night + 1, 2, -1)))
    digits *= 0.45 if village.mafia == 1 else 1 + 0.1 * (village.mafia - 2)
    return Size(1, round(2.3 * 10 ** min(digits, 99)))
