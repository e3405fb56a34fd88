"""Print what a submitted sweep has said: its progress, and at the end its table.

With --follow, the exit status is 1 if the job fails. Ctrl-C leaves the job running.
"""

from argparse import ArgumentParser, Namespace
from functools import partial

from ..interrupts import INTERRUPTED
from ..jobs.client import open_jobs
from .arguments import add_job, job_from


def configure(parser: ArgumentParser) -> None:
    add_job(parser)
    parser.add_argument("--follow", "-f", action="store_true", help="go on until the job ends")


def main(arguments: Namespace) -> int:
    (id_,), cluster = job_from(arguments, least=1)
    with open_jobs(cluster) as jobs:
        jobs.find(id_)
        if not arguments.follow:
            print(jobs.log(id_), end="")
            return 0
        try:
            jobs.follow(id_, partial(print, end="", flush=True))
        except KeyboardInterrupt:
            return INTERRUPTED
        return int(jobs.find(id_).status == "FAILED")
