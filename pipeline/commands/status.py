"""Say how a submitted sweep is doing, or list those of a cluster with the newest at the end.

For one job, the exit status is 1 if it has failed.
"""

import time
from argparse import ArgumentParser, Namespace
from datetime import datetime
from typing import TYPE_CHECKING

from ..jobs.client import open_jobs
from ..progress import duration
from .arguments import add_job, job_from
from .printing import print_columns

if TYPE_CHECKING:
    from ray.job_submission import JobDetails

HEADING = ("job", "state", "started", "elapsed", "store")


def configure(parser: ArgumentParser) -> None:
    add_job(parser)


def main(arguments: Namespace) -> int:
    ids, cluster = job_from(arguments, least=0)
    with open_jobs(cluster) as jobs:
        if not ids:
            print_columns([HEADING, *map(_row, jobs.all())])
            return 0
        job = jobs.find(*ids)
        news = _news(job, jobs.log(*ids))
    sweep = (job.metadata or {})["sweep"]
    print_columns([*zip(HEADING, _row(job), strict=True), ("sweep", sweep), ("news", news)])
    return int(job.status == "FAILED")


def _row(job: "JobDetails") -> tuple[str, ...]:
    started = (job.start_time or 0) / 1000
    ended = job.end_time / 1000 if job.end_time else time.time()
    return (
        str(job.submission_id),
        job.status.value.lower(),
        f"{datetime.fromtimestamp(started):%Y-%m-%d %H:%M}",
        duration(max(0, ended - started)),
        (job.metadata or {})["store"],
    )


def _news(job: "JobDetails", log: str) -> str:
    """Why the job ended, or else the last thing that it said."""
    if job.status == "FAILED" and job.driver_exit_code not in (1, 2, 127):  # It could not say.
        return (job.message or "").partition(", last available logs")[0]
    lines = log.strip().splitlines()
    endings = [line for line in lines if line.startswith(("error: ", "Sweep "))]
    return (endings or lines or [job.message or ""])[-1]
