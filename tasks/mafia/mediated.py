"""Optimal play in Mafia with any roles and options, as a task."""

from collections import Counter
from functools import reduce
from math import log10, prod
from operator import or_

import msgspec

from ..contract import Refused
from ..game import SEATS
from ..solver.sizes import Size, refuse_if_large
from ..solver.solve import ITERATIONS, Equilibrium
from .rules import Mafia
from .village import Village


def equilibrium(village: Village, iterations: int = ITERATIONS) -> Equilibrium:
    if village.nightless and village.lynch == "optional":
        reason = "a town with roles could wait for ever in a nightless game"
        village.require(
            "optimal", *set(village.unsupported()) - {"lynch"}, "wipe_out", lynch=reason
        )
    setup = " ".join(
        [f"game.players={village.players} game.mafia={village.mafia}", *village.role_keys()]
    )
    if village.players > len(SEATS):
        raise Refused(f"{setup}: too large for strategy=optimal")
    size = _size(village)
    refuse_if_large(size, setup, "strategy=random, whose town ignores its roles")
    rules = {"game": "mafia", **msgspec.to_builtins(village)}
    return Equilibrium(Mafia(village), rules, iterations, size)


def _size(village: Village) -> Size:
    """Each night multiplies the actions by a power of the living, fitted to solved setups."""
    most = reduce(or_, village.special_cards)
    abilities = Counter(role.ability for role in most.elements() if role.side == "town")
    evil = sum(count for role, count in most.items() if role.is_enemy and role.ability != "none")
    learners = sum(abilities[each] for each in ("check", "track", "watch", "greet", "potions"))
    savers = sum(abilities[each] for each in ("shield", "guard", "jail", "block", "potions"))
    first_night = village.players - (village.start == "day")
    any_night = range(first_night, 3, -1)
    usual_nights = any_night[::2]  # A save makes the others possible.
    by_usual = 0.4 + 1.3 * learners + abilities["attack"] + evil
    by_any = 1.15 * savers + 0.5 * abilities["attack"]
    digits = by_usual * log10(prod(usual_nights)) + by_any * log10(prod(any_night))
    if village.lynch == "optional":  # Skips and saves together repeat even the last nights.
        digits += 1 + 0.9 * savers * log10(prod(range(first_night + 1, 2, -1)))
    digits *= 0.45 if village.mafia == 1 else 1 + 0.1 * (village.mafia - 2)
    return Size(1, round(2.3 * 10 ** min(digits, 99)))
