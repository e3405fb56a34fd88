"""The little languages of a config: Hydra's interpolations, and arithmetic for filters."""

import ast
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import simpleeval
from hydra.core.utils import setup_globals
from omegaconf import MISSING, Container, OmegaConf
from omegaconf.errors import InterpolationToMissingValueError, OmegaConfBaseException

from ...tasks.contract import Refused
from .spec import GROUPS

MOST_BITS = 10_000
"""Of a power, which would otherwise be free to take hours."""

_FUNCTIONS = {each.__name__: each for each in (abs, int, len, max, min, sum)} | {
    each.__name__: each for each in (math.ceil, math.floor, math.log, math.sqrt)
}
_CONSTANTS = {"true": True, "false": False, "null": None}


def calc(text: str) -> Any:
    """
    >>> calc("round(0.05 * 1000)")
    50
    """
    return evaluator("calc", text, parse("calc", text), {})()


def parse(key: str, text: str) -> ast.expr:
    """An expression in Python's syntax, unless it holds one of that syntax's traps."""
    try:
        root = _Plain().visit(ast.parse(" ".join(text.split()), mode="eval").body)
    except (SyntaxError, RecursionError, ValueError) as error:
        raise Refused(f"{key}: {text!r} is no expression; one is: 2 * mafia < players") from error
    traps = [*map(_trap, ast.walk(root)), *(_always_true(root) if key == "where" else [])]
    if trap := next(filter(None, traps), None):
        raise Refused(f"{key}: {text!r}: {trap}")
    return root


def evaluator(key: str, text: str, root: ast.expr, names: Any) -> Callable[[], Any]:
    """Works an expression out, with `names[name]` for each name. It can call nothing else."""
    operators = simpleeval.DEFAULT_OPERATORS | {ast.Pow: _power}
    machine = simpleeval.EvalWithCompoundTypes(operators, _FUNCTIONS | {"round": _round}, names)

    def evaluate() -> Any:
        try:
            return machine.eval(text, previously_parsed=root)
        except Refused:
            raise
        except simpleeval.NameNotDefined as error:
            raise Refused(f"{key}: write ${{game.{error.name}}} for a parameter") from error
        except (
            simpleeval.InvalidExpression,
            ArithmeticError,
            LookupError,
            TypeError,
            ValueError,
            RecursionError,
        ) as error:
            raise Refused(f"{key}: {text!r} cannot be worked out: {error}") from error

    return evaluate


class _Plain(ast.NodeTransformer):
    """Lists become tuples, as parameters are, and `game.players` becomes one name."""

    def visit_List(self, node: ast.List | ast.Set) -> ast.expr:
        return ast.Tuple([self.visit(each) for each in node.elts], ast.Load())

    visit_Set = visit_List

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_CONSTANTS[node.id]) if node.id in _CONSTANTS else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in (*GROUPS, "columns"):
            return ast.Name(f"{node.value.id}.{node.attr}")
        return self.generic_visit(node)

    def visit_Is(self, node: ast.Is) -> ast.cmpop:
        return ast.Eq()

    def visit_IsNot(self, node: ast.IsNot) -> ast.cmpop:
        return ast.NotEq()


def _trap(node: ast.AST) -> str | None:
    """What to write instead, if a node would not do what it seems to."""
    match node:
        case ast.BinOp(op=ast.BitXor(), left=left) if not isinstance(left, ast.Compare):
            return "a power is written **, and not ^"
        case ast.UnaryOp(op=ast.Invert()):
            return "write `not` in place of ~"
        case ast.Compare(comparators=[ast.BinOp(op=ast.BitAnd() | ast.BitOr()), _, *_]):
            return "write `and` and `or` in place of & and |"
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Constant(value=value)]):
            return f"`in` needs a list: [{value!r}]"
    return None


def _always_true(condition: ast.expr) -> Iterator[str]:
    match condition:
        case ast.BoolOp(values=parts):
            for part in parts:
                yield from _always_true(part)
        case ast.UnaryOp(op=ast.Not(), operand=part):
            yield from _always_true(part)
        case ast.Tuple():
            yield "join conditions by `and` or `or`, and write several values as: mafia in [1, 2]"
        case ast.Constant(value=value) if not isinstance(value, bool):
            yield f"{value!r} is no condition; several values are written as: mafia in [1, 2]"


def _power(base: Any, exponent: Any) -> Any:
    if abs(base) > 1 and exponent * math.log2(abs(base)) > MOST_BITS:
        raise OverflowError(f"a power may have at most {MOST_BITS:,} bits")
    return base**exponent


def _round(number: Any, ndigits: Any = None) -> Any:
    _power(10, abs(ndigits or 0))  # Python works this out too, with no limit.
    return round(number, ndigits)


def is_interpolated(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(is_interpolated, value))
    if isinstance(value, dict):
        return any(map(is_interpolated, value.values()))
    return isinstance(value, str) and "${" in value


def resolve(config: Mapping[str, Any], varying: Collection[str] = ()) -> dict[str, Any]:
    """Resolve the interpolations among dotted keys, but for those that refer to a varying key."""
    if not any(map(is_interpolated, config.values())):
        return dict(config)
    return Template({**config, **dict.fromkeys(varying, MISSING)}).resolve(config)


class Template:
    """A config by dotted key, in which some values change while interpolations follow them."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        setup_globals()  # Hydra's resolvers, such as `now`.
        OmegaConf.register_new_resolver("calc", lambda text: calc(str(text)), replace=True)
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
