from fractions import Fraction
from functools import cache
from math import erfc, sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perfectplay.tasks import compute
from perfectplay.tasks.contract import Refused
from perfectplay.tasks.mafia import optimal
from perfectplay.tasks.mafia.parameters import Against
from perfectplay.tasks.mafia.rules import Setup, Village
from perfectplay.tasks.mafia.strategies import random
from perfectplay.tasks.mafia.strategies.no_roles import (
    UniformGames,
    lanes,
    skips_lynch,
    town_win_chance,
    town_win_chances,
)
from perfectplay.tasks.sampling import Sample


class Recurrence:
    """The rules as they are told, one death at a time, with town free to skip on any day."""

    def __init__(self, **rules):
        self.rules = rules
        self.dawn = cache(self.dawn)

    def start(self, players, mafia):
        first = self.night if self.rules["start"] == "night" else self.dawn
        return first(players - mafia, mafia)

    def night(self, town, mafia):
        if mafia <= self.rules["white_flag"]:
            return 1
        return self.dawn(town - (not self.rules["nightless"]), mafia)

    def dawn(self, town, mafia):
        if mafia > town or (mafia == town and self.rules["mafia_wins"] == "parity"):
            return 0
        if self.rules["lynch"] == "optional" and not self.rules["nightless"]:
            return max(self.lynch(town, mafia), self.night(town, mafia))
        return self.lynch(town, mafia)

    def lynch(self, town, mafia):
        caught = Fraction(mafia, town + mafia)
        return caught * self.night(town, mafia - 1) + (1 - caught) * self.night(town - 1, mafia)


def solved(**game):
    return compute(optimal.solve(Village(**game))).chance


@pytest.mark.parametrize(
    ("players", "mafia", "chance"), [(5, 1, "7/15"), (7, 2, "8/35"), (9, 2, "94/315")]
)
def test_the_chances_are_those_of_the_mafiascum_table(players, mafia, chance):
    assert solved(players=players, mafia=mafia).fraction == Fraction(chance)


def test_the_closed_form_solves_the_recurrence(house_rules):
    recurrence = Recurrence(**house_rules)
    for players in range(2, 24):
        for mafia in Setup(players=players, **house_rules).mafia_counts():
            chance = solved(players=players, mafia=mafia, **house_rules)
            assert chance.fraction == recurrence.start(players, mafia), (players, mafia)


def test_town_skips_exactly_when_that_is_better(house_rules):
    recurrence = Recurrence(**house_rules)
    for alive in range(3, 20):
        game = Setup(players=alive, **house_rules)
        for mafia in game.mafia_counts():
            better = recurrence.dawn(alive - mafia, mafia) > recurrence.lynch(alive - mafia, mafia)
            assert skips_lynch(game, alive) == better


@settings(max_examples=4)
@given(alive=st.integers(1, 3000), mafia=st.integers(0, 600))
def test_floats_keep_twelve_digits_however_small_the_chance(house_rules, alive, mafia):
    game = Setup(**house_rules)
    exact = float(town_win_chance(game, alive, mafia))
    assert town_win_chances(game, alive, mafia)[-1] == pytest.approx(exact, rel=1e-12, abs=1e-300)


@pytest.mark.parametrize("mafia", [1, 1_000, 10_000, 100_000])
def test_ten_million_players_obey_the_recurrence(mafia):
    players = 10**7
    caught = solved(players=players - 2, mafia=mafia - 1).win_chance if mafia > 1 else 1
    missed = solved(players=players - 2, mafia=mafia).win_chance
    expected = missed + mafia / players * (caught - missed)
    assert solved(players=players, mafia=mafia).win_chance == pytest.approx(expected, 1e-11, 0)


@pytest.mark.parametrize("scale", [0.1, 0.674, 3])
def test_large_even_games_to_a_majority_follow_the_normal_law(scale):
    chance = solved(players=10**8, mafia=round(scale * 10**4), mafia_wins="majority")
    assert chance.win_chance == pytest.approx(erfc(scale / sqrt(2)), rel=3e-3)


def test_a_hopeless_large_game_rounds_to_zero():
    tiny = solved(players=10**7, mafia=4_000_000)
    assert (tiny.basis, tiny.low, tiny.high) == ("bounded", 0, 1e-300)
    assert town_win_chances(Setup(), 10**6, 41_232)[-1] == 0  # Just where the shard stops summing.


@pytest.mark.parametrize(
    ("players", "parity", "majority"),
    [(1000, 13, 21), (1001, 15, 15), (4000, 25, 42), (9000, 38, 64), (10**6, 405, 674)],
)
def test_the_fair_count_is_the_nearest_of_all(players, parity, majority):
    for mafia_wins, fair in (("parity", parity), ("majority", majority)):
        game = Setup(players=players, mafia_wins=mafia_wins)
        found = compute(optimal.balance(game, Sample(), 0)).columns["fair_mafia"]
        assert found == fair == abs(town_win_chances(game, players, 1000) - 0.5).argmin()


def test_simulation_agrees_with_the_exact_chance(house_rules, assert_near):
    smallest = 2 + 2 * house_rules["white_flag"] + (house_rules["mafia_wins"] == "parity")
    for players, mafia in [(smallest, 1 + house_rules["white_flag"]), (9, 4), (12, 3), (301, 9)]:
        game = Village(players=players, mafia=mafia, **house_rules)
        exact = solved(players=players, mafia=mafia, **house_rules).win_chance
        assert_near(UniformGames(game).wins(1, 0, 100_000), 100_000, exact)
        assert_near(lanes.count_wins_without_roles(game, 1, 0, 100_000), 100_000, exact)


@pytest.mark.parametrize(
    ("players", "mafia", "games"), [(1000, 13, 10**7), (60_000, 100, 10**5), (100_000, 130, 10**4)]
)
def test_large_simulations_agree_with_the_exact_chance(players, mafia, games, assert_near):
    wins = UniformGames(Village(players=players, mafia=mafia)).wins(2, 0, games)
    assert_near(wins, games, solved(players=players, mafia=mafia).win_chance)


@given(st.booleans(), st.integers(0, 10**14), st.integers(0, 9000), st.integers(0, 9000))
def test_a_game_does_not_depend_on_its_block(nightless, first, some, more):
    games = UniformGames(Village(players=90, mafia=5, nightless=nightless))
    apart = games.wins(3, first, some) + games.wins(3, first + some, more)
    assert apart == games.wins(3, first, some + more)


def test_only_optimal_claims_the_value_of_the_game():
    by_lot = compute(random.solve(Village(), Against())).chance
    assert (solved().value_of, by_lot.value_of) == ("game", "strategy")
    assert by_lot.fraction == solved().fraction


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(Refused, match="at most 1,000,000,000 players"):
        optimal.solve(Village(players=10**9 + 1))
    with pytest.raises(Refused, match="at most 1,000,000,000 players"):
        optimal.balance(Setup(players=10**30), Sample(), 0)
    with pytest.raises(Refused, match="task=solve"):
        optimal.simulate(Village(players=10**7 + 1), optimal.Simulate(), 0)
