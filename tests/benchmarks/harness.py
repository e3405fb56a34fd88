"""What benchmarks share: a measurement, and timing of calls and commands."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

PERFECTPLAY = str(Path(sys.executable).with_name("perfectplay"))


@dataclass(frozen=True)
class Measurement:
    what: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None


@dataclass(frozen=True)
class Finished:
    seconds: float
    first_output_seconds: float
    peak_gb: float
    """The resident memory of the largest single process that the command waited for."""
    output: str
    cpu_seconds: float


def seconds(call, repeats=1):
    """The shortest of `repeats` calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*words, cores=None, cwd=None, env=None):
    """Run a command to its end, on the first `cores` cores if that is given."""

    def pin():
        if cores:
            psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:cores])

    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=log, text=True, cwd=cwd, env=env, preexec_fn=pin
        )
        first_line = process.stdout.readline()
        first_output = time.perf_counter() - start
        output = first_line + process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        if status:
            log.seek(0)
            raise RuntimeError(f"{words} failed:\n{log.read()}")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Finished(elapsed, first_output, usage.ru_maxrss / 2**20, output, cpu_seconds)


def run(*overrides, cores=None):
    """`perfectplay run` on an empty store."""
    with tempfile.TemporaryDirectory() as folder:
        return command(PERFECTPLAY, "run", *overrides, cores=cores, cwd=folder)
