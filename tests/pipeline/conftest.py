"""A user's folder that holds a toy game, and ways to run commands in it."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from perfectplay.analysis import open_sweep
from perfectplay.pipeline import cli, quiet

TOY = Path(__file__).with_name("toy")
PERFECTPLAY = str(Path(sys.executable).with_name("perfectplay"))


@dataclass
class Ended:
    status: int
    out: str
    err: str


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class User:
    """Works in a folder of his own. `toy` is the toy game, inline and untracked unless said."""

    wait_until = staticmethod(wait_until)
    free_port = staticmethod(free_port)

    def __init__(self, folder, capsys):
        self.folder, self._capsys, self._started = folder, capsys, []

    def call(self, *words):
        """Run a command in this process."""
        handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
        try:
            status = cli.main(words)
        except SystemExit as stop:
            status = stop.code
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
        return Ended(status, *self._capsys.readouterr())

    def toy_words(self, *words):
        return ["run", "-m", "experiment=toy", "tracking=none", "cluster=inline", *words]

    def toy(self, *words):
        return self.call(*self.toy_words(*words))

    def table(self, *words, store="results"):
        ended = self.toy(*words, f"store={store}")
        assert ended.status == 0, ended.err
        return open_sweep(store).table

    def start(self, *words, program=PERFECTPLAY, **environment):
        """Start a command as a shell would, in a process group of its own."""
        process = subprocess.Popen(
            [program, *words],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
            start_new_session=True,
        )
        self._started.append(process)
        return process

    def finish(self, process):
        out, err = process.communicate(timeout=300)
        return Ended(process.returncode, out, err)

    def write(self, name, text, encoding="utf-8"):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode(encoding))

    def rolls(self):
        """Every roll so far, as (process, roll)."""
        journal = self.folder / "journal"
        lines = journal.read_text().splitlines() if journal.exists() else []
        return [tuple(line.split(" ", 1)) for line in lines]

    def leave(self):
        for process in self._started:
            if process.poll() is None:
                for child in psutil.Process(process.pid).children(recursive=True):
                    child.kill()
                process.kill()
                process.communicate()


@pytest.fixture
def user(tmp_path, monkeypatch, capsys):
    shutil.copytree(TOY, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(TOY)])
    monkeypatch.setenv("TOY_JOURNAL", str(tmp_path / "journal"))
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    user = User(tmp_path, capsys)
    yield user
    user.leave()


class MlflowServer:
    """A real `mlflow server` on loopback, which a test may stop and start again."""

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.uri = f"http://127.0.0.1:{self.port}"

    def start(self):
        command = [sys.executable, "-m", "mlflow", "server", "--workers=1", f"--port={self.port}"]
        command += ["--host=127.0.0.1", "--backend-store-uri=sqlite:///server.db"]
        with (self.folder / "server.log").open("a") as log:
            self.process = psutil.Popen(
                command, cwd=self.folder, env=os.environ | quiet.MLFLOW, stdout=log, stderr=log
            )
        wait_until(self._answers)

    def stop(self):
        if self.process.poll() is None:
            family = [*self.process.children(recursive=True), self.process]
            for process in family:
                process.kill()
            wait_until(lambda: not self._answers())
            self.process.wait()

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture(scope="session")
def mlflow_server(tmp_path_factory):
    server = MlflowServer(tmp_path_factory.mktemp("mlflow"))
    server.start()
    yield server
    server.stop()
