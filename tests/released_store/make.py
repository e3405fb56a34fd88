"""How `store.tar.xz` was made, by the Python of an installed commit bc8e3cf (release 0.1.0).

The archive stands for what users have on their disks, so a later release must never remake it.
"""

import contextlib
import shlex
import tarfile
import tempfile
from pathlib import Path

from perfectplay.pipeline import cli, provenance

HERE = Path(__file__).resolve().parent
TREE = """\
start: ask C servant=1/2 merlin=0 B=1
y:     guess ABC BCD BCE
n:     guess ABD BDE ABE chance=50%
n:     guess ACD CDE ACE chance=50%
"""

assert str(provenance.commit()).startswith("bc8e3cf")
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    Path("tree.txt").write_text(TREE)
    for line in (HERE / "sweeps.txt").read_text().splitlines():
        if words := shlex.split(line, comments=True):
            settings = [f"name={words[0]}", "cluster=inline", "tracking=none"]
            assert cli.main(["run", "-m", *settings, *words[1:]]) == 0, line
    for figure in [*Path().rglob("*.png"), *Path().rglob("*.svg")]:  # Most of its size.
        figure.unlink()
    with tarfile.open(HERE / "store.tar.xz", "w:xz", preset=9) as archive:
        archive.add("results")
