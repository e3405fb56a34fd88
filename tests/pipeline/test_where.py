"""A filter keeps the points that it seems to, or is refused."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.pipeline.config.expressions import calc
from perfectplay.pipeline.config.request import read_request
from perfectplay.pipeline.plan import make_plan
from perfectplay.tasks.contract import Refused

TABLES = "game=avalon strategy=three_guesses game.players=range(5,11)"
ROLES = "game=avalon game.roles=[merlin],[mordred,merlin]"
CARDS = "game.players=5 game.mafia=1 game.roles=[],[cop],[doctor]"


def kept(words, where, column):
    plan = make_plan(read_request([*words.split(), f"where={where}"]).spec)
    return plan.table[column].to_pylist()


@pytest.mark.parametrize(
    ("words", "where", "column", "expected"),
    [
        (ROLES, "roles != ['merlin','mordred']", "roles", [["merlin"]]),
        (ROLES, "roles != ['Mordred','merlin']", "roles", [["merlin"]]),
        (ROLES, "roles not in [['mordred','merlin']]", "roles", [["merlin"]]),
        (ROLES, "'Mordred' not in game.roles", "roles", [["merlin"]]),
        (CARDS, "'cop' in roles", "cops", [1]),
        (CARDS, "'seer' in roles and start == 'day'", "cops", [1]),
        (CARDS, "'witch' not in roles", "cops", [0, 1, 0]),
        (CARDS, "'cop' not in roles", "doctors", [0, 1]),
        (CARDS, "roles != ['seer']", "doctors", [0, 1]),
        (CARDS, "roles in [[], ['doctor']]", "doctors", [0, 1]),
        ("game.players=7,9", "round(players, -1) == round(players + 3.2)", "players", [7]),
        (TABLES, "evil != 3", "players", [5, 6, 10]),
        (TABLES, "game.evil > 2 and quests[0] == 2", "players", [7]),
        (TABLES, "fails == [1,1,1,1,1]", "players", [5, 6]),
        (TABLES, "sum([size for size in quests if size > 3]) == 8", "players", [6, 7]),
        (f"{TABLES} game.players=7,11", "players < 11 and evil == 3", "players", [7]),
        ("game.start=day,night", "start != 'Night'", "start", ["day"]),
        ("game.start=day,night", "start in {'NIGHT'}", "start", ["night"]),
        ("game.start=day,night", "start is 'night'", "start", ["night"]),
        ("game.nightless=true,false", "nightless != 'true'", "nightless", [False]),
        ("game.players=7,9", "players != '7'", "players", [9]),
        ("game.players=7,9", "(players > 7) & (mafia > 1)", "players", [9]),
        ("game.players=7,1e7", "players ** 2 > 100", "players", [10**7]),
        ("columns.x=game.a,b", "columns.x != 'game.a'", "x", ["b"]),
        ("columns.x=[1],[2]", "x != [1]", "x", [[2]]),
        (
            "task=simulate task.games=5,6",
            "games_requested == task.games > 5",
            "games_requested",
            [6],
        ),
        ("game=mafia,avalon", "game == 'avalon' and evil == 2", "game", ["avalon"]),
    ],
)
def test_a_filter_sees_a_point_as_the_table_shows_it(words, where, column, expected):
    assert kept(words, where, column) == expected


@pytest.mark.parametrize(
    ("words", "where", "message"),
    [
        ("", "mafia^2 < players", "a power is written **"),
        ("", "3999999**3999999 > 0", "at most 10,000 bits"),
        ("", "round(players, -999999999) > 0", "at most 10,000 bits"),
        ("", "start not in ('Night')", "needs a list: ['Night']"),
        ("", "9**9**9**9 > 0", "at most 10,000 bits"),
        ("", "players > 5 & mafia < 3", "`and`"),
        ("", "~nightless", "`not`"),
        ("", "players > 5, mafia < 3", "join conditions"),
        ("", "players == 5 or 7", "7 is no condition"),
        ("", "players = 5", "no expression"),
        ("", "start != 'nihgt'", "give one of day, night"),
        ("", "start != night", "text needs quotes"),
        ("", "strategy != 'cabl'", "did you mean cabal"),
        ("game=werewolf", "game != 'werewolf'", "game is never 'werewolf'"),
        ("", "strategy.players > 5", "strategy.players is no parameter"),
        ("columns.version=1.10", "version != 1.10", "needs quotes"),
        (ROLES, "'mordrid' not in roles", "mordrid is not one of"),
        (CARDS, "'docter' in roles", "docter"),
        (ROLES, "roles != 'merlin'", "give a list"),
        (ROLES, "roles != ['merlin', 'mordrid']", "mordrid is not one of"),
        (f"{TABLES} game.players=7,11", "evil > 2", "the official tables are for 5 to 10"),
    ],
)
def test_a_filter_that_would_not_do_what_it_seems_to_is_refused(words, where, message):
    with pytest.raises(Refused) as refusal:
        kept(words, where, "players")
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("words", "sides"),
    [
        ([], [("a", 4), ("b", 6)]),
        (["where=sides == 5"], [("a", 5), ("b", 5)]),
        (["sweeps.b.where=max(sides, 5) == 5"], [("a", 4), ("b", 4), ("b", 5)]),
        (["~sweeps.b.where"], [("a", 4), ("b", 4)]),
        (["~where", "~sweeps.b"], [("a", 4), ("a", 5), ("a", 6)]),
        (["where=null", "~sweeps.b"], [("a", 4), ("a", 5), ("a", 6)]),
    ],
)
def test_a_later_filter_replaces_an_earlier_one(user, words, sides):
    text = (
        "sweep: {game.sides: [4, 5, 6], where: sides < 5}\nsweeps: {a: {}, b: {where: sides > 5}}"
    )
    user.write("conf/experiment/mine.yaml", f"defaults: [toy]\n{text}")
    table = user.table("experiment=mine", *words).select(["label", "sides"])
    assert [tuple(row.values()) for row in table.to_pylist()] == sides


@given(st.integers(-50, 50), st.integers(0, 50))
def test_calc_has_pythons_powers(base, exponent):
    assert calc(f"({base}) ** {exponent}") == base**exponent


def test_calc_refuses_a_caret_too():
    with pytest.raises(Refused, match="a power is written"):
        calc("3^2")


def test_calc_says_how_a_parameter_is_written():
    with pytest.raises(Refused, match=r"write \$\{game.players\}"):
        calc("players / 3")
