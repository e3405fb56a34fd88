"""Time every feature, and print a Markdown table. Words choose the rows whose name holds one.

Each figure is the seconds that a new process takes from start to end, on an empty store:

- `command` is `perfectplay run` with `tracking=none cluster=inline`, or the row's own command.
- `Python` imports the game and computes the same task, or calls the function behind the command.
- `cold` is the command with an empty kernel cache. Each kernel is compiled once, so `↑` marks a
  row that loads Numba and compiles nothing new. A row without Numba has nothing.

Two rows run at a time, each in one process. `--cpu` gives CPU time, for a busy machine.
"""

import argparse
import os
import pickle
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import Lock

from harness import PERFECTPLAY, command

from perfectplay import analysis
from perfectplay.pipeline.config.constructors import offered
from perfectplay.pipeline.config.folders import BUILT_IN, Folders
from perfectplay.pipeline.config.request import read_request
from perfectplay.pipeline.plan import make_plan
from perfectplay.tasks.avalon import Table, talk

FOLDERS = Folders.find(BUILT_IN)
HYDRA = Lock()
"""It composes configs in global state."""
UNTRACKED = ("tracking=none", "cluster=inline")
SMALL_TREE = """
start: ask A servant=1/2 merlin=0 B=1
y: guess ABC ABD ABE
n: guess ACD ACE ADE
"""
COMPUTE = """
import pickle, sys
from perfectplay.tasks import compute
build, arguments = pickle.load(open("task.pickle", "rb"))
compute(build(**arguments))
print("numba" in sys.modules)
"""
GRIDS = {
    "18 points": ("game.players=range(7,16)", "game.mafia=1,2"),
    "12,000 points": ("game.players=range(601,2601)", "game.mafia=range(1,7)"),
}
CERTIFICATES = {
    "claims": ("players=7", "players=10"),
    "equilibrium": ("players=5 roles=[merlin,mordred]", "players=7 roles=[merlin,mordred]"),
    "talk": ("players=5 talk=public", "players=10 talk=public"),
}


@dataclass(frozen=True)
class Lane:
    """A core's work, which has a kernel cache of its own."""

    folder: Path
    clock: str
    words: list[str]
    rows: list[list[str]] = field(default_factory=list)

    def add(self, name, measure, inputs):
        """`measure` gives an input's cold, command and Python times."""
        if not self.words or any(word in name for word in self.words):
            cells = ([each, *measure(each)] if each else [""] * 4 for each in inputs)
            self.rows.append([name, *(cell for four in cells for cell in four)])
            print(markdown(self.rows[-1]), file=sys.stderr)

    def fresh(self, like=None):
        """A new working directory: empty, or a copy of another."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return shutil.copytree(like, folder, dirs_exist_ok=True) if like else folder

    def time(self, *words, cwd):
        env = os.environ | {"NUMBA_CACHE_DIR": str(self.folder / "kernels")}
        env["PYTHONPATH"] = str(Path(__file__).parent)  # For the policies in agents.py.
        env.pop("MLFLOW_TRACKING_URI", None)
        finished = command(*words, cwd=cwd, env=env)
        return f"{getattr(finished, self.clock):.1f}", finished.output

    def kernels(self):
        return len(list(self.folder.glob("kernels/*/*")))

    def time_task(self, settings):
        words, folder = overrides(settings, self.folder.parent), self.fresh()
        run, before = (PERFECTPLAY, "run", *words, *UNTRACKED), self.kernels()
        cold, (warm, _) = "", self.time(*run, cwd=folder)
        if self.kernels() > before:
            cold, (warm, _) = warm, self.time(*run, cwd=self.fresh())
        with HYDRA:
            [(points, _)] = make_plan(read_request(words).spec).grids
        task = points.constructor.build, points.arguments(next(iter(points)))
        (folder / "task.pickle").write_bytes(pickle.dumps(task))
        python, used_kernels = self.time(sys.executable, "-c", COMPUTE, cwd=folder)
        return cold or "↑" * (used_kernels == "True\n"), warm, python

    def time_command(self, words, program=None, like=None):
        by_command, _ = self.time(PERFECTPLAY, *words, cwd=self.fresh(like))
        by_python = (
            self.time(sys.executable, "-c", program, cwd=self.fresh(like)) if program else [""]
        )
        return "", by_command, by_python[0]

    def stored(self, *words):
        """A working directory whose store holds this run."""
        self.time(PERFECTPLAY, "run", "-m", *words, *UNTRACKED, cwd=(folder := self.fresh()))
        return folder


def features():
    """Each line of features.txt as a name and two inputs. Every combination must have one."""
    lines = Path(__file__).with_name("features.txt").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines if line[:1].isalpha()]
    combinations = {
        (game, strategy, task)
        for strategy in FOLDERS.choices("strategy")
        for game, task in offered(FOLDERS.defaults({"strategy": strategy}))
    }
    if untimed := combinations - {tuple(name.split()[:3]) for name, *_ in rows}:
        raise LookupError(f"features.txt lacks {sorted(untimed)}")
    return rows


def overrides(settings, inputs):
    """`mafia cabal solve cops=1` as Hydra's overrides. Files are in the folder `inputs`."""
    game, strategy, task, *pairs = settings.replace("file=", f"file={inputs}/").split()
    groups = {"game": game, "strategy": strategy, "task": task}
    with HYDRA:
        in_full = {key.partition(".")[2]: key for key in FOLDERS.defaults(groups)}
    keys = (pair.partition("=") for pair in pairs)
    return [*map("=".join, groups.items()), *(f"{in_full[key]}={value}" for key, _, value in keys)]


def time_tasks(lane, rows):
    for name, *inputs in rows:
        lane.add(name, lambda each, name=name: lane.time_task(f"{name} {each}"), inputs)


def time_sweep(lane, *settings):
    def measure(size):
        words = (*GRIDS[size], *settings)
        program = f"from perfectplay import pipeline; pipeline.run(*{words})"
        return lane.time_command(["run", "-m", *words], program)

    lane.add(f"run -m {' '.join(settings)}", measure, GRIDS)


def time_commands(lane):
    store = cache(lambda size: lane.stored(*GRIDS[size], "name=grid"))
    programs = {
        "reproduce grid": None,
        "report": "from perfectplay.analysis import open_sweep, report\n"
        "report.report_files(open_sweep())",
        "sweeps": "from perfectplay.analysis import list_sweeps\n"
        "[sweep.provenance for sweep in list_sweeps('results')]",
        "sync": None,
    }
    for line, program in programs.items():

        def measure(size, line=line, program=program):
            return lane.time_command(line.split(), program, like=store(size))

        lane.add(line.split()[0], measure, GRIDS)
    lane.add("list", lambda what: lane.time_command(["list", what]), ["games", "combinations"])
    time_sweep(lane, *UNTRACKED)


def time_checkers_and_tracking(lane):
    def measure(settings):
        folder = lane.stored(*overrides(f"avalon optimal solve {settings}", lane.folder))
        [file] = analysis.open_sweep(folder / "results").table["certificate"].to_pylist()
        program = (
            f"from perfectplay.tasks import checkers; checkers.verify(open({file!r}, 'rb').read())"
        )
        return lane.time_command(["verify", file], program)

    for kind, inputs in CERTIFICATES.items():
        lane.add(f"verify {kind}", measure, inputs)
    time_sweep(lane, "tracking=mlflow", "cluster=inline")


def markdown(cells):
    return f"| {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*")
    parser.add_argument("--cpu", action="store_true")
    arguments = parser.parse_args()
    clock, rows = "cpu_seconds" if arguments.cpu else "seconds", features()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        Path(scratch, "small.txt").write_text(SMALL_TREE)
        Path(scratch, "large.txt").write_text(talk.best_known(Table(players=8, talk="public")))
        lanes = [Lane(Path(tempfile.mkdtemp(dir=scratch)), clock, arguments.words) for _ in "12"]
        avalon = [row for row in rows if row[0].startswith("avalon")]
        others = [row for row in rows if row not in avalon]
        list(pool.map(time_tasks, lanes, [others, avalon]))
        tasks = [row for lane in lanes for row in lane.rows]
        for lane in lanes:
            lane.rows.clear()
        for work in [
            pool.submit(time_commands, lanes[0]),
            pool.submit(time_checkers_and_tracking, lanes[1]),
        ]:
            work.result()
        time_sweep(lanes[1], "tracking=none", "cluster=local")  # Ray takes both cores.
    times = ["cold", "command", "Python"]
    print(markdown(["Seconds for", "Small input", *times, "Large input", *times]))
    print(markdown(["---", *["---", "--:", "--:", "--:"] * 2]))
    for row in [*tasks, *lanes[0].rows, *lanes[1].rows]:
        print(markdown(row))


if __name__ == "__main__":
    main()
