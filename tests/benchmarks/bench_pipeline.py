"""What the pipeline itself costs, on points that take microseconds to solve."""

import os
import sys
import tempfile
from pathlib import Path

from harness import PERFECTPLAY, Measurement, command, run

from perfectplay.pipeline import quiet


def grid(players, mafia):
    return "-m", f"game.players=range(201,{201 + players})", f"game.mafia=range(1,{1 + mafia})"


def baseline_rate():
    """Points a second of a hand-written Hydra sweep that writes Parquet and logs to MLflow."""
    os.environ.update(quiet.MLFLOW)
    script, points = str(Path(__file__).with_name("hydra_multirun.py")), 200
    with tempfile.TemporaryDirectory() as folder:
        axes = f"+players=range(5,{5 + points // 2})", "+mafia=1,2"
        places = f"+out={folder}", f"hydra.sweep.dir={folder}/jobs"
        return points / command(sys.executable, script, "-m", *axes, *places, cwd=folder).seconds


def bench_tracked_sweeps():
    """Whole commands on an empty store, against the whole baseline command."""
    baseline = baseline_rate()
    yield Measurement("Hand-written Hydra multirun with MLflow", baseline, "points/s")
    series = run(*grid(1000, 10))
    ratio = 10_000 / series.seconds / baseline
    yield Measurement("Tracked sweep of 10,000 points, against that", ratio, "x", at_least=100)
    ratio = 1000 / run(*grid(100, 10)).seconds / baseline
    yield Measurement("With a run per point, 1,000 points", ratio, "x", at_least=8)
    large = run(*grid(10_000, 10))
    growth = large.seconds / series.seconds
    yield Measurement("Time for 100,000 points, against 10,000", growth, "x", at_most=10)
    yield Measurement("Driver's memory at 100,000 points", large.peak_gb, "GB", at_most=1)


def bench_one_point():
    """From starting the command to the first line of the answer, for a point not yet stored."""
    with tempfile.TemporaryDirectory() as folder:
        runs = [command(PERFECTPLAY, "run", f"game.players={n}", cwd=folder) for n in (7, 9, 11)]
    answer = min(each.first_output_seconds for each in runs[1:])
    yield Measurement("One small point, until the answer", answer, "s", at_most=1.5)
