"""Large sweeps: how they scale, what Ray costs, and what the driver can keep up with."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq
from harness import PERFECTPLAY, Measurement, command, run

from perfectplay.tasks.sampling import BLOCK_SECONDS

ONE_CORE_SECONDS = 180
SIMULATION = ("-m", "task=simulate", "game.players=1000", "game.mafia=13", "tracking=none")
CORES_TO_FEED = 2_000
SLOTS = 16

# Each shard claims the cost of a real one, and so is packed like one, but only naps.
NAPS = """
import time
from dataclasses import dataclass
from perfectplay.tasks.contract import Cost, Result, Round

@dataclass(frozen=True)
class Nap:
    kind, version = "nap", 1
    seed: int
    number: int
    seconds: float

    def cost(self):
        return Cost(self.seconds)

    def run(self):
        time.sleep(0.001)
        return time.time()

@dataclass(frozen=True, kw_only=True)
class Length:
    seconds: float

@dataclass(frozen=True, kw_only=True)
class Naps:
    strategy: Length
    seed: int

    def rounds(self):
        ends = yield Round([Nap(self.seed, each, self.strategy.seconds) for each in range(100)])
        return Result(None, tables={"naps": {"end": ends}})
"""
NAPS_CONFIG = "{name: naps, seconds: 1, _tasks_: {mafia: {solve: naps.Naps}}}"


def simulation(games, seeds, cluster, cores):
    words = (f"task.games={games}", f"seed=range({seeds.start},{seeds.stop})", f"cluster={cluster}")
    return run(*SIMULATION, *words, cores=cores)


def bench_scaling():
    """A 3-minute simulation sweep on one core, on Ray, and halved between two plain processes."""
    games, one = 10**9, range(1)
    simulation(1, one, "inline", 1)  # Compiles the kernel.
    empty, ray_start = simulation(1, one, "inline", 1), simulation(1, one, "local", 2).seconds
    plain_start = empty.seconds
    per_point = simulation(games, one, "inline", 1).cpu_seconds - empty.cpu_seconds
    half = max(1, round(ONE_CORE_SECONDS / 2 / per_point))
    one_core = simulation(games, range(2 * half), "auto", 1).seconds
    two_cores = simulation(games, range(2 * half), "auto", 2).seconds
    with ThreadPoolExecutor() as pool:
        halves = [range(half), range(half, 2 * half)]
        finished = pool.map(lambda seeds: simulation(games, seeds, "inline", 2), halves)
        plain = sum(each.seconds for each in finished) / 2
    speed_up = one_core / two_cores
    yield Measurement("A long simulation on two cores, Ray's start included", speed_up, "x", 1.85)
    yield Measurement("The same as two plain processes", one_core / plain, "x")
    yield Measurement("Starting and stopping Ray", ray_start - plain_start, "s")
    added = 100 * ((two_cores - ray_start) / (plain - plain_start) - 1)
    yield Measurement("What Ray adds once started", added, "%", at_most=5)


def bench_hand_out():
    """Napping shards on 16 declared cores, from the first tenth's end until all are stored."""
    # A simulation's blocks are powers of ten, so they take from a tenth of BLOCK_SECONDS to all.
    for seconds, points in [(BLOCK_SECONDS, 300), (BLOCK_SECONDS / 10, 2000)]:
        with tempfile.TemporaryDirectory() as name:
            (folder := Path(name) / "conf/strategy").mkdir(parents=True)
            (folder / "naps.yaml").write_text(NAPS_CONFIG)
            Path(name, "naps.py").write_text(NAPS)
            words = ("strategy=naps", f"strategy.seconds={seconds}", f"seed=range({points})")
            words += ("cluster=local", f"cluster.cpus={SLOTS}", "tracking=none")
            command(PERFECTPLAY, "run", "-m", *words, cwd=name)
            (naps,) = Path(name).glob("results/sweeps/*/naps.parquet")
            ends = sorted(pq.read_table(naps)["end"].to_pylist())[10 * points :]
            stored = max(file.stat().st_mtime for file in Path(name).glob("results/shards/*/*"))
        yield Measurement(
            f"Shards of {seconds:g} s handed out and stored, to feed {CORES_TO_FEED:,} cores",
            len(ends) / (stored - ends[0]),
            "a second",
            at_least=round(CORES_TO_FEED / seconds),
        )


def small_points(players):
    """A hundred small exact points for each count of players."""
    return "-m", f"game.players=range(300,{300 + players})", "game.mafia=range(1,101)"


def bench_million_points():
    """The driver's peak resident memory for a million exact points, tracked in MLflow."""
    finished = run(*small_points(10_000))
    yield Measurement("A million small points: the driver", finished.peak_gb, "GB", at_most=2)
    yield Measurement("A million small points", finished.seconds, "s")


def bench_rerun():
    """The whole command, tracked in MLflow, the second time on one store."""
    with tempfile.TemporaryDirectory() as folder:
        _, again = (command(PERFECTPLAY, "run", *small_points(1000), cwd=folder) for _ in range(2))
    yield Measurement("Rerunning 100,000 finished points", again.seconds, "s", at_most=10)
