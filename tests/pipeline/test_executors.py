"""When `cluster=auto` turns to Ray, and what becomes of a shard that is left behind."""

import threading
from concurrent.futures import Future
from itertools import count
from types import SimpleNamespace

import pytest

from perfectplay.pipeline.execution import executors, machine
from perfectplay.pipeline.execution.backlog import Backlog, Job
from perfectplay.pipeline.execution.executors import Automatic, Inline
from perfectplay.pipeline.execution.remote import import_ray


class RayThatNeverGetsReady:
    start = None

    def begin(self):
        self.start = Future()

    def step(self, backlog, unseen):
        raise TimeoutError("the sweep waits for Ray")


def backlog_of(*seconds, memory=0, run=int):
    backlog = Backlog()
    for each in seconds:
        backlog.push(Job(b"", "", SimpleNamespace(run=run), each, memory))
    return backlog


def rounds_before_ray(monkeypatch, *seconds, cpus=2, most=20):
    """On a clock by which each step takes a second. All the rounds are run."""
    monkeypatch.setattr(executors, "time", SimpleNamespace(perf_counter=count().__next__))
    monkeypatch.setattr(executors, "STEP_SECONDS", 60)
    ray, before = RayThatNeverGetsReady(), 0
    executor = Automatic(Inline(), ray, cpus)
    for _ in range(most):
        backlog = backlog_of(*seconds)
        for _ in seconds:
            assert len(executor.step(backlog, 0)) == 1
        before += ray.start is None
    return before


def test_ray_starts_once_it_would_have_saved_its_start_and_work_goes_on_meanwhile(monkeypatch):
    """Two cores would save a second in each round of two shards, and nothing in rounds of one."""
    assert rounds_before_ray(monkeypatch, 1, 1) == executors.RAY_START_SECONDS
    assert rounds_before_ray(monkeypatch, 10, 10) == 0
    assert rounds_before_ray(monkeypatch, 10) == 20


@pytest.fixture
def container(monkeypatch):
    """Half a core and 1 GB, on a machine of 64 cores."""
    figures = import_ray()._private.utils
    monkeypatch.setattr(figures, "_get_docker_cpus", lambda: 0.5)
    monkeypatch.setattr(figures, "get_system_memory", lambda: 2**30)
    monkeypatch.setattr(figures, "get_used_memory", lambda: 0)
    monkeypatch.setattr(machine, "most_cores", lambda: 64)
    machine.usable_cores.cache_clear()
    yield
    machine.usable_cores.cache_clear()


def test_a_containers_one_core_never_repays_ray(container, monkeypatch):
    assert rounds_before_ray(monkeypatch, 10, 10, cpus=None) == 20


def test_a_shard_that_might_exhaust_a_containers_memory_never_runs_in_the_driver(container):
    executor = Automatic(Inline(), RayThatNeverGetsReady(), None)
    with pytest.raises(TimeoutError):
        executor.step(backlog_of(0.01, memory=600 * 2**20), 0)


def test_a_shard_that_is_left_behind_stops_computing():
    running, ended = threading.Event(), threading.Event()

    def endless():
        try:
            while True:
                running.set()
        finally:
            ended.set()

    inline = Inline()
    inline.begin(backlog_of(1, run=endless))
    assert running.wait(60)
    inline.close()
    assert ended.wait(60)
