"""The shortcuts against the games that they stand for."""

from fractions import Fraction
from itertools import permutations
from math import factorial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.game import LOST, WON, Avalon, Stage, five_quests
from perfectplay.tasks.avalon.reduction import reduced
from perfectplay.tasks.game import Message
from perfectplay.tasks.mediator.symmetry import canonical, moved, symmetries
from perfectplay.tasks.mediator.turns import signed
from perfectplay.tasks.solver.solve import Equilibrium


def value(game):
    chance = compute(Equilibrium(game)).chance
    assert chance.basis == "exact"
    return chance.fraction


@pytest.mark.parametrize(
    "table",
    [
        Table(players=5, roles=()),
        Table(players=6, roles=()),
        pytest.param(
            Table(players=5, roles=("merlin", "mordred", "mordred")), marks=pytest.mark.slow
        ),
        Table(players=4, evil=1, quests=(2, 3, 2, 3, 3), roles=("merlin", "mordred")),
        Table(players=5, evil=1, quests=(3, 4, 4, 4, 4), roles=("merlin", "mordred")),
        pytest.param(Table(players=7, roles=()), marks=pytest.mark.slow),
        pytest.param(Table(players=6, evil=1, roles=("merlin", "mordred")), marks=pytest.mark.slow),
    ],
    ids=lambda table: f"{table.players}-{len(table.roles)}",
)
def test_guesses_have_the_value_of_five_quests(table):
    short, full = reduced(table), Avalon(table.cards, five_quests(table))
    assert len(short.stages) < len(full.stages)
    assert value(short) == value(full)


@pytest.mark.slow
def test_three_guesses_overrate_six_players():
    guesses = (Stage(4, 1, WON, 1), Stage(3, 1, WON, 2), Stage(4, 1, WON, LOST))
    game = Avalon(Table(players=6, roles=("merlin", "mordred")).cards, guesses)
    assert value(game) == Fraction(21, 40) > Fraction(6543, 12464)


@st.composite
def profiles(draw):
    claimants = draw(st.lists(st.integers(0, 4), unique=True, min_size=1, max_size=4))
    words, named = st.sampled_from(["merlin", "percival"]), st.sets(st.integers(0, 4), max_size=2)
    return tuple(signed(seat, Message.about(draw(words), *draw(named))) for seat in claimants)


@given(profiles())
def test_a_canonical_form_names_an_orbit_and_counts_it(profile):
    orbit = {frozenset(moved(each, order) for each in profile) for order in permutations(range(5))}
    forms = [canonical("AAAAA", tuple(other)) for other in orbit]
    assert len({form.key for form in forms}) == 1
    colourings = forms[0].colourings
    assert len(orbit) * len(colourings) * symmetries(colourings[0]) == factorial(5)
