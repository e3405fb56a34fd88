"""Optimal play with the Lady of the Lake: its values and bounds, and games that follow them."""

from dataclasses import replace
from fractions import Fraction

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table, mediated, optimal
from perfectplay.tasks.avalon.lady_bounds import GROWN
from perfectplay.tasks.avalon.refereed import refereed
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.solver.budget import Budget
from perfectplay.tasks.solver.solve import Attempt

FIVE = Table(players=5, roles=(), lady=True)


def proved(table, **budget):
    result = compute(optimal.solve(table, Budget(**budget)))
    assert "Lady of the Lake" in verify(result.files["certificate"])
    return result.chance


@pytest.mark.parametrize(
    ("players", "value"), [(5, "7/10"), pytest.param(6, "19/30", marks=pytest.mark.slow)]
)
def test_without_roles_she_has_the_value_that_a_separate_program_found(players, value):
    chance = proved(Table(players=players, roles=(), lady=True))
    assert (chance.basis, chance.fraction) == ("exact", Fraction(value))


def test_she_adds_nothing_where_merlin_sees_all_evil():
    chance = proved(Table(players=6, lady=True))
    assert (chance.basis, chance.fraction) == ("exact", Fraction(3, 4))


def test_the_least_budget_is_sure_of_the_value_without_her():
    chance = proved(Table(players=6, roles=(), lady=True), iterations=1)
    assert 1 / 3 - 1e-3 < chance.low < 19 / 30 < chance.high


def test_she_is_worth_more_to_five_players_than_a_merlin_who_misses_mordred():
    chance = proved(replace(FIVE, roles=("merlin", "mordred")))
    assert chance.fraction == Fraction(7, 10) * Fraction(2, 3) > Fraction(731, 1782)
    assert chance.high == pytest.approx(2 / 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("roles", "end", "simpler"),
    [
        ((), "low", "without_lady"),
        (("merlin", "mordred"), "low", "without_claims"),
        ((), "high", "three_fails"),
    ],
)
def test_a_simpler_game_s_strategy_keeps_its_bound_at_the_real_table(roles, end, simpler):
    table = replace(FIVE, roles=roles)
    attempts = [Attempt(end, simpler, GROWN)]
    attempts += [Attempt("low", None, GROWN)] * (end == "high")
    solver = replace(mediated.equilibrium(table), attempts=tuple(attempts))
    opponent = "equilibrium" if end == "high" else "random"
    games = refereed(table, optimal.Simulate(games=400, opponent=opponent))
    bounds, played = compute(solver).chance, compute(replace(games, solver=solver)).chance
    error = 4 * 0.5 / 400**0.5
    assert bounds.low - error < played.win_chance < bounds.high + error
