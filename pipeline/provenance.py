"""What a sweep ran on: the code, the packages and the machine."""

import json
import platform
import subprocess
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from ..tasks.contract import digest

PACKAGE = Path(__file__).parents[1]
_PACKAGES = (
    *("perfectplay", "numpy", "numba", "llvmlite", "scipy", "highspy"),
    *("pyarrow", "msgspec", "ray", "hydra-core", "mlflow"),
)


def environment(own_sources: Mapping[str, bytes]) -> dict[str, Any]:
    return {
        "commit": commit(),
        "code": code_digest(),
        "own_code": {name: digest(source).hex() for name, source in own_sources.items()},
        "machine": {
            "python": platform.python_version(),
            "system": f"{platform.system()} {platform.machine()}",
            "cpu": _cpu(),
        },
        "packages": {name: metadata.version(name) for name in _PACKAGES},
    }


@cache
def code_digest() -> str:
    """Names all that can change a result: the source and the data of the games."""
    tasks = PACKAGE / "tasks"
    files = sorted(file for file in tasks.rglob("*") if file.suffix in (".py", ".txt"))
    return digest({file.relative_to(tasks).as_posix(): file.read_bytes() for file in files}).hex()


def commit() -> str | None:
    """The checkout's commit, with `-dirty` if it has edits, or the one that pip installed from."""
    if (PACKAGE / ".git").exists():
        describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        try:
            return subprocess.check_output(
                describe, cwd=PACKAGE, text=True, stderr=subprocess.DEVNULL
            ).strip()
        except (OSError, subprocess.CalledProcessError):
            return None
    origin = json.loads(metadata.distribution("perfectplay").read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id")


def _cpu() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.machine())
