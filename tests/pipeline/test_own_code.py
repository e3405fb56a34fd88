"""A user's own task: edits to its source, and results that no table could hold."""

import importlib
import os
import sys

import pytest

from perfectplay.analysis import open_sweep

TASK = """
from dataclasses import dataclass
from perfectplay.tasks.contract import *
from toy_game import Dice
{imports}

@dataclass(frozen=True)
class Ask:
    kind = "ask"
    version = 1
    def cost(self): return Cost(0)
    def run(self): return {answer}

@dataclass(frozen=True)
class Task:
    game: Dice
    def rounds(self):
        [answer] = yield Round([Ask()])
        return {result} if self.game.sides == 6 else Result(None, dict(answer=answer))
"""


@pytest.fixture
def own(user, request):
    """Writes a task, under a module name that no other test has imported."""
    module = f"own_{abs(hash(request.node.name))}"

    def write(result="Result(None, dict(answer=answer))", answer="1", imports=""):
        user.write(f"conf/{module}.py", TASK.format(result=result, answer=answer, imports=imports))
        user.write("conf/strategy/own.yaml", f"_tasks_: {{toy: {{solve: {module}.Task}}}}")

    return write


def test_an_edit_counts_in_any_folder_and_within_one_process(user, own):
    own(answer="own_helper.ANSWER", imports="import own_helper")
    for answer in (1, 22, 333):
        user.write("own_helper.py", f"ANSWER = {answer}")
        assert user.table("strategy=own")["answer"].to_pylist() == [answer]


def test_a_module_that_was_imported_before_its_edit_is_not_what_runs(user, own, monkeypatch):
    """The edit keeps the file's size and time, so Python's own bytecode cache misses it too."""
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.syspath_prepend(user.folder)
    own(answer="early_helper.ANSWER", imports="import early_helper")
    for answer in (1, 2, 3):
        user.write("early_helper.py", f"ANSWER = {answer}")
        os.utime("early_helper.py", (10**9, 10**9))
        if answer == 1:
            assert importlib.import_module("early_helper").ANSWER == 1
        else:
            assert user.table("strategy=own")["answer"].to_pylist() == [answer]


LATE_IMPORT = """
from pathlib import Path
Path("late/helper.py").write_text("ANSWER = 2")  # As if saved just after the sweep began.
def answer():
    import numba
    from late.helper import ANSWER
    return ANSWER * hasattr(numba, "njit")
"""


@pytest.mark.parametrize("cluster", ["inline", "local"])
def test_the_code_that_runs_is_the_code_that_was_hashed(user, own, cluster):
    """Nor does a file named like a package, or a TMPDIR too long for a socket, stop Ray."""
    own(answer="answer()", imports=LATE_IMPORT)
    user.write("late/helper.py", "ANSWER = 1")
    user.write("numba.py", "")
    (folder := user.folder / ("long" * 20)).mkdir()
    words = user.toy_words("strategy=own", f"cluster={cluster}")
    ended = user.finish(user.start(*words, TMPDIR=str(folder), RAY_TMPDIR=""))
    assert ended.status == 0, ended
    assert open_sweep().table["answer"].to_pylist() == [1]


def test_a_constructor_in_the_running_script_is_refused(user):
    user.write("conf/strategy/own.yaml", "_tasks_: {toy: {solve: __main__.Task}}")
    script = "import perfectplay.pipeline as p\ndef Task(): ...\np.run('game=toy', 'strategy=own')"
    ended = user.finish(user.start("-c", script, program=sys.executable))
    assert "move it to a module" in ended.err


def test_an_interrupt_that_lands_in_a_finaliser_still_ends_the_run(user, own):
    finaliser = "class Last:\n    def __del__(self): signal.raise_signal(signal.SIGINT)"
    own(answer="Last() and 1", imports=f"import signal\n{finaliser}")
    ended = user.finish(user.start(*user.toy_words("strategy=own")))
    assert (ended.status, "Traceback" in ended.err) == (130, False)


@pytest.mark.parametrize(
    ("result", "error"),
    [
        ("None", "returns a Result"),
        ("Result(0.5)", "with a Chance"),
        ("(yield [Ask()])", "yields a Round"),
        ("(yield Round([], dict(round=1)))", "'round' cannot name"),
        ("Result(None, details=5)", "are text"),
        ("Result(None, {5: 1})", "5 cannot name"),
        ("Result(None, dict(error=1))", "'error' cannot name"),
        ("Result(None, tables=dict(t=dict(point=[1])))", "'point' cannot name"),
        ("Result(Chance.exact(47, value_of='game', against='any'))", "high <= 1"),
        ("Result(Chance.exact(float('nan'), value_of='game', against='any'))", "high <= 1"),
        ("Result(Chance.bounded(0.6, 0.4, value_of='game', against='any'))", "high <= 1"),
    ],
)
def test_a_malformed_result_fails_its_point_alone(user, own, result, error):
    own(result)
    assert user.toy("strategy=own", "game.sides=6,7").status == 1
    failed, fine = open_sweep().table.to_pylist()
    assert error in failed["error"]
    assert (fine["answer"], fine["error"]) == (1, None)


def test_odd_values_are_kept_as_text_and_no_parameter_is_overwritten(user, own):
    own("Result(None, dict(sides=0, empty={}, huge=10**30, ratio=Fraction(1, 3), raw=b'\\xff'))")
    table = user.table("strategy=own", "game.sides=6,7", "output=copy.csv")
    expected = {"sides": 6, "result.sides": 0, "empty": "{}", "huge": str(10**30), "ratio": "1/3"}
    assert table.to_pylist()[0].items() >= expected.items()
