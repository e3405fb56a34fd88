from importlib.resources import files
from math import e, sqrt

import pytest
import yaml

from perfectplay.tasks.mafia import Cabal, PublicCabal, Setup, Village, balance, simulate, solve
from perfectplay.tasks.mafia.strategies.large_games import chance_with_cop, fair_scale, fair_share


@pytest.mark.parametrize(("players", "parity"), [(10**9, "even"), (10**9 - 1, "odd")])
def test_the_fair_count_without_roles_tends_to_its_limit(players, parity):
    fair = balance(Setup(players=players)).columns["fair_mafia"]
    assert fair == pytest.approx(fair_scale(parity) * sqrt(players), abs=1)


@pytest.mark.parametrize("share", [0.02, fair_share("sqrt"), 0.1, 0.2])
def test_the_cabal_tends_to_its_limit(share):
    game = Village(players=3000, mafia=round(3000 * share), cops=1)
    limit = chance_with_cop(game.mafia / 3000, "sqrt")
    assert solve(game, Cabal()).chance.win_chance == pytest.approx(limit, abs=0.002)


def test_the_best_share_is_fair_in_a_very_large_game():
    game = Village(players=10**6, mafia=round(10**6 * fair_share("best")), cops=1)
    # The cabal comes to outnumber the mafia near day 229,700.
    early, ripe = (simulate(game, Cabal(reveal=day), games=1600) for day in (227_000, 232_000))
    assert early.chance.high < 0.01
    assert ripe.chance.low < 0.5 < ripe.chance.high + 0.01


def test_the_public_cabal_tends_to_its_limit_which_is_below_one_over_e():
    game = Village(players=50_000, mafia=3000, cops=1)
    chance = simulate(game, PublicCabal(), games=20_000).chance
    assert chance.low < chance_with_cop(0.06, "public") < chance.high
    assert max(chance_with_cop(share / 100, "public") for share in range(1, 50)) < 1 / e


@pytest.mark.parametrize("experiment", ["fair_mafia", "fair_by_strategy"])
def test_the_figures_draw_the_derived_limits(experiment):
    text = files("perfectplay.conf").joinpath(f"experiment/{experiment}.yaml").read_text("utf-8")
    figures = yaml.safe_load(text)["figures"].values()
    drawn = {curve["scale"] for figure in figures for curve in figure["references"]}
    limits = fair_scale("even"), fair_share("sqrt"), fair_share("best")
    assert drawn and drawn <= {round(limit, 6) for limit in limits}
