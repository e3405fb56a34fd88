"""Starting a Ray that stays on this machine, or attaching to a running one."""

import atexit
import logging
import os
import secrets
import shlex
import shutil
import site
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

from .. import interrupts
from ..config.settings import Cluster
from ..redaction import redact_command
from .executors import usable_cores
from .remote import has_own_ray, head_address, import_ray, refusals
from .shipping import copy_package, write_files

_COMMAND_LINE = "ray._private.utils.get_entrypoint_name"

log = logging.getLogger(__name__)


@contextmanager
def connect(cluster: Cluster, own_sources: Mapping[str, bytes]) -> Iterator[None]:
    """Ray is connected inside the block. A local one leaves no process behind."""
    if has_own_ray():
        yield
        return
    address = head_address(cluster) if cluster.name == "remote" else None
    ray = import_ray()
    with tempfile.TemporaryDirectory(prefix="perfectplay-") as code:
        write_files(Path(code), own_sources)
        try:
            # Ray keeps the driver's command line in its logs and shows it in its dashboard.
            command = shlex.join(redact_command(sys.argv))
            with interrupts.deferred(), patch(_COMMAND_LINE, lambda: command):
                if address:
                    _attach(address, Path(code))
                else:
                    _start_local(cluster.cpus or usable_cores(), code)
            yield
        finally:
            with interrupts.deferred():
                ray.shutdown()


def _attach(address: str, code: Path) -> None:
    import ray

    copy_package(code)
    # Inside a Ray job, this code takes the place of the job's working directory.
    with refusals(address), patch.dict(os.environ, RAY_OVERRIDE_JOB_RUNTIME_ENV="1"):
        ray.init(
            address,
            runtime_env={"working_dir": str(code)},
            log_to_driver=False,
            logging_level=logging.ERROR,
        )


def _start_local(cpus: int, own_code: str) -> None:
    import ray

    log.info("Starting Ray on %d cores", cpus)
    inherited = {
        "HOME": str(_private_home()),
        "RAY_AUTH_TOKEN_PATH": str(_private_home() / "token"),
        # Workers still find what the real home holds.
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path("~/.cache").expanduser()),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONPATH": os.pathsep.join(filter(None, [own_code, os.environ.get("PYTHONPATH")])),
    }
    with patch.dict(os.environ, inherited):
        ray.init(
            "local",
            num_cpus=cpus,
            num_gpus=0,
            include_dashboard=False,
            object_store_memory=512 * 2**20,
            log_to_driver=False,
            logging_level=logging.ERROR,
        )


@cache
def _private_home() -> Path:
    """Ray's head probes cloud metadata addresses unless its home holds a cluster config."""
    home = Path(tempfile.mkdtemp(prefix="perfectplay-"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    (home / "token").write_text(secrets.token_hex())
    return home
