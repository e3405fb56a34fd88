"""Reaching a running cluster, or saying at once why that cannot be done."""

import os
import re
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

import psutil

from ...tasks.contract import Refused
from ..config.settings import Cluster
from ..quiet import silence_ray
from ..redaction import redact

ANSWER_SECONDS = 10

_GRPC_GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_PORTS = "a head listens on HOST:6379 for its own nodes, and on http://HOST:8265 for jobs"


def import_ray() -> ModuleType:
    silence_ray()
    # Or Ray looks up a route to a public address. A driver takes its node's address anyway.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    # Or SIGTERM sets an alarm that aborts the process after 3 s, while it may still be saving.
    os.environ["RAY_DISABLE_FAILURE_SIGNAL_HANDLER"] = "1"
    import ray

    return ray


@contextmanager
def environment(**variables: str) -> Iterator[None]:
    """Ray takes many settings, for itself and the processes that it starts, in no other way."""
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables.keys() - before.keys():
            os.environ.pop(name, None)
        os.environ.update(before)


def has_own_ray() -> bool:
    """Whether the calling program has connected to a Ray, which sweeps then use as it is."""
    return "ray" in sys.modules and sys.modules["ray"].is_initialized()


def check_remote(cluster: Cluster) -> None:
    if not has_own_ray():
        head_address(cluster)


def head_address(cluster: Cluster) -> str:
    """Where a driver attaches: `auto`, or the host and port of a head that answers."""
    address = cluster.address or os.environ.get("RAY_ADDRESS")
    if not address:
        raise Refused(
            "cluster=remote needs cluster.address or RAY_ADDRESS: give the head's HOST:6379, or "
            "auto for the cluster that this machine is a node of"
        )
    advice = "from elsewhere use `perfectplay submit cluster.address=http://HOST:8265`"
    if "://" in address:
        address = redact(address)
        raise Refused(f"cluster.address={address}: on a node give the head's HOST:6379; {advice}")
    if address != "auto":
        check_head(address)
    if not any(process.info["name"] == "raylet" for process in psutil.process_iter(["name"])):
        raise Refused(f"cluster=remote runs on a node of the cluster, and this is none; {advice}")
    return address


def check_head(address: str) -> None:
    """Ray itself takes minutes to give up on an address."""
    found = re.fullmatch(r"\[?([\w.:-]+?)]?:(\d{1,5})", address, re.ASCII)
    if not found or int(found[2]) > 65535:
        address = redact(address)
        raise Refused(f"cluster.address={address}: give a host and a port, as in head:6379")
    try:
        with socket.create_connection((found[1], int(found[2])), ANSWER_SECONDS) as head:
            head.sendall(_GRPC_GREETING)
            answers_in_text = head.recv(1) >= b" "
    except (OSError, UnicodeError) as error:
        raise Refused(f"cluster.address={address} does not answer ({error}): {_PORTS}") from error
    if answers_in_text:
        raise Refused(f"cluster.address={address} is some other server: {_PORTS}")


@contextmanager
def refusals(address: str) -> Iterator[None]:
    """Make one try at connecting in the block, and put Ray's errors in a user's terms."""
    from ray.exceptions import AuthenticationError, RpcError

    address = redact(address)
    try:
        with environment(RAY_gcs_server_port_wait_time_s="1"):
            yield
    except AuthenticationError as error:
        raise Refused(
            f"cluster.address={address} needs the cluster's own token, and this one is missing or "
            "wrong: put it in RAY_AUTH_TOKEN or ~/.ray/auth_token, or set RAY_AUTH_MODE=disabled "
            "if the cluster has none"
        ) from error
    except (ConnectionError, RpcError) as error:
        raise Refused(
            f"cluster.address={address} leads to no Ray that this machine can use: {_PORTS}"
        ) from error
    except RuntimeError as error:
        if not (found := re.findall(r"Ray: (\S+)\s+Python: (\S+)", str(error))):
            raise
        theirs, ours = (f"Ray {ray} on Python {python}" for ray, python in found)
        raise Refused(
            f"cluster.address={address} runs {theirs}, and this is {ours}: install the same, or "
            "use `perfectplay submit`, which runs on the cluster's own"
        ) from error
