import subprocess
import sys

import pytest

from perfectplay.tasks.contract import Impossible, Refused
from perfectplay.tasks.mafia import Setup, Village, balance, solve


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ({"mafia": 0}, "lost at the start; set game.mafia from 1 to 4"),
        ({"mafia": 1, "white_flag": True}, "white flag; set game.mafia from 2 to 4"),
        ({"players": 8, "mafia": 4}, "won at the start, by parity; set game.mafia from 1 to 3"),
        ({"mafia": 5, "mafia_wins": "majority"}, "by majority"),
        ({"players": 2, "mafia": 1}, "add players"),
        ({"roleblockers": 3}, "among the mafia; set game.mafia from 3 to 4"),
        ({"cops": 4, "doctors": 4}, "too few seats for a town with game.cops=4, game.doctors=4"),
        ({"mafia": 4, "serial_killers": 5}, "too few seats for a town with game.serial_killers=5"),
    ],
)
def test_a_setup_that_is_decided_or_lacks_seats_is_impossible(game, message):
    with pytest.raises(Impossible, match=message):
        Village(**game)


def test_half_the_table_may_be_mafia_if_they_need_a_majority():
    assert solve(Village(players=4, mafia=2, mafia_wins="majority")).chance.win_chance == 1 / 4


@pytest.mark.parametrize("game", [{"players": -1}, {"mafia": -1}, {"cops": -1}, {"start": "noon"}])
def test_nonsense_is_refused_even_in_a_grid(game):
    with pytest.raises(Refused, match=f"game.{next(iter(game))}=") as refusal:
        Village(**game)
    assert not isinstance(refusal.value, Impossible)


def test_a_table_too_small_for_any_mafia_cannot_be_balanced():
    with pytest.raises(Impossible, match="no number of mafia"):
        balance(Setup(players=2))


def test_a_rule_about_a_role_matters_only_when_the_role_is_in_play():
    Setup(self_shield=True).require("some")
    with pytest.raises(Refused, match=r"self_shield=true: .*; set game\.self_shield=false"):
        Setup(self_shield=True, doctors=1).require("some", "doctors")


def test_plain_python_refuses_an_unknown_strategy():
    with pytest.raises(Refused, match=r"give Cabal\(\)"):
        solve(Village(), "cabal")


def test_a_small_answer_loads_no_compiler():
    code = """
import sys
from perfectplay.tasks import mafia
assert "numpy" not in sys.modules
mafia.solve(mafia.Village(players=10**6, mafia=400))
mafia.solve(mafia.Village(cops=1), mafia.Cabal(reveal="adaptive"))
assert not {"numba", "scipy"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)
