"""A planned figure as SVG, PNG or PDF: its panels, title, legend and footnote."""

import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..rows import Rows
from ..text import wording
from ..text.tables import ANSWERS
from ..text.wording import show
from ..views import FigureView
from . import marks
from .heat import CHARACTER, MOST_NAMED_LINES, heat
from .marks import GREY, INK, Legend
from .planning import Plot
from .series import name_of, words

STYLE = {
    "agg.path.chunksize": 2000,
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.07,
    "font.size": 10,
    "grid.color": "#e8eaed",
    "legend.fontsize": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "savefig.dpi": 160,
    "svg.fonttype": "none",
    "svg.hashsalt": "perfectplay",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
}
METADATA: dict[str, dict[str, Any]] = {
    ".svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    ".png": {"Software": None},
    ".pdf": dict.fromkeys(["Creator", "Producer", "CreationDate"]),
}
LINE = 0.2
"""The inches that a line of a title, legend or footnote takes."""
LONGEST_MEANING = 300


def draw(plot: Plot, suffixes: Sequence[str]) -> dict[str, bytes]:
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # A glyph that the font lacks, or a curve that is undefined somewhere, just leaves a gap.
        warnings.simplefilter("ignore")
        figure, files = _figure(plot), {}
        for suffix in suffixes:
            figure.savefig(file := io.BytesIO(), format=suffix[1:], metadata=METADATA[suffix])
            files[plot.name + suffix] = file.getvalue()
            figure.set_layout_engine("none")
    return files


def _figure(plot: Plot) -> Figure:
    """From the top: title, legend, panels and footnote, each with the inches that it needs."""
    figure, legend = Figure(), Legend()
    width, panels_height = _panels(figure, plot, legend)
    title = _folded(plot.view.title, int(10 * width))
    footnote = " ".join([_meaning(plot), *plot.notes, *sorted(legend.notes)])
    footnote = _folded(footnote, int(16.5 * width), lines=7)
    handles = legend.handles()
    labels = [name if len(name) <= 80 else f"{name[:45]} … {name[-32:]}" for name in handles]
    across = max(1, int(14 * width) // (8 + max(map(len, labels), default=0)))
    down = math.ceil(len(labels) / across)
    lines = len(title.splitlines()), down, len(footnote.splitlines())
    title_height, legend_height, footnote_height = (LINE * n + 0.1 * bool(n) for n in lines)
    height = title_height + legend_height + panels_height + footnote_height

    figure.set_size_inches(width, height)
    figure.text(0.015, 1 - 0.1 / height, title, size=11.5, weight="bold", va="top")
    if handles:
        place = {"loc": "upper left", "bbox_to_anchor": (0, 1 - title_height / height)}
        figure.legend(handles.values(), labels, ncols=math.ceil(len(labels) / down), **place)
    figure.text(0.015, 0.08 / height, footnote, size=8, color=GREY, va="bottom")
    panels = (0, footnote_height / height, 1, panels_height / height)
    figure.set_layout_engine("constrained", rect=panels)
    return figure


def _panels(figure: Figure, plot: Plot, legend: Legend) -> tuple[float, float]:
    """Draw a panel for each group of rows. Gives the width and height that they need, in inches."""
    view, panels = plot.view, list(plot.rows.groups(plot.view.panels))
    is_listing = view.kind in ("dots", "bars")
    across = 1 if is_listing else min(len(panels), 2 if len(panels) == 4 else 3)
    width = 6.0 + 1.2 * across
    heights = [_height(view, r if is_listing else plot.rows, across) for _, r in panels[::across]]
    grid = figure.add_gridspec(len(heights), across, height_ratios=heights)
    names = _axis_names(view)
    x_name, y_name = reversed(names) if is_listing else names
    upright_name = words(view.series[0]) if view.kind == "heat" else y_name
    drawn: list[Axes] = []
    for index, (key, rows) in enumerate(panels):
        first = drawn[0] if drawn and view.kind != "heat" else None
        axes = figure.add_subplot(grid[index], sharex=first, sharey=None if is_listing else first)
        if view.kind == "heat":
            panel = plot.rows.group_numbers(view.panels) == index
            heat(axes, view, plot.rows, panel, (width - 1.2) / across, legend)
        else:
            (marks.listing if is_listing else marks.curves)(axes, view, rows, legend)
        axes.set_title(_folded(name_of(key), 90 // across))
        axes.set_xlabel(x_name if index + across >= len(panels) else "")
        axes.set_ylabel(upright_name if index % across == 0 else "")
        drawn.append(axes)
    if legend.scale:
        figure.colorbar(legend.scale, ax=drawn, label=y_name, aspect=30, pad=0.02)
    if is_listing:
        longest = max(len(label.get_text()) for axes in drawn for label in axes.get_yticklabels())
        width = max(width, 5.2 + CHARACTER * longest)
    return width, sum(heights) + 0.5


def _height(view: FigureView, rows: Rows, across: int) -> float:
    if view.kind in ("dots", "bars"):
        mark = 0.14 if marks.has_captions(view, rows) else 0.04
        return 0.55 + rows.count(view.x) * (0.12 + mark * rows.count(view.series) * len(view.y))
    lines = rows.count(view.series) if view.kind == "heat" else 0
    return max(3.7 / across**0.5, 0.22 * lines if lines <= MOST_NAMED_LINES else 0)


def _axis_names(view: FigureView) -> tuple[str, str]:
    x, y = (words(names[0]) if len(names) == 1 else "" for names in (view.x, view.y))
    if view.per:
        y = f"{y} / {words(view.per)}"
    return _folded(view.x_label or x * (x != "label"), 60), _folded(view.y_label or y, 48)


def _meaning(plot: Plot) -> str:
    """What kinds of number are drawn, series by series if they differ."""
    view, rows = plot.view, plot.rows
    if view.table is not None:
        return ""
    # Name the series by one column, if that alone tells their natures apart.
    columns = () if view.kind == "heat" else view.series
    deciding = [column for column in columns if not rows.axes(wording.MEANING_COLUMNS, [column])]
    names: dict[str, list[str]] = {}
    for key, series in rows.groups(deciding[:1] or columns):
        names.setdefault(wording.nature(series), []).append(name_of(key))
    text = " ".join(f"{'; '.join(names[nature])}: {nature}." for nature in names if nature)
    differ = set(ANSWERS) & set(view.y) and len(names) > 1 and not rows.has("assumes")
    return text if differ and len(text) < LONGEST_MEANING else wording.meaning(rows, view.y)


def _folded(text: str, width: int, lines: int = 4) -> str:
    return textwrap.fill(show(text), width, max_lines=lines)
