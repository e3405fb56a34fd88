"""The little languages of a config: Hydra's interpolations, and arithmetic for filters."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

import simpleeval
from omegaconf import MISSING, Container, DictConfig, OmegaConf
from omegaconf.errors import InterpolationToMissingValueError, OmegaConfBaseException

from ...tasks.contract import Refused
from .convert import suggest

_FUNCTIONS = {each.__name__: each for each in (abs, int, len, max, min, round, sum)} | {
    each.__name__: each for each in (math.ceil, math.floor, math.log, math.sqrt)
}


def formula(key: str, text: str) -> Callable[[Mapping[str, Any]], Any]:
    """An expression in Python's syntax over named values, which can call nothing else.

    >>> formula("where", "2 * game.mafia < players")({"players": 9, "mafia": 2})
    True
    """
    evaluator = simpleeval.EvalWithCompoundTypes(functions=_FUNCTIONS)
    short = re.sub(r"\b(game|strategy|task|columns)\.(?=\w)", "", text)
    try:
        parsed = evaluator.parse(short)
    except (SyntaxError, simpleeval.InvalidExpression, RecursionError, ValueError) as error:
        raise Refused(f"{key}: {text!r} is no expression; one is: 2 * mafia < players") from error

    def evaluate(names: Mapping[str, Any]) -> Any:
        evaluator.names = {"true": True, "false": False, "null": None, **names}
        try:
            return evaluator.eval(short, previously_parsed=parsed)
        except simpleeval.NameNotDefined as error:
            raise Refused(
                f"{key}: {error.name} is no parameter (text needs quotes); "
                f"{suggest(error.name, names)}"
            ) from error
        except (
            simpleeval.InvalidExpression,
            ArithmeticError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            raise Refused(f"{key}: {text!r} cannot be worked out: {error}") from error

    return evaluate


def is_interpolated(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(is_interpolated, value))
    return isinstance(value, str) and "${" in value


def resolve(config: Mapping[str, Any], varying: Collection[str] = ()) -> dict[str, Any]:
    """Resolve the interpolations among dotted keys, but for those that refer to a varying key."""
    resolved = dict(config)
    keys = [key for key, value in config.items() if is_interpolated(value)]
    if not keys:
        return resolved
    tree = _tree({**config, **dict.fromkeys(varying, MISSING)})
    for key in keys:
        try:
            value = OmegaConf.select(tree, key, throw_on_missing=True)
            resolved[key] = OmegaConf.to_object(value) if isinstance(value, Container) else value
        except InterpolationToMissingValueError:
            continue
        except OmegaConfBaseException as error:
            raise Refused(f"{key}={config[key]}: {str(error).splitlines()[0]}") from error
    return resolved


def _tree(config: Mapping[str, Any]) -> DictConfig:
    OmegaConf.register_new_resolver(
        "calc", lambda text: formula("calc", str(text))({}), replace=True
    )
    tree = OmegaConf.create()
    for key, value in config.items():
        try:
            OmegaConf.update(tree, key, value)
        except OmegaConfBaseException as error:
            raise Refused(f"{key}={value}: {str(error).splitlines()[0]}") from error
    return tree
