"""What the chances tend to as the players grow without bound. Derived, not proved.

With a cop, the counts follow their means. By the time the living have shrunk to s² of the start,
a share s of the mafia survives, the cop has checked a share -ln s of the living, and he has
survived with chance s(s - η)/(1 - η), where η is the mafia's share at the start. A cabal that
outnumbers the mafia then keeps its lead, so town wins whenever the cop lives to found one.
"""

from importlib.resources import files
from math import e, erfc, exp, log, pi, sqrt

import pytest
import yaml
from scipy.optimize import brentq

from perfectplay.tasks.mafia import Cabal, PublicCabal, Setup, Village, balance, simulate, solve


def chance_with_cop(share, reveal):
    """Town's chance against a `share` of mafia, with a cabal that forfeits."""

    def lead(spared):
        """The cleared, less those whom they must outnumber, as a share of the start."""
        cleared = -log(spared) * spared * (spared - share)
        return cleared - (spared**2 / 2 if reveal == "public" else share * spared)

    if reveal == "sqrt":
        spared = sqrt(max(0, 1 - 2 * sqrt(share)))
        founded = spared > 2 * share and lead(spared) > 0
    else:
        # Follow the game until the lead turns positive or the mafia reach parity.
        steps = (1 - step / 1000 for step in range(1, 1000))
        ahead = next((spared for spared in steps if spared > 2 * share and lead(spared) > 0), None)
        spared, founded = (brentq(lead, ahead, 1), True) if ahead else (0, False)
    return spared * (spared - share) / (1 - share) if founded else 0.0


def fair_share(reveal):
    """The share of mafia that makes a game with a cop fair."""
    return brentq(lambda share: chance_with_cop(share, reveal) - 0.5, 0.01, 0.2)


def chance_without_roles(scale, players):
    """Town's chance against `scale` · √players mafia, under the default rules.

    The weights of `no_roles` tend to a normal density, and its tail sums to integrals.
    """
    tail, density = erfc(scale / sqrt(2)), exp(-(scale**2) / 2)
    if players == "odd":
        return density - scale * sqrt(pi / 2) * tail
    return (1 + scale**2) * tail - scale * sqrt(2 / pi) * density


def fair_scale(players):
    """The fair number of mafia over √players, with no power roles."""
    return brentq(lambda scale: chance_without_roles(scale, players) - 0.5, 0, 1)


def test_the_limits_are_those_that_the_docs_give():
    limits = fair_scale("even"), fair_scale("odd"), fair_share("sqrt"), fair_share("best")
    assert [round(limit, 6) for limit in limits] == [0.405234, 0.494589, 0.059335, 0.172914]
    assert chance_with_cop(1e-9, "public") == pytest.approx(1 / e)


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
