"""Words for the end of a game. The rules have decided it by then."""

from collections import Counter
from collections.abc import Sequence

from ..roles import Role
from ..rules import Mafia
from .events import End
from .wording import spoken


def town_wins(game: Mafia, living: Sequence[Role], lynched: Role | None) -> End:
    enemies = [role.side for role in living if role.is_enemy]
    if not enemies:
        return End("town", "no enemy is left")
    if lynched and lynched.death == "town_wins_if_lynched":
        return End("town", f"it has lynched the {spoken(lynched)}")
    if "killer" not in enemies and game.village.mafia_have_lost(len(enemies)):
        return End("town", "the last mafioso gives up")
    return End("town", f"it has lynched {game.village.lynches_to_win} of the mafia")


def town_loses_at_dawn(game: Mafia, living: Sequence[Role]) -> End:
    winner = game.winner_at_dawn(living)
    count = sum(role.side == winner for role in living)
    if game.village.mafia_have_won(len(living), count):
        return End(winner, f"they are {count} of the {len(living)} living")
    return End(winner, "the town has lost all its plain cards or all its roles")


def town_dies_out(living: Sequence[Role]) -> End:
    """The table calls the larger of its enemies the winner."""
    alive = Counter(role.side for role in living)
    larger = "mafia" if alive["mafia"] > alive["killer"] else "killer"
    return End(None if alive["mafia"] == alive["killer"] else larger, "nobody of the town is left")
