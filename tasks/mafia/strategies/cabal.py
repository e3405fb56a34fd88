"""`strategy=cabal`: a lone cop has solvers of his own; then come `power_roles` and the referee."""

from functools import partial

from ...contract import Task
from ..cards import COUNTED
from ..parameters import Against, Cabal, Simulate
from ..village import Setup, Village
from . import lineup, one_cop, power_roles
from .balancing import fair_count


def solve(game: Village, strategy: Cabal, task: Against) -> Task:
    if not game.is_classic:
        lineup.refuse_to_solve(game, strategy, task.opponent)
    if _goes_beyond_one_cop(game, task.opponent):
        return power_roles.solve(game, strategy, task)
    return one_cop.solve(game, strategy)


def simulate(game: Village, strategy: Cabal, task: Simulate, seed: int) -> Task:
    if not game.is_classic:
        games = partial(lineup.simulation, game, task=task, seed=seed)
        return power_roles.with_reveal_day(game, strategy, games)
    method = power_roles if _goes_beyond_one_cop(game, task.opponent) else one_cop
    return method.simulate(game, strategy, task, seed)


def balance(game: Setup, strategy: Cabal, task: Simulate, seed: int) -> Task:
    return fair_count(
        game,
        lambda village: solve(village, strategy, task),
        lambda village, seed: simulate(village, strategy, task, seed),
        task,
        seed,
        limit_depends_on_mafia=_goes_beyond_one_cop(game, task.opponent),
    )


def _goes_beyond_one_cop(game: Setup, opponent: str | None) -> bool:
    roles = sum(getattr(game, role) for role in COUNTED)
    return game.cops > 0 and (roles > 1 or opponent not in (None, "random"))
