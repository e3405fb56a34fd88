"""A user's files, with each YAML value read as it was typed.

PyYAML follows YAML 1.1, for which `7:20` is 440, `010` is 8 and `NO` is false. So it only parses
here, and an unquoted word is text unless it is plainly null, true, false or a decimal number.
"""

import math
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

import yaml
from yaml.reader import Reader, ReaderError

from ...tasks.contract import Refused

LARGEST_FILE = 16 * 2**20
MOST_REPEATS = 100_000
"""The values that a file's aliases may add to it."""
TEXT_KEYS = {
    *("store", "output", "name", "where", "experiment"),
    *("cluster.address", "tracking.uri", "tracking.experiment"),
}
"""Taken as typed, even if they look like a number or a sweep."""

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_WHOLE = r"[-+]?(0|[1-9][0-9]{0,99}(_[0-9]{1,99}){0,9})"
_DECIMAL = rf"({_WHOLE}(\.[0-9]*)?|[-+]?\.[0-9]+)([eE][-+]?[0-9]+)?"
_UNQUOTED, _MERGE, _TEXT = "!", "tag:yaml.org,2002:merge", "tag:yaml.org,2002:str"


def is_yaml(file: str | Path) -> bool:
    return Path(file).suffix.lower() in (".yaml", ".yml")


def read_text(file: Path) -> str:
    """In any encoding that YAML allows, without its byte-order mark."""
    try:
        with file.open("rb") as stream:
            contents = stream.read(LARGEST_FILE + 1)
        if len(contents) > LARGEST_FILE:
            raise Refused(f"{file} is over the limit of {LARGEST_FILE >> 20} MB for an input file")
        return Reader(contents).buffer.strip("\ufeff\0")
    except OSError as error:
        raise Refused(f"{file} cannot be read: {error.strerror}") from error
    except ReaderError as error:
        raise Refused(
            f"{file} is not UTF-8 text (at position {error.position}): save it as UTF-8"
        ) from error


def parse_yaml(text: str, file: Path) -> dict[str, Any]:
    # Text that is pasted from a page has no-break spaces where YAML needs plain ones.
    text = re.sub(r"(?m)(^[- \xa0]+|:\xa0+)", lambda gap: gap[0].replace("\xa0", " "), text)
    try:
        node = yaml.compose(text, _Loader)
        contents = node and _value(node, "", iter(range(len(text) + MOST_REPEATS)))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        reason = ", ".join(filter(None, [error.context, error.problem]))
        raise Refused(f"{file}, line {line}: {reason}") from error
    except RecursionError as error:
        raise Refused(f"{file}: a value must not include itself") from error
    if not isinstance(contents, dict | None):
        raise Refused(f"{file}: give keys and their values, such as `players: 9`")
    return contents or {}


def scalar(word: str) -> Any:
    """
    >>> [scalar(word) for word in ["7", "1e3", "1.10", "True", "null", "010", "7:20", "NO"]]
    [7, 1000.0, 1.1, True, None, '010', '7:20', 'NO']
    """
    if re.fullmatch(_WHOLE, word):
        return int(word)
    if re.fullmatch(_DECIMAL, word):
        return float(word)
    return _WORDS.get(word.lower(), word)


def free_scalar(word: str) -> Any:
    """In a free column, where a number may be a name: one that would lose a character is text.

    >>> [free_scalar(word) for word in ["7", "1e3", "1.1", "0.30", "1.10", "2024_01", "+44"]]
    [7, 1000.0, 1.1, 0.3, '1.10', '2024_01', '+44']
    """
    value = scalar(word)
    if type(value) not in (int, float):
        return value
    if re.search(r"^\+|_|E", word) or not math.isfinite(value):
        return word
    is_chance = 0 <= value < 1  # Its zeros at the end only say how it was rounded.
    keeps_digits = Decimal(word).as_tuple() == Decimal(repr(value)).as_tuple()
    return value if is_chance or keeps_digits or "e" in word else word


def flatten(config: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """
    >>> flatten({"game": {"players": 9}, "game.mafia": 2, "+seed": 0})
    {'game.players': 9, 'game.mafia': 2, 'seed': 0}
    """
    flat = {}
    for name, value in config.items():
        key = prefix + str(name).lstrip("+")
        holds_keys = isinstance(value, Mapping) and (value or "." not in key)
        inner = flatten(value, f"{key}.") if holds_keys else {key: value}
        if twice := flat.keys() & inner.keys():
            raise Refused(f"{min(twice)} is given twice: keep one")
        flat |= inner
    return flat


class _Loader(yaml.SafeLoader):
    def resolve(self, kind: type, value: Any, implicit: Any) -> Any:
        if kind is yaml.ScalarNode and implicit[0] and value != "<<":
            return _UNQUOTED
        return super().resolve(kind, value, implicit)


def _value(node: yaml.Node, key: str, budget: Iterator[int]) -> Any:
    if next(budget, None) is None:
        raise _flaw(node, f"aliases repeat more than {MOST_REPEATS:,} values")
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, key, budget) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        return _mapping(node, key, budget)
    if node.tag == _TEXT:
        return node.value
    if node.tag != _UNQUOTED:
        raise _flaw(node, f"leave out the tag {node.tag}, and put text in quotes")
    value = free_scalar(node.value) if "columns." in key else scalar(node.value)
    return node.value if key in TEXT_KEYS and value is not None else value


def _mapping(node: yaml.MappingNode, key: str, budget: Iterator[int]) -> dict[str, Any]:
    merged, own = {}, {}
    for name, value in node.value:
        if name.tag == _MERGE:
            for each in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                if not isinstance(each, yaml.MappingNode):
                    raise _flaw(name, "`<<` takes the alias of a mapping")
                merged = _value(each, key, budget) | merged
        elif not isinstance(name, yaml.ScalarNode):
            raise _flaw(name, "a key must be a word")
        elif name.value in own:
            raise _flaw(name, f"duplicate key {name.value}: keep one")
        else:
            own[name.value] = _value(value, f"{key}.{name.value}".lstrip("."), budget)
    return merged | own


def _flaw(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
