"""Where a sweep runs, is stored and is tracked. None of this can change a result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeVar, get_type_hints

from ...tasks.contract import Refused
from .convert import convert, suggest

Section = TypeVar("Section")


@dataclass(frozen=True, kw_only=True)
class Cluster:
    name: Literal["auto", "inline", "local", "remote"] = "auto"
    cpus: int | None = None
    address: str | None = None

    def __post_init__(self) -> None:
        if self.cpus is not None and not 1 <= self.cpus <= 4096:
            raise Refused(f"cluster.cpus={self.cpus}: give 1 to 4096")
        if self.cpus is not None and self.name in ("inline", "remote"):
            raise Refused(f"cluster.cpus sizes a local Ray, and cluster={self.name} starts none")
        if self.address is not None and self.name != "remote":
            raise Refused(f"cluster.address is not used by cluster={self.name}: add cluster=remote")


@dataclass(frozen=True, kw_only=True)
class Tracking:
    name: Literal["mlflow", "none"] = "mlflow"
    uri: str | None = field(default=None, repr=False)
    experiment: str | None = None
    runs: Literal["auto", "point", "series"] = "auto"


@dataclass(frozen=True, kw_only=True)
class Settings:
    store: str = "results"
    output: str | None = None
    dry_run: bool = False
    cluster: Cluster = Cluster()
    tracking: Tracking = Tracking()

    def __post_init__(self) -> None:
        if not self.store.strip():
            raise Refused("store is empty: give a folder or an s3:// address")

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        """From dotted keys, such as `cluster.cpus`."""
        return _section(cls, "", config)


def _section(section: type[Section], prefix: str, config: Mapping[str, Any]) -> Section:
    types = get_type_hints(section)
    for key in config:
        if key.startswith(prefix) and key.removeprefix(prefix).partition(".")[0] not in types:
            known = [prefix + name for name in types if name != "name"]
            raise Refused(f"{key} is not a key; {suggest(key, known)}")
    values = {}
    for name, annotation in types.items():
        if annotation in (Cluster, Tracking):
            values[name] = _section(annotation, f"{name}.", config)
        elif prefix + name in config:
            values[name] = convert(prefix + name, config[prefix + name], annotation)
    return section(**values)
