"""The sampled twin of `cabal_script.town_win_chance`, one game at a time."""

import numpy as np

from ....jit import kernel
from ....splitmix import splitmix


@kernel
def count_wins(
    players: int, mafia: int, rounds: int, stream: np.uint64, first: int, count: int
) -> int:
    wins = 0
    for game in range(first, first + count):
        wins += _town_wins(players, mafia, rounds, splitmix(stream, game))
    return wins


@kernel
def _town_wins(alive: int, mafia: int, rounds: int, stream: np.uint64) -> bool:
    """A draw picks a place in a row: found and other mafia, cleared and other town, the cop."""
    found, cleared = 0, 0
    for _ in range(rounds):
        lynched = _draw(stream, alive, 0, alive)
        if alive <= 2 * mafia or lynched == alive - 1:
            return False
        if lynched < mafia:
            found, mafia = found - int(lynched < found), mafia - 1
        elif lynched < mafia + cleared:
            cleared -= 1
        choices = alive - 2 - found - cleared
        if choices == 0:
            return False
        if _draw(stream, alive, 1, choices) < mafia - found:
            found += 1
        else:
            cleared += 1
        killed = _draw(stream, alive, 2, alive - 1 - mafia)
        if killed == alive - 2 - mafia:
            return False
        cleared, alive = cleared - int(killed < cleared), alive - 2
    size, alive = rounds - found, alive - 1
    while size > mafia:
        if mafia == 0 or mafia == alive:
            return True
        if alive <= 2 * mafia:
            return False
        lynched = _draw(stream, alive, 0, alive)
        if lynched < mafia:
            mafia -= 1
        elif lynched < mafia + cleared:
            cleared -= 1
        if _draw(stream, alive, 1, alive - 1 - mafia) < cleared:
            cleared, size = cleared - 1, size - 1
        alive -= 2
    return False


@kernel
def _draw(stream: np.uint64, alive: int, step: int, count: int) -> int:
    """One of `count` players, for a step of the round that starts with `alive` of them."""
    return int((splitmix(stream, 3 * alive + step) >> np.uint64(11)) * 2.0**-53 * count)
