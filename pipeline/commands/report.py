"""Turn a sweep into one HTML file that needs no network, with its figures and tables beside it.

SWEEP is an id or a name, and by default the sweep that ran last. Give two to compare them, or one
name twice for the last two sweeps of that name. The files go in the store under reports/, or in
`output=FOLDER`. `output=FILE` writes the page alone (.html), the figures (.pdf, .svg, .png) or the
table (.tex, .md, .csv, .parquet).
"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from ...analysis.location import Location
from ...analysis.report import PART_SUFFIXES, report_files, report_part
from ...analysis.sweeps import Sweep, list_sweeps, open_sweep
from ...tasks.contract import Refused
from ...tasks.explain import trees
from ..store.writing import write
from .arguments import add_settings, settings_from

UNWRITTEN_SUFFIXES = (".docx", ".eps", ".htm", ".jpeg", ".jpg", ".json", ".tsv", ".txt", ".xlsx")
"""A name that ends so is meant for a file, though a folder's may hold a dot too."""


def configure(parser: ArgumentParser) -> None:
    add_settings(parser, "SWEEP OTHER")


def main(arguments: Namespace) -> int:
    names, settings = settings_from(arguments, most=2, also=["output"])
    sweeps = _sweeps(settings.store, names)
    store, ids = Location.parse(settings.store), "-vs-".join(sweep.id for sweep in sweeps)
    # A report is for a browser, so that of a store on S3 comes to this machine.
    default = (store if store.is_local else Location.parse(".")) / "reports" / ids
    output = Location.parse(settings.output) if settings.output else default
    suffix = PurePosixPath(output.name).suffix.lower()
    if suffix == ".html":
        targets, announced = [(output, _files(*sweeps)["report.html"])], [output]
    elif suffix in PART_SUFFIXES:
        targets = _named_after(output, report_part(suffix, *sweeps))
        announced = [file for file, _ in targets]
    elif suffix in UNWRITTEN_SUFFIXES:
        formats = ", ".join([".html", *PART_SUFFIXES])
        raise Refused(f"output={output}: give a folder, or a file that ends in one of {formats}")
    else:
        targets = [(output / name, contents) for name, contents in _files(*sweeps).items()]
        announced = [output / "report.html"]
    try:
        for file, contents in targets:
            write(file, contents)
    except OSError as error:
        raise Refused(
            f"output={output} cannot be written ({error}): give a folder of yours"
        ) from error
    print(*announced, sep="\n")
    return 0


def _files(sweep: Sweep, other: Sweep | None = None) -> dict[str, bytes]:
    return report_files(sweep, other, _unfold)


def _unfold(certificate: bytes, lines: int) -> dict[str, Any]:
    try:
        return trees(certificate, lines)
    except Refused:  # `perfectplay explain` says why.
        return {}


def _sweeps(store: str, names: list[str]) -> list[Sweep]:
    sweeps = [open_sweep(store, name) for name in names or [None]]
    if len(sweeps) == 1 or sweeps[0].id != sweeps[1].id:
        return sweeps
    namesakes = [each for each in list_sweeps(store) if each.finished and {each.name} == {*names}]
    if len(namesakes) < 2:
        raise Refused(
            f"{' and '.join(names)} are one sweep, {sweeps[0].id}: give two different ones; "
            "`perfectplay sweeps` lists them"
        )
    return namesakes[-2:]


def _named_after(output: Location, files: dict[str, bytes]) -> list[tuple[Location, bytes]]:
    """One file is the output itself. Of several, each adds its own name to the output's."""
    if not files:
        raise Refused(f"output={output}: nothing here makes a figure; sweep a parameter with -m")
    stem = output.path.rpartition(".")[0]
    return [
        (replace(output, path=f"{stem}-{name}") if len(files) > 1 else output, contents)
        for name, contents in files.items()
    ]
