"""A sweep, or two side by side, as one web page that needs no network, with files for a paper."""

import base64
import re
import shlex
from dataclasses import replace
from typing import Any

import jinja2
import numpy as np

from ..export import SUFFIXES, data_file, export
from ..figures import plot_files
from ..figures.planning import NOT_DRAWN, Plot, plots
from ..ledger import NEWS, by_verdict, ledger, tally
from ..sweeps import Sweep
from ..text.markup import MARKUP_SUFFIXES, markup
from ..text.sentences import answer_in_words
from ..text.tables import choose, failures, lay_out, named_records
from ..text.wording import counted, printable, show
from ..views import figure_views, table_view
from .comparison import comparison_file, comparison_plots, comparison_tables, environment
from .pairing import ORDINALS, Pairs, pair
from .pivots import pivots
from .trees import Unfold, trees

FIGURE_SUFFIXES = (".pdf", ".svg", ".png")
PART_SUFFIXES = (*FIGURE_SUFFIXES, *SUFFIXES)
MOST_ROWS = 2000
"""For all the tables of a sweep together. Its CSV file has every row."""
MOST_FAILURES = 200
MOST_ATTACHMENTS = 200
LARGEST_SVG = 300_000
"""The page shows the PNG of a figure whose SVG is larger."""

Files = dict[str, bytes]


def report_files(sweep: Sweep, other: Sweep | None = None, unfold: Unfold | None = None) -> Files:
    """`report.html`, each figure as SVG and PNG, and the tables as CSV, Markdown and LaTeX."""
    files: Files = {}
    if other is None:
        page = {"sections": [_section(sweep, plots(sweep), files, unfold)]}
    else:
        page = _comparison(pair(sweep, other), files, unfold)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"show": show, "counted": counted, "printable": printable}
    html = templates.get_template("report.html").render(page, news=NEWS)
    return {"report.html": html.encode(), **files}


def report_part(suffix: str, sweep: Sweep, other: Sweep | None = None) -> Files:
    """The figures alone, or the table alone, in the format of one of `PART_SUFFIXES`."""
    pairs = other and pair(sweep, other)
    if suffix not in FIGURE_SUFFIXES:
        return {"table": comparison_file(pairs, suffix) if pairs else export(sweep, suffix)}
    return plot_files(comparison_plots(pairs, plots(sweep)) if pairs else plots(sweep), [suffix])


def _comparison(pairs: Pairs, files: Files, unfold: Unfold | None) -> dict[str, Any]:
    for suffix in (".csv", *MARKUP_SUFFIXES):
        files[f"comparison{suffix}"] = comparison_file(pairs, suffix, MOST_ROWS)
    planned, sections = [plots(sweep) for sweep in pairs.sweeps], []
    for ordinal, name, sweep, own in zip(ORDINALS, pairs.names, pairs.sweeps, planned, strict=True):
        own_files: Files = {}
        sections.append(_section(sweep, own, own_files, unfold) | {"name": name, "anchor": ordinal})
        files |= {f"{ordinal}-{name}": file for name, file in own_files.items()}
    images = _images(comparison_plots(pairs, planned[0]), files)
    comparison = {"tables": comparison_tables(pairs, MOST_ROWS), "images": images}
    return {"sections": sections, "comparison": comparison, "pairs": len(pairs.outcome)}


def _section(
    sweep: Sweep, planned: list[Plot], files: Files, unfold: Unfold | None
) -> dict[str, Any]:
    """What the page says about one sweep. Its figures and tables are added to `files`."""
    rows, entries, fractions = sweep.rows, ledger(sweep), list(pivots(sweep))
    most_rows = max(1, MOST_ROWS // max(1, rows.count(["label"])))
    view = table_view(sweep.config)
    layout = lay_out(sweep, view, most_rows)
    for suffix in (".csv", *MARKUP_SUFFIXES):
        files[f"table{suffix}"] = export(sweep, suffix, most_rows)
    if entries:
        files["points.csv"] = data_file(".csv", sweep.table)
    for suffix in MARKUP_SUFFIXES if fractions else ():
        files[f"fractions{suffix}"] = markup(suffix, sweep.name, [layout.parameters], fractions)
    attached = rows[np.any([rows.present(n) for n in ["details", *sweep.file_columns]], axis=0)]
    undrawn = [n for n in figure_views(sweep.config) if n not in (plot.name for plot in planned)]
    store = replace(sweep.folder, path=sweep.folder.path.removesuffix(f"/sweeps/{sweep.id}"))
    attachments = list(named_records(sweep, attached[:MOST_ATTACHMENTS]))
    addresses = (row.get("certificate") for _, row in attachments)
    is_certified = "certificate" in sweep.file_columns
    return {
        "sweep": sweep,
        "name": sweep.name,
        "answer": answer_in_words(rows.records()[0]) if len(rows) == 1 else "",
        "layout": layout,
        "unlisted": len(rows) - len(choose(rows, view)[0]),
        "notes": layout.notes + [NOT_DRAWN % name for name in undrawn],
        "ledger": by_verdict(entries),
        "tally": tally(entries),
        "images": _images(planned, files),
        "fractions": fractions,
        "failures": failures(sweep, MOST_FAILURES),
        "attached": len(attached),
        "attachments": attachments,
        "trees": trees(store, filter(None, addresses), unfold) if unfold and is_certified else {},
        "reproduce": shlex.join(["perfectplay", "reproduce", sweep.id, f"store={store}"]),
        "environment": environment(sweep),
        "config": (sweep.folder / "config.yaml").read().decode(errors="replace"),
    }


def _images(planned: list[Plot], files: Files) -> list[dict[str, Any]]:
    files |= plot_files(planned, [".svg", ".png"])
    images = []
    for plot in planned:
        svg, png = files[f"{plot.name}.svg"], files[f"{plot.name}.png"]
        image, kind = (svg, "svg+xml") if len(svg) <= LARGEST_SVG else (png, "png")
        address = f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
        title = plot.view.title or f"{', '.join(plot.view.y)} by {', '.join(plot.view.x)}"
        points = int(re.findall(rb' width="(\d+)', svg[:1000])[0])
        images.append({"title": title, "address": address, "points": points})
    return images
