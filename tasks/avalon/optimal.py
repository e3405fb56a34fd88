"""`strategy=optimal` for Avalon and The Resistance: the method that gives the game's value."""

from ..contract import Refused, Task
from . import three_guesses, whispering
from .claims.games import match_for
from .guesses import flaw_in_reduction
from .options import Play, Prove, Simulate
from .rules import Table, listed


def solve(game: Table) -> Task:
    if not game.roles:
        _require_reduction(game)
        return three_guesses.ThreeGuesses(game, value_of="game")
    _require_whispering(game)
    return whispering.Value(whispering.theorem(game))


def prove(game: Table, task: Prove) -> Task:
    _require_whispering(game)
    return whispering.theorem(game, task)


def simulate(game: Table, task: Simulate, seed: int) -> Task:
    if not game.roles:
        _require_reduction(game)
        return three_guesses.simulate(game, task, seed)
    _require_whispering(game)
    return whispering.Games(match_for(game, task, secrets=None), task, seed)


def play(game: Table, task: Play, seed: int) -> Task:
    if not game.roles:
        _require_reduction(game)
        return three_guesses.play(game, task, seed)
    _require_whispering(game)
    return whispering.Games(match_for(game, task, secrets=None), task, seed)


def _require_reduction(game: Table) -> None:
    if flaw := flaw_in_reduction(game):
        raise Refused(f"{flaw}; strategy=three_guesses gives a chance that good is sure of")


def _require_whispering(game: Table) -> None:
    if not whispering.applies(game):
        raise Refused(
            f"game.roles={listed(game.roles)} game.talk={game.talk}: this needs a merlin who sees "
            "every evil player and may whisper; try task=solve strategy=three_guesses"
        )
