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
from .columns import key
from .trouble import explain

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
            except Exception as error:
                if not warned:
                    log.warning("%s. The sweep goes on.", explain(error, self._target))
                warned = True

    def _show(self) -> None:
        """The run ends as killed: it is `sync` that finishes it, once all its points are logged."""
        if not self._tally.seconds_done + self._tally.seconds_waiting:
            return  # Nothing but replay so far, and a stored sweep has been logged before.
        from . import sweep_run
        from .client import Tracker
        from .library import Metric

        tracker = Tracker(self._target)
        experiment = sweep_run.home(tracker, self._sweep, self._tracking).experiment_id
        tracker.revive(experiment)
        if self._closing.is_set():
            return  # The sweep has not waited for all that, and `sync` may be making its run.
        with sweep_run.opened(tracker, experiment, self._sweep) as run:
            tracker.client.update_run(run.info.run_id, "RUNNING")
            reported, is_last, begun = 0, False, run.info.start_time
            while not is_last:
                is_last, now = self._closing.is_set(), int(1000 * time.time())
                metrics = [Metric("points_done", self._tally.done, now, (now - begun) // 1000)]
                news = self._results.progress[reported:]
                reported += len(news)
                # A resumed sweep replays its rounds, which the fixed time keeps from doubling.
                metrics += [
                    Metric(f"{key(name)}/point {point}", value, begun, round_)
                    for point, round_, values in news
                    if point < MOST_POINTS_FOLLOWED
                    for name, value in values.items()
                ]
                sweep_run.beat(tracker, run)
                tracker.client.log_batch(run.info.run_id, metrics)
                self._closing.wait(SECONDS_BETWEEN_UPDATES)
            tracker.client.set_terminated(run.info.run_id, "KILLED")
