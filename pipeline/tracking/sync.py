"""Making MLflow show a finished sweep exactly once, whatever it held before."""

import logging
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ...analysis.sweeps import Sweep
from ...tasks.contract import digest
from .. import interrupts
from ..config.settings import Tracking
from ..redaction import redact
from . import sweep_run
from .address import Target
from .client import Metric, Param, Run, Tracker
from .views import RunView, choose_mode, run_views, sweep_view

RUNS_PER_LINE = 500

log = logging.getLogger(__name__)


def sync(sweep: Sweep, target: Target, tracking: Tracking) -> str:
    """Log what is missing, drop what is stale or doubled, and say what was done."""
    tracker = Tracker(target)
    mode = choose_mode(sweep, tracking.runs)
    # The id fixes every number of a sweep, so only its failures can change.
    fingerprint = digest(mode, sweep.table["error"].to_pylist()).hex()
    added = 0
    with tracker.alone():
        experiment = sweep_run.experiment_for(tracker, sweep, tracking)
        sweep_run.close_orphans(tracker, experiment)
        sweep_run.save_view(tracker, experiment, sweep)
        with sweep_run.opened(tracker, experiment, sweep) as run:
            if run.data.tags.get("fingerprint") != fingerprint:
                added = _log_runs(tracker, experiment, sweep, run_views(sweep, mode))
                _log_files(tracker, run, sweep)
                _fill(tracker, run, sweep_view(sweep), sweep_run.started(sweep))
                tracker.client.set_tag(run.info.run_id, "fingerprint", fingerprint)
            status = "FAILED" if sweep.failures else "FINISHED"
            tracker.client.set_terminated(run.info.run_id, status, run.info.end_time)
    where = "`perfectplay ui` shows them"
    if target.uri.startswith("http"):
        where = f"{redact(target.uri).replace('***@', '').rstrip('/')}{sweep_run.page(experiment)}"
    return f"{added:,} new run{'s' * (added != 1)}; {where}"


def _log_runs(tracker: Tracker, experiment: str, sweep: Sweep, views: Iterable[RunView]) -> int:
    client, started = tracker.client, sweep_run.started(sweep)
    whole: dict[str, str] = {}
    for run in list(tracker.runs(experiment, sweep=sweep.id)):
        tags = run.data.tags
        if tags.get("kind") not in ("point", "series"):
            continue
        if run.info.status in ("FINISHED", "FAILED") and tags["fingerprint"] not in whole:
            whole[tags["fingerprint"]] = run.info.run_id
        else:
            _discard(tracker, run.info.run_id)
    added = 0
    for number, view in enumerate(views):
        fingerprint = digest(view.kind, view.points, view.tags.get("error")).hex()
        if whole.pop(fingerprint, None):
            continue
        tags = sweep_run.tags(sweep, view.kind)
        tags |= {"fingerprint": fingerprint, "point": str(view.points[0])}
        moment = started - number  # The UI lists the newest run first.
        with interrupts.deferred():  # Ctrl-C leaves no run marked as running.
            run = client.create_run(experiment, moment, view.tags | tags, view.name)
            _fill(tracker, run, view, started)
            client.set_terminated(
                run.info.run_id, "FAILED" if "error" in view.tags else "FINISHED", moment
            )
        interrupts.check()
        added += 1
        if added % RUNS_PER_LINE == 0:
            log.info("MLflow: %s runs so far", f"{added:,}")
    for stale in whole.values():
        tracker.client.delete_run(stale)
    return added


def _fill(tracker: Tracker, run: Run, view: RunView, timestamp: int) -> None:
    """With a stored timestamp, a call that is retried doubles no metric."""
    tracker.client.log_batch(
        run.info.run_id,
        [Metric(name, value, timestamp, step) for name, value, step in view.metrics],
        [Param(name, value) for name, value in view.params.items() if name not in run.data.params],
    )


def _log_files(tracker: Tracker, run: Run, sweep: Sweep) -> None:
    from ...analysis.summary import summary

    with tempfile.TemporaryDirectory(prefix="perfectplay-") as folder:
        for name in sweep.folder.names():
            if name.removesuffix(".parquet") not in sweep.side_tables:
                Path(folder, name).write_bytes((sweep.folder / name).read())
        Path(folder, "table.txt").write_text(summary(sweep), encoding="utf-8")
        tracker.client.log_artifacts(run.info.run_id, folder)


def _discard(tracker: Tracker, run_id: str) -> None:
    tracker.client.set_terminated(run_id, "KILLED")
    tracker.client.delete_run(run_id)
