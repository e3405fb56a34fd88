"""Showing results: the printed table, figures and the report."""

import sys
import tempfile
from pathlib import Path

import pyarrow as pa
from harness import PERFECTPLAY, Measurement, command, seconds

from perfectplay import analysis
from perfectplay.analysis.export import export
from perfectplay.analysis.summary import summary

QUIET = ("tracking=none", "cluster=inline")
GRIDS = {
    "a heat map": ("game.players=range(201,1201)", "game.mafia=range(1,101)"),
    "two curves": ("game.players=range(5,50005)", "game.mafia=1,2"),
}
COLD_SUMMARY = """
import time
from perfectplay.analysis import open_sweep
sweep = open_sweep()
sweep.table, sweep.config
start = time.perf_counter()
from perfectplay.analysis.summary import summary
summary(sweep)
print(time.perf_counter() - start)
"""


def bench_report_on_a_large_sweep():
    """`perfectplay report`, start to end, on a stored sweep of 100,000 exact Mafia points."""
    for shape, axes in GRIDS.items():
        with tempfile.TemporaryDirectory() as folder:
            command(PERFECTPLAY, "run", "-m", *axes, *QUIET, cwd=folder)
            finished = command(PERFECTPLAY, "report", cwd=folder)
            size = Path(finished.output.strip()).stat().st_size / 1e6
        what = f"Report on 100,000 points, {shape}"
        yield Measurement(what, finished.seconds, "s", at_most=10)
        yield Measurement(f"{what}: the page", size, "MB", at_most=5)


def bench_printed_table():
    """`summary`: one point in a new process, with its import; and a sweep's rows, repeated."""
    with tempfile.TemporaryDirectory() as folder:
        command(PERFECTPLAY, "run", *QUIET, cwd=folder)
        cold = command(sys.executable, "-c", COLD_SUMMARY, cwd=folder)
        yield Measurement("Printing one point", float(cold.output), "s", at_most=0.15)
        axes = ("game.players=range(201,301)", "game.mafia=range(1,101)")
        command(PERFECTPLAY, "run", "-m", *axes, *QUIET, cwd=folder)
        sweep = analysis.open_sweep(Path(folder, "results"))
        vars(sweep)["table"] = pa.concat_tables([sweep.table] * 100)
        yield Measurement("Printing a million points", seconds(lambda: summary(sweep)), "s")
        yield Measurement("A million points as CSV", seconds(lambda: export(sweep, ".csv")), "s")
