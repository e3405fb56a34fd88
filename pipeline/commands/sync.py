"""Bring MLflow up to date from a store's Parquet files, without doubling any run.

It logs the sweep given by id or name, or else all of them, and closes the runs of killed drivers.
Runs and experiments that were deleted come back.
"""

from argparse import ArgumentParser, Namespace

from ...analysis.sweeps import list_sweeps, open_sweep
from ..tracking import connected, sync_all
from .arguments import add_settings, settings_from


def configure(parser: ArgumentParser) -> None:
    add_settings(parser, "SWEEP tracking.uri=URI")


def main(arguments: Namespace) -> int:
    names, settings = settings_from(arguments, most=1)
    sweeps = [open_sweep(settings.store, *names)] if names else list_sweeps(settings.store)
    with connected(settings) as tracker:
        for line in sync_all(tracker, sweeps, settings, restore=True):
            print(line, flush=True)
    return 0
