"""From an MLflow run back to the sweep and the points that it shows."""

import re
import sqlite3
from itertools import chain
from pathlib import Path

from sqlalchemy.exc import SQLAlchemyError

from ...analysis.location import Location
from ...analysis.sweeps import Sweep
from ...tasks.contract import Refused
from ..config.settings import Settings
from ..redaction import scrub
from . import sweep_run
from .address import target
from .client import Tracker
from .database import NewerDatabase
from .library import MlflowException
from .views import run_views


def find_run(run_id: str, settings: Settings, scratch: Path) -> tuple[Sweep, list[int] | None]:
    """A run's sweep, and its points unless it stands for all of them.

    If the store lacks the sweep, its config and table are fetched from MLflow into `scratch`.
    """
    place = target(settings)
    unknown = f"{run_id} is no run of perfectplay's in MLflow; check store= and tracking.uri="
    if place.database is not None and not place.database.exists():
        raise Refused(unknown)
    tracker = Tracker(place)
    try:
        run = tracker.client.get_run(run_id)
        tags = run.data.tags
        if not re.fullmatch(r"[\w-]+", tags.get("sweep", "")):
            raise Refused(unknown)
        sweep = Sweep(Location.parse(settings.store) / "sweeps" / tags["sweep"])
        if not sweep.finished and not (tags["kind"] == "sweep" and sweep.folder.exists()):
            folder = scratch / sweep.id
            folder.mkdir()
            for parent in sweep_run.find(tracker, run.info.experiment_id, sweep)[:1]:
                tracker.client.download_artifacts(parent.info.run_id, "", str(folder))
            sweep = Sweep(Location.parse(folder))
            if not sweep.finished:
                raise Refused(f"MLflow has no files of sweep {sweep.id}: give its store=")
    except (MlflowException, NewerDatabase, ImportError, SQLAlchemyError, sqlite3.Error) as error:
        raise Refused(f"{unknown} ({scrub(str(error), [place.uri])[:200]})") from error
    if tags["kind"] == "sweep":
        return sweep, None
    if tags["kind"] == "point":
        return sweep, [int(tags["point"])]
    # A run that a rerun has replaced, or that was never cut to pieces, stands for its whole series.
    pieces = (it for it in run_views(sweep, "series") if it.fingerprint == tags["fingerprint"])
    wholes = (it for it in run_views(sweep, "series", cut=False) if int(tags["point"]) in it.points)
    return sweep, next(chain(pieces, wholes)).points
