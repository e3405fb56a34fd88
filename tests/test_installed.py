"""The wheel, installed on its own, runs the main job among a user's own files."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from perfectplay.analysis import load, open_sweep

ROOT = Path(__file__).parents[1]


@pytest.fixture
def installed(tmp_path):
    """A new environment with perfectplay from a git address, and this one's other packages."""
    source, environment = tmp_path / "source", tmp_path / "environment"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "results", "tests", "build")
    shutil.copytree(ROOT, source, ignore=ignored)
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Test"]):
        subprocess.run([*git, *words], check=True)
    venv.create(environment)
    pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python", "install", "-q"]
    subprocess.run([*pip, "--no-deps", f"git+{source.as_uri()}"], check=True)
    # A path file adds the folder, but does not run the editable install's hook that lies in it.
    packages = next(environment.glob("lib/*/site-packages"))
    (packages / "others.pth").write_text(sysconfig.get_path("purelib"))
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    shutil.rmtree(source)
    return environment / "bin/perfectplay", commit


def test_the_main_job_runs_outside_the_checkout(installed, tmp_path):
    program, commit = installed
    folder = tmp_path / "work"
    folder.mkdir()
    for name in ("tasks", "analysis", "pipeline", "conf"):
        (folder / f"{name}.py").write_text("raise SystemExit('a file of the user was imported')")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    for words in (["run", "experiment=fair_mafia"], ["report"]):
        subprocess.run([program, *words], cwd=folder, env=environment, check=True)

    script = "import perfectplay; print(perfectplay.solve('mafia', players=7).fraction)"
    python = [program.with_name("python"), "-c", script]
    assert subprocess.check_output(python, cwd=folder, env=environment, text=True) == "8/35\n"

    sweep = open_sweep(folder / "results")
    rows = load(folder / "results")
    for label, basis in [("exact", "exact"), ("simulated", "estimated")]:
        found = rows[rows.label == label][["players", "fair_mafia", "basis"]].to_numpy().tolist()
        assert found == [[1000, 13, basis], [4000, 25, basis], [9000, 38, basis]]
    assert sweep.provenance["commit"] == commit
    assert any(name.endswith(".png") for name in sweep.folder.names())
    assert (folder / "results/mlflow.db").exists()
