"""A long sweep's progress in MLflow, logged by a thread so that a slow server delays nothing."""

import logging
import threading
import time
from typing import Self

from ...analysis.sweeps import Sweep
from .. import interrupts
from ..config.settings import Tracking
from ..execution.engine import Tally
from ..progress import MOST_POINTS_FOLLOWED
from ..results import Results
from .address import Target
from .views import key

SECONDS_BETWEEN_UPDATES = 10.0
"""Shorter sweeps appear in MLflow only once they are finished."""

log = logging.getLogger(__name__)


class LiveView:
    def __init__(self, sweep: Sweep, target: Target, tracking: Tracking, results: Results) -> None:
        self._sweep, self._target, self._tracking, self._results = sweep, target, tracking, results
        self._tally = Tally(points=sweep.provenance["points"])
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, name="live view", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        with interrupts.deferred():
            self._thread.join(timeout=30)

    def follow(self, tally: Tally) -> None:
        self._tally = tally

    def _work(self) -> None:
        warned = False
        while not self._closing.wait(SECONDS_BETWEEN_UPDATES):
            try:
                self._show()
            except Exception:
                if not warned:
                    log.warning(
                        "MLflow does not answer. The sweep goes on, and is stored as usual."
                    )
                warned = True

    def _show(self) -> None:
        """The run ends as killed: it is `sync` that finishes it, once all its points are logged."""
        if not self._tally.seconds_done + self._tally.seconds_waiting:
            return  # Nothing but replay so far, and a stored sweep has been logged before.
        from . import sweep_run
        from .client import Metric, Tracker

        tracker = Tracker(self._target)
        with tracker.alone():
            experiment = sweep_run.experiment_for(tracker, self._sweep, self._tracking)
        if self._closing.is_set():
            return  # The sweep has not waited for all that, and `sync` may be making its run.
        with sweep_run.opened(tracker, experiment, self._sweep) as run:
            tracker.client.update_run(run.info.run_id, "RUNNING")
            reported = 0
            while not self._closing.is_set():
                now, tally = int(1000 * time.time()), self._tally
                metrics = [Metric("points_done", tally.done, now, tally.computed_shards)]
                news = self._results.progress[reported:]
                reported += len(news)
                metrics += [
                    Metric(f"{key(name)}/point {point}", value, now, round_)
                    for point, round_, values in news
                    if point < MOST_POINTS_FOLLOWED
                    for name, value in values.items()
                ]
                sweep_run.beat(tracker, run)
                tracker.client.log_batch(run.info.run_id, metrics)
                self._closing.wait(SECONDS_BETWEEN_UPDATES)
            tracker.client.set_terminated(run.info.run_id, "KILLED")
