"""Talking to a cluster's Jobs API. Ray finds the token by itself, and it is never read here."""

import asyncio
import logging
import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import requests

from ...tasks.contract import Refused
from ..config.settings import Cluster
from ..execution.remote import ANSWER_SECONDS, check_head, environment, import_ray, refusals
from ..redaction import redact

if TYPE_CHECKING:
    from ray.job_submission import JobDetails, JobSubmissionClient

ENTRYPOINT = "exec python -m perfectplay.pipeline job"
STOP_SECONDS = 30
"""How long a stopped job has to store what is finished, before Ray kills it."""


class Jobs:
    """The sweeps among a cluster's jobs."""

    def __init__(self, client: "JobSubmissionClient") -> None:
        self._client = client

    def submit(self, parcel: Path, sweep: str, store: str) -> str:
        return self._client.submit_job(
            entrypoint=ENTRYPOINT,
            submission_id=f"{sweep}-{secrets.token_hex(3)}",
            runtime_env={
                "working_dir": str(parcel),
                "env_vars": {"RAY_JOB_STOP_WAIT_TIME_S": str(STOP_SECONDS)},
            },
            metadata={"sweep": sweep, "store": store},
        )

    def all(self) -> list["JobDetails"]:
        """With the newest at the end."""
        ours = (job for job in self._client.list_jobs() if _is_ours(job))
        return sorted(ours, key=lambda job: job.start_time or 0)

    def find(self, id_: str) -> "JobDetails":
        try:
            if re.fullmatch(r"[\w-]+", id_) and _is_ours(job := self._client.get_job_info(id_)):
                return job
        except RuntimeError as error:
            if "status code 404" not in str(error):
                raise
        raise Refused(f"{id_} is no sweep's job on this cluster; `perfectplay status` lists them")

    def log(self, id_: str) -> str:
        return self._client.get_job_logs(id_)

    def follow(self, id_: str, show: Callable[[str], object]) -> None:
        """Show the log from its start, and as it grows, until the job ends."""

        async def tail() -> None:
            async for text in self._client.tail_job_logs(id_):
                show(text)

        asyncio.run(tail())

    def stop(self, id_: str) -> None:
        self._client.stop_job(id_)


@contextmanager
def open_jobs(cluster: Cluster) -> Iterator[Jobs]:
    address = _address(cluster)
    import_ray()
    from ray.job_submission import JobSubmissionClient

    for chatty in ("ray", "ray.dashboard.modules.dashboard_sdk", "ray.dashboard.modules.job.sdk"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    # Ray lets its variables override an address that is given outright.
    only = {"RAY_API_SERVER_ADDRESS": address, "RAY_ADDRESS": ""}
    with refusals(address), environment(**only):
        try:
            client = JobSubmissionClient(address)
        except (requests.RequestException, RuntimeError, KeyError) as error:  # Some other server.
            raise ConnectionError from error
    try:
        yield Jobs(client)
    except RuntimeError as error:  # Ray raises this for any answer but success.
        raise ConnectionError(f"{redact(address)} failed: {str(error).strip()[:300]}") from error


def _address(cluster: Cluster) -> str:
    if cluster.name in ("inline", "local") or cluster.cpus:
        setting = "cluster.cpus" if cluster.cpus else f"cluster={cluster.name}"
        raise Refused(f"{setting} is for this machine, and a job is on a cluster: leave it out")
    variables = map(os.environ.get, ["RAY_API_SERVER_ADDRESS", "RAY_ADDRESS"])
    address = next(filter(None, [cluster.address, *variables]), None)
    advice = "give the head's dashboard, as in cluster.address=http://HOST:8265"
    if address is None:
        raise Refused(f"neither cluster.address nor RAY_ADDRESS is set: {advice}")
    if address.startswith(("http://", "https://")):
        try:  # Ray's own requests would wait for ever.
            requests.head(address, timeout=ANSWER_SECONDS)
        except requests.RequestException as error:
            problem = f"does not answer ({type(error).__name__})"
            raise Refused(f"cluster.address={redact(address)} {problem}: {advice}") from error
    elif "://" in address:
        raise Refused(f"cluster.address={redact(address)} takes no jobs: {advice}")
    elif address != "auto":
        check_head(address)
    return address


def _is_ours(job: "JobDetails") -> bool:
    return job.submission_id is not None and job.entrypoint == ENTRYPOINT
