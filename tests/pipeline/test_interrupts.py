"""Ctrl-C and SIGTERM stop a sweep whose shard is inside a kernel, and keep what is finished."""

import os
import signal
import sys

import psutil
import pytest

ENDLESS = """
import os
from dataclasses import dataclass
from pathlib import Path
from perfectplay.tasks.contract import *
from perfectplay.tasks.jit import kernel

@kernel
def collatz(number):
    while number:
        number = 3 * number + 1 if number % 2 else number // 2

@dataclass(frozen=True)
class Spin:
    kind, version = "spin", 1
    start: int
    def cost(self): return Cost(1)
    def run(self):
        collatz(0)
        if self.start:
            Path("spinning").write_text(str(os.getpid()))
        return collatz(self.start)

@dataclass(frozen=True)
class Task:
    seed: int
    def rounds(self):
        yield Round([Spin(0)])
        yield Round([Spin(self.seed)])
        return Result(None)
"""
OWN_RAY = """
import contextlib, signal, sys, psutil
from pathlib import Path
from perfectplay import pipeline
from perfectplay.pipeline.config.settings import Cluster
from perfectplay.pipeline.execution.connections import connect
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would ignore it.
with connect(Cluster(name="local"), {}):
    try:
        pipeline.run(*sys.argv[1:])
    except KeyboardInterrupt:
        with contextlib.suppress(psutil.NoSuchProcess):
            psutil.Process(int(Path("spinning").read_text())).wait()
        sys.exit(130)
"""


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("cluster", "number", "script"),
    [
        ("auto", signal.SIGINT, None),
        ("inline", signal.SIGTERM, None),
        ("local", signal.SIGTERM, None),
        pytest.param("local", signal.SIGINT, OWN_RAY, marks=pytest.mark.slow, id="own Ray"),
    ],
)
def test_a_signal_ends_a_kernel_that_never_would(user, cluster, number, script):
    user.write("endless.py", ENDLESS)
    user.write("conf/strategy/own.yaml", "_tasks_: {toy: {solve: endless.Task}}")
    words = user.toy_words("strategy=own", f"cluster={cluster}", "seed=1")
    if script:
        process = user.start("-c", script, *words[2:], program=sys.executable)
    else:
        process = user.start(*words)
    spinning = user.folder / "spinning"
    spinner = psutil.Process(
        int(user.wait_until(lambda: spinning.exists() and spinning.read_text()))
    )
    busy = spinner.cpu_times().user + 0.1
    user.wait_until(lambda: spinner.cpu_times().user > busy)
    os.kill(process.pid, number)
    ended = user.finish(process)
    assert (ended.status, "Traceback" in ended.err) == (130, False), ended.err
    assert "SIGTERM received" not in ended.err  # Ray's own handler would also abort a slow exit.
    user.wait_until(lambda: has_ended(spinner))
    assert " 0 shards computed" in user.toy("strategy=own", "seed=0").err


def test_a_signal_while_ray_starts_leaves_no_process(user):
    process = user.start(*user.toy_words("cluster=local", "strategy.pause=600"))
    children = psutil.Process(process.pid).children
    family = user.wait_until(lambda: len(found := children(recursive=True)) > 1 and found)
    process.terminate()
    ended = user.finish(process)
    assert (ended.status, "Traceback" in ended.err) == (130, False), ended.err
    user.wait_until(lambda: all(map(has_ended, family)))
