"""Open the MLflow UI on a store, on this machine only. Ctrl-C ends it.

Sweeps that MLflow lacks are logged first. For a store on S3, that builds a local database from the
Parquet files. If tracking goes to a server, this prints the server's address instead.
"""

import logging
import os
import socket
import subprocess
import sys
import time
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress

import psutil

from ...analysis.sweeps import list_sweeps
from ...tasks.contract import Refused
from .. import interrupts, quiet
from ..redaction import redact
from ..tracking import runs_page, sync_all
from ..tracking.address import Target, target
from .arguments import add_settings, settings_from

HOST = "127.0.0.1"

log = logging.getLogger(__name__)


def configure(parser: ArgumentParser) -> None:
    add_settings(parser)
    parser.add_argument("--port", "-p", type=int, help="(default: 5000, or any free one)")


def main(arguments: Namespace) -> int:
    _, settings = settings_from(arguments)
    sweeps, place = list_sweeps(settings.store), target(settings)
    if not sweeps:
        raise Refused(f"store={settings.store} holds no sweep yet; `perfectplay run` makes one")
    port = None if place.uri.startswith("http") else _free_port(arguments.port)
    for line in sync_all(sweeps, settings):
        log.info("%s", line.partition(";")[0])
    page = runs_page(sweeps[-1], settings)
    if port is None:
        _open(redact(place.uri).replace("***@", "").rstrip("/") + page)
        return 0
    return _serve(place, port, page)


def _serve(place: Target, port: int, page: str) -> int:
    command = [sys.executable, "-P", "-m", "mlflow", "server", "--workers=1", f"--host={HOST}"]
    command += [
        f"--port={port}",
        "--no-serve-artifacts",
        "--uvicorn-opts=--log-level=warning",
        f"--default-artifact-root={place.artifacts}",
    ]
    # The address may hold a password, which a command line would show to every user.
    environment = os.environ | quiet.MLFLOW | {"MLFLOW_BACKEND_STORE_URI": place.uri}
    environment |= {"MLFLOW_ENABLE_AI_GATEWAY": "false", "PYTHONWARNINGS": "ignore"}
    server = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    try:
        while server.poll() is None and not _answers(port):
            time.sleep(0.2)
        if server.poll() is None:
            _open(f"http://{HOST}:{port}{page}")
        return 1 if server.wait() else 0
    except KeyboardInterrupt:
        return 130
    finally:
        with interrupts.deferred(), suppress(psutil.NoSuchProcess):
            family = [*server.children(recursive=True), server]
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            psutil.wait_procs(family, timeout=5)


def _open(address: str) -> None:
    print(address, flush=True)
    if sys.stdout.isatty() and (sys.platform != "linux" or "DISPLAY" in os.environ):
        webbrowser.open(address)


def _free_port(asked: int | None) -> int:
    for port in [5000, 0] if asked is None else [asked]:
        with suppress(OSError, OverflowError), socket.create_server((HOST, port)) as probe:
            return probe.getsockname()[1]
    raise Refused(f"--port {asked} is in use or not allowed: choose another, or leave it out")


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
