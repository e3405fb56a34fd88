"""The Lady of the Lake and the count of fail cards, move by move."""

from fractions import Fraction

import pytest

from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.game import HOLDS, Avalon, seat_with
from perfectplay.tasks.avalon.options import Play, Simulate
from perfectplay.tasks.avalon.strategies import three_guesses
from perfectplay.tasks.avalon.strategies.whispering import claims
from perfectplay.tasks.contract import Impossible, Refused
from perfectplay.tasks.game import Message

GAME = Avalon.at(Table(players=5, roles=(), lady=True))
"""D and E are evil."""
ONE_ALL = "send A B, pass=0, send A D E, fail=2"


def after(holder, moves):
    state = GAME.deal(GAME.cards, holder).state
    for answer in map(Message.parse, moves.split(", ")):
        [(who, options)] = GAME.questions(state).items()
        assert answer in options
        [outcome] = GAME.step(state, {who: answer})
        state = outcome.state
    return state


def options(holder, moves):
    [answers] = GAME.questions(after(holder, moves)).values()
    return ", ".join(map(str, answers))


def test_the_table_sees_how_many_cards_fail():
    assert options(0, "send D E") == "pass=0, fail=1, fail=2"
    assert options(0, "send A B") == "pass=0"


def test_the_first_holder_is_drawn_by_lot():
    is_evil = {
        GAME.is_evil(deal.state.seats[deal.public.seats[0]]): deal.chance for deal in GAME.deals()
    }
    assert is_evil == {False: Fraction(3, 5), True: Fraction(2, 5)}


def test_a_good_holder_tells_the_truth_and_an_evil_one_may_stray():
    assert options(0, f"{ONE_ALL}, examine B") == "clear"
    assert options(0, f"{ONE_ALL}, examine D") == "accuse"
    assert options(3, f"{ONE_ALL}, examine B") == "clear, accuse, examine A, examine C, examine E"
    assert seat_with(HOLDS, after(3, f"{ONE_ALL}, examine B, examine E")) == 4


def test_she_is_used_after_quests_two_to_four_and_never_on_an_earlier_holder():
    moves = ONE_ALL
    assert options(0, moves) == "examine B, examine C, examine D, examine E"
    moves += ", examine B, clear, send A B, pass=0"
    assert options(0, moves) == "examine C, examine D, examine E"
    moves += ", examine C, clear, send A B D, fail=1"
    assert options(0, moves) == "examine D, examine E"
    assert after(0, moves + ", examine D, accuse, send A B C, pass=0") is True


@pytest.mark.parametrize(
    "task",
    [
        three_guesses.solve,
        lambda table: three_guesses.simulate(table, Simulate(), 0),
        lambda table: claims.play(table, Play(), 0),
    ],
)
def test_a_strategy_that_has_no_use_for_her_refuses_her(task):
    with pytest.raises(Refused, match="does not use the Lady"):
        task(Table(lady=True))


def test_three_players_are_too_few_for_her():
    with pytest.raises(Impossible, match="4 hands"):
        Table(players=3, evil=1, quests=(2,) * 5, lady=True)
