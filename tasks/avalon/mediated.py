"""Optimal play in Avalon with any roles, as a task."""

from dataclasses import replace

from ..contract import Refused, typed
from ..solver.budget import DEFAULT_BUDGET, Budget
from ..solver.sizes import MOST_ESTIMATED_ACTIONS, MOST_PROFILES
from ..solver.solve import Equilibrium
from .effort import attempts_for, size_of
from .game import Avalon
from .lady_bounds import with_lady
from .reduction import SIX_PLAYER_STAGES, reduced
from .rules import OFFICIAL, Table


def equilibrium(table: Table, budget: Budget = DEFAULT_BUDGET) -> Equilibrium:
    if table.lady:
        return with_lady(table, budget, equilibrium(replace(table, lady=False), budget))
    game = reduced(table)
    _refuse_if_large(table, game)
    rules = {key: getattr(table, key) for key in ("players", "evil", "quests", "fails", "roles")}
    attempts = attempts_for(game, budget)
    return Equilibrium(game, {"game": "avalon", **rules}, budget.iterations, attempts=attempts)


def ceiling(table: Table, budget: Budget = DEFAULT_BUDGET) -> Equilibrium:
    """An upper bound alone, which is far quicker: evil tells one lie, or two without Morgana."""
    both = equilibrium(table, budget)
    if (upper := both.attempts[-1]).proves != "high":
        most_liars = 1 if "morgana" in table.roles else 2
        upper = replace(upper, proves="high", bare=(), slack=0, most_liars=most_liars)
    return replace(both, attempts=(upper,))


def _refuse_if_large(table: Table, game: Avalon) -> None:
    size = size_of(game)
    setup = f"game.players={table.players} game.roles={typed(table.roles)}"
    if len(game.stages) > len(SIX_PLAYER_STAGES):
        setup += f" game.quests={typed(table.quests)}, which do not reduce to three guesses"
    limits = [(size.actions, MOST_ESTIMATED_ACTIONS, "choices for the good side")]
    if table.players not in OFFICIAL:
        limits.append((size.profiles, MOST_PROFILES, "kinds of opening reports"))
    for count, most, what in limits:
        if count > most:
            about = f"about {count:.1e}" if count < 1e15 else "over 1e+15"
            raise Refused(
                f"{setup}: too large for strategy=optimal, with {about} {what} where the limit is "
                f"{most:.1e}. strategy=three_guesses gives only a lower bound, which makes no use "
                "of the roles and can be far below the value"
            )
