"""What the one-cop strategies refuse."""

from ...contract import Refused
from ..rules import Setup

MOST_PLAYERS_TO_SIMULATE = 1_000_000


def require_one_cop(game: Setup, strategy: str) -> None:
    if game.cops != 1:
        raise Refused(f"game.cops={game.cops}: strategy={strategy} needs one cop; set game.cops=1")


def check_size(game: Setup, most_players: int | None = None, what: str = "") -> None:
    """Refuse a game too large for `what`, or by default too large to simulate."""
    if game.players > MOST_PLAYERS_TO_SIMULATE:
        raise Refused(
            f"game.players={game.players}: task=simulate takes at most "
            f"{MOST_PLAYERS_TO_SIMULATE:,} players with a cop, and task=solve fewer"
        )
    if most_players and game.players > most_players:
        raise Refused(
            f"game.players={game.players}: {what} for at most {most_players:,} players; "
            "use task=simulate, or task=balance with task.games"
        )
