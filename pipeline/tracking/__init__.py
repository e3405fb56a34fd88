"""MLflow, as a view of the store that can be rebuilt at any time.

MLflow takes seconds to import, so this module loads it only when there is something to log.
"""

import logging
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ...analysis.location import StoreError
from ...analysis.sweeps import Sweep
from ...tasks.contract import Refused
from ..config.settings import Settings
from ..execution.engine import Tally
from ..redaction import redact_command
from ..results import Results
from .address import Target, target
from .live_view import LiveView
from .trouble import explain

if TYPE_CHECKING:
    from .client import Tracker

log = logging.getLogger(__name__)


def check(settings: Settings) -> None:
    """Refuse a tracking address that could never work."""
    if settings.tracking.name != "none":
        target(settings)


def record(sweep: Sweep, settings: Settings) -> None:
    """Log a finished sweep. Parquet is the record, so a failure here is only reported."""
    if (place := _target_while_running(settings)) is None:
        return
    try:
        from .client import Tracker
        from .sync import sync

        log.info("MLflow: %s", sync(Tracker(place), sweep, settings, restore=True))
    except Exception as error:
        command = ["perfectplay", "sync", sweep.id, f"store={settings.store}"]
        command += [
            f"tracking.{key}={value}"
            for key in ("uri", "experiment", "runs")
            if (value := getattr(settings.tracking, key)) not in (None, "auto")
        ]
        log.warning(
            "%s. The results are stored, and after that `%s` logs them.",
            explain(error, place),
            shlex.join(redact_command(command)),
        )


@contextmanager
def connected(settings: Settings) -> Iterator["Tracker"]:
    """For the commands that are about MLflow, and so fail if it does."""
    if settings.tracking.name == "none":
        raise Refused("tracking=none leaves MLflow out, and this command is about MLflow")
    from .client import Tracker

    place = target(settings)
    try:
        yield Tracker(place)
    except (Refused, StoreError, BrokenPipeError):
        raise
    except Exception as error:  # Each server and database fails in a way of its own.
        raise ConnectionError(explain(error, place)) from error


def sync_all(
    tracker: "Tracker", sweeps: Sequence[Sweep], settings: Settings, *, restore: bool
) -> Iterator[str]:
    """Log each finished sweep and close the runs of killed drivers, with a line for each sweep."""
    from . import sweep_run
    from .sync import sync

    for sweep in sweeps:
        if not sweep.finished:
            name = sweep_run.experiment_name(sweep, settings.tracking)
            if experiment := tracker.client.get_experiment_by_name(name):
                sweep_run.close_orphans(tracker, experiment.experiment_id)
            yield f"{sweep.id}: unfinished"
            continue
        try:
            yield f"{sweep.id}: {sync(tracker, sweep, settings, restore=restore)}"
        except StoreError as damage:
            if len(sweeps) == 1:
                raise
            log.warning("sweep %s is left out, as %s", sweep.id, damage)


@contextmanager
def live(sweep: Sweep, settings: Settings, results: Results) -> Iterator[Callable[[Tally], None]]:
    """Show a long sweep in MLflow while it runs. Call the yielded function with each tally."""
    if (place := _target_while_running(settings)) is None:
        yield lambda tally: None
        return
    with LiveView(sweep, place, settings.tracking, results) as view:
        yield view.follow


def _target_while_running(settings: Settings) -> Target | None:
    if settings.tracking.name == "none":
        return None
    place = target(settings)
    return None if place.is_scratch else place
