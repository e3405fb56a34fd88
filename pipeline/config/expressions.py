"""The little languages of a config: Hydra's interpolations, and arithmetic for filters."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import simpleeval
from omegaconf import MISSING, Container, OmegaConf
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
    short = re.sub(r"\b(game|strategy|task|columns)\.(?=\w)", "", re.sub(r"\s", " ", text))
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
    if not any(map(is_interpolated, config.values())):
        return dict(config)
    return Template({**config, **dict.fromkeys(varying, MISSING)}).resolve(config)


class Template:
    """A config by dotted key, in which some values change while interpolations follow them."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        OmegaConf.register_new_resolver(
            "calc", lambda text: formula("calc", str(text))({}), replace=True
        )
        self._tree = OmegaConf.create()
        self.update(config)

    def update(self, values: Mapping[str, Any]) -> None:
        for key, value in values.items():
            with _refusing(key, value):
                OmegaConf.update(self._tree, key, value, merge=False)

    def resolve(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """These values of the config, with each interpolation worked out if it can be yet."""
        resolved = dict(values)
        for key in filter(lambda key: is_interpolated(values[key]), values):
            with _refusing(key, values[key]), suppress(InterpolationToMissingValueError):
                node = OmegaConf.select(self._tree, key, throw_on_missing=True)
                resolved[key] = OmegaConf.to_object(node) if isinstance(node, Container) else node
        return resolved


@contextmanager
def _refusing(key: str, value: Any) -> Iterator[None]:
    try:
        yield
    except OmegaConfBaseException as error:
        raise Refused(f"{key}={value}: {str(error).splitlines()[0]}") from error
