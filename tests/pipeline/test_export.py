"""`perfectplay export`, with OpenSpiel as the reader and solver."""

import json
from pathlib import Path

import pyspiel
import pytest

from perfectplay import pipeline
from perfectplay.tasks.checkers import export

GAP = 1e-3


def solved(text):
    """The mediator's payoff, once OpenSpiel's best responses show that it is within `GAP`."""
    game = pyspiel.load_efg_game(text)
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(100):
        for _ in range(50):
            solver.evaluate_and_update_policy()
        if pyspiel.nash_conv(game, policy := solver.average_policy()) < GAP:
            return pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)[0]
    raise AssertionError("OpenSpiel did not converge")


def certificate_of(**rules):
    return json.dumps({"kind": "equilibrium", "rules": rules})


SMALL_AVALON = "game=avalon game.players=4 game.evil=1 game.quests=[3,3,3,3,3]"
LATE = "game.players=4 game.mafia=1 game.start=night game.early_claims=false"


@pytest.mark.parametrize(
    "setup",
    [
        f"{SMALL_AVALON} game.roles=[merlin,mordred]",
        pytest.param(f"{SMALL_AVALON} game.roles=[merlin]", marks=pytest.mark.slow),
        f"{LATE} game.roles=[cop]",
        pytest.param(f"{LATE} game.roles=[witch]", marks=pytest.mark.slow),
        "game.players=4 game.mafia=1 game.lists=[[doctor],[mason,mason]] game.flip=none",
        "game.players=4 game.mafia=1 game.roles=[innocent_child,cop] game.head_start=true",
        pytest.param("game.players=5 game.mafia=2 game.cops=1", marks=pytest.mark.slow),
    ],
)
def test_open_spiel_solves_an_exported_game_to_our_value(user, setup):
    [row] = pipeline.run("tracking=none", "cluster=inline", *setup.split()).table.to_pylist()
    assert user.call("export", row["certificate"], "game.efg").status == 0
    assert solved(Path("game.efg").read_text()) == pytest.approx(row["win_chance"], abs=GAP)


def test_five_players_with_two_mafia_and_a_cop_are_dealt_in_thirty_ways():
    lines = export(certificate_of(game="mafia", players=5, mafia=2, cops=1).encode())
    deal = pyspiel.load_efg_game("".join(lines)).new_initial_state()
    assert [chance for _, chance in deal.chance_outcomes()] == pytest.approx([1 / 30] * 30)


def test_the_title_says_when_the_game_is_only_a_lower_bound():
    text = certificate_of(game="mafia", players=4, mafia=1, roles=["possessed"])
    assert "plot as one" in next(export(text.encode()))


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (certificate_of(game="mafia", players=7, cops=1), "a.efg", "too large to export"),
        (certificate_of(game="mafia", players=26, mafia=1, cops=1), "a.efg", "too large to export"),
        (certificate_of(game="avalon", players=7), "a.efg", "too large to export"),
        (certificate_of(game="avalon", players=5, talk="public"), "a.efg", "private messages"),
        (certificate_of(game="mafia", players=3, mafia=1), "a.json", "ends in .efg"),
        (certificate_of(game="mafia", players=3, mafia=1), "no/a.efg", "cannot be written"),
        ("[]", "a.efg", "not a certificate"),
    ],
)
def test_what_cannot_be_exported_is_refused_and_writes_nothing(user, text, name, message):
    user.write("certificate", text)
    ended = user.call("export", "certificate", name)
    assert (ended.status, message in ended.err, Path(name).exists()) == (2, True, False), ended.err
