"""A heat map: a cell for each pair of values, evenly spaced whatever the gaps between them."""

import math
from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import XAxis, YAxis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize, to_rgba_array
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ..rows import Rows
from ..text.wording import listed, show
from ..views import FigureView
from .marks import COLOURS, INK, Legend
from .series import categories, series_of

NO_POINT = "#d5d8dd"
CELLS_AN_INCH = 36
"""Any finer, and the cells would beat against the pixels in stripes that the data lack."""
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
    across, up, colours = across[panel], up[panel], _colours(view, rows, legend)[panel]
    sizes, finest = np.array([high, wide]), CELLS_AN_INCH * inches * np.array([0.5, 1])
    # A run is even, because chances often alternate with the number of players.
    runs = np.where(sizes <= finest, 1, 2 * np.ceil(sizes / finest / 2)).astype(int)
    for names, run in zip(map(listed, [view.series, view.x]), runs, strict=True):
        if run > 1:
            legend.notes.add(f"Colours blend about {run:,} neighbouring values of {names}.")
    image = _blended(np.array([up, across]), -(-sizes // runs), runs, colours)
    extent = (-0.5, image.shape[1] * runs[1] - 0.5, -0.5, image.shape[0] * runs[0] - 0.5)
    axes.imshow(image, aspect="auto", origin="lower", interpolation="nearest", extent=extent)
    axes.set(facecolor=NO_POINT, xlim=(-0.5, wide - 0.5), ylim=(-0.5, high - 0.5))
    axes.grid(False)
    axes.spines[:].set_visible(False)
    if wide > MOST_CAPTIONS_ACROSS or high > MOST_NAMED_LINES:
        return
    axes.vlines(np.arange(1, wide) - 0.5, -0.5, high - 0.5, color="white", linewidth=1)
    axes.hlines(np.arange(1, high) - 0.5, -0.5, wide - 0.5, color="white", linewidth=1)
    if not rows.is_numeric(view.y[0]):
        return
    series = series_of(view, rows[panel], view.y[0])
    captions = [text.replace(" to ", " to\n") for text in series.captions()]
    if max(map(len, "\n".join(captions).split("\n"))) * CHARACTER <= inches / wide:
        inks = np.where(colours[:, :3] @ [0.3, 0.59, 0.11] < 0.5, "w", INK)
        for x, y, text, ink in zip(across, up, captions, inks, strict=True):
            axes.text(x, y, text, ha="center", va="center", size=8, color=ink)


def _blended(at: np.ndarray, shape: np.ndarray, runs: np.ndarray, rgba: np.ndarray) -> np.ndarray:
    """A pixel for each run of cells. A cell is shared among the nearest pixels: a tent filter."""
    exact = (at + 0.5) / runs[:, None] - 0.5
    sums = np.zeros((4, shape.prod()))
    for step in product(*({0, int(run > 1)} for run in runs)):
        pixel = np.floor(exact).astype(int) + np.array(step)[:, None]
        weights = (1 - np.abs(exact - pixel)).prod(axis=0) * rgba[:, 3]
        index = np.ravel_multi_index(tuple(pixel), tuple(shape), mode="clip")
        sums += [np.bincount(index, weights * channel, shape.prod()) for channel in rgba.T]
    return np.nan_to_num(sums / sums[3]).clip(0, 1).T.reshape(*shape, 4)


def _colours(view: FigureView, rows: Rows, legend: Legend) -> np.ndarray:
    """Each row's RGBA. Words get a colour each, which the legend names."""
    if not rows.is_numeric(view.y[0]):
        codes, names = rows.encoded(view.y[0])
        legend.others |= {show(n): Patch(color=c) for n, c in zip(names, COLOURS, strict=False)}
        return to_rgba_array(COLOURS)[codes]
    series = series_of(view, rows, view.y[0])
    scale = (Normalize(0, 1), "RdBu") if series.is_chance else (Normalize(), "viridis")
    legend.scale = ScalarMappable(*scale)
    legend.scale.set_array(np.ma.masked_invalid(series.y))
    return legend.scale.to_rgba(np.ma.masked_invalid(series.y))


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
    names = [name[:40] for name in categories(rows[firsts[ticked]], columns)]
    axis.set_ticks(ticked, names)
    if isinstance(axis, XAxis) and not is_scale and max(map(len, names)) > 4:
        axis.set_ticks(ticked, names, rotation=30, ha="right", rotation_mode="anchor")
    return ranks, len(values)
