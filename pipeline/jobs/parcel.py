"""What travels to the cluster: the code, and a request that needs no other file and no secret."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import psutil

from ...analysis.location import Location
from ...tasks.contract import Refused
from ..config.request import Request
from ..config.settings import Cluster, Settings
from ..config.spec import Spec
from ..execution.shipping import copy_package, write_files
from ..plan import Plan
from ..redaction import redact, redact_command

ORDER = "job.json"


@dataclass(frozen=True)
class _Order:
    config: str
    settings: Settings
    typed: list[str]


def settings_for_job(settings: Settings) -> Settings:
    """Refuse what would vanish with the job's folder, and what Ray would show to other users."""
    tracking = settings.tracking
    uri = tracking.uri or os.environ.get("MLFLOW_TRACKING_URI")
    tracking = replace(tracking, uri=None if tracking.name == "none" else uri)
    if tracking.uri and redact(tracking.uri) != tracking.uri:
        raise Refused(
            f"tracking.uri={redact(tracking.uri)} holds a secret, which Ray would keep with the "
            "job: set MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD on the head instead"
        )
    job = replace(settings, cluster=Cluster(name="remote"), tracking=tracking)
    for setting, path in _paths(job).items():
        if not path.is_absolute():
            raise Refused(
                f"{setting} would be in the job's own folder, and vanish with it: give the "
                "absolute path of a shared folder" + ", or s3://" * ("sqlite:" not in setting)
            )
    return job


def pack(folder: Path, plan: Plan, settings: Settings, typed: Sequence[str]) -> None:
    order = _Order(plan.spec.to_yaml(), settings, redact_command(typed))
    write_files(folder, {**plan.own_sources, ORDER: msgspec.json.encode(order)})
    copy_package(folder)


def unpack(folder: Path) -> tuple[Request, list[str]]:
    """The request, and the words that it was typed as. This runs on the head."""
    if not (folder / ORDER).exists():
        raise Refused(f"there is no {ORDER} here: `perfectplay submit` makes a job")
    order = msgspec.json.decode((folder / ORDER).read_bytes(), type=_Order)
    for setting, path in _paths(order.settings).items():
        if _is_in_container(path):
            raise Refused(
                f"{setting} is inside the head's container, and would vanish with it: "
                "mount a volume there, or give an s3:// address"
            )
    return Request(Spec.from_yaml(order.config.encode(), ORDER), order.settings), order.typed


def _paths(settings: Settings) -> dict[str, Path]:
    """Where on the head's disks a sweep would write, by the setting that says so."""
    given = {"store": settings.store, "output": settings.output}
    paths = {
        f"{key}={address}": Path(address)
        for key, address in given.items()
        if address and Location.parse(address).is_local
    }
    if (uri := settings.tracking.uri or "").startswith("sqlite:///"):
        paths[f"tracking.uri={uri}"] = Path(uri.removeprefix("sqlite:///"))
    return paths


def _is_in_container(path: Path) -> bool:
    """Whether this is the Dockerfile's image, with no volume mounted at that path."""
    mounts = {disk.mountpoint for disk in psutil.disk_partitions(all=True)} - {"/"}
    return "PERFECTPLAY_IMAGE" in os.environ and not any(map(path.resolve().is_relative_to, mounts))
