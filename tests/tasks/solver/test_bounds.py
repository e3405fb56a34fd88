"""Bounds on large games, against the exact values of small ones."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from perfectplay.tasks import compute, mafia
from perfectplay.tasks.bounds import strategies, worlds
from perfectplay.tasks.bounds.steps import opening_key
from perfectplay.tasks.bounds.upper import BestResponse
from perfectplay.tasks.checkers import Rejected, verify
from perfectplay.tasks.checkers.bounds import MOST_WORK
from perfectplay.tasks.contract import Refused, Result, Round
from perfectplay.tasks.mafia import Setup, Village, mediated, roles
from perfectplay.tasks.mafia.rules import Mafia
from perfectplay.tasks.mediator.opening import openings_of
from perfectplay.tasks.solver import Equilibrium
from perfectplay.tasks.solver.budget import Budget
from perfectplay.tasks.solver.large import Bounds, _works
from perfectplay.tasks.solver.large.shards import JoinParts, ListLies, LowerBound, UpperBound
from perfectplay.tasks.solver.large.sides import Mediator

ROLES = [*roles.ROLES, "one_shot_cop", "even_night_doctor", "macho_cop", "lover_townsperson"]
OPTIONS = {
    "start": st.sampled_from(["day", "night"]),
    "lynch": st.sampled_from(["forced", "optional"]),
    "kill": st.sampled_from(["forced", "optional"]),
    "flip": st.sampled_from(["role", "side", "none"]),
    "lists": st.sampled_from([(("doctor",), ()), (("godfather",), ())]),
    **dict.fromkeys(("repeat_shield", "early_claims", "self_shield", "head_start"), st.booleans()),
}


class League(Mafia):
    """The possessed and killers really do plot with the mafia, so that there is a value."""

    def upper_game(self):
        return self


class GiveUp:
    def rounds(self):
        yield Round([])
        return Result(None)


def bounds(game, iterations):
    return compute(Bounds(game, {}, Budget(iterations=iterations)))


def holds_the_value(keys, cards, iterations):
    # With a third special card, late claims alone can take half a minute.
    cards = cards[:1] if "lists" in keys else cards
    try:
        village = Village(roles=tuple(cards), **keys)
    except Refused:
        assume(False)
    game = League(village)
    exact = compute(Equilibrium(game, iterations=2000, otherwise=GiveUp())).chance
    assume(exact and exact.basis == "exact")
    result, value = bounds(game, iterations), exact.fraction
    assert Fraction(result.chance.low) <= value <= Fraction(result.chance.high)
    assert "between" in verify(result.files["certificate"], game)


def setups(players, mafiosi):
    keys = {"players": st.sampled_from(players), "mafia": st.sampled_from(mafiosi)}
    cards = st.lists(st.sampled_from(ROLES), min_size=1, max_size=2)
    return given(st.fixed_dictionaries(keys, optional=OPTIONS), cards, st.sampled_from([1, 10, 40]))


@settings(max_examples=20)
@setups([4, 5], [1])
def test_any_budget_gives_bounds_that_hold_the_value(keys, cards, iterations):
    holds_the_value(keys, cards, iterations)


@pytest.mark.slow
@settings(max_examples=60)
@setups([5, 6], [1, 2])
def test_the_same_with_two_mafia(keys, cards, iterations):
    holds_the_value(keys, cards, iterations)


@pytest.mark.parametrize(
    ("keys", "value", "gap"),
    [({"cops": 1}, "17/30", 0.001), ({"doctors": 1}, "1501/4500", 0.01)],
)
def test_a_fair_budget_gives_close_bounds(keys, value, gap):
    chance = bounds(Mafia(Village(players=7, **keys)), 200).chance
    assert chance.low <= Fraction(value) <= chance.high < chance.low + gap


def test_a_mediator_who_asks_for_cards_alone_is_sure_of_less():
    game = Mafia(Village(players=4, mafia=1, cops=1, start="night", early_claims=False))
    brief, full = (Fraction(LowerBound(game, each, 10**6).run()["low"]) for each in (True, False))
    # With the cop alive, the town lynches one of two: both claim, or neither does.
    assert float(brief) == pytest.approx(1 / 3 * 1 / 3 + 2 / 3 * 1 / 2, abs=1e-6)
    assert brief < full <= Fraction(26, 45)


@pytest.mark.parametrize("role", ["tracker", "watcher", "friendly_neighbour", "witch"])
def test_a_mediator_who_never_asks_about_seats_is_sure_of_no_more(role):
    game = Mafia(Village(players=5, mafia=1, roles=(role,)))
    value = compute(Equilibrium(game)).chance.fraction
    # Ignoring the role wins 7/15.
    assert 0.46 < Fraction(LowerBound(game, True, 10**6).run()["low"]) <= value


def test_a_move_with_too_many_steps_counts_against_both_sides(monkeypatch):
    monkeypatch.setattr(worlds, "MOST_STEPS", 2)
    # The rules remember their entries, so no other test may use this game.
    chance = bounds(Mafia(Village(players=5, mafia=1, cops=1, peaceful_nights=(9,))), 50).chance
    assert chance.low < 0.7 < 0.8 < chance.high  # Its value is 3/4.


def test_evil_who_recalls_its_past_comes_close_to_the_value():
    """With its notes alone it concedes 0.7499. The value is 26707/35712, or 0.74785."""
    game = Mafia(Village(players=7, cops=1, doctors=1))
    first = UpperBound(game, 1, 20_000_000).run()
    second = UpperBound(game, 1, 20_000_000, first["begun"]).run()
    assert Fraction(26707, 35712) < Fraction(second["high"]) < Fraction(first["high"])
    assert Fraction(second["high"]) < 0.7485
    certificate = {"kind": "bounds", "format": 1, "rules": {}, "low": "0", "mediator": None}
    certificate |= {"high": second["high"], "evil": second["strategy"]}
    assert "and 0.74" in verify(json.dumps(certificate).encode(), game)


def test_two_liars_who_recall_concede_no_less_than_the_value():
    """The bound is so close that any gain from what evil cannot know would show."""
    game = Mafia(Village(players=5, mafia=2, cops=1, doctors=1))
    found = UpperBound(game, 2, 3_000_000).run()
    assert found["strategy"]["most_liars"] == 2
    assert 0 <= Fraction(found["high"]) - compute(Equilibrium(game)).chance.fraction < 1e-4
    certificate = {"kind": "bounds", "format": 1, "rules": {}, "low": "0", "mediator": None}
    certificate |= {"high": found["high"], "evil": found["strategy"]}
    assert "and 0.500" in verify(json.dumps(certificate).encode(), game)


@pytest.fixture(scope="module")
def nine():
    return mafia.solve(Village(players=9, cops=1, doctors=1), iterations=300)


def test_nine_players_with_a_cop_and_a_doctor_get_an_answer(nine):
    # A separate program in C++ proves from 87.784% to 87.818%.
    assert 0.85 < nine.chance.low < 0.87818
    assert 0.87784 < nine.chance.high < 0.94
    assert (nine.chance.basis, nine.chance.value_of) == ("bounded", "game")
    assert "9 players, 2 mafia, cops=1, doctors=1" in verify(nine.files["certificate"])


@pytest.mark.slow
def test_a_tiny_budget_is_still_sure_of_what_a_town_without_roles_wins():
    village = Village(players=7, cops=1, doctors=1, lynch="optional")
    assert bounds(Mafia(village), 1).chance.low < Fraction(8, 35)
    assert mafia.solve(village, iterations=1).chance.low >= Fraction(8, 35)


def test_a_wide_gap_stops_after_the_first_round():
    rounds = Bounds(Mafia(Village(players=5, doctors=1)), {}, Budget(gap=0.5)).rounds()
    shards = rounds.send([shard.run() for shard in next(rounds).shards]).shards
    [join] = rounds.send([shard.run() for shard in shards]).shards
    with pytest.raises(StopIteration):
        rounds.send([join.run()])


@pytest.mark.parametrize(
    ("keys", "parts"),
    [
        ({"cops": 1}, [[0], [1], [2]]),
        # One claim may be a true cop or a false one, and two may be both false.
        ({"lists": (("cop",), ())}, [[0, 1, 2]]),
        ({"lists": (("cop", "cop"), ())}, [[0, 2], [1]]),
        # The mafia see whether the cop has died before they choose to lie.
        ({"cops": 1, "start": "night", "early_claims": False}, [[0, 1, 2]]),
    ],
)
def test_lies_that_the_mediator_can_count_are_trained_apart(keys, parts):
    _, [(_, found)] = ListLies(Mafia(Village(players=6, mafia=2, **keys))).run()
    assert sorted(sorted(map(len, part)) for part in found) == parts


def test_joined_parts_are_sure_of_what_the_worst_is():
    game = Mafia(Village(players=7, cops=1, doctors=1))
    _, [(_, parts)] = ListLies(game).run()
    found = [LowerBound(game, False, 10**6, part).run() for part in parts]
    lows = [float(Fraction(each["low"])) for each in found]

    def joined(outputs):
        strategies = json.dumps([each["strategy"] for each in outputs])
        return float(Fraction(JoinParts(game, strategies).run()["low"]))

    assert 0.5 < min(lows) < max(lows)
    assert joined(found) == pytest.approx(min(lows), abs=1e-5)
    assert joined(found[::-1]) == pytest.approx(min(lows), abs=1e-5)
    assert joined(found[1:]) == 0


def test_the_checker_takes_on_the_joined_work_of_the_largest_budget():
    mediator = Mediator(Mafia(Village()), [[[str(part)]] for part in range(20)], is_brief=False)
    for work in _works(10**9):
        shards = mediator.next_shards(work, Fraction(1))
        # Each gets better with its work, so that the parts take turns as the worst.
        lows = [Fraction(shard.work, 10**12) for shard in shards]
        outputs = [
            {"low": str(low), "hope": 1, "strategy": shard.work}
            for shard, low in zip(shards, lows, strict=True)
        ]
        mediator.take(zip(shards, outputs, strict=True))
    [join] = next(mediator.joined(Fraction(1))).shards
    assert isinstance(join, JoinParts)
    assert max(_works(10**9)) < sum(json.loads(join.strategies)) <= MOST_WORK


def test_a_brief_mediator_has_parts_of_its_own():
    """One who is greeted claims a plain card, which a brief mediator does not ask for."""
    late = {"start": "night", "early_claims": False, "peaceful_nights": (1,)}
    game = Mafia(Village(players=4, mafia=1, roles=("friendly_neighbour",), **late))
    value = compute(Equilibrium(game)).chance.fraction
    result = compute(Bounds(game, {}, Budget(iterations=40), tries_brief=True))
    assert value - 0.01 < result.chance.low <= value
    assert "between" in verify(result.files["certificate"], game)


def test_evil_by_lot_concedes_the_same_whether_or_not_it_takes_notes():
    game = Mafia(Village(players=6, mafia=2, cops=1, doctors=1))
    openings = openings_of(game)
    lies = [opening_key(openings.script(each)) for each in openings.all(most_liars=1)]

    def conceded(*keys):
        habits = strategies.Habits(1, np.zeros(0, int), np.array(keys), np.ones(len(keys), int))
        response = BestResponse(worlds.Table(game, 10**8), habits, 10**6, 10**8)
        return response.notes, response.upper_bound() / worlds.ONE

    (no_notes, plain), (notes, noted) = conceded(*lies), conceded(*lies, 12345)
    assert no_notes < notes
    assert plain == pytest.approx(noted, abs=1e-5)
    assert plain < 0.9


@pytest.mark.slow
def test_thirteen_players_with_a_cop_are_bounded_to_a_hundredth_of_a_point():
    # A separate program in C++ proves from 67.0296% to 67.0297%.
    chance = mafia.solve(Village(players=13, mafia=3, cops=1)).chance
    assert 0.6702 < chance.low < 0.670297
    assert 0.670296 < chance.high < 0.6704


def changed(name, change):
    def harm(strategy):
        strategy[name] = strategies.packed(change(strategies.unpacked(strategy[name])))

    return harm


@pytest.mark.parametrize(
    ("side", "harm", "message"),
    [
        (None, lambda whole: whole.update(low="88/100"), "sure of only"),
        (None, lambda whole: whole.update(high="87/100"), "concedes"),
        (None, lambda whole: whole.update(mediator=None), "sure of only 0"),
        (None, lambda whole: whole.update(evil=None), "concedes 1"),
        ("rules", lambda rules: rules.update(mafia=3), "sure of only"),
        ("mediator", changed("weights", np.flip), "sure of only"),
        ("mediator", changed("plans", np.flip), "sure of only"),
        ("mediator", changed("moves", lambda moves: moves | 15 * (moves != 0)), "sure of only"),
        ("mediator", changed("classes", np.zeros_like), "sure of only"),
        ("mediator", changed("plans", lambda plans: plans + 10**6), "do not fit"),
        ("mediator", changed("classes", lambda classes: classes + 40), "do not fit"),
        ("mediator", changed("weights", np.negative), "do not fit"),
        ("mediator", changed("heard", np.zeros_like), "do not fit"),
        ("mediator", changed("actions", lambda actions: actions[:-1]), "do not fit"),
        ("mediator", changed("first", lambda first: first[:-1]), "do not fit"),
        ("mediator", lambda strategy: strategy.update(work=10**15), "whole number up to"),
        ("mediator", lambda strategy: strategy.update(is_brief="no"), "true or false"),
        ("evil", changed("keys", lambda keys: keys + 1), "concedes"),
        ("evil", changed("weights", np.negative), "do not fit"),
        ("evil", lambda strategy: strategy.update(hints=[]), "hints"),
    ],
)
def test_damage_is_named(nine, side, harm, message):
    certificate = json.loads(nine.files["certificate"])
    harm(certificate[side] if side else certificate)
    with pytest.raises(Rejected, match=message):
        verify(json.dumps(certificate).encode())


def test_a_game_that_is_slow_to_unroll_gets_bounds_instead():
    village = Village(players=6, roles=("tracker", "godfather"))
    exact, rough = mafia.solve(village).chance, mafia.solve(village, iterations=2).chance
    assert (exact.basis, rough.basis) == ("exact", "bounded")
    assert rough.low <= exact.win_chance <= rough.high


@pytest.mark.parametrize(
    "village",
    [
        Village(players=8, mafia=2, cops=1, doctors=1),
        Village(players=7, mafia=1, cops=3, doctors=2, start="night", early_claims=False),
        Village(players=11, mafia=2, cops=1),
        Village(players=19, mafia=1, cops=1),
    ],
)
def test_a_wide_gap_leaves_small_tables_and_simple_games_exact(village):
    assert mediated.equilibrium(village, Budget(gap=0.05)) == mediated.equilibrium(village)


@pytest.mark.slow
def test_balance_works_from_bounds():
    columns = mafia.balance(Setup(players=11, cops=1)).columns
    assert columns["fewer_low"] > 0.5 > columns["more_high"]
    # Three mafia take many minutes to solve exactly. Their deciding component has this value.
    assert columns["fewer_low"] < 233783 / 403200 < columns["fewer_high"]
