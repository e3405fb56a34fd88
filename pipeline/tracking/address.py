"""Which MLflow a store is tracked in."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from ...analysis.location import Location
from ...tasks.contract import Refused, digest
from ..config.settings import Settings
from ..redaction import redact

ARTIFACTS = "mlflow-artifacts"
_SCHEMES = ("http://", "https://", "sqlite:///", "postgresql", "mysql", "mssql", "databricks")


@dataclass(frozen=True)
class Target:
    uri: str = field(repr=False)
    database: Path | None = None
    """The SQLite file, if MLflow is embedded."""
    artifacts: str | None = None
    """Where artifacts go, unless a server decides that."""
    is_scratch: bool = False
    """Whether it is this machine's own view of a store on S3, where SQLite cannot live."""

    @property
    def server(self) -> str | None:
        """The address for a browser, if MLflow has a UI of its own."""
        shown = redact(self.uri).replace("***@", "").partition("?")[0].rstrip("/")
        return shown if self.uri.startswith("http") else None


def target(settings: Settings) -> Target:
    store = Location.parse(settings.store)
    caches = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    scratch = caches / "perfectplay" / "mlflow" / digest(str(store)).hex()
    folder = Path(store.path) if store.is_local else scratch
    artifacts = (folder / ARTIFACTS).as_uri()
    uri = settings.tracking.uri or os.environ.get("MLFLOW_TRACKING_URI")
    if not uri:
        database = folder / "mlflow.db"
        return Target(sqlite_uri(database), database, artifacts, is_scratch=not store.is_local)
    if not uri.startswith(_SCHEMES):
        key = "tracking.uri" if settings.tracking.uri else "MLFLOW_TRACKING_URI"
        raise Refused(
            f"{key}={redact(uri)}: give a server, such as http://localhost:5000, or a database, "
            "such as sqlite:///mlflow.db"
        )
    if not uri.startswith(("http", "sqlite")) and uri.partition("?")[0].count("@") > 1:
        # The driver would take the rest of the password for a host, and print it.
        raise Refused(f"{redact(uri)}: write each @ in the user's name and the password as %40")
    return Target(uri, artifacts=None if uri.startswith(("http", "databricks")) else artifacts)


def sqlite_uri(database: Path) -> str:
    return f"sqlite:///{quote(database.as_posix())}"
