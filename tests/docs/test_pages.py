"""The README and the manual: their examples hold, and their links lead somewhere."""

import doctest
import re
import runpy
import shlex
from pathlib import Path

import pytest

from perfectplay.pipeline.cli import COMMANDS
from perfectplay.pipeline.config.request import read_request
from perfectplay.pipeline.plan import make_plan

HERE = runpy.run_path(str(Path(__file__).with_name("examples.py")))
ROOT, PAGES, BLOCK = HERE["ROOT"], HERE["PAGES"], HERE["BLOCK"]
RENEW = "if the new output is right, `python tests/docs/examples.py` puts it into the page"


def check_script(text):
    for line in text.replace("\\\n", " ").splitlines():
        if line.startswith("perfectplay "):
            _, command, *words = shlex.split(line, comments=True)
            assert command in COMMANDS
            if command == "run":
                overrides = [word for word in words if word != "-m"]
                assert make_plan(read_request(overrides).spec).size, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    names = {}
    for block in HERE["examples"](page, tmp_path):
        language, _, text = block.groups()
        if language == "console":
            for step, printed in HERE["steps"](block, tmp_path):
                assert printed.fits(step[2]), f"{step[1]}\n{printed.output}{printed.errors}{RENEW}"
        elif language == "sh":
            check_script(text)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs


def test_an_example_shows_all_of_the_output_or_marks_its_cuts():
    printed = HERE["Printed"](0, "one  two\nthree\n", "50%\nSweep done\n")
    for shown in ["one two\nthree\n", "one ...\n", "...\nthree\n", "Sweep done\n"]:
        assert printed.fits(shown)
    for shown in ["", "one two\n", "three\n", "one ...\nfour\n", "done\n"]:
        assert not printed.fits(shown)
    assert not printed._replace(status=2).fits("...\n")


def test_renewing_rewrites_only_what_differs_and_keeps_a_cut(tmp_path):
    session = "Text.\n\n```console\n$ seq 2\n{}$ seq 9\n{}...\n$ seq 3\n1 ... 3\n```\n"
    page = tmp_path / "page.md"
    page.write_text(session.format("", "7\n8\n"))
    HERE["renew"](page, tmp_path)
    assert page.read_text() == session.format("1\n2\n", "1\n2\n")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_every_link_inside_the_project_leads_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?(.*?)\)", BLOCK.sub("", page.read_text())
    ):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_leads_to_every_page():
    readme, *pages = PAGES
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme.read_text()] == []


def test_the_source_names_only_pages_that_exist():
    files = [file for kind in ("py", "yaml", "c") for file in ROOT.glob(f"[!.]*/**/*.{kind}")]
    texts = (file.read_text() for file in [ROOT / "Dockerfile", ROOT / "Makefile", *files])
    named = {name for text in texts for name in re.findall(r"\bdocs/[\w-]+\.md", text)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
