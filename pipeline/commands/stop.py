"""Stop a submitted sweep. What is finished is stored, and submitting it again resumes it."""

import time
from argparse import ArgumentParser, Namespace

from ..jobs.client import open_jobs
from .arguments import add_job, job_from


def configure(parser: ArgumentParser) -> None:
    add_job(parser)


def main(arguments: Namespace) -> int:
    (id_,), cluster = job_from(arguments, least=1)
    with open_jobs(cluster) as jobs:
        if not jobs.find(id_).status.is_terminal():
            jobs.stop(id_)
        while not (status := jobs.find(id_).status).is_terminal():
            time.sleep(0.5)
    print(f"{id_} has {status.value.lower()}.")
    return 0
