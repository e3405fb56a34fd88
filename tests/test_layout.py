"""Imports run one way, and every shard kind is pinned."""

import ast
import doctest
import importlib
import re
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("analysis", "conf", "pipeline", "tasks")
SOURCES = sorted(file for folder in FOLDERS for file in (ROOT / folder).rglob("*.py"))


def module_of(file):
    parts = ("perfectplay", *file.relative_to(ROOT).with_suffix("").parts)
    return ".".join(parts).removesuffix(".__init__")


def imports(file):
    package = module_of(file.with_name("__init__.py"))
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


def imported_by(folder):
    files = [file for file in SOURCES if file.is_relative_to(ROOT / folder)]
    assert files
    return {name for file in files for name in imports(file)}


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("tasks", r"perfectplay\.(pipeline|analysis|conf)|hydra|omegaconf|ray|mlflow|pyarrow"),
        ("analysis", r"perfectplay\.(pipeline|tasks)|hydra|omegaconf|ray|mlflow|numba"),
        ("pipeline", r"perfectplay\.tasks\.(?!contract|checkers\.(verify|Rejected))\w+"),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    assert {name for name in imported_by(folder) if re.match(rf"({forbidden})\b", name)} == set()


def test_checkers_use_only_the_rules_and_the_standard_library():
    allowed = r"perfectplay\.tasks\.(checkers|\w+\.rules|contract\.Refused)\b|msgspec"
    foreign = {
        name
        for name in imported_by("tasks/checkers")
        if name.partition(".")[0] not in sys.stdlib_module_names and not re.match(allowed, name)
    }
    assert foreign == set()


def test_every_kind_of_shard_has_a_pinned_digest():
    """So that a forgotten version bump cannot serve stale numbers."""
    games = "".join(file.read_text() for file in (ROOT / "tasks").rglob("*.py"))
    kinds = re.findall(r'\n    kind(?:: ClassVar\[str\])? = "(\w+)"', games)
    pins = "".join(file.read_text() for file in (ROOT / "tests").rglob("test*versions.py"))
    assert len(kinds) == len(set(kinds)) > 10
    assert [kind for kind in kinds if f'"{kind}"' not in pins] == []


@pytest.mark.parametrize("name", [module_of(file) for file in SOURCES if ">>>" in file.read_text()])
def test_the_examples_in_docstrings_hold(name):
    failed, tried = doctest.testmod(importlib.import_module(name))
    assert (failed, tried > 0) == (0, True)
