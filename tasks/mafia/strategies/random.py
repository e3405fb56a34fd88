"""The strategy `random`: town lynches uniformly, whatever its power roles know."""

from ...contract import Task
from ..parameters import Against, Simulate
from ..village import OPTIONS, Setup, Village
from . import lineup, no_roles, power_roles
from .balancing import fair_count


def solve(game: Village, task: Against) -> Task:
    if game.unsupported(*OPTIONS) or task.opponent not in (None, "random", "any"):
        if not game.is_classic:
            lineup.refuse_to_solve(game, None, task.opponent)
        return power_roles.solve(game, None, task)
    return no_roles.Solution(game, "strategy")


def simulate(game: Village, task: Simulate, seed: int) -> Task:
    if game.unsupported(*OPTIONS) or task.opponent not in (None, "random", "any"):
        method = power_roles.simulate if game.is_classic else lineup.simulation
        return method(game, None, task, seed)
    return no_roles.simulation(game, task, seed, "strategy")


def balance(game: Setup, task: Simulate, seed: int) -> Task:
    return fair_count(
        game,
        lambda village: solve(village, task),
        lambda village, seed: simulate(village, task, seed),
        task,
        seed,
        limit_depends_on_mafia=game.has_roles,
    )
