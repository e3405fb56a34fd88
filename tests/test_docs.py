"""Every example in the README and the docs, run in order in an empty folder for each page.

A `console` block holds commands, each followed by fragments of its output, in which `...` stands
for anything. An `sh` block holds long commands, whose sweeps are only planned. A `pycon` block is a
doctest, and a block with a title is a file of that name.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from perfectplay.pipeline.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def shell(command, *, tracked):
    """Only the page on tracking pays the seconds that MLflow costs."""
    if not tracked:
        command = re.sub(
            r"perfectplay run\b(?!.*tracking)", "perfectplay run tracking=none", command
        )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    ended = subprocess.run(
        ["bash", "-c", command], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    output = ended.stdout + ended.stderr
    assert "Traceback" not in output
    return ended.returncode, output


def check_session(text, *, tracked):
    for step in re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, *fragments = step.splitlines()
        status, output = shell(command, tracked=tracked)
        fails = any(each.startswith(("error:", "Rejected:")) for each in fragments)
        assert bool(status) == fails, f"{command}\n{output}"
        for fragment in fragments:
            pattern = ".*".join(re.escape("".join(each.split())) for each in fragment.split("..."))
            assert re.search(pattern, "".join(output.split())), f"{command}\n{fragment}\n{output}"


def check_script(text):
    for line in text.replace("\\\n", " ").splitlines():
        if line.startswith("perfectplay "):
            words = shlex.split(line, comments=True)
            assert words[1] in COMMANDS
            if words[1] == "run" and "://" not in line:
                status, output = shell(shlex.join([*words, "dry_run=true"]), tracked=False)
                assert status == 0, f"{line}\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    names = {}
    for language, title, text in BLOCK.findall(page.read_text()):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(text)
        elif language == "console":
            check_session(text, tracked=page.stem in ("tracking", "own-games"))
        elif language == "sh":
            check_script(text)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_inside_the_project_leads_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []
