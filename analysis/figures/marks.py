"""What goes inside one panel of a figure: curves, dots or bars."""

import textwrap
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.cm import ScalarMappable
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from ..rows import Rows
from ..text.wording import show
from ..views import FigureView, Reference
from .series import Series, all_series, categories, words

INK, GREY = "#1f2328", "#656d76"
# Okabe and Ito's colours, which colour-blind readers can tell apart, then some of Paul Tol's.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]
COLOURS += ["#332288", "#882255", "#999933", "#44aa99", "#661100", "#777777"]
MARKERS = "os^Dv<>ph"
GUIDES = [{"linestyle": dash, "color": GREY, "lw": 1.1, "zorder": 1} for dash in ("--", ":", "-.")]
CAPTION_WIDTH = 0.27
"""As a share of the range of a panel's values."""
FEW_POINTS = 40
"""Up to this many points of a series get marks and whiskers."""
MANY_POINTS = 3000
"""A panel with more is stored as pixels inside the SVG, which keeps the file small."""


@dataclass
class Legend:
    """What the marks of all panels stand for. A series looks the same in each panel."""

    series: dict[str, Any] = field(default_factory=dict)
    others: dict[str, Any] = field(default_factory=dict)
    families: dict[str, int] = field(default_factory=dict)
    scale: ScalarMappable | None = None
    notes: set[str] = field(default_factory=set)

    def looks(self, series: Series) -> dict[str, Any]:
        """Its colour and marker. The second sweep of a comparison has the first's, hollow."""
        index = self.families.setdefault(series.family, len(self.families))
        looks = {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}
        return looks | ({"ms": 6.5, "fillstyle": "none"} if _is_second(series) else {"ms": 4.5})

    def handles(self) -> dict[str, Any]:
        if list(self.series) == [""] and not self.others:
            return {}
        return {name or "computed": handle for name, handle in self.series.items()} | self.others


def curves(axes: Axes, view: FigureView, rows: Rows, legend: Legend) -> None:
    drawn = list(all_series(view, rows))
    estimated = [series.rows.distinct("basis") == ["estimated"] for series in drawn]
    for series, is_estimated in zip(drawn, estimated, strict=True):
        x, looks = series.rows.numbers(view.x[0]), legend.looks(series)
        style = {"color": looks["color"], "rasterized": len(rows) > MANY_POINTS}
        is_few, uncertain = len(x) <= FEW_POINTS, series.high > series.low
        # Beside exact curves, a few estimates read best as marks that lie on them.
        is_line = len(x) > 1 and not (is_few and is_estimated and not all(estimated))
        dash = ("--" if _is_second(series) else "-") if is_line else ""
        line: dict[str, Any] = {"ls": dash, "lw": 1.6 if len(x) < 300 else 0.9}
        line |= looks | style if is_few else style
        [legend.series[series.name]] = axes.plot(x, series.y, zorder=2 if is_line else 3, **line)
        if is_line and uncertain.any():
            axes.fill_between(x, series.low, series.high, alpha=0.16, lw=0, **style)
        if is_few:
            axes.vlines(x[uncertain], series.low[uncertain], series.high[uncertain], lw=1, **style)
        _published(axes, view, x, series, legend, upright=True)
    x = rows.numbers(view.x[0])
    along = np.union1d(np.linspace(x.min(), x.max(), 200), np.quantile(x, np.linspace(0, 1, 50)))
    for reference, style in zip(view.references, cycle(GUIDES)):
        scale = _scale(reference, drawn[0].rows.numbers(view.x[0]), drawn[0].y)
        power, x_name = reference.power, words(view.x[0])
        term = {0: "", 0.5: f" √{x_name}", 1: f" × {x_name}"}.get(power, f" × {x_name}^{power:g}")
        name = show(reference.name) or f"{scale:.3g}{term}"
        if power == 0:
            legend.others[name] = axes.axhline(scale, **style)
        else:
            [legend.others[name]] = axes.plot(along, scale * along**power, **style)
    if "x" in view.log:
        axes.set_xscale("log", nonpositive="mask")
    axes.set_yscale("log" if "y" in view.log else "linear")
    _ticks(axes.xaxis, x)
    _ticks(axes.yaxis, np.concatenate([series.y for series in drawn]))


def _is_second(series: Series) -> bool:
    return series.rows.distinct("sweep.is_second") == [True]


def _scale(reference: Reference, x: np.ndarray, y: np.ndarray) -> float:
    """The reference's own scale, or the least-squares one."""
    if reference.scale is not None:
        return reference.scale
    shape = x**reference.power
    usable = np.isfinite(shape) & np.isfinite(y)
    return float(shape[usable] @ y[usable] / (shape[usable] @ shape[usable]))


def _published(
    axes: Axes, view: FigureView, at: np.ndarray, series: Series, legend: Legend, upright: bool
) -> None:
    if not (given := ~np.isnan(series.published[0])).any():
        return
    at, (low, high) = at[given], series.published[:, given]
    places = (at, (low + high) / 2) if upright else ((low + high) / 2, at)
    ring = {"markerfacecolor": "none", "markersize": 9, "markeredgewidth": 0.9, "zorder": 4}
    [legend.others[words(view.published or "")]] = axes.plot(*places, "o", color=INK, **ring)
    (axes.vlines if upright else axes.hlines)(at, low, high, color=INK, linewidth=0.9)


def has_captions(view: FigureView, rows: Rows) -> bool:
    """Whether dots or bars are few enough to have their values written beside them."""
    return rows.count(view.x) * rows.count(view.series) * len(view.y) <= 2 * FEW_POINTS


def listing(axes: Axes, view: FigureView, rows: Rows, legend: Legend) -> None:
    """Dots or bars, with the categories down the side, where long names stay readable."""
    order, drawn = list(dict.fromkeys(categories(rows, view.x))), list(all_series(view, rows))
    step = 0.8 / len(drawn)
    values = np.concatenate([series.y for series in drawn])
    width = np.ptp(values[np.isfinite(values)]) if np.isfinite(values).any() else 0
    for place, series in enumerate(drawn):
        looks = legend.looks(series)
        colour = looks["color"]
        at = np.array([order.index(name) for name in categories(series.rows, view.x)], float)
        at += (place - (len(drawn) - 1) / 2) * step
        if view.kind == "bars":
            bar = {"color": colour, "alpha": 0.5 if _is_second(series) else 1}
            legend.series[series.name] = axes.barh(at, series.y, 0.9 * step, **bar)
        else:
            [legend.series[series.name]] = axes.plot(series.y, at, linestyle="", **looks)
        axes.hlines(at, series.low, series.high, color=INK if view.kind == "bars" else colour)
        _published(axes, view, at, series, legend, upright=False)
        if has_captions(view, rows):
            # A caption moves past a ring only if it would run into it.
            is_near = series.published[0] - series.high < CAPTION_WIDTH * width
            ends = np.where(is_near, np.fmax(series.high, series.published[1]), series.high)
            for text, end, height in zip(series.captions(), ends, at, strict=True):
                beside = {"xytext": (8, 0), "textcoords": "offset points", "va": "center"}
                axes.annotate(text, (end, height), size=8, color=GREY, **beside)
    for reference, style in zip(view.references, cycle(GUIDES)):
        level = _scale(reference, np.ones(len(drawn[0].y)), drawn[0].y)
        legend.others[show(reference.name) or f"{level:.3g}"] = axes.axvline(level, **style)
    for band in range(1, len(order), 2):
        axes.axhspan(band - 0.5, band + 0.5, color="#f4f5f7", linewidth=0, zorder=0)
    axes.set_xscale("log" if "y" in view.log else "linear")
    axes.set_yticks(range(len(order)), [textwrap.fill(name, 60, max_lines=2) for name in order])
    axes.set(ylim=(len(order) - 0.5, -0.5), xmargin=0.13)
    axes.tick_params(axis="y", length=0)
    axes.grid(False, axis="y")
    _ticks(axes.xaxis, values)


def _ticks(axis: XAxis | YAxis, values: np.ndarray) -> None:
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
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:z,.10g}"))
