"""Bounds and games without whispering, for the other roles and the Lady."""

import json
import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import sqrt

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import optimal
from perfectplay.tasks.avalon.options import Play, Simulate
from perfectplay.tasks.avalon.rules import Table
from perfectplay.tasks.avalon.talk import (
    best_known,
    read_tree,
    silent,
    strategies,
    win_chance,
    write_tree,
)
from perfectplay.tasks.avalon.talk.optimal import SHIPPED
from perfectplay.tasks.checkers import Rejected, verify
from perfectplay.tasks.checkers.talk_ceiling import servants_share
from perfectplay.tasks.contract import Impossible, InputFile
from perfectplay.tasks.solver.budget import Budget

FURTHER = ("percival", "mordred", "morgana", "oberon")
WITH_MERLIN = [("merlin", *some) for count in range(5) for some in combinations(FURTHER, count)]


def public(*roles, players=5, **keys):
    return Table(players=players, roles=roles, talk="public", **keys)


def box(players, **keys):
    for roles in [(), ("oberon",), *WITH_MERLIN]:
        try:
            yield public(*roles, players=players, **keys)
        except Impossible:
            continue


def name(table):
    return "_".join([str(table.players), *table.roles, *["lady"] * table.lady])


@pytest.fixture
def ring_file(ring_tree):
    return strategies.TreeFile(file=InputFile("ring.txt", write_tree(ring_tree)))


@cache
def solved(table):
    return compute(optimal.solve(table))


def assert_both_ends_are_proved(table):
    chance, proved = solved(table).chance, verify(solved(table).files["certificate"])
    low = max(map(float, re.findall(r"at least ([\d.]+)%", proved)))
    [high] = map(float, re.findall(r"more than ([\d.]+)%", proved))
    assert 0 < chance.low <= chance.high < 1
    assert (low / 100, high / 100) == pytest.approx((chance.low, chance.high), abs=2e-6)


@pytest.mark.parametrize("table", list(box(5)), ids=name)
def test_every_list_for_five_has_proved_bounds_and_can_be_played(table):
    assert_both_ends_are_proved(table)
    assert "Quest 3" in compute(optimal.play(table, optimal.Play(), 0)).details


@pytest.mark.parametrize("players", range(5, 11))
def test_with_no_roles_the_value_is_that_of_the_resistance(players):
    table = public(players=players)
    assert solved(table).chance == solved(replace(table, talk="private")).chance
    assert_both_ends_are_proved(table)


def test_the_largest_list_has_proved_bounds_and_says_what_it_leaves_unused():
    table = public("merlin", *FURTHER, players=10)
    assert_both_ends_are_proved(table)
    assert solved(table).chance.fraction == Fraction(1, 6) * Fraction(5, 6)
    assert re.search("(?s)Merlin talks.*Percival talks.*Oberon.*task.gap=0", solved(table).details)
    assert optimal.solve(public("merlin", *FURTHER, players=7), Budget(gap=0)).whispering


@pytest.mark.parametrize("stem", sorted(file.stem for file in SHIPPED.glob("*-*.txt")))
def test_each_shipped_tree_beats_the_one_that_it_replaces(stem):
    players, *roles = stem.split("-")
    table = public("merlin", *roles, players=int(players))
    plainer = silent(table)
    if "percival" in roles:
        without = public("merlin", *set(roles) - {"percival"}, players=table.players)
        plainer = read_tree(best_known(without), table)
    assert win_chance(table, plainer) < win_chance(table, read_tree(best_known(table), table))


def test_the_value_with_whispering_is_a_ceiling_and_names_its_assumption():
    result = solved(public("merlin", "percival", "mordred", "morgana"))
    assert result.chance.high == 67 / 120  # Carminati and others, EC 2024.
    assert f"if {result.columns['assumes']}" in verify(result.files["certificate"])


def test_oberons_fail_cards_raise_the_ceiling_but_not_the_floor():
    alone, with_oberon = (solved(public("merlin", *more)).chance for more in ([], ["oberon"]))
    assert alone.low == with_oberon.low
    assert alone.high < with_oberon.high < 0.5


def test_a_tree_has_only_a_floor_with_oberon(ring_file):
    chance = compute(strategies.solve_tree(public("merlin", "oberon"), ring_file)).chance
    assert (chance.basis, chance.fraction) == ("bounded", Fraction(17, 60))


def test_a_trees_exact_value_with_morgana_names_its_assumption(ring_file):
    result = compute(strategies.solve_tree(public("merlin", "percival", "morgana"), ring_file))
    assert (result.chance.basis, result.chance.fraction) == ("exact", Fraction(17, 60))
    assert "each other's cards" in result.columns["assumes"]


@pytest.mark.parametrize("players", range(5, 9))
def test_counting_teams_never_undercuts_the_solvers_best_response_to_oberon(players):
    table = public("oberon", players=players)
    assert solved(replace(table, talk="private")).chance.high < servants_share(table)


def test_the_ladys_verdicts_double_the_teams_that_may_be_sent():
    # Quests 2, 3 and 5 follow 0, 1 and 3 verdicts, and their teams lie in 15, 15 and 5 good sets.
    assert servants_share(Table(players=10, lady=True)) == Fraction(15 + 2 * 15 + 8 * 5, 210)


@pytest.mark.parametrize("roles", [(), ("merlin",), ("merlin", "mordred", "oberon")])
def test_with_the_lady_five_can_play_aloud_as_with_no_roles(roles):
    table = public(*roles, lady=True)
    assert_both_ends_are_proved(table)
    assert solved(table).chance.fraction == Fraction(7, 10) * (Fraction(2, 3) if roles else 1)


@pytest.mark.parametrize("opponent", ["mimic", "random"])
def test_playing_aloud_wins_at_least_its_floor_through_the_referee(opponent):
    task = optimal.Simulate(games=600, opponent=opponent)
    played = compute(optimal.simulate(public("merlin", lady=True), task, 0)).chance
    assert played.win_chance > 7 / 15 - 3.5 * sqrt(0.25 / task.games)


def test_a_large_table_with_the_lady_has_quick_bounds_and_says_how_to_narrow_them():
    table = public("merlin", players=10, lady=True)
    assert_both_ends_are_proved(table)
    assert re.search("(?s)Lady is handed on in silence.*task.gap=0", solved(table).details)
    assert optimal.solve(table, Budget(gap=0)).no_roles
    assert "hands the Lady" in compute(optimal.play(table, optimal.Play(), 0)).details


def test_a_tree_wins_its_value_while_the_lady_is_handed_on_in_silence(ring_file):
    table, games = public("merlin", lady=True), 1_500
    result = compute(strategies.simulate_tree(table, ring_file, Simulate(games=games), seed=0))
    assert abs(result.chance.win_chance - 17 / 60) < 3.5 * sqrt(0.25 / games)
    played = compute(strategies.play_tree(table, ring_file, Play(), seed=0)).details
    assert re.search(r"Quest 2 .*\n  . hands the Lady to ., and says nothing", played)


@pytest.mark.parametrize(
    ("roles", "path", "damaged", "message"),
    [
        (["oberon"], ["no_roles", "high"], "1/2", "concedes"),
        (["oberon"], ["no_roles", "rules", "roles"], [], "not for Avalon with 5"),
        (["oberon"], ["no_roles", "kind"], "talk", "of kind talk"),
        (["oberon"], ["no_roles"], None, "proves a ceiling of"),
        (FURTHER[:3], ["ceiling", "whispering", "high"], "1/2", "concedes"),
        (FURTHER[:3], ["ceiling", "whispering", "rules", "players"], 6, "not for Avalon with 5"),
        (FURTHER[:3], ["ceiling", "whispering"], None, "proves a ceiling of 2/3"),
        (FURTHER[:3], ["table", "lady"], True, "not for Avalon with 5"),
        (["percival"], ["table", "roles"], ["merlin"], "the key percival"),
        (["percival"], ["table", "roles"], ["merlin", "percival", "morgana"], "malformed"),
    ],
)
def test_a_bound_from_another_game_or_role_is_rejected(roles, path, damaged, message):
    contents = part = json.loads(solved(public("merlin", *roles)).files["certificate"])
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = damaged
    with pytest.raises(Rejected, match=message):
        verify(json.dumps(contents).encode())
