"""Same bits, nothing computed twice, nothing lost, and no outside contact.

The coverage of intervals is tested with the sampler, in tests/tasks/test_sampling.py.
"""

import ipaddress
import os
import random
import shutil
import signal
import socketserver
import threading
from contextlib import suppress

import duckdb
import psutil
import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from perfectplay.analysis import open_sweep
from perfectplay.analysis.location import Location
from perfectplay.pipeline.config.request import read_request
from perfectplay.pipeline.execution import engine
from perfectplay.pipeline.execution.executors import Inline
from perfectplay.pipeline.execution.worker import run_shards
from perfectplay.pipeline.plan import make_plan
from perfectplay.pipeline.results import Results
from perfectplay.pipeline.store import shelf, writing
from perfectplay.pipeline.store.cache import MemoryCache, StoredCache
from perfectplay.tasks import compute

GRID = ("game.sides=range(2,12)", "game.dice=1,3")


def shard_files(user):
    return sorted((user.folder / "results/shards").rglob("*.parquet"))


class Shuffling:
    """An executor that finishes a few shards at a time, in any order."""

    def __init__(self, seed):
        self.random, self.held = random.Random(seed), []

    def step(self, backlog, unseen):
        while backlog:
            self.held += backlog.pack(1)
        self.random.shuffle(self.held)
        jobs, self.held = self.held[:3], self.held[3:]
        return list(zip(jobs, run_shards([job.shard for job in jobs], 60), strict=True))


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.integers(), live=st.integers(1, 30))
def test_any_order_of_shards_gives_the_results_of_plain_python(user, monkeypatch, seed, live):
    monkeypatch.setattr(engine, "MOST_LIVE_POINTS", live)
    monkeypatch.setattr(engine, "MOST_WAITING_SHARDS", 1 + seed % 20)
    plan = make_plan(read_request(["experiment=toy", *GRID]).spec)
    results = Results(str)
    for _ in engine.Engine(plan, MemoryCache(), results).run(Shuffling(seed)):
        pass
    expected = [compute(task).columns["total"] for task, _ in plan.tasks()]
    assert results.table(plan)["total"].to_pylist() == expected


def test_points_with_many_shards_after_many_with_few_do_not_pile_up(user, monkeypatch):
    monkeypatch.setattr(engine, "MOST_WAITING_SHARDS", 100)
    monkeypatch.setattr(engine, "SHARDS_PER_STEP", 50)
    words = ["experiment=toy", "game.rounds=2", "game.dice=1,40", "game.sides=range(2,100)"]
    running = engine.Engine(make_plan(read_request(words).spec), MemoryCache(), Results(str))
    waiting = [tally.seconds_waiting / 1e-6 for tally in running.run(Inline())]
    assert 100 <= max(waiting) <= 100 + 50 + 40


def test_a_result_ignores_the_rest_of_the_grid_and_what_the_store_held(user):
    simulate = ("experiment=null", "task=simulate", "game.mafia=2")
    alone = user.table(*simulate, "game.players=9", "task.games=54321", store="a")
    user.table(*simulate, "game.players=9", "task.games=25000", store="b")
    among = user.table(*simulate, "game.players=11,9", "task.games=54321", store="b")
    assert among.slice(1).drop_columns("point") == alone.drop_columns("point")


def test_a_rerun_and_a_wider_grid_compute_only_what_is_new(user):
    user.table("game.sides=4,5")
    assert len(user.rolls()) == 2 * 2 * 3
    user.table("game.sides=4,5")
    user.table("game.sides=4,5,6", "game.rounds=3,2")
    rolls = [roll for _, roll in user.rolls()]
    assert len(rolls) == len(set(rolls)) == 3 * 2 * 3


def test_more_games_top_up(user):
    simulate = ("experiment=null", "task=simulate")
    assert "3 shards computed, 0 reused" in user.toy(*simulate, "task.games=3e4").err
    assert "2 shards computed, 3 reused" in user.toy(*simulate, "task.games=5e4").err


def test_an_edit_to_a_users_own_code_is_not_served_from_the_cache(user):
    source = (user.folder / "toy_game.py").read_text()
    user.write("toy_game.py", source + "import bias\n")
    for bias, rolls in [("A = 1", 6), ("A = 1", 6), ("A = 22", 12)]:
        user.write("bias.py", bias)
        user.write("unrelated.py", str(len(user.rolls())))
        assert user.finish(user.start(*user.toy_words())).status == 0
        assert len(user.rolls()) == rolls


def test_a_failure_is_not_cached(user, monkeypatch):
    assert user.toy("strategy.trouble=flaky").status == 1
    monkeypatch.setenv("TOY_MENDED", "1")
    assert user.table("strategy.trouble=flaky")["error"].null_count == 1


def test_a_store_keeps_few_files_which_other_programs_read(user):
    for sides in range(2, 14):
        user.table(f"game.sides={sides}")
    assert len(shard_files(user)) <= shelf.MOST_SMALL_FILES
    query = "select count(*), count(distinct key) from 'results/shards/*/*.parquet'"
    assert duckdb.sql(query).fetchall() == [(12 * 6, 12 * 6)]
    query = "select sum(sides) from 'results/sweeps/*/table.parquet'"
    assert duckdb.sql(query).fetchall() == [(sum(range(2, 14)),)]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.lists(st.sets(st.binary(min_size=16, max_size=16), min_size=1, max_size=9), max_size=12))
def test_the_cache_finds_exactly_what_was_added(tmp_path_factory, monkeypatch, batches):
    monkeypatch.setattr(shelf, "MOST_SMALL_FILES", 3)
    store = Location.parse(tmp_path_factory.mktemp("store"))
    for keys in batches:
        with StoredCache(store, "sweep") as cache:
            for key in keys:
                cache.add("kind-v1", key, key.hex(), 0)
    expected = {key: key.hex() for keys in batches for key in keys}
    asked = [*expected, bytes(16), b"\xff" * 16, b"a" + bytes(15)]
    assert StoredCache(store, None).find("kind-v1", asked) == expected


def test_conflicting_outputs_fail_their_point_until_the_folder_is_deleted(user):
    expected = user.table()
    folder = Location.parse(shard_files(user)[0].parent)
    rows = duckdb.sql(f"select key from '{folder}/*.parquet' limit 1").fetchall()
    shelf.Shelf(folder, None).add(
        pa.table([rows[0], ["99"], [0.0], ["other"]], shelf.SCHEMA.names).cast(shelf.SCHEMA)
    )
    assert user.toy("game.sides=6,7").status == 1
    failed, fine = open_sweep().table["error"].to_pylist()
    assert (f"{folder} holds different outputs" in failed, fine) == (True, None)
    shutil.rmtree(folder.path)
    assert user.table() == expected


@pytest.mark.parametrize("damage", ["truncated", "emptied", "flipped"])
def test_a_damaged_file_is_named_set_aside_and_recomputed(user, damage):
    expected = user.table(*GRID)
    file = shard_files(user)[0]
    contents = bytearray(file.read_bytes())
    contents[len(contents) // 2] ^= 1
    file.write_bytes({"truncated": contents[:200], "emptied": b"", "flipped": contents}[damage])
    ended = user.toy(*GRID)
    assert ended.status == 0
    assert f"{file} is damaged" in ended.err
    assert len(list((user.folder / "results/damaged").rglob(f"{file.name}*"))) == 1
    assert open_sweep().table == expected


def test_a_write_that_is_cut_short_leaves_the_old_file_whole(tmp_path, monkeypatch):
    writing.write(file := Location.parse(tmp_path / "file"), b"old")

    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        writing.write(file, b"new")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("file", b"old")]


def test_finished_shards_are_saved_while_a_long_one_runs(user):
    grid = ("game.rounds=1", "game.dice=1", "game.sides=4")
    user.write(
        "toy_game.py",
        (user.folder / "toy_game.py").read_text().replace("Cost(self.pause)", "Cost(1)"),
    )
    process = user.start(*user.toy_words(*grid, "strategy.pause=0,600"))
    user.wait_until(lambda: shard_files(user))
    process.kill()
    assert "0 shards computed, 1 reused" in user.finish(user.start(*user.toy_words(*grid))).err


class Recorder(socketserver.StreamRequestHandler):
    """A proxy that notes what it is asked for, and forwards nothing."""

    def handle(self):
        self.server.asked.append(self.rfile.readline().decode(errors="replace"))


@pytest.fixture
def proxy():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Recorder) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_address[1]}"
        names = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
        server.environment = dict.fromkeys(names, address) | {
            **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1,localhost"),
            # MLflow keeps quiet by itself where it sees these, which would prove nothing.
            **dict.fromkeys(("CI", "PYTEST_CURRENT_TEST"), ""),
        }
        yield server
        server.shutdown()


def addresses(processes):
    """Every address that these processes listen on or are connected to."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            for connection in process.net_connections():
                for end in filter(None, (connection.laddr, connection.raddr)):
                    address = ipaddress.ip_address(end.ip)
                    yield getattr(address, "ipv4_mapped", None) or address


def test_ray_gives_the_same_bits_quietly_and_ctrl_c_loses_nothing(user, proxy):
    """One story, because Ray takes seconds to start."""
    grid = (*GRID, "strategy.pause=0.15", "cluster=local", "tracking=mlflow")
    process = user.start(*user.toy_words(*grid), **proxy.environment)
    user.wait_until(lambda: len(user.rolls()) > 30 or process.poll() is not None)
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    seen = set(addresses(family))
    os.killpg(process.pid, signal.SIGINT)
    ended = user.finish(process)
    assert (ended.status, "Traceback" in ended.err) == (130, False)
    assert seen
    assert all(address.is_loopback for address in seen)
    _, alive = psutil.wait_procs(family, timeout=10)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert "unfinished" in user.call("sweeps").out

    workers = {int(pid) for pid, _ in user.rolls()}
    assert workers
    assert process.pid not in workers
    ended = user.finish(user.start(*user.toy_words(*grid), **proxy.environment))
    assert ended.status == 0
    assert ", 0 reused" not in ended.err
    assert " of 20 points" in ended.err
    assert proxy.asked == []
    assert open_sweep().table.drop_columns("pause") == user.table(*GRID).drop_columns("pause")


def test_a_shard_that_kills_its_worker_fails_alone(user):
    words = user.toy_words("game.dice=1", "strategy.trouble=none,crash", "seed=1", "cluster=local")
    assert user.finish(user.start(*words)).status == 1
    fine, failed = open_sweep().table.to_pylist()
    assert fine["error"] is None
    assert "worker died" in failed["error"]
