"""Two sweeps side by side: what they assume differently, and their results point by point."""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from ..export import data_file
from ..figures.planning import Plot, plan
from ..ledger import ledger
from ..sweeps import Sweep
from ..text import wording
from ..text.markup import MARKUP_SUFFIXES, markup
from ..text.tables import Table, column_text
from ..text.wording import counted, show
from ..views import FigureView
from .pairing import Pairs

MOST_LISTED_VALUES = 6


def comparison_tables(pairs: Pairs, most_rows: int | None) -> list[Table]:
    tables = [_differences(pairs), _verdicts(pairs), _points(pairs, most_rows)]
    return [table for table in tables if table.cells]


def comparison_file(pairs: Pairs, suffix: str, most_rows: int | None = None) -> bytes:
    if suffix not in MARKUP_SUFFIXES:
        return data_file(suffix, pairs.data())
    return markup(suffix, " and ".join(pairs.names), [], comparison_tables(pairs, most_rows))


def comparison_plots(pairs: Pairs, plots_of_first: list[Plot]) -> list[Plot]:
    """The first sweep's figures with the second's points in them, or else one for the pairs."""

    def planned(name: str, view: FigureView) -> list[Plot]:
        view = replace(view, series=(*view.series, "sweep"))
        plot = plan(name, view, pairs.sweeps[0], pairs.both, pairs.axes.names)
        return [plot] if plot and plot.rows.varies("sweep") else []

    views = {plot.name: plot.view for plot in plots_of_first if plot.view.table is None}
    plots = [plot for name in views for plot in planned(f"comparison-{name}", views[name])]
    return plots or planned("comparison", FigureView(y=(pairs.column,)))


def environment(sweep: Sweep) -> dict[str, str]:
    """The code, machine and packages that computed a sweep."""
    facts = {name: sweep.provenance[name] for name in ("commit", "code")}
    facts |= sweep.provenance["machine"] | sweep.provenance["packages"]
    return {show(name): show(value) for name, value in facts.items() if value is not None}


def _differences(pairs: Pairs) -> Table:
    ours, theirs = (_parameters(sweep) | environment(sweep) for sweep in pairs.sweeps)
    lines = ([name, ours.get(name, ""), theirs.get(name, "")] for name in ours | theirs)
    return Table("What differs", ["", *pairs.names], [line for line in lines if line[1] != line[2]])


def _parameters(sweep: Sweep) -> dict[str, str]:
    def described(values: list[object]) -> str:
        if len(values) > MOST_LISTED_VALUES:
            return f"{len(values):,} values, {show(values[0])} to {show(values[-1])}"
        return wording.listed(values)

    return {show(name): described(sweep.rows.distinct(name)) for name in sweep.inputs}


def _verdicts(pairs: Pairs) -> Table:
    theirs = {(entry.claim, entry.source): entry for entry in ledger(pairs.sweeps[1])}
    cells = [
        [show(entry.claim), *(f"{each.verdict} {each.result}" for each in (entry, other))]
        for entry in ledger(pairs.sweeps[0])
        if (other := theirs.get((entry.claim, entry.source)))
        and (entry.computed, entry.verdict) != (other.computed, other.verdict)
    ]
    return Table("Verdicts that changed", ["claim", *pairs.names], cells)


def _points(pairs: Pairs, most_rows: int | None) -> Table:
    order, cut = np.arange(len(pairs.outcome)), ""
    if most_rows and len(order) > most_rows:
        order = np.argsort(-np.abs(pairs.difference), kind="stable")[:most_rows]
        cut = f"The {most_rows:,} pairs that differ most."

    first, second = pairs.names
    gaps = ["" if np.isnan(g) else f"{g:+.3g}" if g else "0" for g in pairs.difference[order]]
    said = {"first higher": f"{first} higher", "second higher": f"{second} higher"}
    members = dict(zip(pairs.names, pairs.members, strict=True))
    columns = [(show(axis), column_text(pairs.axes[order], axis)) for axis in pairs.axes.names]
    columns += [(name, column_text(rows[order], pairs.column)) for name, rows in members.items()]
    columns.append(("difference", gaps))
    columns.append(("outcome", [said.get(each, str(each)) for each in pairs.outcome[order]]))
    for name, rows in members.items():
        mixed = filter(rows.varies, wording.MEANING_COLUMNS)
        columns += [(f"{each}, {name}", column_text(rows[order], each)) for each in mixed]
    counts = Counter(pairs.outcome.tolist()).most_common()
    tally = ", ".join(f"{said.get(outcome, outcome)} at {n:,}" for outcome, n in counts)
    meanings = {wording.meaning(rows): name for name, rows in members.items()}
    meanings = [f"{name}: {text}" if len(meanings) > 1 else text for text, name in meanings.items()]
    return Table(
        f"{show(pairs.column)} at {counted(len(pairs.outcome), 'pair')} of points",
        [name for name, _ in columns],
        [list(line) for line in zip(*(texts for _, texts in columns), strict=True)],
        numeric={"difference", *filter(pairs.axes.is_numeric, pairs.axes.names)},
        meaning=" ".join([f"{tally}. A difference is {second} less {first}.", *meanings]),
        cut=cut,
    )
