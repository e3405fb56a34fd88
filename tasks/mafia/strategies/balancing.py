"""Balancing a setup of Mafia under any strategy."""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ...balance import PLAYERS, Balance
from ...contract import Impossible, Refused, Task, refuse_position
from ...sampling import Sample
from ..village import Setup, Village

MOST_PLAYERS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Gang(Setup):
    """Everything about a game but the number of players, which `balance_players` looks for."""

    players: int = field(default=MOST_PLAYERS, init=False)
    mafia: int = 2

    def among(self, players: int) -> Village:
        return replace(self.with_mafia(self.mafia), players=players)


def fair_table(
    game: Gang,
    solve: Callable[[Village], Task],
    simulate: Callable[[Village, int], Task],
    sample: Sample,
    seed: int,
) -> Balance:
    """The task `balance_players`, among the tables that can be played and are not too large."""

    def verdict(players: int) -> int:
        try:
            solve(game.among(players))
        except Refused as refusal:
            return -1 if isinstance(refusal, Impossible) else 1
        return 0

    refuse_position(game.position, "task=balance_players")
    if game.mafia < (least := game.mafia_counts().start):
        raise Impossible(f"game.mafia={game.mafia}: these rules and roles need at least {least}")
    game.among(MOST_PLAYERS)  # What no table allows is refused here.
    fewest, end = (bisect(range(MOST_PLAYERS), each, key=verdict) for each in (-1, 0))
    try:
        solve(game.among(fewest))
    except Refused as refusal:
        raise Refused(f"game.mafia={game.mafia} needs {fewest} players, but {refusal}") from None
    return Balance(
        counts=range(fewest, end),
        solve=lambda players: solve(game.among(players)),
        simulate=lambda players, seed: simulate(game.among(players), seed),
        sample=sample,
        seed=seed,
        of=PLAYERS,
    )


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
