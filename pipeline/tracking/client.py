"""Connecting to MLflow, and finding the runs that belong to a sweep."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import psutil
from filelock import FileLock

from ..quiet import silence_mlflow
from .address import ARTIFACTS, Target, sqlite_uri

silence_mlflow()
# By default MLflow retries a dead server for minutes, and prints links to standard output.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "30")
os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "ERROR")

from mlflow import MlflowClient, MlflowException  # noqa: E402
from mlflow.entities import Metric, Param, Run  # noqa: E402

__all__ = ["Metric", "MlflowException", "Param", "Run", "Tracker"]

DEFAULT_EXPERIMENT = "perfectplay"
_EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}
"""Without it, the UI opens on the traces of language models."""
_NETWORK_DISKS = ("nfs", "cifs", "smb", "fuse", "lustre", "gpfs", "ceph", "beegfs", "9p", "afs")


@dataclass(frozen=True)
class Tracker:
    target: Target

    @cached_property
    def client(self) -> MlflowClient:
        if (database := self.target.database) is not None:
            with self.alone():
                if not database.exists():
                    _create_database(database)
                _follow_move(database, str(self.target.artifacts))
        return MlflowClient(self.target.uri)

    def alone(self) -> AbstractContextManager[object]:
        """Keep other processes out of an embedded database, where they would race to create."""
        if self.target.database is None:
            return nullcontext()
        return FileLock(self.target.database.with_name(".mlflow.lock"), is_singleton=True)

    def experiment(self, name: str | None) -> str:
        """The experiment's id. It is made, or taken back out of the bin, as needed."""
        name = name or DEFAULT_EXPERIMENT
        if (found := self.client.get_experiment_by_name(name)) is None:
            try:
                return self.client.create_experiment(name, self.target.artifacts, _EXPERIMENT_TAGS)
            except MlflowException:  # Another driver may have been quicker.
                if (found := self.client.get_experiment_by_name(name)) is None:
                    raise
        if found.lifecycle_stage == "deleted":
            self.client.restore_experiment(found.experiment_id)
        return found.experiment_id

    def runs(self, experiment: str, **tags: str) -> Iterator[Run]:
        """The runs with these tags, oldest first. No value is a user's text."""
        query = " and ".join(f"tags.`{name}` = '{value}'" for name, value in tags.items())
        token = None
        while True:
            page = self.client.search_runs(
                [experiment], query, max_results=1000, order_by=["start_time"], page_token=token
            )
            yield from page
            if not (token := page.token):
                return


def _create_database(database: Path) -> None:
    """Whole or not at all: MLflow cannot open a database whose creation was cut short."""
    with tempfile.TemporaryDirectory(dir=database.parent, prefix=".mlflow-") as folder:
        draft, copy = Path(folder, "draft.db"), Path(folder, "copy.db")
        journal = "DELETE" if _is_on_network(database) else "WAL"  # WAL halves the cost of a run.
        with closing(sqlite3.connect(draft)) as source, closing(sqlite3.connect(copy)) as result:
            source.execute(f"PRAGMA journal_mode={journal}")
            MlflowClient(sqlite_uri(draft)).search_experiments()
            source.backup(result)  # MLflow keeps the draft open.
            result.execute(f"PRAGMA journal_mode={journal}")
        copy.replace(database)


def _follow_move(database: Path, artifacts: str) -> None:
    """Keep a moved or copied store from reading and writing artifacts in its old place.

    MLflow stores absolute addresses, and has no call that changes them.
    """
    with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        places = connection.execute("SELECT DISTINCT artifact_location FROM experiments").fetchall()
        for (old,) in places:
            if old != artifacts and old.endswith(f"/{ARTIFACTS}"):
                for table, column in ("experiments", "artifact_location"), ("runs", "artifact_uri"):
                    update = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
                    connection.execute(update, (old, artifacts))


def _is_on_network(file: Path) -> bool:
    disks = [
        disk for disk in psutil.disk_partitions(all=True) if file.is_relative_to(disk.mountpoint)
    ]
    nearest = max(disks, key=lambda disk: len(disk.mountpoint), default=None)
    return nearest is not None and nearest.fstype.startswith(_NETWORK_DISKS)
