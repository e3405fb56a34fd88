"""What the one-cop strategies refuse."""

from ....contract import Refused
from ...village import Setup

MOST_PLAYERS_TO_SIMULATE = 1_000_000
SIMULATE = "use task=simulate, or task=balance with task.games"


def require_one_cop(game: Setup, strategy: str) -> None:
    if game.cops != 1:
        raise Refused(f"game.cops={game.cops}: strategy={strategy} needs one cop; set game.cops=1")


def check_playable(game: Setup) -> None:
    if game.players > MOST_PLAYERS_TO_SIMULATE:
        raise Refused(
            f"game.players={game.players}: task=simulate takes at most "
            f"{MOST_PLAYERS_TO_SIMULATE:,} players with a cop, and task=solve fewer"
        )


def check_solvable(game: Setup, most_players: int, what: str, remedy: str = SIMULATE) -> None:
    check_playable(game)  # Or else the remedy would be refused in turn.
    if game.players > most_players:
        raise Refused(
            f"game.players={game.players}: {what} is solved for at most {most_players:,} players; "
            f"{remedy}"
        )
