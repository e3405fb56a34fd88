"""List the sweeps of a store, with the one that ran last at the end."""

from argparse import ArgumentParser, Namespace
from datetime import datetime

from ...analysis.location import StoreError
from ...analysis.sweeps import Sweep, list_sweeps
from .arguments import add_settings, settings_from
from .printing import print_columns


def configure(parser: ArgumentParser) -> None:
    add_settings(parser)


def main(arguments: Namespace) -> int:
    _, settings = settings_from(arguments)
    heading = ("id", "name", "started", "points", "state", "commit")
    print_columns([heading, *map(_row, list_sweeps(settings.store))])
    return 0


def _row(sweep: Sweep) -> tuple[str, ...]:
    record = sweep.provenance
    started = datetime.fromisoformat(record["started"]).astimezone()
    commit, _, dirty = (record["commit"] or "").partition("-")
    return (
        sweep.id,
        sweep.name,
        f"{started:%Y-%m-%d %H:%M}",
        f"{record['points']:,}",
        _state(sweep),
        f"{commit[:10]} {dirty}",
    )


def _state(sweep: Sweep) -> str:
    if not sweep.finished:
        return "unfinished"
    try:
        errors = sweep.side_table("table", columns=["error"])["error"]
    except StoreError:
        return "damaged"
    failed = len(errors) - errors.null_count
    return f"{failed:,} failed" if failed else "finished"
