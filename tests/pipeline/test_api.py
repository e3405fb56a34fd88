"""`import perfectplay`."""

import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import perfectplay
from perfectplay.analysis import load
from perfectplay.pipeline.execution.shipping import copy_package

COP = {"players": 5, "mafia": 1, "cops": 1}
AGENT = "class Agent:\n    def choose(self, view):\n        return view.moves[{}]\n"


@pytest.mark.parametrize(
    ("game", "keys", "value"),
    [
        (None, {"players": np.int64(7)}, Fraction(8, 35)),
        ("mafia", COP, Fraction(3, 4)),
        ("mafia", {**COP, "strategy": "random"}, Fraction(7, 15)),
        ("resistance", {"players": 5}, Fraction(3, 10)),
        ("avalon", {"players": 5, "roles": ("merlin",)}, Fraction(2, 3)),
        (None, {"setup": "mountainous", "players": 5, "mafia": 1}, Fraction(7, 15)),
    ],
)
def test_every_game_is_solved_by_keywords(game, keys, value):
    answer = perfectplay.solve(game, **keys)
    assert (answer.fraction, answer.basis, answer.players) == (value, "exact", keys["players"])
    assert f"wins {float(value):.1%} ({value})" in repr(answer).splitlines()[0]
    assert pickle.loads(pickle.dumps(answer)) == answer


def test_an_answer_holds_its_strategies_and_their_proof():
    answer = perfectplay.solve("mafia", **COP)
    good, evil = answer.strategies
    assert (good.conventions(), evil.game.village.cops) == ({(): 1}, 1)
    assert answer.verify().endswith("exactly 3/4.")
    assert "lynch" in answer.explain()


@pytest.mark.parametrize("game", ["mafia", "resistance", "avalon"])
def test_an_answer_that_needed_no_mediator_has_strategies_too(game):
    answer = perfectplay.solve(game, players=5)
    good, evil = answer.strategies
    assert good.mediated.game == evil.game
    assert f"{answer.fraction}" in answer.verify()
    assert pickle.loads(pickle.dumps(answer)) == answer


@pytest.mark.parametrize("keys", [{"players": 5, "strategy": "random"}, {"players": 41}])
def test_an_answer_that_can_have_no_mediator_says_so(keys):
    with pytest.raises(ValueError, match="no mediator"):
        perfectplay.solve("mafia", **keys).explain()


def test_python_plays_the_games_that_the_command_line_does(tmp_path):
    words = [f"game.{key}={value}" for key, value in COP.items()]
    words += ["task=simulate", "task.games=500", "seed=4", "cluster=inline", "tracking=none"]
    perfectplay.run(*words, f"store={tmp_path}")
    assert [perfectplay.simulate(**COP, games=500, seed=4).wins] == list(load(tmp_path).wins)


def test_simulated_optimal_play_is_not_called_a_strategy_that_another_might_beat():
    words = repr(perfectplay.simulate(**COP, games=10))
    assert "with the solver's strategy against the equilibrium opponent" in words
    assert "proved to win 75.0% against the strongest opponent" in words


def test_a_class_from_a_notebook_is_a_policy():
    class First:
        def choose(self, view):
            return view.moves[0]

    answer = perfectplay.exploit(players=3, mafia=1, policy=First)
    assert (answer.fraction, answer.exploitability) == (Fraction(1, 3), 0)


def test_an_edited_policy_is_played_anew_but_not_solved_anew(tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    words = ["game.players=3", "game.mafia=1", "task=play", "cluster=inline", "tracking=none"]
    words += ["strategy=policy", "strategy.policy=edited_agent.Agent"]
    for place, seat in enumerate("AB"):
        (tmp_path / "edited_agent.py").write_text(AGENT.format(place))
        sweep = perfectplay.run(*words)
        assert f"Day 1\n{seat} is lynched" in sweep.table["details"][0].as_py()
        assert list(sweep.provenance["own_code"]) == ["edited_agent.py"]
    assert "1 shard computed" in caplog.messages[-1]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"player": 5}, "did you mean players"),
        ({"players": 5, "game.players": 7}, "given twice"),
        ({"games": 5}, "takes no games"),
        ({"players": [5, 7]}, "give a whole number"),
        ({"players": 3}, "the mafia have won at the start"),
        ({"game": "mafai"}, "did you mean mafia"),
        ({"task": "play"}, "call the function"),
    ],
)
def test_bad_keywords_are_refused(keys, message):
    with pytest.raises(ValueError, match=message):
        perfectplay.solve(**keys)


@pytest.mark.parametrize("policy", [None, "Agent", "absent.Agent", object()])
def test_what_is_no_policy_is_refused(policy):
    with pytest.raises(ValueError, match=r"strategy\.policy="):
        perfectplay.play(policy=policy)


def test_the_shipped_package_comes_before_an_installed_one_and_loads_nothing(tmp_path):
    copy_package(tmp_path)
    script = (
        "import perfectplay, sys; print(perfectplay.__file__, "
        "[name for name in sys.modules if name.startswith('perfectplay.')])"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed == f"{tmp_path / 'perfectplay/__init__.py'} []\n"
