"""Telling the user how far a sweep has come: a bar on a terminal, and plain lines elsewhere."""

import logging
import sys
import time
from collections.abc import Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from .execution.engine import Tally
from .results import Results

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 0.5
"""Quicker sweeps show nothing."""
LINE_SECONDS = 5.0
MOST_POINTS_FOLLOWED = 8
"""In a sweep of no more points, each round's own metrics are shown."""

log = logging.getLogger(__name__)


class Display:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._begun = self._last_line = time.monotonic()
        self._reported = 0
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
        if tally.points <= MOST_POINTS_FOLLOWED:
            for point, round_, metrics in self._results.progress[self._reported :]:
                log.info("Point %d, round %d: %s", point, round_, _metrics(metrics))
            self._reported = len(self._results.progress)
        if sys.stderr.isatty():
            bar = self._bar = self._bar or _start_bar()
            bar.update(
                bar.task_ids[0], completed=tally.share_done, description=self._line(tally, now)
            )
        elif now - self._last_line > LINE_SECONDS * (1 + (now - self._begun) / 120):
            log.info("%d%%, %s", 100 * tally.share_done, self._line(tally, now))
            self._last_line = now

    def _line(self, tally: Tally, now: float) -> str:
        line = f"{tally.done:,} of {tally.points:,} points"
        if tally.failed:
            line += f" ({tally.failed:,} failed)"
        if 0 < tally.share_done < 1:
            left = (now - self._begun) * (1 / tally.share_done - 1)
            line += f", about {duration(left)} remaining"
        return line


def duration(seconds: float) -> str:
    """
    >>> duration(3725.2)
    '1:02:05'
    """
    return str(timedelta(seconds=round(min(seconds, 1e12))))


def _metrics(metrics: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:,.10g}" for name, value in metrics.items())


def _start_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}"),
        console=Console(file=sys.stderr),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    bar.add_task("", total=1)
    bar.start()
    return bar
