"""MLflow, as a view of the store that can be rebuilt at any time.

MLflow takes seconds to import, so this module loads it only when there is something to log.
"""

import logging
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ...analysis.location import StoreError
from ...analysis.sweeps import Sweep
from ...tasks.contract import Refused
from ..config.settings import Settings
from ..execution.engine import Tally
from ..redaction import redact, scrub
from ..results import Results
from .address import Target, target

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
        from .sync import sync

        log.info("MLflow: %s", sync(sweep, place, settings.tracking))
    except Exception as error:
        command = ["perfectplay", "sync", sweep.id, f"store={settings.store}"]
        command += [
            f"tracking.{key}={redact(value) if key == 'uri' else value}"
            for key in ("uri", "experiment")
            if (value := getattr(settings.tracking, key))
        ]
        log.warning(
            "MLflow could not be updated (%s). The results are stored, and `%s` logs them later.",
            _reason(error, place),
            shlex.join(command),
        )


def sync_all(sweeps: Sequence[Sweep], settings: Settings) -> Iterator[str]:
    """Log each finished sweep and close the runs of killed drivers, with a line for each sweep."""
    from . import sweep_run
    from .client import Tracker
    from .sync import sync

    if settings.tracking.name == "none":
        raise Refused("tracking=none leaves MLflow out, and this command is about MLflow")
    place = target(settings)
    try:
        for sweep in sweeps:
            if sweep.finished:
                yield f"{sweep.id}: {sync(sweep, place, settings.tracking)}"
            else:
                tracker = Tracker(place)
                sweep_run.close_orphans(
                    tracker, sweep_run.experiment_for(tracker, sweep, settings.tracking)
                )
                yield f"{sweep.id}: unfinished"
    except StoreError:
        raise
    except Exception as error:  # Each server and database fails in a way of its own.
        raise ConnectionError(f"MLflow could not be updated ({_reason(error, place)})") from error


def runs_page(sweep: Sweep, settings: Settings) -> str:
    """The path of a sweep's table of runs in the UI."""
    from . import sweep_run
    from .client import Tracker

    return sweep_run.page(
        sweep_run.experiment_for(Tracker(target(settings)), sweep, settings.tracking)
    )


@contextmanager
def live(sweep: Sweep, settings: Settings, results: Results) -> Iterator[Callable[[Tally], None]]:
    """Show a long sweep in MLflow while it runs. Call the yielded function with each tally."""
    if (place := _target_while_running(settings)) is None:
        yield lambda tally: None
        return
    from .live_view import LiveView

    with LiveView(sweep, place, settings.tracking, results) as view:
        yield view.follow


def _target_while_running(settings: Settings) -> Target | None:
    if settings.tracking.name == "none":
        return None
    place = target(settings)
    return None if place.is_scratch else place


def _reason(error: Exception, place: Target) -> str:
    return " ".join(scrub(str(error), [place.uri]).split())[:300]
