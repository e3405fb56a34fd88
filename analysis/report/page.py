"""A sweep, or two side by side, as one web page that needs no network, with files for a paper."""

import base64
import shlex
from dataclasses import dataclass, replace
from typing import Any

import jinja2

from ..export import csv, export
from ..figures import plot_files
from ..figures.planning import NOT_DRAWN, Plot, plots
from ..ledger.entries import ledger, tally
from ..rows import Rows
from ..sweeps import Sweep
from ..text.markup import MARKUP_SUFFIXES, markup
from ..text.tables import choose, failures, file_columns, lay_out, point_names
from ..text.wording import counted, printable, show
from ..views import figure_views, table_view
from .comparison import comparison_plots, comparison_tables, environment
from .grids import fraction_grids
from .pairing import SIDES, pair

MOST_ROWS = 2000
"""For all the tables of a sweep together. Its CSV file has every row."""
MOST_FAILURES = 200
MOST_ATTACHMENTS = 200
ATTACHED_CHARACTERS = 400_000
LARGEST_SVG = 300_000
"""The page shows the PNG of a figure whose SVG is larger."""

Files = dict[str, bytes]


@dataclass(frozen=True)
class Picture:
    name: str
    title: str
    address: str
    """The image itself, as a data URL."""


def report_files(sweep: Sweep, other: Sweep | None = None) -> Files:
    """`report.html`, each figure as SVG and PNG, and the tables as CSV, Markdown and LaTeX."""
    files: Files = {}
    if other is None:
        page = {"sections": [_section(sweep, plots(sweep), files)]}
    else:
        page = _comparison(sweep, other, files)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"show": show, "counted": counted, "printable": printable}
    return {"report.html": templates.get_template("report.html").render(page).encode(), **files}


def _comparison(first: Sweep, second: Sweep, files: Files) -> dict[str, Any]:
    pairs = pair(first, second)
    tables = comparison_tables(first, second, pairs, MOST_ROWS)
    files["comparison.csv"] = csv(pairs.data())
    for suffix in MARKUP_SUFFIXES:
        files[f"comparison{suffix}"] = markup(suffix, f"{first.name} and {second.name}", [], tables)
    sweeps, sections = (first, second), []
    planned = [plots(sweep) for sweep in sweeps]
    for side, sweep, own_plots in zip(SIDES, sweeps, planned, strict=True):
        own_files: Files = {}
        sections.append(_section(sweep, own_plots, own_files) | {"side": side})
        files |= {f"{side}-{name}": file for name, file in own_files.items()}
    pictures = [_picture(plot, files) for plot in comparison_plots(pairs, planned[0])]
    comparison = {"tables": tables, "pictures": pictures, "pairs": len(pairs.outcome)}
    return {"sections": sections, "comparison": comparison}


def _section(sweep: Sweep, planned: list[Plot], files: Files) -> dict[str, Any]:
    """What the page says about one sweep. Its figures and tables are added to `files`."""
    rows, entries, grids = Rows(sweep.table), ledger(sweep), fraction_grids(sweep)
    most_rows = max(1, MOST_ROWS // max(1, rows.count(["label"])))
    view = table_view(sweep.config)
    layout = lay_out(sweep, view, most_rows)
    for suffix in (".csv", *MARKUP_SUFFIXES):
        files[f"table{suffix}"] = export(sweep, suffix, most_rows)
    if entries:
        files["points.csv"] = csv(sweep.table)
    for suffix in MARKUP_SUFFIXES if grids else ():
        files[f"fractions{suffix}"] = markup(suffix, sweep.name, [layout.assumes], grids)
    drawn = {plot.name for plot in planned}
    store = replace(sweep.folder, path=sweep.folder.path.removesuffix(f"/sweeps/{sweep.id}"))
    return {
        "sweep": sweep,
        "points": len(rows),
        "failed": int(rows.present("error").sum()),
        "layout": layout,
        "unlisted": len(rows) - len(choose(rows, view)[0]),
        "notes": layout.notes
        + [NOT_DRAWN % n for n in figure_views(sweep.config) if n not in drawn],
        "entries": entries,
        "tally": tally(entries),
        "pictures": [_picture(plot, files) for plot in planned],
        "grids": grids,
        "failures": failures(sweep, MOST_FAILURES),
        **_attachments(sweep, rows),
        "reproduce": shlex.join(["perfectplay", "reproduce", sweep.id, f"store={store}"]),
        "environment": environment(sweep),
        "config": (sweep.folder / "config.yaml").read().decode(errors="replace"),
    }


def _picture(plot: Plot, files: Files) -> Picture:
    files |= plot_files(plot)
    image, kind = files[f"{plot.name}.svg"], "svg+xml"
    if len(image) > LARGEST_SVG:
        image, kind = files[f"{plot.name}.png"], "png"
    title = plot.view.title or f"{', '.join(plot.view.y)} by {', '.join(plot.view.x)}"
    return Picture(plot.name, title, f"data:image/{kind};base64,{base64.b64encode(image).decode()}")


def _attachments(sweep: Sweep, rows: Rows) -> dict[str, Any]:
    """The details and stored files of the first points that have any."""
    names, having = file_columns(rows), rows.present("details")
    for name in names:
        having |= rows.present(name)
    shown = rows[having][:MOST_ATTACHMENTS]
    attachments = [
        {
            "point": point,
            "details": row["details"] or "",
            "files": {name: row[name] for name in names if row[name]},
        }
        for point, row in zip(point_names(sweep, shown), shown.records(), strict=True)
    ]
    return {
        "attachments": attachments,
        "attached": int(having.sum()),
        "longest_details": ATTACHED_CHARACTERS // max(1, len(shown)),
    }
