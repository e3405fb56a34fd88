"""`strategy=optimal` for Avalon and The Resistance: the method that gives the game's value."""

from contextlib import suppress
from dataclasses import dataclass, fields, replace

from ..contract import OwnClass, Refused, Result, Rounds, Task, refuse_position, typed
from ..referee import tasks
from ..sheets.task import Explained
from ..solver.budget import DEFAULT_BUDGET, Budget
from . import mediated, options
from .answer import answer
from .guesses import flaw_in_reduction
from .options import Prove
from .reduction import reduced
from .refereed import refereed
from .rules import Table
from .strategies import three_guesses, whispering
from .strategies.whispering.games import match_for
from .talk import optimal as in_public
from .wording import AvalonWording


def solve(game: Table, task: Budget = DEFAULT_BUDGET) -> Task:
    """Only the mediator spends iterations, so the other methods keep within any budget."""
    if game.position:
        return answer(game, task)
    if in_public.covers(game):
        return in_public.solve(game, task)
    if not game.roles and not game.lady and not flaw_in_reduction(game):
        return three_guesses.ThreeGuesses(game, value_of="game")
    if not whispering.applies(game):
        return _explained(game, task)
    by_claims = whispering.Value(whispering.theorem(game))
    with suppress(Refused):
        return ClaimsFirst(by_claims, _explained(game, task))
    return by_claims


def _explained(game: Table, budget: Budget = DEFAULT_BUDGET) -> Task:
    return Explained(mediated.equilibrium(game, budget), reduced(game), AvalonWording())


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
    refuse_position(game.position, "task=prove")
    if _is_public(game):
        raise Refused("game.talk=public: its value is an open problem; task=solve proves bounds")
    if whispering.applies(game):
        return whispering.theorem(game, task)
    for key in fields(Prove):
        if (value := getattr(task, key.name)) != key.default:
            raise Refused(
                f"task.{key.name}={str(value).lower()}: the proof for game.roles="
                f"{typed(game.roles)} has no boards; leave this key out"
            )
    return _explained(game)


@dataclass(frozen=True, kw_only=True)
class Play(tasks.Play):
    board: str | tuple[str, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class Simulate(tasks.Simulate, Play):
    pass


def play(game: Table, task: Play, seed: int) -> Task:
    """At the table where a strategy for that is known, and else with a mediator."""
    refuse_position(game.position, "the referee")
    if isinstance(opponent := task.opponent, OwnClass):
        return _with_mediator(game, task, seed)
    keys = options.Play(opponent=opponent, board=task.board)
    if isinstance(task, Simulate):
        keys = options.Simulate(games=task.games, half_width=task.half_width, **vars(keys))
    name = "simulate" if isinstance(task, Simulate) else "play"
    if _is_public(game):
        return in_public.games(game, keys, seed, task)
    if game.lady or opponent in ("equilibrium", "honest"):
        return _with_mediator(game, task, seed)
    if not game.roles and not flaw_in_reduction(game):
        return getattr(three_guesses, name)(game, keys, seed)
    if whispering.applies(game) and "oberon" not in game.roles:
        return whispering.Games(match_for(game, keys, secrets=None), keys, seed)
    return _with_mediator(game, task, seed)


def simulate(game: Table, task: Simulate, seed: int) -> Task:
    return play(game, task, seed)


def exploit(game: Table, task: tasks.Exploit) -> Task:
    return refereed(game, task)


def _with_mediator(game: Table, task: Play, seed: int) -> Task:
    if task.board is not None:
        raise Refused("task.board: this game is played with a mediator, who has no board")
    return refereed(game, task, seed)


def _is_public(game: Table) -> bool:
    """Without Merlin nobody has anything to whisper."""
    return game.talk == "public" and "merlin" in game.roles
