"""The shortcuts against the games that they stand for."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations, permutations, product
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.sparse import coo_array

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table, mediated
from perfectplay.tasks.avalon.mediated_game import LOST, WON, MediatedAvalon, Stage
from perfectplay.tasks.mafia import Village
from perfectplay.tasks.mafia.mediated_game import MediatedMafia
from perfectplay.tasks.mafia.mediated_night import AfterFirstNight
from perfectplay.tasks.solver.game import State, mark
from perfectplay.tasks.solver.solve import Equilibrium, Scene
from perfectplay.tasks.solver.symmetry import canonical, reorder


def value(game):
    chance = compute(Equilibrium([Scene(game)], {})).chance
    assert chance.basis == "exact"
    return chance.fraction


def every_move(game, state):
    if isinstance(game, MediatedMafia):
        return game.moves([state], game.breadths - 1)
    teams = combinations(range(len(game.cards)), game.stages[state.phase].size)
    return [mark(len(game.cards), ("x", team)) for team in teams]


def unreduced_value(game):
    """The textbook sequence-form programme, with every seat named and every history kept."""
    moves, choices = defaultdict(set), defaultdict(set)  # By (last sequence, all seen so far).
    wins = defaultdict(float)

    def play(state, mediator, heard, evil, seen):
        for move in every_move(game, state):
            moves[mediator, heard].add(sequence := (*heard, move))
            for events, outcome, observation, dead in game.steps(state, move):
                last, history = evil, seen
                for markings, chosen in events:
                    before, history = history, (*history, frozenset(markings))
                    if chosen:
                        choices[last, before].add(last := history)
                if outcome is True:
                    wins[sequence, last] += 1 / len(deals)
                elif outcome:
                    living = [seat for seat in range(len(move)) if seat not in dead]
                    markings = tuple(reorder(marking, living) for marking in outcome.markings)
                    later = State(outcome.phase, markings)
                    play(later, sequence, (*sequence, observation), last, history)

    deals = list(game.deals())
    for deal in deals:
        seats = [seat for seat, known in enumerate(deal.evil_view) if known.isupper()]
        for told in product(*([None, *game.reports(seat)] for seat in seats)):
            profile = tuple(sorted(filter(None, (*deal.honest, *told))))
            choices[(), deal.evil_view].add(opening := (deal.evil_view, told))
            play(game.start(deal, profile), (), (profile,), opening, opening)

    # Maximise the worth of evil's first decisions; each is worth no more than any of its choices.
    rows, columns, entries = {}, {("flow", ()): 0}, []

    def enter(row, column, entry):
        entries.append(
            (entry, rows.setdefault(row, len(rows)), columns.setdefault(column, len(columns)))
        )

    for decision, sequences in moves.items():
        enter(("flow", decision), ("flow", decision[0]), -1)
        for sequence in sequences:
            enter(("flow", decision), ("flow", sequence), 1)
    for decision, sequences in choices.items():
        enter(("worth", decision[0]), ("worth", decision), -1)
        for sequence in sequences:
            enter(("worth", sequence), ("worth", decision), 1)
    for (sequence, beaten), chance in wins.items():
        enter(("worth", beaten), ("flow", sequence), -chance)
    data, *places = zip(*entries, strict=True)
    matrix = coo_array((data, places)).tocsr()
    bounds = [(1, 1)] + [(0, None)] * (len(columns) - 1)
    objective = matrix[[rows["worth", ()]]].toarray()[0]
    return -linprog(objective, matrix, np.zeros(len(rows)), bounds=bounds).fun


def guesses(*sizes):
    return tuple(
        Stage(size, 1, WON, number if number < len(sizes) else LOST)
        for number, size in enumerate(sizes, 1)
    )


@pytest.mark.parametrize(
    "game",
    [
        MediatedAvalon("DEm.", guesses(2, 2)),
        MediatedAvalon("DDm..", guesses(2, 3)),
        MediatedAvalon("Gmp.", guesses(3)),
        MediatedAvalon("Dm..", (Stage(2, 1, 1, 2), Stage(3, 1, WON, 2), Stage(3, 1, WON, LOST))),
        MediatedMafia(Village(players=5, mafia=2, cops=1)),
        MediatedMafia(Village(players=5, mafia=2, doctors=1, repeat_shield=False)),
        MediatedMafia(Village(players=4, mafia=1, cops=1, doctors=1, start="night")),
        MediatedMafia(Village(players=4, mafia=1, cops=1, roleblockers=1, lynch="optional")),
        AfterFirstNight(Village(players=5, mafia=1, cops=1, start="night"), "t"),
        pytest.param(MediatedAvalon("DEm..", guesses(3, 3)), marks=pytest.mark.slow),
        pytest.param(MediatedMafia(Village(players=5, mafia=2, cops=2)), marks=pytest.mark.slow),
    ],
    ids=lambda game: game.cards,
)
def test_the_reduced_game_has_the_value_of_the_unreduced_one(game):
    assert float(value(game)) == pytest.approx(unreduced_value(game), abs=1e-8)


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
    ids=lambda table: f"{table.players}-{mediated.cards(table)}",
)
def test_guesses_have_the_value_of_five_quests(table):
    cards, short, full = mediated.cards(table), mediated.stages(table), mediated.five_quests(table)
    assert len(short) < len(full)
    assert value(MediatedAvalon(cards, short)) == value(MediatedAvalon(cards, full))


@pytest.mark.slow
def test_three_guesses_overrate_six_players():
    assert (
        value(MediatedAvalon("DEm...", guesses(4, 3, 4)))
        == Fraction(21, 40)
        > Fraction(6543, 12464)
    )


@st.composite
def profiles(draw):
    claimants = draw(st.lists(st.integers(0, 4), unique=True, max_size=4))
    named = st.sets(st.integers(0, 4), max_size=2)
    return tuple(
        mark(5, ("x", draw(named)), (draw(st.sampled_from("MP")), [seat])) for seat in claimants
    )


@given(profiles())
def test_a_canonical_form_names_an_orbit_and_counts_it(profile):
    orbit = {
        frozenset(reorder(report, order) for report in profile) for order in permutations(range(5))
    }
    forms = [canonical(".....", tuple(other)) for other in orbit]
    assert len({form.key for form in forms}) == 1
    assert forms[0].labellings == len(orbit) * len(forms[0].colourings) <= factorial(5)
