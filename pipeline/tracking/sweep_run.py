"""The one MLflow run that stands for a whole sweep, and stays open while its driver lives."""

import json
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

import psutil

from ...analysis.sweeps import Sweep
from .. import interrupts
from ..config.settings import Tracking
from .client import MlflowException, Run, Tracker
from .views import shown_columns

_VIEW = "perfectplay"
MOST_COLUMNS = 40
SILENCE_SECONDS = 600
"""A driver on another machine counts as dead once its run has been silent for this long."""


def experiment_for(tracker: Tracker, sweep: Sweep, tracking: Tracking) -> str:
    return tracker.experiment(tracking.experiment or sweep.provenance["experiment"])


def page(experiment: str) -> str:
    """The path of the UI's table of runs. An experiment's own page shows none."""
    return (
        f"/#/experiments/{experiment}/runs?viewStateShareKey={_VIEW}&workflowType=machine_learning"
    )


def save_view(tracker: Tracker, experiment: str, sweep: Sweep) -> None:
    """Have that table show this sweep's columns."""
    state = json.dumps({"selectedColumns": shown_columns(sweep)[:MOST_COLUMNS]})
    view = {"name": "Results", "createdAt": int(1000 * time.time()), "state": state}
    tracker.client.set_experiment_tag(
        experiment, f"mlflow.sharedViewState.{_VIEW}", json.dumps(view)
    )


def started(sweep: Sweep) -> int:
    """In milliseconds. A sweep's runs are dated from this, so that they stay together."""
    return int(1000 * datetime.fromisoformat(sweep.provenance["started"]).timestamp())


def tags(sweep: Sweep, kind: str) -> dict[str, str]:
    """What every run of a sweep carries."""
    commit = sweep.provenance["commit"]
    source = {"mlflow.source.name": "perfectplay"} | (
        {"mlflow.source.git.commit": commit} if commit else {}
    )
    return {"sweep": sweep.id, "kind": kind} | source


@contextmanager
def opened(tracker: Tracker, experiment: str, sweep: Sweep) -> Iterator[Run]:
    """The sweep's run, made if need be. If the block is cut short, the run is marked as killed."""
    client, run = tracker.client, None
    try:
        with interrupts.deferred(), tracker.alone():
            run, *doubles = list(tracker.runs(experiment, sweep=sweep.id, kind="sweep")) or [
                client.create_run(
                    experiment, started(sweep) + 1, _own_tags(sweep), f"sweep {sweep.name}"[:200]
                )
            ]
        for double in doubles:
            client.delete_run(double.info.run_id)
        yield run
    except BaseException:
        if run is not None:
            with interrupts.deferred(), suppress(MlflowException):
                client.set_terminated(run.info.run_id, "KILLED")
        raise


def beat(tracker: Tracker, run: Run) -> None:
    """Say that this process is still at work on the run."""
    tracker.client.set_tag(run.info.run_id, "driver", _heartbeat())


def close_orphans(tracker: Tracker, experiment: str) -> None:
    """Mark the runs of dead drivers as killed."""
    query = "attributes.status = 'RUNNING' and tags.kind = 'sweep'"
    for run in tracker.client.search_runs([experiment], query):
        if "driver" in run.data.tags and not _is_alive(run.data.tags["driver"]):
            sweep = run.data.tags["sweep"]
            for each in list(tracker.runs(experiment, sweep=sweep)):
                if each.info.status == "RUNNING":
                    tracker.client.set_terminated(each.info.run_id, "KILLED")


def _own_tags(sweep: Sweep) -> dict[str, str]:
    return tags(sweep, "sweep") | {
        "driver": _heartbeat(),
        "command": sweep.provenance["command"][:6000],
        "mlflow.note.content": f"Recompute it with `perfectplay reproduce {sweep.id}`.",
    }


def _heartbeat() -> str:
    return f"{platform.node()} {psutil.Process().pid} {time.time():.0f}"


def _is_alive(heartbeat: str) -> bool:
    host, process, seen = heartbeat.rsplit(" ", 2)
    if host != platform.node():
        return time.time() - int(seen) < SILENCE_SECONDS
    try:
        driver = psutil.Process(int(process))
        return driver.create_time() <= int(seen) + 1 and driver.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
