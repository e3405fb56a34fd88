"""Two sweeps side by side: what they assume differently, and their results point by point."""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from ..figures.planning import Plot, plan
from ..ledger.entries import ledger
from ..rows import Rows
from ..sweeps import Sweep
from ..text import wording
from ..text.tables import Table
from ..text.wording import counted, show
from ..views import FigureView
from .pairing import SIDES, Pairs

MOST_LISTED_VALUES = 6


def comparison_tables(first: Sweep, second: Sweep, pairs: Pairs, most_rows: int) -> list[Table]:
    tables = [_assumptions(first, second), _verdicts(first, second), _points(pairs, most_rows)]
    return [table for table in tables if table.cells]


def comparison_plots(pairs: Pairs, plots_of_first: list[Plot]) -> list[Plot]:
    """The first sweep's figures with the second's points in them, or else one for the pairs."""

    def planned(name: str, view: FigureView) -> list[Plot]:
        view = replace(view, series=(*view.series, "sweep"))
        plot = plan(name, view, pairs.both, pairs.axes.names)
        return [plot] if plot and plot.rows.varies("sweep") else []

    views = {plot.name: plot.view for plot in plots_of_first if plot.view.table is None}
    plots = [plot for name in views for plot in planned(f"comparison-{name}", views[name])]
    return plots or planned("comparison", FigureView(y=(pairs.column,)))


def environment(sweep: Sweep) -> dict[str, str]:
    """The code, machine and packages that computed a sweep."""
    provenance = sweep.provenance
    facts = {name: provenance[name] for name in ("commit", "code")}
    facts |= provenance["machine"] | provenance["packages"]
    return {show(name): show(value) for name, value in facts.items() if value is not None}


def _assumptions(first: Sweep, second: Sweep) -> Table:
    ours, theirs = (_parameters(sweep) | environment(sweep) for sweep in (first, second))
    lines = ([name, ours.get(name, ""), theirs.get(name, "")] for name in ours | theirs)
    return Table("What differs", ["", *SIDES], [line for line in lines if line[1] != line[2]])


def _parameters(sweep: Sweep) -> dict[str, str]:
    def described(values: list[object]) -> str:
        values = [value for value in values if value is not None]
        if len(values) > MOST_LISTED_VALUES:
            return f"{len(values):,} values, {show(values[0])} to {show(values[-1])}"
        return wording.listed(values)

    rows = Rows(sweep.table)
    return {show(name): described(rows.distinct(name)[1]) for name in sweep.parameters}


def _verdicts(first: Sweep, second: Sweep) -> Table:
    theirs = {(entry.claim, entry.source): entry for entry in ledger(second)}
    cells = [
        [show(entry.claim), entry.computed, other.computed, entry.verdict, other.verdict]
        for entry in ledger(first)
        if (other := theirs.get((entry.claim, entry.source)))
        and (entry.computed, entry.verdict) != (other.computed, other.verdict)
    ]
    return Table("Claims that changed", ["claim", *SIDES, *(f"{s} verdict" for s in SIDES)], cells)


def _points(pairs: Pairs, most_rows: int) -> Table:
    order, cut = np.arange(len(pairs.outcome)), ""
    if len(order) > most_rows:
        order = np.argsort(-np.abs(pairs.difference), kind="stable")[:most_rows]
        cut = f"The {most_rows:,} pairs that differ most."

    def texts(rows: Rows, name: str) -> list[str]:
        if name == "win_chance":
            return [wording.chance(row) for row in rows[order].records()]
        return [show(value) for value in rows[order].table[name].to_pylist()]

    sides = dict(zip(SIDES, pairs.sides, strict=True))
    columns = {show(axis): texts(pairs.axes, axis) for axis in pairs.axes.names}
    columns |= {side: texts(rows, pairs.column) for side, rows in sides.items()}
    columns["difference"] = [_signed(gap) for gap in pairs.difference[order]]
    columns["outcome"] = pairs.outcome[order].tolist()
    for side, rows in sides.items():
        mixed = filter(rows.varies, wording.MEANING_COLUMNS)
        columns |= {f"{side} {name}": texts(rows, name) for name in mixed}
    tally = ", ".join(
        f"{name} at {n:,}" for name, n in Counter(pairs.outcome.tolist()).most_common()
    )
    kinds = {side: wording.kind(rows) for side, rows in sides.items() if rows.has("win_chance")}
    return Table(
        f"{show(pairs.column)}, {counted(len(pairs.outcome), 'pair')} of points: {tally}",
        list(columns),
        [list(line) for line in zip(*columns.values(), strict=True)],
        numeric={"difference", *filter(pairs.axes.is_numeric, pairs.axes.names)},
        meaning=" ".join(f"The {side} chance is {kind}." for side, kind in kinds.items()),
        cut=cut,
    )


def _signed(gap: float) -> str:
    return "" if np.isnan(gap) else f"{gap:+.3g}" if gap else "0"
