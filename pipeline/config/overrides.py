"""Hydra's override grammar, read by Hydra's own parser into the values of axes."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

from hydra.core.override_parser import types
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from ...tasks.contract import Refused
from .files import TEXT_KEYS, flatten, free_scalar
from .spec import Range, Values

MOST_IN_A_BOX = 16
Choices = Callable[[str], list[str]]
"""The options of a config group, for `glob(...)`."""


@dataclass(frozen=True)
class Overrides:
    values: dict[str, Values]
    removed: list[str]
    sweeps: dict[str, str]
    """The word for each key that is written as a sweep."""


def parse_overrides(words: list[str], choices: Choices) -> Overrides:
    """As in Hydra, the last word for a key wins. A leading `+` is allowed and never needed."""
    overrides = Overrides({}, [], {})
    for word in words:
        key, equals, text = word.partition("=")
        key = key.strip().lstrip("+")
        overrides.sweeps.pop(key.removeprefix("~"), None)
        if key.startswith("~"):
            overrides.removed.append(key[1:])
            overrides.values.pop(key[1:], None)
        elif not equals:
            raise Refused(f"{word}: write key=value, with no spaces around the sign")
        elif key in TEXT_KEYS or re.fullmatch(r"sweeps?\b.*\.where", key):
            overrides.values[key] = [None if text == "null" else _unquoted(text)]
        else:
            values, is_sweep = parse_values(key, text, choices)
            if isinstance(values, list) and len(values) == 1 and isinstance(values[0], dict):
                overrides.values.update({k: [v] for k, v in flatten({key: values[0]}).items()})
                continue
            overrides.values[key] = values
            if is_sweep:
                overrides.sweeps[key] = word
    return overrides


def parse_values(key: str, text: str, choices: Choices) -> tuple[Values, bool]:
    """The values that a text stands for, and whether it is written as a sweep.

    >>> parse_values("game.players", "range(5,8)", choices=list)
    (Range(start=5, stop=8, step=1), True)
    """
    if text.startswith("${") and text.endswith("}") and "},$" not in text:
        return [text], False  # OmegaConf's grammar allows more inside the braces than Hydra's.
    if re.match(r"(\w+\(|\s)*subsets\s*\(", text) and text.count(",") >= MOST_IN_A_BOX:
        raise Refused(f"{key}={text}: give at most {MOST_IN_A_BOX}, as each one doubles the sweep")
    is_free = re.search(r"(^|\.)columns(\.|$)", key) and not text.startswith("range(")
    try:
        override = _parser().parse_override(f"key={_names_quoted(text) if is_free else text}")
    except (HydraException, RecursionError) as error:
        if not re.match(r"""\w+\(|[\[{'"]""", text):  # Plain text, such as ~/résultats (2).txt.
            return [text], False
        raise Refused(
            f"{key}={text} is not in Hydra's override grammar; "
            "these are: 9, 5,7,9, range(5,10), subsets(cop,doctor), [3,4,4] and 'quoted text'"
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


def _names_quoted(text: str) -> str:
    """With quotes around each word that Hydra would take for a number, and a free column not.

    >>> _names_quoted("1.10,1.1,Nan,'a,1.10'")
    "'1.10',1.1,'Nan','a,1.10'"
    """

    def quoted(match: re.Match[str]) -> str:
        word = match[0].strip()
        is_number = re.fullmatch(r"[-+]?([\d_.]+(e[-+]?\d+)?|inf|nan)", word, re.IGNORECASE)
        return f"'{word}'" if is_number and free_scalar(word) == word else match[0]

    return re.sub(r"""\s*('[^']*'|"[^"]*"|[^,()\[\]]+)""", quoted, text)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return value.text if isinstance(value, types.QuotedString) else value


def _unquoted(text: str) -> str:
    quoted = re.fullmatch(r"""(['"])((?:(?!\1).)*)\1""", text, re.DOTALL)
    return quoted[2] if quoted else text


@cache
def _parser() -> OverridesParser:
    parser = OverridesParser.create()
    parser.functions.register("subsets", _subsets)
    return parser


def _subsets(*items: str | int) -> types.ChoiceSweep:
    """Each list that a box of cards can deal.

    >>> parse_values("game.roles", "subsets(cop,mason,mason)", choices=list)[0]
    [[], ['cop'], ['mason'], ['cop', 'mason'], ['mason', 'mason'], ['cop', 'mason', 'mason']]
    >>> parse_values("game.peaceful_nights", "subsets(1,2)", choices=list)[0]
    [[], [1], [2], [1, 2]]
    """
    box = sorted(items, key=str)
    lists = (each for size in range(len(box) + 1) for each in combinations(box, size))
    return types.ChoiceSweep(list=list(map(list, dict.fromkeys(lists))))
