"""The best responses that prove bounds, against strategies that no solver would write."""

import json
from fractions import Fraction

import numpy as np
import pytest

from perfectplay.tasks import avalon
from perfectplay.tasks.avalon.reduction import reduced
from perfectplay.tasks.bounds.lots import draw_seats
from perfectplay.tasks.bounds.lower import lower_bound
from perfectplay.tasks.bounds.steps import open_game, opening_key
from perfectplay.tasks.bounds.strategies import Controller, Habits
from perfectplay.tasks.bounds.upper import BestResponse
from perfectplay.tasks.bounds.worlds import FIRST_SEAT, ONE, WORD, Table
from perfectplay.tasks.checkers import Rejected, verify
from perfectplay.tasks.mafia import Village
from perfectplay.tasks.mafia.rules import Mafia
from perfectplay.tasks.mediator.opening import openings_of


def habits(weights):
    keys, values = (np.array(list(each), np.int64) for each in (weights, weights.values()))
    return Habits(1, keys[:0], keys, values)


def by_lot(game):
    openings = openings_of(game)
    return habits({opening_key(openings.script(each)): 1 for each in openings.all(most_liars=0)})


def conceded(game, strategy, work=10**6):
    return Fraction(BestResponse(Table(game, work), strategy, 10_000, work).upper_bound(), ONE)


def sure_of(game, word, seat, work):
    """If the mediator merges all seats, and then gives one answer and has no further plan."""
    table, openings = Table(game, 10**9), openings_of(game)
    heard = np.unique(open_game(table, openings, openings.all()).heard)
    controller = Controller(
        first=np.array([0, 1, 2]),
        weights=np.array([1, 1]),
        moves=np.array([[0], [table.codes.word(word) << WORD | seat]]),
        actions=0 * heard,
        heard=heard,
        plans=np.ones_like(heard),
        classes=np.zeros((len(heard), table.seats), np.int64),
    )
    return Fraction(lower_bound(table, openings, openings.all(), controller, work), ONE)


@pytest.mark.parametrize("seat", range(1, 6))
def test_the_order_of_seats_in_a_class_tells_the_mediator_nothing(seat):
    found = sure_of(Mafia(Village(players=5, mafia=1)), "lynch", seat, 10**6)
    assert Fraction(1, 5) - Fraction(1, 10**6) < found <= Fraction(1, 5)


@pytest.mark.parametrize(
    ("word", "seat", "work"),
    [("lynch", 6, 10**6), ("lynch", 0, 10**6), ("pardon", 1, 10**6), ("lynch", 1, 0)],
)
def test_a_move_that_is_not_allowed_or_not_reached_is_sure_of_nothing(word, seat, work):
    assert sure_of(Mafia(Village(players=5, mafia=1)), word, seat, work) == 0


def test_the_lots_for_a_move_that_names_every_seat_add_up():
    world = np.array([[0] * FIRST_SEAT + [4] * 14 + [5]])
    _, _, shares = draw_seats(world, np.arange(1, 16)[None] | 1 << WORD)
    assert (shares / ONE).tolist() == pytest.approx([1 / 15] * 15, abs=1e-7)
    assert shares.sum() <= ONE


def test_evil_who_plays_by_lot_concedes_the_value_of_a_plain_game():
    game, value = Mafia(Village(players=5, mafia=1)), Fraction(7, 15)
    assert value <= conceded(game, by_lot(game)) < value + Fraction(1, 10**6)
    assert conceded(game, by_lot(game), work=0) == conceded(game, habits({})) == 1


def test_evil_cannot_go_by_a_convention_that_it_does_not_know():
    """It all but always spares the town, and has no claim for a dawn at which nobody has died.

    So it gives up if the vigilante rests. It must not get to kill in just that case.
    """
    keys = {"start": "night", "early_claims": False, "kill": "optional"}
    game = Mafia(Village(players=4, mafia=1, vigilantes=1, **keys))
    openings, weights = openings_of(game), {}
    for script in map(openings.script, openings.all(most_liars=1)):
        _, choice, deaths, *_ = (line.key for line in script)
        if deaths:
            weights[opening_key(script)] = 1
            weights[opening_key(script[:2])] = 10**6 if choice == "rest" else 1
    assert conceded(game, habits(weights)) > 0.9999


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (Mafia(Village(players=5, mafia=1, serial_killers=1)), "cannot plot as one"),
        (reduced(avalon.Table(players=5)), "name one seat"),
    ],
)
def test_habits_are_rejected_in_a_game_where_they_prove_nothing(game, message):
    evil = {"work": 10**6, "closeness": 1, **by_lot(game).json()}
    bounds = {"low": "0", "high": "1", "mediator": None, "evil": evil}
    certificate = json.dumps({"kind": "bounds", "format": 1, "rules": {}, **bounds})
    with pytest.raises(Rejected, match=message):
        verify(certificate.encode(), game)
