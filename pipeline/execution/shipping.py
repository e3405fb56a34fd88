"""Putting the code that a sweep runs in one folder, which Ray takes to every node."""

import json
import shutil
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from .. import provenance

FOLDERS = ("analysis", "conf", "pipeline", "tasks")


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


def copy_package(folder: Path) -> None:
    """Install this perfectplay there, so that provenance names its commit and not the node's."""
    caches = shutil.ignore_patterns("__pycache__")
    for name in FOLDERS:
        shutil.copytree(provenance.PACKAGE / name, folder / "perfectplay" / name, ignore=caches)
    shutil.copy(provenance.PACKAGE / "pipeline/root/__init__.py", folder / "perfectplay")
    version = metadata.version("perfectplay")
    record = {
        "METADATA": f"Metadata-Version: 2.1\nName: perfectplay\nVersion: {version}\n".encode(),
        "direct_url.json": json.dumps({"vcs_info": {"commit_id": provenance.commit()}}).encode(),
    }
    write_files(folder / f"perfectplay-{version}.dist-info", record)
