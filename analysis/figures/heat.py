"""A heat map: a cell for each pair of values, evenly spaced whatever the gaps between them."""

import math

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.colors import Colormap, ListedColormap, Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ..rows import Rows
from ..text.wording import show
from ..views import FigureView
from .marks import COLOURS, INK, Legend
from .series import categories, series_of

NO_POINT = "#d5d8dd"
MOST_CELLS_A_SIDE = 1000
MOST_NAMED_LINES = 40
MOST_CAPTIONS_ACROSS = 20
CHARACTER = 0.068
"""The inches that a character of a caption takes."""


def heat(
    axes: Axes, view: FigureView, rows: Rows, panel: np.ndarray, inches: float, legend: Legend
) -> None:
    """Draw the rows that the mask `panel` picks, on the grid and the colours of all the rows."""
    across, wide = _cells(axes.xaxis, rows, view.x)
    up, high = _cells(axes.yaxis, rows, view.series)
    values, scale, colours = _colours(view, rows, legend)
    across, up, values = across[panel], up[panel], values[panel]
    image = np.full((high, wide), np.nan)
    image[up, across] = values
    colours = colours.with_extremes(bad=NO_POINT)
    axes.imshow(image, colours, scale, aspect="auto", origin="lower", interpolation="nearest")
    axes.grid(False)
    axes.spines[:].set_visible(False)
    if wide > MOST_CAPTIONS_ACROSS or high > MOST_NAMED_LINES:
        return
    axes.vlines(np.arange(1, wide) - 0.5, -0.5, high - 0.5, color="white", linewidth=1)
    axes.hlines(np.arange(1, high) - 0.5, -0.5, wide - 0.5, color="white", linewidth=1)
    if not rows.is_numeric(view.y[0]):
        return
    captions = series_of(view, rows[panel], view.y[0]).captions()
    captions = [text.replace(" to ", " to\n") for text in captions]
    if max(map(len, "\n".join(captions).split("\n"))) * CHARACTER <= inches / wide:
        is_dark = colours(scale(values))[:, :3] @ [0.3, 0.59, 0.11] < 0.5
        for x, y, text, colour in zip(
            across, up, captions, np.where(is_dark, "w", INK), strict=True
        ):
            axes.text(x, y, text, ha="center", va="center", size=8, color=colour)


def _colours(
    view: FigureView, rows: Rows, legend: Legend
) -> tuple[np.ndarray, Normalize, Colormap]:
    """A number for each row, and its colour. Words get a colour each, which the legend names."""
    if not rows.is_numeric(view.y[0]):
        codes, names = rows.distinct(view.y[0])
        for name, colour in zip(names, COLOURS, strict=False):
            legend.others[show(name)] = Patch(color=colour)
        return codes, Normalize(-0.5, len(COLOURS) - 0.5), ListedColormap(COLOURS)
    series = series_of(view, rows, view.y[0])
    if series.is_chance:
        return series.y, Normalize(0, 1), matplotlib.colormaps["RdBu"]
    scale = Normalize()
    scale.autoscale(series.y[np.isfinite(series.y)])
    return series.y, scale, matplotlib.colormaps["viridis"]


def _cells(axis: XAxis | YAxis, rows: Rows, columns: tuple[str, ...]) -> tuple[np.ndarray, int]:
    """Tick an axis. Gives each row's cell along it, and the number of cells."""
    is_scale = len(columns) == 1 and rows.is_numeric(columns[0])
    keys = rows.numbers(columns[0]) if is_scale else rows.group_numbers(columns)
    values, firsts, ranks = np.unique(keys, return_index=True, return_inverse=True)
    most_ticks = 12 if is_scale else MOST_NAMED_LINES
    ticked = np.arange(0, len(values), math.ceil(len(values) / most_ticks))
    if is_scale and len(values) > most_ticks:
        finite = values[np.isfinite(values)]
        round_values = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(finite[0], finite[-1])
        on_round = np.flatnonzero(np.isin(values, round_values))
        ticked = on_round if len(on_round) > 2 else ticked[::2]
    stride = math.ceil(len(values) / MOST_CELLS_A_SIDE)
    names = [name[:40] for name in categories(rows[firsts[ticked]], columns)]
    axis.set_ticks(ticked // stride, names)
    if isinstance(axis, XAxis) and not is_scale and max(map(len, names)) > 4:
        for label in axis.get_ticklabels():
            label.set(rotation=30, horizontalalignment="right", rotation_mode="anchor")
    return ranks // stride, math.ceil(len(values) / stride)
