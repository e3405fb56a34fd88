"""Optimal play in Mafia with any roles and options: exact where that is quick, else bounds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from math import factorial, log10, prod
from operator import or_
from typing import NamedTuple, Self

import msgspec

from ..contract import Json, Refused, Task
from ..game import SEATS, Game
from ..position.history import state_of
from ..solver.budget import DEFAULT_BUDGET, Budget
from ..solver.large import Bounds
from ..solver.sizes import MOST_ESTIMATED_ACTIONS, Size
from ..solver.solve import Attempt, Equilibrium
from .position import MafiaPosition
from .roles import GOON, TOWNSPERSON, Role
from .rules import Mafia
from .strategies.no_roles import town_win_chance
from .village import Village

MOST_PLAYERS = 15
MOST_DEALS = 200_000
WORTH_A_TRY = 30_000_000
"""With a larger estimate of its actions, a game is not even tried exactly."""
FEW_PLAYERS, QUICKLY_EXACT = 9, 1_000_000
"""With more players and more actions, evil's histories fill gigabytes: a wide gap gets bounds."""


def equilibrium(village: Village, budget: Budget = DEFAULT_BUDGET) -> Task:
    if village.nightless and village.lynch == "optional":
        reason = "a town with roles could wait for ever in a nightless game"
        others = set(village.unsupported()) - {"lynch"}
        replace(village, position=None).require("optimal", *others, "wipe_out", lynch=reason)
    rules = {"game": "mafia", **msgspec.to_builtins(village)}
    if not village.position:
        rules.pop("position", None)
        return _cheapest(Mafia(village), rules, _Start.of(village), budget)
    position = MafiaPosition.of(village)
    return _cheapest(position, rules, _Start.at(position), budget)


class _Start(NamedTuple):
    """What the cost of solving a game depends on."""

    village: Village
    casts: Sequence[Counter[Role]]
    """The roles of those who may be there."""
    is_day: bool
    is_opening: bool = True

    @classmethod
    def of(cls, village: Village) -> Self:
        return cls(village, village.casts, village.start == "day")

    @classmethod
    def at(cls, position: MafiaPosition) -> Self:
        game, states = position.game, list(map(state_of, position.deals()))
        names = {tuple(sorted(player.role for player in state.seats)) for state in states}
        casts = [Counter(game.roles[name] for name in cast) for cast in names]
        return cls(game.village, casts, states[0].board.phase == "day", position.fit.is_opening)

    @property
    def players(self) -> int:
        return self.casts[0].total()

    @property
    def is_silent(self) -> bool:
        return self.village.start == "night" and not self.village.early_claims and self.is_opening


def _cheapest(game: Game, rules: Mapping[str, Json], start: _Start, budget: Budget) -> Task:
    size = _size(start)
    may_be_rough = budget.is_rough and FEW_PLAYERS < start.players <= MOST_PLAYERS
    if (
        start.players <= len(SEATS)
        and _is_well_estimated(start)
        and size.actions <= (QUICKLY_EXACT if may_be_rough else MOST_ESTIMATED_ACTIONS)
    ):
        return Equilibrium(game, rules, budget.iterations, size)
    _refuse_if_large(start)
    names_seats = start.village.may_have("track", "watch", "greet")
    bounds = Bounds(game, rules, budget, names_seats, _without_roles(start))
    if size.actions * _deals(start) > WORTH_A_TRY * 100 or size.actions > WORTH_A_TRY:
        return bounds
    if not start.is_opening:
        # The second half of the budget takes minutes, for little.
        half = Equilibrium(game, rules, budget.iterations, share=0.5)
        return half.or_grown(Attempt.grown(budget))
    return Equilibrium(game, rules, budget.iterations, Size(1, min(size.actions, 100_000)), bounds)


def _without_roles(start: _Start) -> Fraction:
    """What the town wins at this table with plain cards, or 0 if that says nothing of this game."""
    village = start.village
    if not start.is_opening or any(
        role.side in ("killer", "possessed") for role in village.possible_roles
    ):
        return Fraction(0)
    return town_win_chance(village, village.at_first_dawn, village.mafia)


def _refuse_if_large(start: _Start) -> None:
    setup = " ".join([f"game.players={start.village.players}", *start.village.role_keys()])
    if start.players > MOST_PLAYERS and not start.is_opening:
        raise Refused(
            f"{setup}: {start.players} players are alive in the position, and optimal play takes "
            f"at most {MOST_PLAYERS}"
        )
    if start.players > MOST_PLAYERS:
        raise Refused(
            f"{setup}: optimal play with roles or these options takes at most {MOST_PLAYERS} "
            "players. For more, task=simulate with strategy=random or strategy=cabal gives what "
            "that one strategy wins, which can be far less"
        )
    if (deals := _deals(start)) > MOST_DEALS:
        raise Refused(
            f"{setup}: the mafia must reckon with about {deals:,} deals, and optimal play takes "
            f"{MOST_DEALS:,}; leave out a role or some players"
        )


def _deals(start: _Start) -> int:
    """The ways to seat the town, and to aim its abilities before any claim."""
    deals = 0
    for cast in start.casts:
        town = {role: count for role, count in cast.items() if role.side == "town"}
        seatings = factorial(sum(town.values())) // prod(map(factorial, town.values()))
        aiming = sum(count for role, count in town.items() if role.ability != "none")
        deals += seatings * start.players ** (aiming if start.is_silent else 0)
    return deals


def _is_well_estimated(start: _Start) -> bool:
    """Whether it is like the setups that `_size` was fitted to."""
    village = start.village
    has_choices = village.vigilantes or village.roleblockers or village.self_shield
    is_plain = not village.serial_killers and not (start.is_silent and has_choices)
    return village.is_classic and is_plain and start.is_opening


def _size(start: _Start) -> Size:
    """Each night multiplies the actions by a power of the living, fitted to solved setups."""
    most = reduce(or_, start.casts, Counter[Role]())
    del most[TOWNSPERSON], most[GOON]
    abilities = Counter(role.ability for role in most.elements() if role.side == "town")
    evil = sum(count for role, count in most.items() if role.is_enemy and role.ability != "none")
    learners = sum(abilities[each] for each in ("check", "track", "watch", "greet", "potions"))
    savers = sum(abilities[each] for each in ("shield", "guard", "jail", "block", "potions"))
    first_night = min(start.players, len(SEATS)) - start.is_day
    any_night = range(first_night, 3, -1)
    usual_nights = any_night[::2]  # A save makes the others possible.
    by_usual = 0.4 + 1.3 * learners + abilities["attack"] + evil
    by_any = 1.15 * savers + 0.5 * abilities["attack"]
    digits = by_usual * log10(prod(usual_nights)) + by_any * log10(prod(any_night))
    if start.village.lynch == "optional":  # Skips and saves together repeat even the last nights.
        digits += 1 + 0.9 * savers * log10(prod(range(first_night + 1, 2, -1)))
    mafia = max(sum(cast[role] for role in cast if role.side == "mafia") for cast in start.casts)
    digits *= 0.45 if mafia == 1 else 1 + 0.1 * (mafia - 2)
    return Size(1, round(2.3 * 10 ** min(digits, 99)))
