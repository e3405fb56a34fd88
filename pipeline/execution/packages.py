"""Making sure that a worker would compute what the driver would.

A worker may lack any package, so importing this module needs none.
"""

import pickle
import signal
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from typing import Any

from ..pinned import importing_from

DECISIVE = ("numpy", "numba", "llvmlite", "scipy", "highspy", "msgspec")
"""The packages that can change a result. Ray itself insists on one Python and one Ray."""


@dataclass
class Mismatch(Exception):
    node: str
    flaw: str


@cache
def installed() -> dict[str, str | None]:
    found = {name: _version(name) for name in DECISIVE}
    if all(found.values()):
        from ..provenance import code_digest

        found["perfectplay's code"] = code_digest()[:10]
    return found


def call_if_same(
    expected: Mapping[str, str | None], own_sources: Mapping[str, bytes], call: bytes
) -> Any:
    """Make a pickled call, which is not even unpickled where the versions differ."""
    # Ray's handler raises SystemExit, for which a shard would be blamed when its node shuts down.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if expected and installed() != expected:
        import ray

        differences = (
            f"{name} {found or 'missing'}, and the driver {expected.get(name)}"
            for name, found in installed().items()
            if found != expected.get(name)
        )
        raise Mismatch(ray.get_runtime_context().get_node_id(), f"has {'; '.join(differences)}")
    with importing_from(own_sources):
        return pickle.loads(call)()


def _version(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None
