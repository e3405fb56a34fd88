"""A sweep's columns in MLflow: their names and texts, and which of them tell its runs apart."""

import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from ...analysis.sweeps import NAMES, Sweep
from ...analysis.text.rules import worth_naming
from ...analysis.text.tables import ANSWERS
from ...tasks.contract import typed

LONGEST_VALUE = 6_000
MOST_COLUMNS = 40

Params = Mapping[str, str]


def key(name: str) -> str:
    """A column's name, without the characters that MLflow refuses."""
    return re.sub(r"[^\w \-]", "_", name)[:250]


def text(value: Any) -> str:
    """MLflow would cut a long value silently, and a cut fraction is a wrong one."""
    shown = typed(value)
    return shown if len(shown) <= LONGEST_VALUE else f"{len(shown):,} characters: see the table"


def axes(sweep: Sweep) -> list[str]:
    """The parameters that were set to several values, without those that only follow from them."""
    fixed = _fixed(sweep)
    varied = (name for name in sweep.parameters if name not in fixed)
    return [name for name in varied if len(sweep.rows.distinct(name)) > 1]


def shared(sweep: Sweep) -> dict[str, str]:
    """The parameters that all points share."""
    constants = sweep.rows.constants(sweep.parameters)
    return {key(name): text(value) for name, value in constants.items()}


def telling(sweep: Sweep, earlier: Sequence[Params]) -> list[str]:
    """What a run is named by, given the shared parameters of the experiment's earlier sweeps.

    That is what was typed or swept, and what differs from the first sweep of the same game. So runs
    of different setups have different names, and a new sweep renames no run.
    """
    own, fixed = shared(sweep), _fixed(sweep)
    words = shlex.split(sweep.provenance["command"])
    given = {word.partition("=")[0].lstrip("+").rpartition(".")[2] for word in words if "=" in word}
    chosen = {*sweep.rows.axes([*NAMES, *axes(sweep)]), *given, *NAMES}
    if any(each.get("game") != own.get("game") for each in earlier):
        chosen.add("game")
    first = next((each for each in earlier if each.get("game") == own.get("game")), own)
    # What the first sweep varied or lacked is compared with its default instead.
    known = {*first, *worth_naming(sweep, sweep.rows)}
    changed = [name for name in own if name in known and own[name] != first.get(name)]
    # What the rules derive, such as the quests of seven players, is named only as a last resort.
    changed = [name for name in changed if fixed.get(name) != "None"] or changed
    inputs = takewhile(lambda name: name != "win_chance", sweep.table.column_names[1:])
    told = [name for name in inputs if name in chosen] + changed
    return [name for name in dict.fromkeys(told) if sweep.rows.has(name)]


def shown(sweep: Sweep, told: list[str], before: list[str], sweeps: Sequence[Params]) -> list[str]:
    """The columns of an experiment's table: answers, what tells runs apart, and other results."""
    table, parameters = sweep.table, sweep.parameters

    def column(name: str) -> str:
        if sweep.rows.is_numeric(name):
            return f"metrics.`{key(name)}`"
        return f"{'params' if name in parameters else 'tags'}.`{key(name)}`"

    filled = filter(sweep.rows.has, table.column_names)
    hidden = {*parameters, *sweep.file_columns, "point", "details"}
    if table["low"].equals(table["high"]):
        hidden |= {"low", "high"}
    results = [column(name) for name in filled if name not in hidden]
    answers = [*(f"metrics.`{name}`" for name in (*ANSWERS, "low", "high")), "tags.`basis`"]
    answers = [each for each in answers if each in before or each in results]
    # Only an axis is a metric, so a number that some sweep holds constant is shown as a parameter.
    constant = {f"metrics.`{name}`": f"params.`{name}`" for each in sweeps for name in each}
    differing = map(column, [*told, *axes(sweep)])
    columns = (constant.get(each, each) for each in [*differing, *before, *results])
    return list(dict.fromkeys([*answers, *columns, "tags.`sweep`"]))[:MOST_COLUMNS]


def _fixed(sweep: Sweep) -> dict[str, str]:
    """The keys that the config gives one value, with that value as Python writes it."""
    given: defaultdict[str, set[str]] = defaultdict(set)
    swept = set()
    for grid in sweep.config["grids"]:
        swept.update(name.rpartition(".")[2] for axis in grid.get("axes", []) for name in axis)
        for name, value in grid["config"].items():
            given[name.rpartition(".")[2]].add(repr(value))
    return {
        name: values.pop()
        for name, values in given.items()
        if len(values) == 1 and name not in swept
    }
