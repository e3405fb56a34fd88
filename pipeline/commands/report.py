"""Turn a sweep into one HTML file that needs no network, with its figures and tables beside it.

SWEEP is an id or a name, and by default the sweep that ran last. Give two to compare them. The
files go in the store under reports/, or where `output=FOLDER` or `output=FILE.html` says.
"""

from argparse import ArgumentParser, Namespace

from ...analysis.location import Location
from ...analysis.report import report_files
from ...analysis.sweeps import open_sweep
from ...tasks.contract import Refused
from ..store.writing import write
from .arguments import add_settings, settings_from


def configure(parser: ArgumentParser) -> None:
    add_settings(parser, "SWEEP OTHER")


def main(arguments: Namespace) -> int:
    names, settings = settings_from(arguments, most=2, also=["output"])
    sweeps = [open_sweep(settings.store, name) for name in names or [None]]
    files = report_files(*sweeps)
    store, ids = Location.parse(settings.store), "-vs-".join(sweep.id for sweep in sweeps)
    # A report is for a browser, so that of a store on S3 comes to this machine.
    default = (store if store.is_local else Location.parse(".")) / "reports" / ids
    output = Location.parse(settings.output) if settings.output else default
    if output.name.endswith(".html"):
        page, targets = output, [(output, files["report.html"])]
    else:
        page, targets = output / "report.html", [(output / name, files[name]) for name in files]
    try:
        for file, contents in targets:
            write(file, contents)
    except OSError as error:
        raise Refused(
            f"output={output} cannot be written ({error}): give a folder of yours"
        ) from error
    print(page)
    return 0
