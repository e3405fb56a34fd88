import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import optimal as avalon
from perfectplay.tasks.avalon.options import Play, Simulate
from perfectplay.tasks.avalon.rules import Table
from perfectplay.tasks.avalon.talk import optimal, read_tree, silent, strategies, win_chance
from perfectplay.tasks.avalon.talk.strategies import TreeFile
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.contract import InputFile, Refused


@pytest.mark.parametrize(
    ("players", "to_beat"), [(5, 0.315), (6, 0.3092), (7, 0.2095), (8, 0), (9, 0), (10, 0)]
)
def test_optimal_play_is_bounded_by_a_shipped_tree_and_a_ceiling(players, to_beat):
    table = Table(players=players, talk="public")
    result = compute(avalon.solve(table))
    chance, with_whispering = result.chance, 1 - 1 / table.good
    assert (chance.basis, chance.value_of) == ("bounded", "game")
    assert max(to_beat, win_chance(table, silent(table))) < chance.low < chance.high
    assert chance.high < with_whispering
    low, high = map(float, re.findall(r"([\d.]+)%", verify(result.files["certificate"])))
    assert 0 <= 100 * chance.low - low < 1e-4 and 0 <= high - 100 * chance.high < 1e-4


def test_merlin_is_silent_at_a_table_with_no_shipped_tree():
    chance = compute(optimal.solve(Table(players=5, evil=1, talk="public"))).chance
    # Three teams of three can leave out each of the five players.
    assert (chance.basis, chance.fraction) == ("exact", Fraction(3, 4))


@settings(max_examples=15)
@given(st.integers(3, 9), st.data())
def test_any_table_gets_bounds_that_the_checker_accepts(players, data):
    evil = data.draw(st.integers(1, (players - 1) // 2))
    quests = data.draw(st.tuples(*[st.integers(1, players - evil)] * 4, st.integers(1, players)))
    table = Table(players=players, evil=evil, quests=quests, fails=(1,) * 5, talk="public")
    result = compute(optimal.solve(table))
    assert 0 < result.chance.low <= result.chance.high <= float(1 - Fraction(1, table.good))
    assert "No strategy of public talk wins more" in verify(result.files["certificate"])


def test_the_printed_table_is_all_that_people_need_to_play_the_ring():
    printed = compute(strategies.solve_ring(Table())).details
    lines = [
        f"{answers}: guess {teams}"
        for answers, teams in re.findall(r"((?:[yn] ){5})  (\w{3} \w{3} \w{3})", printed)
    ]
    asked = [""]
    for speaker, neighbour in zip("ABCDE", "BCDEA", strict=True):
        question = f"ask {speaker} servant=1/2 merlin=0 {neighbour}=1"
        lines += [f"{answers or 'start'}: {question}" for answers in asked]
        asked = [answers + answer for answers in asked for answer in "yn"]
    assert win_chance(Table(), read_tree("\n".join(lines), Table())) == Fraction(17, 60)


def test_a_transcript_shows_the_talk_and_then_the_quests():
    played = compute(strategies.play_ring(Table(talk="public"), Play(), seed=0)).details
    assert re.search(r"(?s)A, on question 1: .*E, on question 5: .*The guesses .*Quest 3", played)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (Table(players=7, quests=(2, 2, 2, 5, 3)), "does not reduce to three guesses"),
        (Table(players=5, evil=1, fails=(2,) * 5), "cannot fail"),
        (Table(quests=(2, 2, 4, 4, 5)), "evil always wins"),
        (Table(players=26, evil=12, quests=(5,) * 5), "9,657,700 good sets"),
    ],
)
def test_a_table_that_trees_do_not_cover_is_refused(table, message):
    with pytest.raises(Refused, match=message):
        optimal.solve(table)


def test_keys_that_do_not_fit_are_refused():
    with pytest.raises(Refused, match=r"game.players=6 .*: strategy=ring"):
        strategies.solve_ring(Table(players=6))
    with pytest.raises(Refused, match=r"strategy=ring needs a Merlin who sees all"):
        strategies.solve_ring(Table(roles=("merlin", "mordred")))
    with pytest.raises(Refused, match=r"game.roles=\[\]: without merlin"):
        strategies.solve_ring(Table(roles=()))
    with pytest.raises(Refused, match=r"task.opponent=best: give one of mimic, random"):
        strategies.play_ring(Table(roles=("merlin", "oberon")), Play(opponent="best"), 0)
    with pytest.raises(Refused, match=r"needs strategy.file"):
        strategies.solve_tree(Table(), TreeFile())
    with pytest.raises(Refused, match=r"strategy.file=mine.txt, line 2"):
        strategies.solve_tree(Table(), TreeFile(file=InputFile("mine.txt", "\nstart: guess ABC")))
    with pytest.raises(Refused, match=r"task.opponent=sly: give one of best, mimic, random"):
        strategies.simulate_ring(Table(), Simulate(opponent="sly"), 0)
    with pytest.raises(Refused, match=r"task.board"):
        strategies.play_ring(Table(), Play(board="ABC"), 0)
