"""A planned figure, drawn by Matplotlib as SVG and PNG."""

import io
import math
import textwrap
import warnings
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from . import wording
from .figures import Plot
from .rows import Rows
from .series import Series, all_series, categories, name_of, series_of, words
from .views import FigureView, Reference
from .wording import show

INK, GREY = "#1f2328", "#656d76"
# Okabe and Ito's colours, which colour-blind readers can tell apart, then some of Paul Tol's.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
COLOURS += ["#332288", "#882255", "#999933", "#44aa99", "#661100", "#777777"]
MARKERS = "os^Dv<>ph"
DASHES = ["--", ":", "-."]
WIDTH = 7.2
FEW_POINTS = 40
"""Up to this many points of a series get marks and whiskers."""
MANY_POINTS = 3000
"""A figure with more is stored as pixels inside the SVG, which keeps the file small."""
MOST_CELLS_A_SIDE = 1000
STYLE = {
    "agg.path.chunksize": 2000,
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 10,
    "grid.color": "#e8eaed",
    "legend.fontsize": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "perfectplay",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
}
METADATA: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "png": {"Software": None},
}
Legend = dict[str, Any]


def draw(plot: Plot) -> dict[str, bytes]:
    """The figure's bytes, by suffix."""
    files = {}
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # A glyph that the font lacks, or a crowded layout, is no reason to alarm anyone.
        warnings.simplefilter("ignore", UserWarning)
        figure = _figure(plot)
        for suffix, metadata in METADATA.items():
            figure.savefig(file := io.BytesIO(), format=suffix, dpi=160, metadata=metadata)
            files[suffix] = file.getvalue()
            figure.set_layout_engine("none")
    return files


def _figure(plot: Plot) -> Figure:
    view = plot.view
    panels = list(plot.rows.groups(view.panels))
    is_listing = view.kind in ("dots", "bars")
    across = 1 if is_listing else min(len(panels), 2 if len(panels) == 4 else 3)
    down = math.ceil(len(panels) / across)
    heights = (
        [_height(view, rows) for _, rows in panels] if is_listing else [3.7 / across**0.5] * down
    )
    names = list(dict.fromkeys(s.name for _, rows in panels for s in _drawn_series(view, rows)))
    figure = Figure((WIDTH + 1.2 * (across - 1), sum(heights) + 1.1), layout="constrained")
    top, bottom = figure.subfigures(2, 1, height_ratios=[sum(heights) + 0.7, 0.4])  # pyright: ignore[reportGeneralTypeIssues]
    grid = top.subplots(
        down,
        across,
        squeeze=False,
        height_ratios=heights,
        sharex=view.kind != "heat",
        sharey=view.kind == "curves",
    )
    legend: Legend = {}
    for axes, (key, rows) in zip(grid.flat, panels, strict=False):
        axes.set_title(_folded(name_of(key), 80 // across))
        if view.kind == "heat":
            _heat(axes, view, rows, plot.rows)
        elif is_listing:
            _listing(axes, view, rows, names, legend)
        else:
            _curves(axes, view, rows, names, legend)
    for index, axes in enumerate(grid.flat):
        if index >= len(panels):
            axes.set_visible(False)
            continue
        if index + across < len(panels):
            axes.set_xlabel("")
        else:
            axes.tick_params(labelbottom=True)
        if index % across:
            axes.set_ylabel("")
    if view.kind == "heat":
        bar = top.colorbar(grid.flat[0].images[0], ax=grid, label=_y_label(view), aspect=30)
        bar.outline.set_visible(False)
    legend.pop("", None)
    if legend:
        labels = [_folded(label, 60) for label in legend]
        columns = max(1, min(len(labels), 80 // (max(map(len, labels)) + 6)))
        top.legend(legend.values(), labels, loc="outside lower center", ncols=columns)
        figure.set_figheight(figure.get_figheight() + 0.22 * math.ceil(len(labels) / columns))
    if view.title:
        figure.suptitle(_folded(view.title, 72), x=0.012, ha="left", size=11.5, weight="bold")
    bottom.text(0.012, 0.5, _footnote(plot), size=8, color=GREY, va="center")
    return figure


def _drawn_series(view: FigureView, rows: Rows) -> list[Series]:
    return [] if view.kind == "heat" else list(all_series(view, rows))


def _height(view: FigureView, rows: Rows) -> float:
    return 0.6 + rows.count(view.x) * (0.14 + 0.08 * rows.count(view.series) * len(view.y))


def _footnote(plot: Plot) -> str:
    meaning = wording.meaning(plot.rows) if plot.view.table is None else ""
    sentences = [meaning and f"Chances are {meaning}.", *plot.notes]
    return _folded(" ".join(filter(None, sentences)), 120)


def _folded(text: str, width: int) -> str:
    return textwrap.fill(show(text), width, max_lines=3)


def _y_label(view: FigureView) -> str:
    name = words(view.y[0]) if len(view.y) == 1 else ""
    return _folded(view.y_label or name + (f" / {words(view.per)}" if view.per else ""), 48)


def _x_label(view: FigureView) -> str:
    return _folded(view.x_label or (words(view.x[0]) if len(view.x) == 1 else ""), 60)


def _curves(axes: Axes, view: FigureView, rows: Rows, names: list[str], legend: Legend) -> None:
    drawn = list(all_series(view, rows))
    has_exact = not all(series.is_estimated for series in drawn)
    for series in drawn:
        index, x = names.index(series.name), series.rows.numbers(view.x[0])
        style = {"color": COLOURS[index % len(COLOURS)], "rasterized": len(rows) > MANY_POINTS}
        is_few, uncertain = len(x) <= FEW_POINTS, series.high > series.low
        # Beside exact curves, a few estimates read best as marks that lie on them.
        is_line = not (is_few and has_exact and series.is_estimated)
        [legend[series.name]] = axes.plot(
            x,
            series.y,
            linestyle="-" if is_line else "",
            linewidth=1.6 if len(x) < 300 else 0.9,
            marker=MARKERS[index % len(MARKERS)] if is_few else "",
            markersize=4 if is_line else 5,
            zorder=2 if is_line else 3,
            **style,
        )
        if is_line and uncertain.sum() > 1:
            axes.fill_between(x, series.low, series.high, uncertain, alpha=0.18, lw=0, **style)
        if is_few:
            axes.vlines(x[uncertain], series.low[uncertain], series.high[uncertain], **style)
        _published(axes, x, series, legend, upright=True)
    x = rows.numbers(view.x[0])
    for index, reference in enumerate(view.references):
        if drawn:
            scale = _scale(reference, drawn[0].rows.numbers(view.x[0]), drawn[0].y)
            along = np.unique(x[x > 0] if reference.power else x)
            if along.size:
                space = np.geomspace if along[0] > 0 else np.linspace
                along = space(along[0], along[-1], 200)
            [legend[show(reference.name) or _formula(scale, reference.power, view)]] = axes.plot(
                along, scale * along**reference.power, DASHES[index % 3], color=GREY, lw=1.1
            )
    is_wide = x.min() > 0 and x.max() >= 100 * x.min() and np.median(x) < 0.15 * x.max()
    if "x" in view.log or (is_wide and not view.log and not view.title):
        axes.set_xscale("log")
    if "y" in view.log:
        axes.set_yscale("log", nonpositive="mask")
    _ticks(axes.xaxis, x)
    _ticks(axes.yaxis, np.concatenate([series.y for series in drawn]))
    axes.set(xlabel=_x_label(view), ylabel=_y_label(view))


def _scale(reference: Reference, x: np.ndarray, y: np.ndarray) -> float:
    """The reference's own scale, or the least-squares one."""
    if reference.scale is not None:
        return reference.scale
    usable = (x > 0) & np.isfinite(y)
    shape = x[usable] ** reference.power
    return float(shape @ y[usable] / (shape @ shape)) if usable.any() else math.nan


def _formula(scale: float, power: float, view: FigureView) -> str:
    x = words(view.x[0])
    term = {0: "", 0.5: f" √{x}", 1: f" × {x}"}.get(power, f" × {x}^{power:g}")
    return f"{scale:.3g}{term}"


def _published(axes: Axes, at: np.ndarray, series: Series, legend: Legend, upright: bool) -> None:
    low, high = series.published
    if np.isnan(low).all():
        return
    middle = (low + high) / 2
    mark = {"markerfacecolor": "none", "markersize": 8, "color": INK, "markeredgewidth": 0.9}
    legend.pop("published", None)
    [legend["published"]] = axes.plot(*((at, middle) if upright else (middle, at)), "o", **mark)
    (axes.vlines if upright else axes.hlines)(at, low, high, color=INK, linewidth=0.9)


def _listing(axes: Axes, view: FigureView, rows: Rows, names: list[str], legend: Legend) -> None:
    """Dots or bars, with the categories down the side, where long names stay readable."""
    order = list(dict.fromkeys(categories(rows, view.x)))
    drawn = list(all_series(view, rows))
    step = 0.76 / len(drawn)
    for place, series in enumerate(drawn):
        index = names.index(series.name)
        colour = COLOURS[index % len(COLOURS)]
        at = np.array([order.index(name) for name in categories(series.rows, view.x)], float)
        at += (place - (len(drawn) - 1) / 2) * step
        if view.kind == "bars":
            legend[series.name] = axes.barh(at, series.y, 0.9 * step, color=colour)
        else:
            marker = MARKERS[index % len(MARKERS)]
            [legend[series.name]] = axes.plot(series.y, at, marker, color=colour, markersize=5.5)
        axes.hlines(at, series.low, series.high, color=INK if view.kind == "bars" else colour)
        _published(axes, at, series, legend, upright=False)
    for index, reference in enumerate(view.references):
        level = float(np.nanmean(drawn[0].y)) if reference.scale is None else reference.scale
        line = axes.axvline(level, linestyle=DASHES[index % 3], color=GREY, linewidth=1.1)
        legend[show(reference.name) or f"{level:.3g}"] = line
    if view.log:
        axes.set_xscale("log")
    axes.set_yticks(range(len(order)), [textwrap.shorten(name, 60) or name[:60] for name in order])
    axes.set(ylim=(len(order) - 0.4, -0.6), xlabel=_y_label(view), ylabel=_x_label(view))
    axes.tick_params(axis="y", length=0)
    axes.grid(view.kind == "dots", axis="y")
    _ticks(axes.xaxis, np.concatenate([series.y for series in drawn]))


def _heat(axes: Axes, view: FigureView, rows: Rows, whole: Rows) -> None:
    """A cell for each pair of values, evenly spaced whatever the gaps between the values."""
    values = series_of(view, rows, view.y[0]).y
    across, wide = _cells(axes.xaxis, rows, view.x)
    up, high = _cells(axes.yaxis, rows, view.series)
    image = np.full((high, wide), np.nan)
    image[up, across] = values
    is_chance = view.y == ("win_chance",) and not view.per
    everything = series_of(view, whole, view.y[0]).y
    scale = Normalize(*((0, 1) if is_chance else (np.nanmin(everything), np.nanmax(everything))))
    colours = matplotlib.colormaps["RdBu" if is_chance else "viridis"].with_extremes(bad="#d0d4d9")
    axes.imshow(image, colours, scale, aspect="auto", origin="lower", interpolation="nearest")
    if wide <= 12 // len(axes.figure.axes) ** 0.5 and high <= 16:
        for x, y, value, row in zip(across, up, values, rows.records(), strict=True):
            is_dark = np.dot(colours(scale(value))[:3], [0.3, 0.59, 0.11]) < 0.5
            text = f"{value:.3g}"
            if is_chance:
                text = {"bounded": "≥", "estimated": "≈"}.get(row["basis"], "") + f"{value:.3f}"
                text = (wording.fraction(row, 7) if row["basis"] == "exact" else "") or text
            axes.text(x, y, text, ha="center", va="center", size=8, color="w" if is_dark else INK)
    axes.grid(False)
    axes.spines[:].set_visible(False)
    axes.set(xlabel=_x_label(view), ylabel=words(view.series[0]))


def _cells(axis: Axis, rows: Rows, columns: tuple[str, ...]) -> tuple[np.ndarray, int]:
    """Tick an axis of a heat map. Gives each row's cell along it, and the number of cells."""
    is_scale = len(columns) == 1 and rows.is_numeric(columns[0])
    keys = rows.numbers(columns[0]) if is_scale else rows.group_numbers(columns)
    values, firsts, ranks = np.unique(keys, return_index=True, return_inverse=True)
    stride = math.ceil(len(firsts) / MOST_CELLS_A_SIDE)
    ticked = np.arange(0, len(firsts), math.ceil(len(firsts) / (12 if is_scale else 30)))
    if is_scale and len(values) > 16:
        round_values = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(values[0], values[-1])
        if len(on_round := np.flatnonzero(np.isin(values, round_values))) > 2:
            ticked = on_round
    axis.set_ticks(ticked // stride, categories(rows[firsts[ticked]], columns))
    if not is_scale and axis.axis_name == "x":  # pyright: ignore[reportAttributeAccessIssue]
        axis.set_tick_params(rotation=30, labelrotation_mode="xtick")
    return ranks // stride, math.ceil(len(firsts) / stride)


def _ticks(axis: Axis, values: np.ndarray) -> None:
    """Plain numbers, and whole ones where the values are counts."""
    values = values[np.isfinite(values)]
    if axis.get_scale() == "log":
        positive = values[values > 0]
        if positive.size and positive.max() < 300 * positive.min():
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_minor_formatter(NullFormatter())
    else:
        is_whole = bool((values == values.round()).all())
        axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=is_whole))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(value, 300) + 0:,.10g}"))
