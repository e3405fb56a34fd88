"""Starting a Ray that stays on this machine, or attaching to a running one."""

import atexit
import logging
import os
import secrets
import shutil
import site
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

from .. import interrupts
from ..config.settings import Cluster
from ..quiet import silence_ray
from .executors import usable_cores

log = logging.getLogger(__name__)


@contextmanager
def connect(cluster: Cluster, own_sources: Mapping[str, bytes]) -> Iterator[None]:
    """Ray is connected inside the block. A local one leaves no process behind."""
    silence_ray()
    if cluster.name != "remote":
        # Or Ray looks up a route to a public address, and listens on that interface.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    if ray.is_initialized():  # The calling program has its own, and keeps it.
        yield
        return
    with tempfile.TemporaryDirectory(prefix="perfectplay-") as own_code:
        for name, source in own_sources.items():
            Path(own_code, name).parent.mkdir(parents=True, exist_ok=True)
            Path(own_code, name).write_bytes(source)
        try:
            with interrupts.deferred():
                if cluster.name == "remote":
                    ray.init(cluster.address or "auto", log_to_driver=False)
                else:
                    _start_local(cluster.cpus or usable_cores(), own_code)
            yield
        finally:
            with interrupts.deferred():
                ray.shutdown()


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
