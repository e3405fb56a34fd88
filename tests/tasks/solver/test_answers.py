"""What a user gets: bounds, refusals and words."""

import json
from fractions import Fraction

import pytest

from perfectplay.tasks import avalon, compute, mafia
from perfectplay.tasks.avalon import Table, optimal
from perfectplay.tasks.avalon.options import Prove
from perfectplay.tasks.avalon.strategies import whispering
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.contract import Refused
from perfectplay.tasks.mafia import Setup, Village
from perfectplay.tasks.mafia import optimal as optimal_mafia
from perfectplay.tasks.solver import beliefs
from perfectplay.tasks.solver.budget import Budget

MORDRED = Table(players=5, roles=("merlin", "mordred"))


def test_a_spent_budget_gives_proved_bounds_that_more_narrows():
    widths = []
    for iterations in (1, 5, 25):
        result = compute(optimal.solve(MORDRED, Budget(iterations=iterations)))
        chance = result.chance
        assert chance.basis == "bounded"
        assert chance.low == chance.win_chance < 731 / 1782 < chance.high
        assert json.loads(result.files["certificate"])["low"] == str(chance.fraction)
        assert "between" in verify(result.files["certificate"])
        assert "task.iterations" in result.details
        widths.append(chance.high - chance.low)
    assert widths[0] > widths[1] > widths[2]


def test_a_table_that_three_guesses_cannot_settle_is_played_quest_by_quest():
    # Every quest takes four players and two fails, so a team is safe unless it holds both evil
    # players. Leaving out A, B and C in turn fails three times only if D and E are evil.
    table = Table(players=5, roles=(), quests=(4,) * 5, fails=(2,) * 5)
    result = avalon.solve(table)
    assert result.chance.fraction == Fraction(9, 10)
    assert "exactly 9/10" in verify(result.files["certificate"])


def test_prove_gives_the_mediators_certificate_where_there_are_no_boards():
    assert "exactly 731/1782" in verify(
        compute(optimal.prove(MORDRED, Prove())).files["certificate"]
    )


def test_the_rule_against_stalling_is_named_where_it_binds():
    result = mafia.solve(Village(players=4, mafia=1, doctors=1, lynch="optional"))
    assert "must lynch" in result.columns["assumes"]
    assert "must lynch" in verify(result.files["certificate"])
    assert not mafia.solve(Village(players=4, mafia=1, cops=1, lynch="optional")).columns


@pytest.mark.parametrize(
    ("construct", "message"),
    [
        (
            lambda: optimal_mafia.solve(Village(players=16, cops=1)),
            "at most 15 players.*can be far less",
        ),
        (lambda: optimal_mafia.solve(Village(players=10**9, mafia=9999, doctors=99)), "at most 15"),
        (
            lambda: optimal_mafia.solve(Village(cops=1, nightless=True, lynch="optional")),
            "for ever",
        ),
        (lambda: mafia.balance(Setup(players=30, cops=1)), "at most 15"),
        (
            lambda: optimal_mafia.solve(
                Village(
                    players=15, roles=("cop", "doctor", "escort", "tracker", "watcher", "hunter")
                )
            ),
            "1,235,520 deals",
        ),
        (
            lambda: optimal.solve(
                Table(players=14, evil=5, quests=(3, 4, 4, 5, 5), roles=("oberon",))
            ),
            "too large.*strategy=three_guesses gives only a lower bound",
        ),
        (lambda: Budget(gap=1), "task.gap=1"),
        (
            lambda: optimal.solve(
                Table(players=11, evil=4, quests=(3, 4, 4, 5, 5), roles=MORDRED.roles)
            ),
            r"about \d\.\de\+\d+ .*strategy=three_guesses",
        ),
        (lambda: optimal.simulate(MORDRED, optimal.Simulate(board="ABC"), 0), "no board"),
        (lambda: optimal.prove(MORDRED, Prove(most_claims=2)), "task.most_claims=2"),
        (lambda: Budget(iterations=0), "at least 1"),
    ],
)
def test_refusals_name_the_cause_and_a_way_out(construct, message):
    with pytest.raises(Refused, match=message):
        construct()


def test_a_component_too_large_to_build_at_once_is_grown(monkeypatch):
    monkeypatch.setattr(beliefs, "MOST_ACTIONS", 300)
    result = avalon.solve(MORDRED)
    assert "exactly 731/1782" in verify(result.files["certificate"])


def test_the_mediator_settles_a_table_that_the_claim_game_leaves_open():
    table = Table(players=7, quests=(4,) * 5, fails=(1,) * 5)
    bounds, result = compute(whispering.Value(whispering.theorem(table))), avalon.solve(table)
    assert (bounds.chance.basis, result.chance.basis) == ("bounded", "exact")
    assert bounds.chance.low <= result.chance.win_chance <= bounds.chance.high
    assert f"exactly {result.chance.fraction}" in verify(result.files["certificate"])


def test_without_whispering_the_answer_is_bounded():
    chance = avalon.solve(Table(players=5, talk="public")).chance
    assert chance.basis == "bounded"
    assert 17 / 60 < chance.low < chance.high < 2 / 3
