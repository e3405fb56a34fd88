"""The `table`, `figures` and `claims` sections of an experiment file, read and checked.

The second part of each annotation says what would work, for the error message.
"""

import re
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from .published import OPEN, is_numerical


class ViewError(ValueError):
    """A view that cannot be read. The message names the key and what would work."""


Scalar = str | int | float | bool | None
Text = Annotated[str, "text"]
Column = Annotated[str, "a column's name"]
Columns = Annotated[tuple[str, ...], "a column's name, or a list of them"]
Labels = Annotated[tuple[str, ...], "a label, or a list of them"]
Number = Annotated[float, "a number", Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Count = Annotated[int, "a whole number from 1", Meta(ge=1)]
Where = Annotated[
    dict[str, Scalar | list[Scalar | list[Scalar | list[Scalar]]]],
    "columns with their values, such as {players: [5, 6], start: day}",
]
Kind = Annotated[Literal["curves", "dots", "bars", "heat"], "curves, dots, bars or heat"]
Direction = Annotated[Literal["higher", "lower", "narrower"], "higher, lower or narrower"]
Printed = Annotated[str | int | bool, 'it in quotes, as the source prints it, such as "0.50"']
View = TypeVar("View", bound=Struct)
CONTRARY = {("<", "higher"), ("≤", "higher"), (">", "lower"), ("≥", "lower")}


class TableView(Struct, frozen=True, kw_only=True):
    labels: Labels = ()
    where: Where = {}
    columns: Columns = ()
    """Shown after any that tell rows apart. `details` and `certificate` print every row's."""
    sort: Columns = ()
    nearest: Annotated[float, "a chance from 0 to 1", Meta(ge=0, le=1)] | None = None
    """Ranks the rows of all parts together, and lists wide bounds apart."""
    rows: Count = 40


class Reference(Struct, frozen=True, kw_only=True):
    """The curve `scale * x ** power`. Without a scale it is fitted to the first series."""

    scale: Number | None = None
    power: Number = 1.0
    name: Text = ""


class FigureView(Struct, frozen=True, kw_only=True):
    title: Text = ""
    kind: Kind | None = None
    table: Annotated[str, "a side table's name"] | None = None
    """Drawn in place of the results, such as `progress`."""
    labels: Labels = ()
    where: Where = {}
    x: Columns = ()
    """Dots and bars take several columns, which together name a category."""
    y: Columns = ()
    """By default the main result. A heat map also takes a column of words."""
    per: Column | None = None
    """Divides `y` and `published`."""
    series: Columns = ()
    """A colour for each value, or a heat map's vertical axis. Others that vary are added."""
    panels: Columns = ()
    log: Annotated[tuple[Literal["x", "y"], ...], "x, y or [x, y]"] = ()
    x_label: Text = ""
    y_label: Text = ""
    published: Column | None = None
    references: tuple[Reference, ...] = ()


class Operand(Struct, frozen=True, kw_only=True):
    """Other rows or another column. What it leaves out is the claim's own."""

    label: Text | None = None
    where: Where = {}
    column: Column | None = None
    power: Number = 1.0


class Claim(Struct, frozen=True, kw_only=True):
    """What a source states. It must hold for every row that `label` and `where` choose.

    One about perfect play should have `value_of: game` in its `where`, so that one strategy's
    value cannot settle it. An item with `claims` of its own hands its other keys down to them.
    """

    claim: Text
    source: Text
    published: Printed = ""
    label: Text | None = None
    where: Where = {}
    column: Column = "win_chance"
    minus: Operand | None = None
    over: Operand | None = None
    """The result is (column - minus) / over. Each is one row, or as many as the claim has."""
    games: Count | None = None
    """The size of the source's sample."""
    tolerance: Annotated[float, "a number from 0", Meta(ge=0, le=sys.float_info.max)] = 0.0
    """For a source that says "about", or for a sampled column other than `win_chance`."""
    better: Direction | None = None
    note: Text = ""
    """Added to the verdict's reason."""
    unchecked: Text = ""
    """Why nothing here settles it. It then needs no rows."""


def check_views(config: Mapping[str, Any]) -> None:
    """Refuse a malformed view before anything is computed."""
    table_view(config)
    figure_views(config)
    claims(config)


def table_view(config: Mapping[str, Any]) -> TableView:
    return _read(TableView, config.get("table"), "table")


def figure_views(config: Mapping[str, Any]) -> dict[str, FigureView]:
    section = config.get("figures") or {}
    if not isinstance(section, Mapping):
        raise ViewError("figures: give each figure under its name, such as {growth: {x: players}}")
    return {name: _figure(name, view) for name, view in section.items()}


def claims(config: Mapping[str, Any]) -> list[Claim]:
    return list(_claims(config.get("claims") or [], "claims", shared={}))


def _claims(section: object, key: str, shared: dict[str, Any]) -> Iterator[Claim]:
    """An item with `claims` of its own is a group, and hands its other keys down to them."""
    if not isinstance(section, list):
        raise ViewError(f"{key}: give a list, each item with claim, source and published")
    for index, item in enumerate(section):
        place = f"{key}[{index}]"
        if not isinstance(item, Mapping):
            raise ViewError(f"{place}={item!r}: give keys, such as claim, source and published")
        keys = {**shared, **item}
        if "where" in shared:
            conditions = (each.get("where") or {} for each in (shared, item))
            outer, inner = (_value(Where, each, f"{place}.where") for each in conditions)
            keys["where"] = outer | inner
        if "claims" in keys:
            yield from _claims(keys.pop("claims"), f"{place}.claims", keys)
        else:
            yield _claim(keys, place)


def _figure(name: object, section: object) -> FigureView:
    key = f"figures.{name}"
    if not (isinstance(name, str) and re.fullmatch(r"\w[\w-]{0,79}", name)):
        raise ViewError(f"{key}: this names a file, so use up to 80 letters, digits, _ and -")
    view = _read(FigureView, section, key)
    if view.kind == "curves" and len(view.x) > 1:
        raise ViewError(f"{key}.x: curves take one column; several need kind: dots or bars")
    if view.kind == "heat" and (view.published or view.references or view.log or view.y[1:]):
        raise ViewError(f"{key}: a heat map takes one y, and no published, references or log")
    return view


def _claim(section: object, key: str) -> Claim:
    claim = _read(Claim, section, key)
    if claim.unchecked:
        return claim
    published = str(claim.published)
    may_be_word = claim.column != "win_chance" and published[:1].isalpha()
    if not (is_numerical(published) or published == OPEN or may_be_word):
        raise ViewError(
            f'{key}.published={published!r}: give a value such as "26%", "7/15", "21..22", '
            '">= 0.5" or "open", or say under `unchecked` why nothing settles the claim'
        )
    if (published.lstrip()[:1], claim.better) in CONTRARY:
        raise ViewError(f"{key}.better={claim.better}: it would break {published!r}; leave it out")
    if claim.games and (claim.minus or claim.over):
        raise ViewError(f"{key}.games: it applies to a chance; with minus or over, give tolerance")
    return claim


def _read(kind: type[View], section: object, key: str) -> View:
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    keys, section = ", ".join(fields), {} if section is None else section
    if not isinstance(section, Mapping):
        raise ViewError(f"{key}={section!r}: give keys with values; the keys are {keys}")
    if unknown := [name for name in section if name not in fields]:
        raise ViewError(f"{key}.{unknown[0]}: no such key; the keys are {keys}")
    given = {name: value for name, value in section.items() if value is not None}
    if missing := [name for name in fields if fields[name].required and name not in given]:
        raise ViewError(f"{key}.{missing[0]} is missing: give it as text")
    return kind(**{name: _value(fields[name].type, given[name], f"{key}.{name}") for name in given})


def _value(annotation: Any, value: object, key: str) -> Any:
    if type(None) in get_args(annotation):
        annotation = get_args(annotation)[0]
    if annotation is Operand:
        return _read(Operand, value, key)
    items = value if isinstance(value, list) else [value]
    if annotation == tuple[Reference, ...]:
        return tuple(_read(Reference, item, f"{key}[{index}]") for index, item in enumerate(items))
    kind, what_works, *_ = get_args(annotation)
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    try:
        return msgspec.convert(items if get_origin(kind) is tuple else value, annotation)
    except msgspec.ValidationError as error:
        raise ViewError(f"{key}={value!r}: give {what_works}") from error
