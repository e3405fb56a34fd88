"""Every table in the box is attempted, and less effort only widens the bounds."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table, mediated
from perfectplay.tasks.avalon.reduction import reduced
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.mediator.bare import cards_in, taken
from perfectplay.tasks.mediator.opening import openings_of
from perfectplay.tasks.mediator.symmetry import canonical
from perfectplay.tasks.solver.budget import Budget
from perfectplay.tasks.solver.sizes import SMALL
from perfectplay.tasks.solver.solve import Attempt
from perfectplay.tasks.solver.waves import FAR_SHORT, ListComponents, SettleComponents

MORDRED, FOUR = ("merlin", "mordred"), ("merlin", "percival", "mordred", "morgana")
MERLIN, PERCIVAL = ("merlin",), ("percival",)


def attempts(players, roles, **budget):
    return mediated.equilibrium(Table(players=players, roles=roles), Budget(**budget)).attempts


@pytest.mark.parametrize("players", range(7, 11))
def test_a_dry_run_gives_every_list_in_the_box_a_cost_of_minutes_at_most(players):
    for extra, oberon in product([(), PERCIVAL, ("percival", "morgana")], [(), ("oberon",)]):
        first = next(
            mediated.equilibrium(Table(players=players, roles=MORDRED + extra + oberon)).rounds()
        )
        assert 1 < first.seconds_later < 400


@pytest.mark.parametrize(("players", "roles"), [(9, FOUR), (9, MORDRED), (10, MORDRED)])
def test_by_default_every_claim_is_read_and_the_value_is_sought_exactly(players, roles):
    [attempt] = attempts(players, roles)
    assert (attempt.proves, attempt.bare, attempt.gap) == ("both", (), 0)


def test_a_larger_budget_reads_more_claims_and_a_wider_gap_is_heeded():
    bare = [len(attempts(10, FOUR, iterations=each)[0].bare) for each in (10**4, 10**6)]
    assert bare[0] > bare[1] == 0
    assert attempts(10, MORDRED, iterations=100)[0].bare
    assert attempts(10, MORDRED, gap=0.01)[0].gap == 0.01


@pytest.mark.parametrize("unread", [MERLIN, PERCIVAL, ("merlin?",), ("merlin?", "percival")])
def test_the_openings_with_bare_claims_stand_for_all_that_evil_can_say(unread):
    """Each real opening gives the mediator, in every deal, what a listed one gives."""
    openings = openings_of(reduced(Table(players=5, roles=FOUR)))
    [view], real = openings.views, list(openings.all())
    truths = [deal.truths for deal in view.deals]
    bare = tuple({(cards_in(truths[0] + each.lies), unread) for each in real})

    def heard(opening):
        claims = (taken(each + opening.lies, unread) for each in truths)
        return tuple(sorted(canonical("AAAAA", each).key for each in claims))

    listed = list(openings.all(bare=bare))
    assert len(listed) < len(real)
    assert set(map(heard, listed)) == set(map(heard, real))


@pytest.mark.parametrize(
    "attempt",
    [
        pytest.param(Attempt(grows=True, gap=0.02), marks=pytest.mark.slow),
        Attempt(grows=True, gap=0.005, slack=0.02),
        Attempt(bare=((MERLIN * 3 + PERCIVAL, ("merlin?",)), (MERLIN + PERCIVAL * 3, PERCIVAL))),
    ],
    ids=["grown", "slack", "bare"],
)
def test_less_effort_still_brackets_the_published_value(attempt):
    task = replace(mediated.equilibrium(Table(players=5, roles=FOUR)), attempts=(attempt,))
    text = compute(task).files["certificate"]
    low, high = (Fraction(json.loads(text)[end]) for end in ("low", "high"))
    assert low <= Fraction(67, 120) <= high <= low + Fraction(2, 100)
    assert "wins for good" in verify(text)


def test_a_component_that_falls_far_short_on_a_small_share_of_the_budget_gets_more():
    game, bar = reduced(Table(players=7, roles=MORDRED)), Fraction(54, 100)  # Below 319/588.
    component = next(at for at in ListComponents(game, SMALL).run()[0] if at[-1].count(",") == 2)
    shard = SettleComponents(
        game, SMALL, (tuple(component),), str(bar), 100, gap=1e-4, peers=(10**6,) * 3
    )
    assert Fraction(replace(shard, iterations=1).run()["low"]) < bar - FAR_SHORT
    assert Fraction(shard.run()["low"]) > bar - FAR_SHORT


def test_more_slack_than_the_value_leaves_no_negative_bound():
    task = mediated.equilibrium(Table(players=5, roles=("merlin", "mordred")))
    attempt = replace(task.attempts[0], grows=True, gap=0.001, slack=0.5)
    assert 0 <= compute(replace(task, attempts=(attempt,), iterations=200)).chance.low < 731 / 1782
