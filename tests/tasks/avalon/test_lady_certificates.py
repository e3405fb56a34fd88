"""What a solve with the Lady states is what its certificate proves, and no other is accepted."""

import json
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table, mediated
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.checkers.equilibrium import proved_high
from perfectplay.tasks.checkers.reading import Rejected
from perfectplay.tasks.solver.budget import Budget
from perfectplay.tasks.solver.solve import Attempt

FIVE = Table(players=5, roles=(), lady=True)


@cache
def solved(*roles, **budget):
    return compute(mediated.equilibrium(replace(FIVE, roles=roles), Budget(**budget)))


@pytest.mark.parametrize("gap", [0.2, 0.03, 0.002])
def test_an_upper_bound_from_floats_is_just_above_what_evil_concedes_in_fractions(gap):
    certificate = json.loads(solved(gap=gap).files["certificate"])
    conceded = proved_high(mediated.equilibrium(FIVE).game, certificate)
    assert certificate["evil"]
    assert Fraction(7, 10) <= conceded <= Fraction(certificate["high"]) < conceded + 2e-9


@pytest.mark.parametrize(
    ("roles", "changes", "rules", "reason"),
    [
        ((), {"high": "699999999/1000000000"}, {}, "concedes 7/10"),
        ((), {"low": "700000001/1000000000"}, {}, "sure of only 7/10"),
        ((), {"high_game": "without_lady"}, {}, "not known to bound"),
        ((), {"low_game": "three_fails"}, {}, "not known to bound"),
        ((), {}, {"roles": ["oberon"]}, "cannot plot as one"),
        ((), {"high_game": "three_fails"}, {"roles": ["oberon"]}, "not known to bound"),
        (("merlin", "mordred"), {}, {"lady": False}, "not known to bound"),
    ],
)
def test_a_changed_certificate_is_rejected(roles, changes, rules, reason):
    result = solved(*roles, iterations=100) if roles else solved()
    certificate = json.loads(result.files["certificate"]) | changes
    certificate["rules"] |= rules
    with pytest.raises(Rejected, match=reason):
        verify(json.dumps(certificate).encode())


def test_the_hint_starts_from_the_budget_that_was_given_and_not_from_a_share_of_it():
    large = mediated.equilibrium(Table(players=10, roles=(), lady=True))
    assert large.iterations == Budget().iterations
    assert large.share < 1

    small = mediated.equilibrium(FIVE)
    result = compute(replace(small, share=1e-4))
    assert result.chance.basis == "bounded"
    assert f"task.iterations={4 * small.iterations} " in result.details


def test_no_larger_budget_is_suggested_where_it_cannot_help():
    table = Table(players=5, roles=("merlin", "mordred"), lady=True)
    task = replace(mediated.equilibrium(table), attempts=(Attempt("low", "without_lady"),))
    assert "will not help" in compute(task).details
