"""Balancing a setup of Mafia under any strategy."""

from collections.abc import Callable

from ...balance import Balance
from ...contract import Impossible, Task, refuse_position
from ...sampling import Sample
from ..village import Setup, Village


def fair_count(
    game: Setup,
    solve: Callable[[Village], Task],
    simulate: Callable[[Village, int], Task],
    sample: Sample,
    seed: int,
    *,
    limit_depends_on_mafia: bool = False,
) -> Balance:
    """The task `balance`, from a strategy's way to solve a village and to simulate it by seed.

    The search may try any count, so if the solver could refuse some, it is asked about all at once.
    """
    refuse_position(game.position, "task=balance")
    if not (counts := game.mafia_counts()):
        roles = "".join(f", {key}" for key in game.role_keys())
        raise Impossible(
            f"game.players={game.players}{roles}: no number of mafia leaves a game to play; "
            "add players"
        )
    search = Balance(
        counts=counts,
        solve=lambda mafia: solve(game.with_mafia(mafia)),
        simulate=lambda mafia, seed: simulate(game.with_mafia(mafia), seed),
        sample=sample,
        seed=seed,
    )
    if limit_depends_on_mafia and not search.simulated:
        for mafia in counts:
            search.solve(mafia)
    return search
