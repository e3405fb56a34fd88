"""The examples of the manual. `python tests/docs/examples.py [PAGE ...]` renews their output.

A page's examples run in order, in an empty folder that has the `docs` of the checkout.

- A `console` block holds commands, each followed by all of its standard output, or else by lines
  of its standard error. `...` stands for anything, and spacing is free.
- An `sh` block holds long commands, whose sweeps are only planned.
- A `pycon` block is a doctest, and a block with a title is a file of that name.
"""

import os
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
HASH = re.compile(r"(?<=[-/])[0-9a-f]{10,}\b")
WIDTH = 110


class Printed(NamedTuple):
    status: int
    output: str
    errors: str

    def fits(self, shown):
        pattern = ".*".join(re.escape(squeezed(part)) for part in shown.split("..."))
        notes = [squeezed(self.errors[line.start() :]) for line in re.finditer(".+", self.errors)]
        return bool(self.status) == shown.startswith(("error:", "Rejected:")) and bool(
            re.fullmatch(pattern, squeezed(self.output))
            or (pattern and any(re.match(pattern, note) for note in notes))
        )

    def instead_of(self, shown):
        """As long as `shown`, if that was cut short."""
        text, is_cut = "", shown.splitlines()[-1:] == ["..."]
        for line in HASH.sub("...", self.output or self.errors).splitlines():
            if is_cut and text.count("\n") >= shown.count("\n") - 1:
                return f"{text}...\n"
            text += f"{textwrap.fill(line, WIDTH)}\n"
        return text


def squeezed(text):
    return "".join(text.split())


def shell(command, folder):
    """Without the seconds that MLflow and Ray take to start, unless the command asks for them."""
    for key, value in {"tracking": "none", "cluster": "inline"}.items():
        command = re.sub(rf"perfectplay run\b(?!.*{key}\b)", rf"\g<0> {key}={value}", command)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "MLFLOW_TRACKING_URI": ""}
    ended = subprocess.run(
        ["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert "Traceback" not in ended.stderr, ended.stderr
    texts = (text.replace(str(folder.resolve()), "...") for text in (ended.stdout, ended.stderr))
    return Printed(ended.returncode, *texts)


def examples(page, folder):
    """The page's blocks other than files, which are written as they come."""
    (folder / "docs").symlink_to(ROOT / "docs")
    for block in BLOCK.finditer(page.read_text()):
        _, title, text = block.groups()
        if title:
            (folder / title).parent.mkdir(parents=True, exist_ok=True)
            (folder / title).write_text(text)
        else:
            yield block


def steps(block, folder):
    """Each command of a `console` block, with what the page shows and what it prints."""
    for step in STEP.finditer(block.string, *block.span(3)):
        yield step, shell(step[1].replace("\\\n", " "), folder)


def renew(page, folder):
    sessions = (block for block in examples(page, folder) if block[1] == "console")
    results = [each for block in sessions for each in steps(block, folder)]
    text = page.read_text()
    for step, printed in reversed(results):
        if not printed.fits(step[2]):
            text = text[: step.start(2)] + printed.instead_of(step[2]) + text[step.end(2) :]
            print(f"{page.name}: renewed {step[1]}")
    page.write_text(text)


if __name__ == "__main__":
    for page in map(Path, sys.argv[1:] or PAGES):
        with tempfile.TemporaryDirectory() as folder:
            renew(page, Path(folder))
