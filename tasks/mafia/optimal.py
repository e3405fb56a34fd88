"""Optimal play in Mafia, by the cheapest method that gives the game's value."""

from ..contract import Refused, Task
from ..sampling import Sample
from ..solver.solve import DEFAULT_BUDGET, Budget
from . import mediated
from .rules import ROLES, Setup, Village
from .strategies import no_roles
from .strategies.balancing import fair_count


def solve(game: Village, task: Budget = DEFAULT_BUDGET) -> Task:
    if game.has_roles:
        return mediated.equilibrium(game, task.iterations)
    return no_roles.Solution(game, "game")


def simulate(game: Village, task: Sample, seed: int) -> Task:
    if game.has_roles:
        roles = " ".join(f"game.{role}={count}" for role in ROLES if (count := getattr(game, role)))
        raise Refused(
            f"{roles}: optimal play with roles is solved, and not sampled; use task=solve, "
            "task=balance without task.games, or another strategy such as strategy=cabal"
        )
    return no_roles.simulation(game, task, seed, "game")


def balance(game: Setup, task: Sample, seed: int) -> Task:
    search = fair_count(
        game, solve, lambda village, seed: simulate(village, task, seed), task, seed
    )
    if game.has_roles:
        for mafia in search.counts:  # The search may try any, so refuse a large one now.
            solve(game.with_mafia(mafia))
    return search
