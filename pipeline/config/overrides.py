"""Hydra's override grammar, read by Hydra's own parser into the values of axes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from hydra.core.override_parser import types
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from ...tasks.contract import Refused
from .spec import Range, Values

TEXT_KEYS = {
    *("store", "output", "name", "where", "experiment"),
    *("cluster.address", "tracking.uri", "tracking.experiment"),
}
"""Taken as typed, since the grammar would make a number of `007` and a sweep of `a,b`."""

Choices = Callable[[str], list[str]]
"""The options of a config group, for `glob(...)`."""


@dataclass(frozen=True)
class Overrides:
    values: dict[str, Values]
    removed: list[str]


def parse_overrides(words: list[str], choices: Choices, *, multirun: bool) -> Overrides:
    """As in Hydra, the last word for a key wins. A leading `+` is allowed and never needed."""
    overrides = Overrides({}, [])
    for word in words:
        key, equals, text = word.partition("=")
        key = key.strip().lstrip("+")
        if key.startswith("~"):
            overrides.removed.append(key[1:])
            overrides.values.pop(key[1:], None)
        elif not equals:
            raise Refused(f"{word}: write key=value, with no spaces around the sign")
        elif key in TEXT_KEYS:
            overrides.values[key] = [None if text == "null" else _unquoted(text)]
        else:
            values, is_sweep = parse_values(key, text, choices)
            if is_sweep and not multirun:
                raise Refused(f"{word} is a sweep: add -m, or write {key}=[...] for one list")
            if isinstance(values, list) and len(values) == 1 and isinstance(values[0], dict):
                overrides.values.update({k: [v] for k, v in flatten({key: values[0]}).items()})
            else:
                overrides.values[key] = values
    return overrides


def parse_values(key: str, text: str, choices: Choices) -> tuple[Values, bool]:
    """The values that a text stands for, and whether it is written as a sweep.

    >>> parse_values("game.players", "range(5,8)", choices=list)
    (Range(start=5, stop=8, step=1), True)
    """
    if text.startswith("${") and text.endswith("}") and "},$" not in text:
        return [text], False  # OmegaConf's grammar allows more inside the braces than Hydra's.
    try:
        override = _parser().parse_override(f"key={text}")
    except (HydraException, RecursionError) as error:
        if not re.match(r"""\w+\(|[\[{'"]""", text):  # Plain text, such as ~/résultats (2).txt.
            return [text], False
        raise Refused(
            f"{key}={text} is not in Hydra's override grammar; "
            "these are: 9, 5,7,9, range(5,10), [3,4,4] and 'quoted text'"
        ) from error
    match override.value():
        case types.RangeSweep(start=start, stop=stop, step=step):
            try:
                return Range(start or 0, stop or 0, step), True
            except (ValueError, OverflowError) as error:
                raise Refused(f"{key}={text}: {error}") from error
        case types.ChoiceSweep(list=values):
            return [_plain(value) for value in values], True
        case types.Glob() as pattern:
            return pattern.filter(choices(key)), True
        case types.IntervalSweep():
            raise Refused(f"{key}={text}: an interval has no end of points; use range(...)")
        case value:
            return [value], False


def flatten(config: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """
    >>> flatten({"game": {"players": 9}, "seed": 0})
    {'game.players': 9, 'seed': 0}
    """
    flat = {}
    for key, value in config.items():
        if isinstance(value, Mapping):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.text if isinstance(value, types.QuotedString) else value


def _unquoted(text: str) -> str:
    quoted = re.fullmatch(r"""(['"])(.*)\1""", text, re.DOTALL)
    return quoted[2] if quoted else text


@cache
def _parser() -> OverridesParser:
    return OverridesParser.create()
