"""Mafia, as plain Python. Each function returns the `Result` that the pipeline would store.

>>> solve(Village(players=9, mafia=2)).chance.fraction
Fraction(94, 315)
>>> balance(Setup(players=100, cops=1), Cabal()).columns["fair_mafia"]
5

Keywords are the task's keys, such as `games` or `opponent`. Solvers are imported when they are
called, so that a checker can import the rules without them.
"""

from functools import cache
from importlib import import_module
from inspect import signature
from typing import Any, Literal, TypeAlias

from ..contract import Refused, Result, compute
from .parameters import Cabal, PublicCabal
from .rules import Setup, Village

__all__ = ["Cabal", "PublicCabal", "Setup", "Village", "balance", "simulate", "solve"]

Strategy: TypeAlias = Cabal | PublicCabal | Literal["optimal", "random", "cabal_script"]

_CONSTRUCTORS: dict[type | str, tuple[str, str]] = {
    "optimal": (".optimal", "{}"),
    "random": (".strategies.random", "{}"),
    "cabal_script": (".strategies.cabal_script", "{}"),
    Cabal: (".strategies.one_cop", "{}"),
    PublicCabal: (".strategies.one_cop", "{}_public"),
}


def solve(game: Village, strategy: Strategy = "optimal", **task: Any) -> Result:
    """Town's chance, computed."""
    return _compute("solve", game, strategy, task, seed=0)


def simulate(game: Village, strategy: Strategy = "optimal", seed: int = 0, **task: Any) -> Result:
    """Town's chance, estimated from `games` games or to a `half_width`."""
    return _compute("simulate", game, strategy, task, seed)


def balance(game: Setup, strategy: Strategy = "optimal", seed: int = 0, **task: Any) -> Result:
    """The fair number of mafia; by simulation if `games` or `half_width` is given."""
    return _compute("balance", game, strategy, task, seed)


def _compute(name: str, game: Setup, strategy: Strategy, task: dict[str, Any], seed: int) -> Result:
    constructor, types = _constructor(
        name, strategy if isinstance(strategy, str) else type(strategy)
    )
    given: dict[str, Any] = {"game": game, "strategy": strategy, "seed": seed}
    if "task" in types:
        given["task"] = types["task"](**task)
    elif task:
        raise TypeError(f"{name}() takes no {', '.join(task)} with the strategy {strategy}")
    return compute(constructor(**{keyword: given[keyword] for keyword in types}))


@cache
def _constructor(task: str, strategy: type | str) -> tuple[Any, dict[str, Any]]:
    if strategy not in _CONSTRUCTORS:
        raise Refused(
            f"strategy={strategy}: give Cabal(), PublicCabal(), 'optimal', 'random' or "
            "'cabal_script'"
        )
    module, name = _CONSTRUCTORS[strategy]
    constructor = getattr(import_module(module, __name__), name.format(task))
    return constructor, {
        key: each.annotation for key, each in signature(constructor).parameters.items()
    }
