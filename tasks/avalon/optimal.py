"""`strategy=optimal` for Avalon and The Resistance: the method that gives the game's value."""

from contextlib import suppress
from dataclasses import dataclass, fields, replace

from ..contract import Refused, Result, Rounds, Task, typed
from ..sheets.task import Explained
from ..solver.budget import DEFAULT_BUDGET, ITERATIONS, Budget
from . import mediated
from .guesses import flaw_in_reduction
from .options import Play, Prove, Simulate
from .reduction import reduced
from .rules import Table
from .strategies import three_guesses, whispering
from .strategies.whispering.games import match_for
from .talk import optimal as in_public
from .wording import AvalonWording


def solve(game: Table, task: Budget = DEFAULT_BUDGET) -> Task:
    """Only the mediator spends iterations, so the other methods keep within any budget."""
    if _is_public(game):
        return in_public.solve(game)
    if game.lady:
        return _explained(game, task.iterations)
    if not game.roles and not flaw_in_reduction(game):
        return three_guesses.ThreeGuesses(game, value_of="game")
    if not whispering.applies(game):
        return _explained(game, task.iterations)
    by_claims = whispering.Value(whispering.theorem(game))
    with suppress(Refused):
        return ClaimsFirst(by_claims, _explained(game, task.iterations))
    return by_claims


def _explained(game: Table, iterations: int = ITERATIONS) -> Task:
    return Explained(mediated.equilibrium(game, iterations), reduced(game), AvalonWording())


@dataclass(frozen=True)
class ClaimsFirst:
    """Where a board is open the claim game gives only bounds, and the mediator the value."""

    by_claims: Task
    by_mediator: Task

    def rounds(self) -> Rounds[Result]:
        bounds = yield from self.by_claims.rounds()
        if bounds.chance is not None and bounds.chance.basis == "exact":
            return bounds
        result = yield from self.by_mediator.rounds()
        return replace(result, columns={**bounds.columns, "method": "mediator"})


def prove(game: Table, task: Prove) -> Task:
    if _is_public(game):
        raise Refused("game.talk=public: its value is an open problem; task=solve proves bounds")
    if whispering.applies(game) and not game.lady:
        return whispering.theorem(game, task)
    for key in fields(Prove):
        if (value := getattr(task, key.name)) != key.default:
            raise Refused(
                f"task.{key.name}={str(value).lower()}: the proof for game.roles="
                f"{typed(game.roles)} has no boards; leave this key out"
            )
    return _explained(game)


def simulate(game: Table, task: Simulate, seed: int) -> Task:
    game.refuse_lady("the referee")
    if _is_public(game):
        return in_public.simulate(game, task, seed)
    if not game.roles and not flaw_in_reduction(game):
        return three_guesses.simulate(game, task, seed)
    return _whispered_games(game, task, seed)


def play(game: Table, task: Play, seed: int) -> Task:
    game.refuse_lady("the referee")
    if _is_public(game):
        return in_public.play(game, task, seed)
    if not game.roles and not flaw_in_reduction(game):
        return three_guesses.play(game, task, seed)
    return _whispered_games(game, task, seed)


def _is_public(game: Table) -> bool:
    """Without Merlin nobody has anything to whisper."""
    return game.talk == "public" and "merlin" in game.roles


def _whispered_games(game: Table, task: Simulate | Play, seed: int) -> Task:
    if not whispering.applies(game):
        raise Refused(
            f"game.roles={typed(game.roles)} game.quests={typed(game.quests)}: optimal play here "
            "takes a mediator, which the referee does not play; use task=solve, or "
            "strategy=three_guesses"
        )
    return whispering.Games(match_for(game, task, secrets=None), task, seed)
