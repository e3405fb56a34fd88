import json
from fractions import Fraction
from itertools import combinations
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.tasks import compute
from perfectplay.tasks.avalon.rules import Table
from perfectplay.tasks.avalon.talk import best_known, tree
from perfectplay.tasks.avalon.talk.bounds import Bounds
from perfectplay.tasks.avalon.talk.ceiling import Ceiling
from perfectplay.tasks.avalon.talk.notation import write_tree
from perfectplay.tasks.checkers import Rejected, verify
from perfectplay.tasks.checkers import talk_tree as checker
from perfectplay.tasks.checkers.talk_ceiling import ceiling


@pytest.fixture(scope="module")
def certificate(ring_tree):
    return compute(Bounds(Table(talk="public"), write_tree(ring_tree))).files["certificate"]


def test_a_certificate_proves_both_bounds(certificate):
    proved = verify(certificate)
    assert "exactly 17/60, or at least 28.3333%" in proved
    assert "No strategy of public talk wins more than 34.58" in proved


@pytest.mark.parametrize(
    "keys",
    [
        *({"players": players} for players in range(5, 11)),
        {"players": 5, "quests": (2, 2, 2, 2, 2)},
        {"players": 7, "evil": 1},
    ],
)
def test_the_checker_finds_both_bounds_that_the_solver_does(keys):
    table = Table(talk="public", **keys)
    assert "wins more than" in verify(
        compute(Bounds(table, best_known(table))).files["certificate"]
    )


def test_the_checker_takes_the_largest_tree_that_the_solver_does():
    assert tree.MOST_ANSWERS <= checker.MOST_ANSWERS
    assert tree.MOST_GOOD_SETS <= checker.MOST_GOOD_SETS


def test_a_certificate_for_easier_quests_says_so():
    # Of the ten good sets, three hold each pair, and only ACD holds two of them.
    table = {"players": 5, "quests": [2, 2, 2, 2, 2]}
    nodes = {"": {"guesses": {"AC AD BE": "1"}}}
    contents = {"kind": "talk", "table": table, "tree": nodes, "value": "8/15"}
    assert "quests [2, 2, 2, 2, 2] and fails [1, 1, 1, 1, 1]" in verify(
        json.dumps(contents).encode()
    )


@pytest.mark.parametrize(
    ("path", "damaged", "message"),
    [
        (["value"], "18/60", "wins 17/60, not 18/60"),
        (["tree", "", "servant"], "1/3", "not 17/60"),
        (["tree", "", "servant"], "3/2", "not all chances"),
        (["tree", "y", "merlin", "ABC"], "-1", "not all chances"),
        (["tree", "y", "merlin"], {"ABC": "1"}, "malformed"),
        (["tree", "", "speaker"], "F", "not a team"),
        (["tree", "", "speaker"], "AB", "malformed"),
        (["tree", "yyyyy"], {"coin": "1/2"}, "malformed"),
        (["tree", "yyyyy", "guesses"], {"ABC ABD ABE": "1", "ACD ACE ADE": "1"}, "add up"),
        (["tree", "yyyyy", "guesses"], {"ABC ABD ABE CDE": "1"}, "sizes"),
        (["tree", "yyyyy", "guesses"], {"AB ABD ABE": "1"}, "sizes"),
        (["tree", "yyyyy", "guesses"], {"AAB ABD ABE": "1"}, "not a team"),
        (["table", "roles"], ["merlin", "mordred"], "malformed"),
        (["table", "roles"], ["merlin", "percival"], "no Percival"),
        (["table", "roles"], ["merlin", "oberon"], "proves a ceiling of"),
        (["table", "lady"], True, "proves a ceiling of"),
        (["tree", "", "percival"], {"B": "1"}, "the key percival"),
        (["table", "fails"], [1, 2, 1, 2, 2], "fail at one card"),
        (["table", "quests"], [2, 3, 2, 3, 4], "not of sizes"),
        (["table", "rejections"], 2, "rules are refused"),
        (["ceiling", "value"], "1/3", "not 1/3"),
        (["ceiling", "coefficients", 0], "184/100", "too small"),
        (["ceiling", "coefficients", 1], "-1/100", "negative"),
        (["ceiling", "coefficients"], [], "malformed"),
        (["ceiling", "coefficients"], ["5", "1/10"], "too small"),
    ],
)
def test_a_damaged_certificate_is_rejected(certificate, path, damaged, message):
    contents = part = json.loads(certificate)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = damaged
    with pytest.raises(Rejected, match=message):
        verify(json.dumps(contents).encode())


def test_coefficients_found_by_hand_give_their_ceiling():
    coefficients = [Fraction(text) for text in ("1.857", "0", "0.1347", "0.0767")]
    by_hand = (3 * coefficients[0] + 10 * (3 * coefficients[2] + coefficients[3])) / 30
    assert ceiling(Table(), Fraction(3, 10), coefficients) == by_hand == Fraction(10379, 30000)
    assert Fraction(Ceiling(Table()).run()["value"]) < by_hand


@pytest.mark.parametrize("players", [5, 6, 8, 10])
def test_the_ceilings_inequality_holds_at_unequal_ratios(players):
    table = Table(players=players)
    coefficients = list(map(Fraction, Ceiling(table).run()["coefficients"]))
    ratio = st.one_of(st.just(0), st.fractions(0, 6, max_denominator=20), st.integers(0, 10**4))

    @given(st.lists(ratio, min_size=table.good, max_size=table.good))
    def holds(ratios):
        terms = (c * sum(map(prod, combinations(ratios, k))) for k, c in enumerate(coefficients))
        assert sum(ratios) - max(ratios) <= sum(terms)

    holds()
