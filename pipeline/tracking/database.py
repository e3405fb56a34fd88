"""The embedded SQLite database: made, migrated and moved along with its store."""

import logging
import sqlite3
import tempfile
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import psutil
from alembic.script import ScriptDirectory
from filelock import FileLock

from .address import ARTIFACTS, sqlite_uri
from .library import MlflowClient, database_commands

_NETWORK_DISKS = ("nfs", "cifs", "smb", "fuse", "lustre", "gpfs", "ceph", "beegfs", "9p", "afs")

log = logging.getLogger(__name__)


class NewerDatabase(Exception):
    """A later MLflow than this one has written it."""


def lock(database: Path, name: str) -> FileLock:
    return FileLock(database.parent / ".locks" / name, is_singleton=True)


def prepare(database: Path, artifacts: str) -> None:
    # MLflow has no call that says whether a database is older or newer than itself.
    migrations = ScriptDirectory(str(files("mlflow.store.db_migrations")))
    known = [each.revision for each in migrations.walk_revisions()]
    with lock(database, "database"):
        revision = _revision(database) if database.exists() else None
        if revision and revision not in known:
            raise NewerDatabase(f"a later MLflow has written {database}")
        if revision != known[0]:
            _migrate(database)
        _follow_move(database, artifacts)


def _connect(database: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(database, timeout=60))


def _revision(database: Path) -> str | None:
    with _connect(database) as connection:
        if connection.execute("SELECT * FROM sqlite_master").fetchone() is None:
            return None
        return connection.execute("SELECT version_num FROM alembic_version").fetchone()[0]


def _migrate(database: Path) -> None:
    """On a draft, since MLflow cannot open a database whose migration was cut short."""
    with tempfile.TemporaryDirectory(dir=database.parent, prefix=".mlflow-") as folder:
        journal = "DELETE" if _is_on_network(database) else "WAL"  # WAL halves the cost of a run.
        with _connect(database) as real, _connect(file := Path(folder, "draft.db")) as draft:
            real.backup(draft)
            draft.execute(f"PRAGMA journal_mode={journal}")
            if _revision(file):
                log.info("Migrating %s to this version of MLflow", database)
                # `mlflow db upgrade`, which has no documented form in Python.
                database_commands(["upgrade", sqlite_uri(file)], standalone_mode=False)
            MlflowClient(sqlite_uri(file)).search_experiments()
            draft.backup(real)
            real.execute(f"PRAGMA journal_mode={journal}")


def _follow_move(database: Path, artifacts: str) -> None:
    """Keep a moved or copied store from reading and writing artifacts in its old place.

    MLflow stores absolute addresses, and has no call that changes them.
    """
    with _connect(database) as connection, connection:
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
