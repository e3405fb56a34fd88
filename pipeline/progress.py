"""Telling the user how far a sweep has come: a bar on a terminal, and plain lines elsewhere."""

import logging
import sys
import time
from collections.abc import Mapping
from datetime import timedelta
from math import nan
from typing import TYPE_CHECKING, Self

from ..analysis.text.wording import percent_span
from .execution.engine import Tally
from .results import Results

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 0.5
"""Quicker sweeps show nothing."""
LINE_SECONDS = 5.0
MOST_POINTS_FOLLOWED = 8
"""MLflow draws each round's own metrics for so many points."""

log = logging.getLogger(__name__)


class Display:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._begun = self._last_line = time.monotonic()
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.stop()

    def update(self, tally: Tally) -> None:
        now = time.monotonic()
        if now - self._begun < QUIET_SECONDS:
            return
        if sys.stderr.isatty():
            bar = self._bar = self._bar or _start_bar()
            share = tally.done / tally.points if tally.points > 1 else tally.share_done
            bar.update(bar.task_ids[0], completed=share or 0, description=self._line(tally, now))
        elif now - self._last_line > LINE_SECONDS * (1 + (now - self._begun) / 120):
            log.info("%s", self._line(tally, now))
            self._last_line = now

    def _line(self, tally: Tally, now: float) -> str:
        return describe(tally, now - self._begun, *self._results.progress[-1:])


def describe(
    tally: Tally, seconds: float, news: tuple[int, int, Mapping[str, float]] | None = None
) -> str:
    """One measure of progress, the time left if it can be guessed, and the latest metrics.

    >>> describe(Tally(points=1, started=1, seconds_done=1, seconds_waiting=3), 10)
    '25%, about 0:00:30 remaining'
    """
    parts, share = [], tally.share_done
    if tally.points > 1:
        failed = f" ({tally.failed:,} failed)" if tally.failed else ""
        parts.append(f"{tally.done:,} of {tally.points:,} points{failed}")
    elif share is not None:
        parts.append(f"{int(100 * share)}%")
    if share and share < 1:
        parts.append(f"about {duration(seconds * (1 / share - 1))} remaining")
    if news:
        point, round_, metrics = news
        parts.append(
            f"point {point}, " * (tally.points > 1) + f"round {round_}: {_metrics(metrics)}"
        )
    return ", ".join(parts) or f"shards done: {tally.computed_shards + tally.stored_shards:,}"


def duration(seconds: float) -> str:
    """
    >>> duration(3725.2)
    '1:02:05'
    """
    return str(timedelta(seconds=round(min(seconds, 1e12))))


def _metrics(metrics: Mapping[str, float]) -> str:
    parts, others = [], dict(metrics)
    if 0 <= metrics.get("low", nan) <= metrics.get("high", nan) <= 1:
        parts.append(" to ".join(percent_span(others.pop("low"), others.pop("high"))) + " so far")
    for name, value in others.items():
        parts.append(f"{name.replace('_', ' ')} {value:,.{15 if value.is_integer() else 6}g}")
    return ", ".join(parts)


def _start_bar() -> "Progress":
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    bar = progress.Progress(
        progress.BarColumn(bar_width=16),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False, table_column=Column()),
        console=Console(file=sys.stderr),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    bar.add_task("", total=1)
    bar.start()
    return bar
