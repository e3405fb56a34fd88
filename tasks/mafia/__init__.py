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
from typing import Any, Literal, TypeAlias, get_args

from ..contract import Refused, Result, compute
from .parameters import Cabal, PublicCabal
from .village import Setup, Village

__all__ = ["Cabal", "PublicCabal", "Setup", "Village", "balance", "simulate", "solve"]

Name: TypeAlias = Literal["optimal", "random", "cabal_script"]
Strategy: TypeAlias = Cabal | PublicCabal | Name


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
    if not isinstance(strategy, Cabal | PublicCabal) and strategy not in get_args(Name):
        raise Refused(
            f"strategy={strategy}: give Cabal(), PublicCabal() or one of {get_args(Name)}"
        )
    constructor, types = _constructor(getattr(strategy, "name", strategy), name)
    given: dict[str, Any] = {"game": game, "strategy": strategy, "seed": seed}
    if "task" in types:
        given["task"] = types["task"](**task)
    elif task:
        raise TypeError(f"{name}() takes no {', '.join(task)} with the strategy {strategy}")
    return compute(constructor(**{keyword: given[keyword] for keyword in types}))


@cache
def _constructor(strategy: str, task: str) -> tuple[Any, dict[str, Any]]:
    """The function named for the task, in the module named for the strategy, and its keywords."""
    package = __name__ if strategy == "optimal" else f"{__name__}.strategies"
    constructor = getattr(import_module(f"{package}.{strategy}"), task)
    return constructor, {
        key: each.annotation for key, each in signature(constructor).parameters.items()
    }
