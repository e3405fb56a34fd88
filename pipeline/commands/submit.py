"""Send a sweep to a Ray cluster as a job, print the job's id, and leave it running.

It takes all that `run` takes. Your configs, input files and code travel with the job. The store
must outlast it: give an s3:// address, or the absolute path of a shared folder.

example:
  export RAY_ADDRESS=http://head:8265  # or give cluster.address=...
  perfectplay submit experiment=fair_mafia store=s3://lab/results
"""

import logging
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import tracking
from ..jobs import parcel
from ..jobs.client import open_jobs
from ..plan import make_plan
from ..store.records import sweep_id
from ..sweep import check_output_format, describe_points
from . import run
from .arguments import imply_remote, request_from

log = logging.getLogger(__name__)


def configure(parser: ArgumentParser) -> None:
    run.configure(parser)


def main(arguments: Namespace) -> int:
    imply_remote(arguments)
    request = request_from(arguments)
    if arguments.cfg or request.settings.dry_run:
        return run.main(arguments)
    settings = parcel.settings_for_job(request.settings)
    check_output_format(settings.output)
    tracking.check(settings)
    plan = make_plan(request.spec)
    with open_jobs(request.settings.cluster) as jobs, tempfile.TemporaryDirectory() as folder:
        parcel.pack(Path(folder), plan, settings, arguments.typed)
        job = jobs.submit(Path(folder), sweep_id(plan), settings.store)
    log.info("Submitted %s. `status`, `logs` and `stop` take this id:", describe_points(plan))
    print(job)
    return 0
