"""`strategy=public_cabal`: a lone cop, and no secret messages."""

from ...contract import Refused, Task
from ..parameters import Against, PublicCabal, Simulate
from ..village import Setup, Village
from . import lineup, one_cop
from .balancing import fair_count


def solve(game: Village, strategy: PublicCabal, task: Against) -> Task:
    if task.opponent not in (None, "random"):
        raise Refused(
            f"task.opponent={task.opponent}: strategy=public_cabal is solved against random mafia "
            "only; task=simulate plays it against false_claim, defect or rig"
        )
    return one_cop.solve(game, strategy)


def simulate(game: Village, strategy: PublicCabal, task: Simulate, seed: int) -> Task:
    if task.opponent is None or task.opponent == "random":
        return one_cop.simulate(game, strategy, task, seed)
    return lineup.simulation(game, strategy, task, seed)


def balance(game: Setup, strategy: PublicCabal, task: Simulate, seed: int) -> Task:
    return fair_count(
        game,
        lambda village: solve(village, strategy, task),
        lambda village, seed: simulate(village, strategy, task, seed),
        task,
        seed,
        # With night kills, the fair count is a multiple of the players' root, and far below it.
        limit_depends_on_mafia=game.nightless,
    )
