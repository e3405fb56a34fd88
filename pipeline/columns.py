"""Python values as typed Arrow columns."""

from collections.abc import Sequence
from itertools import repeat
from operator import is_
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import pyarrow as pa

from ..tasks.contract import typed
from .config.convert import item_type, options, record_type

_ARROW = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}


def declared(values: Sequence[Any], annotation: Any) -> pa.Array:
    """A parameter's column. Its type follows the annotation, and so is the same in every sweep."""
    if len(values) > 1 and all(map(is_, values, repeat(values[0]))):  # As most parameters are.
        return pa.repeat(declared(values[:1], annotation)[0], len(values))
    arrow_type = _arrow_type(annotation)
    return _text(values) if arrow_type == pa.string() else pa.array(values, arrow_type)


def inferred(values: Sequence[Any]) -> pa.Array:
    """A column whose type follows its values, and is text if they share no plain one."""
    try:
        column = pa.array(values)
    except (pa.ArrowException, OverflowError, TypeError):
        return _text(values)
    return column if _is_plain(column.type) else _text(values)


def _is_plain(arrow_type: pa.DataType) -> bool:
    """Whether Parquet, CSV and MLflow can all hold it."""
    if pa.types.is_list(arrow_type):
        return _is_plain(arrow_type.value_type)
    return not (pa.types.is_nested(arrow_type) or pa.types.is_binary(arrow_type))


def _arrow_type(annotation: Any) -> pa.DataType:
    if _holds_records(annotation):
        return pa.string()
    if get_origin(annotation) is tuple:
        return pa.list_(_arrow_type(get_args(annotation)[0]))
    if get_origin(annotation) is Literal:
        members = {_arrow_type(type(value)) for value in get_args(annotation)}
    elif len(options(annotation)) > 1:
        members = {_arrow_type(each) for each in options(annotation) if each is not NoneType}
    else:
        return _ARROW.get(annotation, pa.string())
    if members == {pa.int64(), pa.float64()}:
        return pa.float64()
    return members.pop() if len(members) == 1 else pa.string()


def _holds_records(annotation: Any) -> bool:
    item = item_type(annotation)
    return bool(item and (record_type(item) or _holds_records(item)))


def _text(values: Sequence[Any]) -> pa.Array:
    return pa.array([None if each is None else typed(each) for each in values], pa.string())
