"""Imports run one way with no cycle, and every shard kind is pinned."""

import ast
import doctest
import importlib
import re
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from itertools import accumulate
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = ("analysis", "conf", "pipeline", "tasks")
SOURCES = sorted(file for folder in FOLDERS for file in (ROOT / folder).rglob("*.py"))


def module_of(file):
    parts = ("perfectplay", *file.relative_to(ROOT).with_suffix("").parts)
    return ".".join(parts).removesuffix(".__init__")


MODULES = {module_of(file): file for file in SOURCES}
SLOW_TO_LOAD = {"numba", "numpy", "scipy", "highspy"}
RULES = (
    r"(mafia|avalon)\.(roles|cards|village|state|choices|night|rules|game"
    r"|guesses|lady|oberon|reduction)"
)
POSITIONS = r"position\.(reading|history|resumed)|(mafia|avalon)\.(wording|replay|position)"
LAYERS = ("contract", "game", "wording", RULES, "mediator", POSITIONS, "jit", "bounds")
"""Within `tasks`, each imports only those before it. The solver and the checkers rest on them."""
CHECKER_WITH_A_SOLVER = "perfectplay.tasks.checkers.format_1"


def imports(file, in_functions=(False, True)):
    """The dotted names that a file imports outside functions, inside them, or both."""
    package = module_of(file.with_name("__init__.py"))
    for node, inside in statements(file):
        if inside not in in_functions:
            continue
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        else:
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{base}.{alias.name}" for alias in node.names)


@cache
def statements(file):
    nodes = list(ast.walk(ast.parse(file.read_bytes())))
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
    inside = {node for function in functions for node in ast.walk(function)}
    return [
        (node, node in inside) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)
    ]


def needs(module, in_functions=(False, True)):
    """Our modules that its imports run: those named, and their packages if it lies outside them."""
    found = set()
    for name in imports(MODULES[module], in_functions):
        path = [each for each in accumulate(name.split("."), "{}.{}".format) if each in MODULES]
        found.update(path[-1:], (each for each in path if not f"{module}.".startswith(f"{each}.")))
    return found - {module}


def third_party_loaded_by(name):
    modules = [each for each in (name, name.rpartition(".")[0]) if each in MODULES][:1]
    for module in modules:
        modules += needs(module, [False]).difference(modules)
    names = [name, *(each for module in modules for each in imports(MODULES[module], [False]))]
    return {each.partition(".")[0] for each in names}


def within(pattern):
    return [name for name in MODULES if re.match(rf"perfectplay\.({pattern})\b", name)]


def strays(pattern, forbidden):
    """The imports that match `forbidden`, in our modules that match `pattern`."""
    return {
        (module, name)
        for module in within(pattern)
        for name in imports(MODULES[module])
        if re.match(rf"({forbidden})\b", name)
    }


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("tasks", r"perfectplay\.(pipeline|analysis|conf)|hydra|omegaconf|ray|mlflow|pyarrow"),
        ("analysis", r"perfectplay\.(pipeline|tasks)|hydra|omegaconf|ray|mlflow|numba"),
        (
            "pipeline",
            r"perfectplay\.tasks\.(?!contract|explain|checkers\.(verify|export|Rejected))\w+",
        ),
        (r"tasks\.(?!checkers|explain)\w+", r"perfectplay\.tasks\.checkers"),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    assert within(folder)
    assert strays(folder, forbidden) == set()


@pytest.mark.parametrize(
    ("layer", "allowed"),
    [
        *((layer, LAYERS[: at + 1]) for at, layer in enumerate(LAYERS)),
        ("solver", (*LAYERS, "solver", "jit", "splitmix")),
        ("checkers", (*LAYERS, "checkers", "jit")),
    ],
)
def test_a_layer_of_tasks_imports_only_those_beneath_it(layer, allowed):
    found = strays(rf"tasks\.({layer})", rf"perfectplay\.tasks\.(?!({'|'.join(allowed)})\b)\w+")
    assert {(module, name) for module, name in found if module != CHECKER_WITH_A_SOLVER} == set()


def test_checkers_use_no_library_that_they_must_trust():
    used = {name.partition(".")[0] for _, name in strays(r"tasks\.checkers", r"\w+")}
    assert used - sys.stdlib_module_names <= {"perfectplay", "msgspec"}


@pytest.mark.parametrize("folder", ["analysis", "pipeline", "tasks"])
def test_imports_form_no_cycle_even_through_functions(folder):
    TopologicalSorter({module: needs(module) for module in within(folder)}).prepare()


def test_a_function_in_a_game_imports_only_what_is_slow_to_load():
    """But for a game's `__init__`, which must let its rules be imported alone."""
    needless = {
        (module, name)
        for module in within(r"tasks\.(mafia|avalon)\.\w+")
        for name in imports(MODULES[module], [True])
        if not third_party_loaded_by(name) & SLOW_TO_LOAD and ".mafia.referee." not in name
    }
    assert needless == set()


def test_the_rules_load_no_solver():
    program = f"import sys, {', '.join(within(f'tasks.{RULES}'))}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = r"\.(solver|mediator|strategies|referee|talk|optimal)\b"
    assert [name for name in loaded if name in SLOW_TO_LOAD or re.search(heavy, name)] == []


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
