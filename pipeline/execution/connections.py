"""Starting a Ray that stays on this machine, or attaching to a running one."""

import atexit
import logging
import os
import secrets
import shutil
import site
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from ..config.settings import Cluster
from ..redaction import redact
from .machine import free_memory, usable_cores
from .remote import environment, has_own_ray, head_address, import_ray, refusals
from .shipping import copy_package, write_files

MOST_TEMPORARY_PATH = 36
"""Ray makes its sockets 67 bytes below the temporary folder, and their paths end at 103."""

log = logging.getLogger(__name__)


@contextmanager
def connect(cluster: Cluster, own_sources: Mapping[str, bytes]) -> Iterator[None]:
    """Ray is connected inside the block. A local one leaves no process behind."""
    if has_own_ray():
        yield
        return
    address = head_address(cluster) if cluster.name == "remote" else None
    ray = import_ray()
    _hide_secrets_in_command()
    try:
        if address:
            _attach(address, own_sources)
        else:
            _start_local(cluster.cpus or usable_cores())
        yield
    finally:
        ray.shutdown()


def _hide_secrets_in_command() -> None:
    """Ray asks the system for the driver's command line, and keeps it in its logs and dashboard."""
    if any(redact(word) != word for word in sys.orig_argv):
        from setproctitle import setproctitle

        setproctitle("perfectplay")


def _attach(address: str, own_sources: Mapping[str, bytes]) -> None:
    import ray

    # Inside a Ray job, this code takes the place of the job's working directory.
    with (
        tempfile.TemporaryDirectory(prefix="perfectplay-") as code,
        refusals(address),
        environment(RAY_OVERRIDE_JOB_RUNTIME_ENV="1"),
    ):
        write_files(Path(code), own_sources)
        copy_package(Path(code))
        ray.init(
            address,
            runtime_env={"working_dir": code},
            log_to_driver=False,
            logging_level=logging.ERROR,
        )


def _start_local(cpus: int) -> None:
    import ray
    from ray.job_config import JobConfig

    class KeepingPath(JobConfig):
        def _runtime_env_has_working_dir(self) -> bool:
            """Or workers look in the working directory first, and a user's file shadows a package.

            The public way, a real `working_dir`, would restart each worker in another folder.
            """
            return True

    log.info("Starting Ray on %d cores", cpus)
    with environment(
        HOME=str(_private_home()),
        RAY_AUTH_TOKEN_PATH=str(_private_home() / "token"),
        RAY_TMPDIR=_short_temporary_folder(),
        # Workers still find what the real home holds, and import what this process would.
        XDG_CACHE_HOME=os.environ.get("XDG_CACHE_HOME") or str(Path("~/.cache").expanduser()),
        PYTHONUSERBASE=site.getuserbase(),
        PYTHONPATH=os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path),
    ):
        ray.init(
            "local",
            num_cpus=cpus,
            num_gpus=0,
            job_config=KeepingPath(),
            include_dashboard=False,
            object_store_memory=min(512 * 2**20, max(80 * 2**20, free_memory() // 8)),
            log_to_driver=False,
            logging_level=logging.ERROR,
        )


def _short_temporary_folder() -> str:
    folder = os.environ.get("RAY_TMPDIR") or tempfile.gettempdir()
    return folder if len(os.fsencode(folder)) <= MOST_TEMPORARY_PATH else "/tmp"


@cache
def _private_home() -> Path:
    """Ray's head probes cloud metadata addresses unless its home holds a cluster config."""
    home = Path(tempfile.mkdtemp(prefix="perfectplay-"))
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    (home / "token").write_text(secrets.token_hex())
    return home
