"""Finding a good reveal day by simulation, where the game is too large to solve."""

from ....contract import Round, Rounds
from .match import RoleMatch
from .shards import RoleGames, Trial

DAYS = 16
"""How many are tried at once."""
FIRST_SECONDS = 0.02
"""What each of them gets at first."""
FEWEST_GAMES = 250


def best_day(match: RoleMatch) -> Rounds[int]:
    """Try days over the whole game, closer together early on, and then around the winner."""
    last = match.game.players // match.game.deaths_per_round
    coarse = sorted({last * step**2 // (DAYS - 1) ** 2 for step in range(DAYS)})
    at = coarse.index(winner := (yield from _knock_out(match, coarse)))
    early, late = coarse[max(at - 1, 0)], coarse[min(at + 1, len(coarse) - 1)]
    fine = {early + (late - early) * step // DAYS for step in range(1, DAYS)}
    return (yield from _knock_out(match, sorted({winner, *fine})))


def _knock_out(match: RoleMatch, days: list[int]) -> Rounds[int]:
    """Successive halving (Karnin, Koren and Somekh, 2013): the better half get twice the games."""
    games = max(FEWEST_GAMES, int(FIRST_SECONDS / RoleGames(match, 0).seconds_per_game()))
    wins, played = dict.fromkeys(days, 0), 0
    while len(days) > 1:
        won = yield Round([Trial(RoleGames(match, day), played, games) for day in days])
        for day, count in zip(days, won, strict=True):
            wins[day] += count
        days = sorted(days, key=lambda day: (-wins[day], day))[: (len(days) + 1) // 2]
        played, games = played + games, 2 * games
    return days[0]
