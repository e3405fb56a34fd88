"""Open the MLflow UI on a store, on this machine only. Ctrl-C ends it.

Sweeps that MLflow has never had are logged meanwhile, and what you deleted or renamed stays so. If
tracking goes to a server, this prints the server's address instead.
"""

import logging
import socket
import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from os import environ

from ...analysis.sweeps import list_sweeps
from ...tasks.contract import Refused
from ..tracking import connected, saved_view, sweep_run, sync_all
from ..tracking.server import serve
from .arguments import add_settings, settings_from

HOST = "127.0.0.1"
PATIENCE_SECONDS = 3
"""The page opens once all is logged, or after this long."""

log = logging.getLogger(__name__)


def configure(parser: ArgumentParser) -> None:
    add_settings(parser)
    parser.add_argument("--port", "-p", type=int, help="(default: 5000, or any free one)")


def main(arguments: Namespace) -> int:
    _, settings = settings_from(arguments)
    if not (sweeps := list_sweeps(settings.store)):
        raise Refused(f"store={settings.store} holds no sweep yet; `perfectplay run` makes one")
    with connected(settings) as tracker:
        listener = None if tracker.target.server else _listen(arguments.port)
        newest = sweep_run.home(tracker, sweeps[-1], settings.tracking)
        server = listener and serve(tracker, listener)
        if listener:
            site = f"http://{HOST}:{listener.getsockname()[1]}"
            page = f"/#/experiments/{newest.experiment_id}/runs"
        else:
            site, page = tracker.target.server, saved_view.link(newest.experiment_id)
        address = f"{site}{page if newest.lifecycle_stage == 'active' else '/#/experiments'}"

        logged = threading.Event()
        opener = threading.Thread(target=_open, args=[address, logged], daemon=True)
        opener.start()
        for line in sync_all(tracker, sweeps, settings, restore=False):
            log.info("%s", line.partition(";")[0])
        logged.set()
    opener.join()
    if server:
        server.join()
    return 1 if server else 0


def _open(address: str, logged: threading.Event) -> None:
    logged.wait(PATIENCE_SECONDS)
    print(address, flush=True)
    if sys.stdout.isatty() and (sys.platform != "linux" or "DISPLAY" in environ):
        webbrowser.open(address)


def _listen(port: int | None) -> socket.socket:
    for each in [5000, 0] if port is None else [port]:
        with suppress(OSError, OverflowError):
            return socket.create_server((HOST, each))
    raise Refused(f"--port {port} is in use or not allowed: choose another, or leave it out")
