"""Python values as typed Arrow columns."""

from collections.abc import Sequence
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import pyarrow as pa

from ..tasks.contract import InputFile
from .config.convert import options, show

_ARROW = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}


def declared(values: Sequence[Any], annotation: Any) -> pa.Array:
    """A parameter's column. Its type follows the annotation, and so is the same in every sweep."""
    arrow_type = _arrow_type(annotation)
    return _text(values) if arrow_type == pa.string() else pa.array(values, arrow_type)


def inferred(values: Sequence[Any]) -> pa.Array:
    """A column whose type follows its values, and is text if they share none."""
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError):
        return _text(values)


def _arrow_type(annotation: Any) -> pa.DataType:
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


def _text(values: Sequence[Any]) -> pa.Array:
    text = [
        each
        if each is None or type(each) is str
        else each.name
        if isinstance(each, InputFile)
        else show(each)
        for each in values
    ]
    return pa.array(text, pa.string())
