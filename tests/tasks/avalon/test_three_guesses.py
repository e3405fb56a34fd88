from fractions import Fraction
from functools import cache
from itertools import product
from math import sqrt

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import referee, solve
from perfectplay.tasks.avalon.guesses import flaw_in_reduction, hardest_quests
from perfectplay.tasks.avalon.matches import send_guesses
from perfectplay.tasks.avalon.options import Play, Simulate
from perfectplay.tasks.avalon.players import Evil, Player
from perfectplay.tasks.avalon.rules import Table, from_letters, teams
from perfectplay.tasks.avalon.strategies import three_guesses
from perfectplay.tasks.avalon.strategies.three_guesses import best_guesses, passing_chance
from perfectplay.tasks.contract import Refused

VALUES = {
    players: Fraction(value)
    for players, value in {5: "3/10", 6: "1/3", 7: "9/35", 8: "9/56", 9: "2/7", 10: "1/6"}.items()
}


@st.composite
def small_tables(draw):
    players = draw(st.integers(4, 6))
    quests = draw(st.tuples(*[st.integers(2, players - 1)] * 5))
    fails = draw(st.tuples(*[st.sampled_from([1, 1, 1, 2])] * 5))
    evil = draw(st.integers(1, (players - 1) // 2))
    return Table(players=players, evil=evil, quests=quests, fails=fails, roles=())


def chance_through_the_referee(table, guesses):
    """Good's chance if evil, knowing the deal, picks the best of all 32 sets of quests to fail."""

    def good_wins(deal, failing):
        class Scripted(Evil):
            def fails(self, quest, team):
                return failing[quest]

        agenda = send_guesses(table, guesses)
        return referee.play(table, agenda, Player, Scripted, sum(failing), deal).good_wins

    deals = [
        ["minion" if evil >> seat & 1 else "servant" for seat in range(table.players)]
        for evil in teams(table.everyone, table.evil)
    ]
    plans = list(product([True, False], repeat=5))
    won = sum(all(good_wins(deal, failing) for failing in plans) for deal in deals)
    return Fraction(won, len(deals))


def best_play_against(table, failing):
    """Good's best chance over all five-quest plans, if evil fails just these quests when it can."""

    @cache
    def wins(quest, passed, deals):
        if passed == 3 or quest - passed == 3 or not deals:
            return len(deals) * (passed == 3)
        if quest not in failing:
            return wins(quest + 1, passed + 1, deals)
        spoilt = (
            frozenset(evil for evil in deals if (evil & team).bit_count() >= table.fails[quest])
            for team in teams(table.everyone, table.quests[quest])
        )
        return max(
            wins(quest + 1, passed, some) + wins(quest + 1, passed + 1, deals - some)
            for some in spoilt
        )

    deals = frozenset(teams(table.everyone, table.evil))
    return Fraction(wins(0, 0, deals), len(deals))


@pytest.mark.parametrize("players", VALUES)
def test_the_resistance_has_the_values_of_the_post(players):
    chance = solve(Table(players=players, roles=())).chance
    assert (chance.fraction, chance.value_of, chance.against) == (VALUES[players], "game", "any")


@pytest.mark.parametrize("players", VALUES)
def test_evil_s_best_response_through_the_referee_leaves_the_same_chance(players):
    table = Table(players=players, roles=())
    assert chance_through_the_referee(table, best_guesses(table)) == VALUES[players]


@pytest.mark.parametrize("players", [5, 6, 7])
def test_no_five_quest_plan_does_better_against_patient_evil(players):
    table = Table(players=players, roles=())
    assert best_play_against(table, hardest_quests(table)) == VALUES[players]


@given(small_tables())
def test_on_custom_tables_the_best_response_agrees_with_the_referee(table):
    guesses = best_guesses(table)
    assert passing_chance(table, guesses) == chance_through_the_referee(table, guesses)


@given(small_tables())
def test_where_the_reduction_holds_no_plan_beats_three_guesses(table):
    assume(flaw_in_reduction(table) is None)
    upper = best_play_against(table, hardest_quests(table))
    assert passing_chance(table, best_guesses(table)) == upper


def test_a_hard_two_fail_quest_breaks_the_reduction():
    # A guess must be all four good players, so three guesses cover 3 of the 35 deals. But ABCDE,
    # sent every time, is safe on the 5 deals in which F and G are evil.
    table = Table(players=7, quests=(5, 5, 5, 5, 5), fails=(2, 2, 2, 2, 2), roles=())
    assert compute(three_guesses.solve(table)).chance.fraction >= Fraction(5, 35)
    assert "quest 3 takes 2 fail cards" in flaw_in_reduction(table)


def test_the_post_s_nine_player_guesses_overlap_and_fall_short():
    guesses = [from_letters(word) for word in ("ABCDE", "FGHI", "ABHI")]
    assert passing_chance(Table(players=9), guesses) < VALUES[9]


def test_a_silent_merlin_is_named_one_time_in_three():
    chance = compute(three_guesses.solve(Table(players=5))).chance
    assert (chance.fraction, chance.value_of) == (Fraction(1, 5), "strategy")


@pytest.mark.parametrize("roles", [(), ("merlin", "oberon")])
def test_simulation_agrees_with_the_exact_chance(roles):
    table, games = Table(players=7, roles=roles), 3000
    exact = compute(three_guesses.solve(table)).chance.win_chance
    chance = compute(three_guesses.simulate(table, Simulate(games=games), seed=0)).chance
    assert chance.against == "patient"
    assert abs(chance.win_chance - exact) < 4 * sqrt(exact * (1 - exact) / games)


def test_options_of_other_strategies_are_refused():
    with pytest.raises(Refused, match="nobody whispers claims"):
        three_guesses.play(Table(), Play(board="ABC"), seed=0)
    with pytest.raises(Refused, match="patient, eager, random"):
        three_guesses.play(Table(), Play(opponent="forcing"), seed=0)


@pytest.mark.parametrize(
    "typed", ["ABCDE FGHI ABHI", "ihba, edcba,fghi", ("FGHI", "ABHI", "ABCDE")]
)
def test_teams_of_ones_own_win_the_deals_in_which_one_is_all_good(typed):
    # 4 + 10 + 10 deals, of which ABFGHI is counted twice.
    task = three_guesses.solve(Table(players=9, roles=()), three_guesses.Guesses(teams=typed))
    assert compute(task).chance.fraction == Fraction(23, 84)


def test_teams_of_ones_own_are_the_ones_played():
    strategy = three_guesses.Guesses(teams="CDE CDE CDE")
    task = three_guesses.simulate(Table(roles=()), Simulate(games=300), 0, strategy)
    assert abs(compute(task).chance.win_chance - 0.1) < 4 * sqrt(0.1 * 0.9 / 300)


@pytest.mark.parametrize("typed", ["", "ABC ABD", "ABC ABD AB", "ABC ABD ABF", "ABC ABD AAB"])
def test_teams_that_do_not_fit_the_table_are_refused(typed):
    with pytest.raises(Refused, match="three teams of 3, 3, 3 different players from A to E"):
        three_guesses.solve(Table(), three_guesses.Guesses(teams=typed))
