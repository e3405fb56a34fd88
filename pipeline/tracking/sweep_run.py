"""The one MLflow run that stands for a whole sweep, and stays open while its driver lives."""

import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

import psutil

from ...analysis.sweeps import Sweep
from .. import interrupts
from ..config.settings import Tracking
from .client import Tracker, is_deleted
from .library import Experiment, MlflowException, Run

DEFAULT_EXPERIMENT = "perfectplay"
SILENCE_SECONDS = 600
"""A driver on another machine counts as dead once its run has been silent for this long."""


def experiment_name(sweep: Sweep, tracking: Tracking) -> str:
    return tracking.experiment or sweep.provenance["experiment"] or DEFAULT_EXPERIMENT


def home(tracker: Tracker, sweep: Sweep, tracking: Tracking) -> Experiment:
    """The experiment that the sweep was logged in, even if it has been renamed or deleted since."""
    name = experiment_name(sweep, tracking)
    if tracking.experiment in (None, sweep.provenance["experiment"]):
        known = {each.experiment_id: each for each in tracker.experiments()}
        # The time tells this store's runs from a colleague's runs of the same sweep.
        moment = f"start_time >= {started(sweep)} and start_time <= {started(sweep) + 1}"
        runs = tracker.runs(list(known), f"tags.sweep = '{sweep.id}' and {moment}")
        holders = [known[run.info.experiment_id] for run in runs]
        if holders:
            return max(holders, key=lambda it: (it.lifecycle_stage == "active", it.name == name))
    return tracker.experiment(name)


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


def find(tracker: Tracker, experiment: str, sweep: Sweep) -> list[Run]:
    """There should be one. Any in the bin come last."""
    runs = tracker.runs([experiment], f"tags.sweep = '{sweep.id}' and tags.kind = 'sweep'")
    return sorted(runs, key=is_deleted)


@contextmanager
def opened(tracker: Tracker, experiment: str, sweep: Sweep) -> Iterator[Run]:
    """The sweep's run, made if need be. If the block is cut short, the run is marked as killed."""
    client, run = tracker.client, None
    own = {"driver": _heartbeat(), "command": sweep.provenance["command"][:6000]}
    try:
        with tracker.alone(sweep.id), interrupts.deferred():
            run, *doubles = find(tracker, experiment, sweep) or [
                client.create_run(
                    experiment,
                    started(sweep) + 1,
                    tags(sweep, "sweep") | own,
                    f"sweep {sweep.name}"[:200],
                )
            ]
            if is_deleted(run):
                client.restore_run(run.info.run_id)
        for double in doubles:
            if not is_deleted(double):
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
    running = [
        run for run in tracker.runs([experiment], "status = 'RUNNING'") if not is_deleted(run)
    ]
    drivers = (run.data.tags for run in running if run.data.tags.get("kind") == "sweep")
    dead = {each["sweep"] for each in drivers if "driver" in each and not _is_alive(each["driver"])}
    for run in running:
        if run.data.tags.get("sweep") in dead:
            tracker.client.set_terminated(run.info.run_id, "KILLED")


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
