"""Whatever fails on a real cluster, the table is that of an undisturbed run."""

import ipaddress
import random
import re
import signal
import sys
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest

from perfectplay.analysis import open_sweep
from perfectplay.pipeline.execution.on_ray import CRASHES_BEFORE_TRIAL, MOST_TRIALS
from perfectplay.pipeline.execution.remote import import_ray

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]

GRID = ("game.sides=range(2,22)", "game.dice=3", "strategy.pause=0.003")
ROLLS = 20 * 3 * 3
HASTY_SAVES = """
from perfectplay.pipeline import cli
from perfectplay.pipeline.store import cache, shelf
cache.SAVE_SECONDS, shelf.MOST_SMALL_FILES = 0.005, 2
raise SystemExit(cli.main())
"""


class Driver:
    """Runs toy sweeps on the cluster, and compares their tables with those of one process."""

    def __init__(self, user, cluster):
        self.user, self.cluster = user, cluster

    def start(self, *words, through=(), hasty=False, **environment):
        remote = ("cluster=remote", f"cluster.address={self.cluster.address}")
        command = ["-c", HASTY_SAVES] if hasty else ["-P", "-m", "perfectplay.pipeline"]
        program, *first = (*through, sys.executable, *command)
        words = self.user.toy_words(*remote, *words)
        return self.user.start(*first, *words, program=program, **environment)

    def hold(self, *words, workers=2, **options):
        """Start a sweep, and wait until it is under way with that many workers at the gate."""
        self.cluster.resize(workers)
        self.cluster.close_gate()
        process = self.start(*words, **options)
        self.wait_for(process, lambda: len(self.cluster.held()) == workers)
        return process

    def wait_for(self, process, condition):
        self.user.wait_until(lambda: condition() or process.poll() is not None)
        assert process.poll() is None, self.user.finish(process)

    def wait_to_hear(self, process, words):
        heard = ""
        while words not in heard:
            line = process.stderr.readline()
            assert line, heard
            heard += line

    def ends_undisturbed(self, process, grid=GRID, store="results"):
        self.cluster.open_gate()
        ended = self.user.finish(process)
        assert ended.status == 0, ended.err
        assert open_sweep(store).table == self.user.table(*grid, store="undisturbed")
        return ended


@pytest.fixture
def driver(user, cluster):
    return Driver(user, cluster)


def addresses(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            for connection in process.net_connections():
                for end in filter(None, (connection.laddr, connection.raddr)):
                    address = ipaddress.ip_address(end.ip)
                    yield getattr(address, "ipv4_mapped", None) or address


def test_code_is_shipped_demand_is_shown_and_all_stays_on_loopback(user, cluster, driver, s3):
    source = (user.folder / "toy_game.py").read_text()
    user.write("toy_game.py", source.replace("Cost(self.pause)", "Cost(9, memory=1000 * 2**20)"))
    store, unused = s3.new_store(), "tracking.uri=http://me:hunter2@127.0.0.1:9"
    process = driver.hold(*GRID, f"store={store}", unused)

    def demand():
        report = cluster.ray("status", f"--address={cluster.address}")
        return re.search(r"'memory': 1073741824\.0.*: (\d+)\+ pending", report)

    user.wait_until(lambda: (found := demand()) and int(found[1]) >= 30)
    servers = [
        each for node in (cluster.head, *cluster.workers, s3.server) for each in node.family()
    ]
    seen = set(addresses([psutil.Process(process.pid), *servers]))
    assert seen == {ipaddress.ip_address("127.0.0.1")}
    driver.ends_undisturbed(process, store=store)
    assert len(cluster.rolls()) == ROLLS
    assert cluster.files_holding("hunter2") == []


@pytest.mark.parametrize(
    ("change", "token", "message"),
    [
        ("", "0" * 64, "token"),
        ("import ray; ray.__version__ = '2.0.0'", None, "and this is Ray 2.0.0 on Python"),
    ],
)
def test_a_driver_that_does_not_fit_is_refused(user, cluster, monkeypatch, change, token, message):
    quiet = "from perfectplay.pipeline.execution.remote import import_ray; import_ray()"
    script = f"{quiet}\n{change}\nimport perfectplay.pipeline.__main__"
    monkeypatch.setenv("RAY_AUTH_TOKEN", token or cluster.token)
    monkeypatch.setenv("RAY_ADDRESS", cluster.address)
    words = user.toy_words("cluster=remote")
    ended = user.finish(user.start("-c", script, *words, program=sys.executable))
    assert ended.status == 2
    assert message in ended.err.splitlines()[-1]
    assert "Traceback" not in ended.err


def test_a_worker_is_killed(cluster, driver):
    process = driver.hold(*GRID)
    next(iter(cluster.held())).kill()
    driver.ends_undisturbed(process)


def test_the_driver_is_killed_at_random_moments(user, cluster, driver):
    grid = ("game.sides=range(2,12)", "game.rounds=20", "strategy.pause=0.005")
    chance = random.Random(5)
    for _ in range(3):
        rolls = len(cluster.rolls()) + chance.randrange(20, 80)
        process = driver.start(*grid, hasty=True)
        driver.wait_for(process, lambda rolls=rolls: len(cluster.rolls()) > rolls)
        time.sleep(chance.uniform(0, 0.03))
        process.kill()
        user.finish(process)
    ended = driver.ends_undisturbed(driver.start(*grid), grid)
    assert ", 0 reused" not in ended.err
    assert "damaged" not in ended.err


@pytest.mark.parametrize("on_s3", [False, True])
def test_two_sweeps_overlap_on_one_new_store(user, cluster, driver, request, on_s3):
    store = request.getfixturevalue("s3").new_store() if on_s3 else "results"
    grids = {"low": GRID, "high": (*GRID, "game.sides=range(10,30)")}
    cluster.close_gate()
    processes = [
        driver.start(*grid, f"name={name}", f"store={store}", hasty=True)
        for name, grid in grids.items()
    ]
    for process in processes:
        driver.wait_to_hear(process, "Cores in the cluster")
    cluster.open_gate()
    for process, (name, grid) in zip(processes, grids.items(), strict=True):
        ended = user.finish(process)
        assert (ended.status, "warning" in ended.err) == (0, False), ended.err
        assert open_sweep(store, name).table == user.table(*grid, store="undisturbed")
    union = user.toy(*GRID, "game.sides=range(2,30)", f"store={store}")
    assert " 0 shards computed" in union.err


def test_the_disk_fills_up(user, cluster, driver, small_disk):
    through, disk = small_disk
    process = driver.hold(*GRID, "store=disk/results", through=through)
    user.wait_until(lambda: list(disk.glob("results/shards/*/*.parquet")))
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(4096))
    cluster.open_gate()
    ended = user.finish(process)
    assert ended.status == 1
    assert re.search(r"error: .*No space left on device: .*disk/results/", ended.err)
    assert "Traceback" not in ended.err
    assert list(disk.rglob("*.partial")) == []

    (disk / "ballast").unlink()
    ended = user.finish(driver.start(*GRID, "store=disk/results", through=through))
    assert ", 0 reused" not in ended.err
    (table,) = disk.glob("results/sweeps/*/table.parquet")
    user.table(*GRID, store="undisturbed")
    assert table.read_bytes() == (open_sweep("undisturbed").folder / "table.parquet").read()


def test_a_truncated_file_is_named_set_aside_and_recomputed(user, cluster, driver, s3):
    user.table(*GRID, store=(store := s3.new_store()))
    file = next(each for each in s3.files(store) if "/shards/" in each)
    s3.write(file, stump := s3.read(file)[:300])
    ended = driver.ends_undisturbed(driver.start(*GRID, f"store={store}"), store=store)
    assert re.search(rf"{file}\S* is damaged", ended.err)
    assert cluster.rolls()
    assert [s3.read(each) for each in s3.files(store) if "/damaged/" in each] == [stump]
    assert file not in s3.files(store)


def test_the_s3_server_is_down_for_a_while(user, cluster, driver, s3):
    process = driver.hold(*GRID, f"store={(store := s3.new_store())}")
    s3.stop()
    try:
        cluster.open_gate()
        driver.wait_to_hear(process, "The store does not answer")
        driver.wait_for(process, lambda: len(cluster.rolls()) == ROLLS)  # The cluster works on.
    finally:
        s3.start()
    driver.ends_undisturbed(process, store=store)
    assert " 0 shards computed" in user.toy(*GRID, f"store={store}").err


def test_a_node_is_killed(cluster, driver):
    process = driver.hold(*GRID)
    cluster.workers[0].kill()
    driver.ends_undisturbed(process)


def test_nodes_join_and_one_with_other_packages_gets_no_work(user, cluster, driver):
    user.write("old/numpy-1.0.dist-info/METADATA", "Name: numpy\nVersion: 1.0\n")
    process = driver.hold(*GRID, workers=1)
    unfit = cluster.join(PYTHONPATH=str(user.folder / "old"))
    try:
        driver.wait_to_hear(process, "has numpy 1.0, and the driver 2.")
        fit = cluster.join()
        driver.wait_for(process, lambda: fit in cluster.held().values())
        assert unfit not in cluster.held().values()
        driver.ends_undisturbed(process)

        ended = user.finish(driver.start("seed=1"))
        assert (ended.status, "has numpy 1.0" in ended.err) == (2, True)
        assert len(cluster.rolls()) == ROLLS
    finally:
        unfit.kill()


@pytest.mark.parametrize("lingers", [False, True])
def test_a_node_that_dies_never_takes_a_shards_last_try(cluster, driver, lingers):
    """It is shut down in order, as a reclaimed machine is, so Ray reports a crashed worker.

    One that lingers still answers when the driver asks whether it lives.
    """
    grid = ("game.dice=1", "game.rounds=2")
    cluster.resize(2)
    cluster.close_gate()
    process, killed = driver.start(*grid), set()
    for tries in range(CRASHES_BEFORE_TRIAL + 1):
        driver.wait_for(process, lambda: cluster.held().keys() - killed)
        (worker,) = cluster.held().keys() - killed
        node = cluster.held()[worker]
        killed.add(worker)
        if tries < CRASHES_BEFORE_TRIAL or lingers:
            worker.terminate()
    if lingers:
        driver.wait_for(process, lambda: cluster.held().keys() - killed)
    else:
        node.kill(first=signal.SIGTERM)
    driver.ends_undisturbed(process, grid)


def test_a_shard_that_kills_every_node_fails_and_always_shows_a_demand(user, cluster, driver):
    """This test is the autoscaler, and its nodes have less memory than the shard expects."""
    source = (user.folder / "toy_game.py").read_text()
    user.write("toy_game.py", source.replace("Cost(self.pause)", "Cost(0, memory=2**40)"))
    cluster.resize(0)
    cluster.close_gate()
    process = driver.start("game.dice=1", "game.rounds=2")
    for _ in range(CRASHES_BEFORE_TRIAL + MOST_TRIALS):
        status = partial(cluster.ray, "status", f"--address={cluster.address}")
        driver.wait_for(process, lambda status=status: "{'CPU': 1.0}: 1+ pending" in status())
        node = cluster.join()
        driver.wait_for(process, cluster.held)
        node.kill()
    assert user.finish(process).status == 1
    assert "nodes died while each ran this shard" in open_sweep().table["error"][0].as_py()


def test_a_shard_that_always_runs_out_of_memory_fails_alone(user, cluster, driver):
    """Ray's own monitor ends it, on a node that is told that 2 GB more would be too much."""
    user.write(
        "conf/experiment/feast.yaml",
        "defaults: [toy]\nsweeps:\n  modest: {}\n  greedy: {strategy.trouble: glutton}\n",
    )
    cluster.resize(0)
    ray = import_ray()  # In a container, Ray's figures are not the machine's.
    total = ray._common.utils.get_system_memory()
    limit = min(0.9, (ray._private.utils.get_used_memory() + 2e9) / total)
    node = cluster.join(cores=2, RAY_memory_usage_threshold=str(limit))
    try:
        grid = ("game.dice=1", "game.rounds=20", "strategy.pause=0.02")
        ended = user.finish(driver.start("experiment=feast", *grid))
    finally:
        node.kill()
    assert ended.status == 1
    modest, greedy = open_sweep().table.to_pylist()
    assert "ran out of memory in every try" in greedy["error"]
    assert "ran out of memory" in ended.out
    assert [modest | {"label": None}] == user.table(*grid, store="undisturbed").to_pylist()
