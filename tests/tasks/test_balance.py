from dataclasses import dataclass
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import perfectplay
from perfectplay.tasks import compute, mafia
from perfectplay.tasks.balance import PLAYERS, Balance
from perfectplay.tasks.contract import Chance, Refused, Result, Round
from perfectplay.tasks.sampling import Sample, Simulation


@dataclass(frozen=True)
class Known:
    chance: float

    def rounds(self):
        yield Round([])
        return Result(Chance.exact(self.chance, value_of="game", against="any"))


@dataclass(frozen=True)
class Coin:
    kind = "test_coin"
    version = 1
    chance: float

    def seconds_per_game(self):
        return 1e-6

    def wins(self, stream, first, count):
        return (np.random.default_rng(stream).random(first + count)[first:] < self.chance).sum()


def simulation(chance, games, seed):
    sample = Sample(games=games)
    return Simulation(
        sampler=Coin(chance), sample=sample, seed=seed, value_of="game", against="any"
    )


def balanced(curve, counts, games=None, seed=0):
    task = Balance(
        counts=counts,
        solve=lambda count: Known(curve(count)),
        simulate=lambda count, seed: simulation(curve(count), games, seed),
        sample=Sample(games=games),
        seed=seed,
    )
    return compute(task)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=80), st.integers(1, 3))
def test_it_finds_what_trying_every_count_finds(chances, fewest):
    curve = dict(enumerate(sorted(chances, reverse=True), fewest))
    columns = balanced(curve.get, range(fewest, fewest + len(curve))).columns
    fewer = max((count for count in curve if curve[count] >= 0.5), default=None)
    more = min((count for count in curve if curve[count] < 0.5), default=None)
    assert (columns["fewer_mafia"], columns["fewer_chance"]) == (fewer, curve.get(fewer))
    assert (columns["more_mafia"], columns["more_chance"]) == (more, curve.get(more))
    if fewer is None:
        assert columns["fair_mafia"] is None
    else:
        nearest = min(abs(chance - 0.5) for chance in chances)
        assert abs(curve[columns["fair_mafia"]] - 0.5) == nearest


def test_the_row_holds_the_chance_of_the_fair_count():
    result = balanced({1: 0.9, 2: 0.6, 3: 0.45}.get, range(1, 4))
    assert (result.columns["fair_mafia"], result.chance.win_chance) == (3, 0.45)


@pytest.mark.parametrize(
    ("curve", "most_tries"),
    [
        (lambda count: exp(-count / 12_345), 16),
        (lambda count: 0.5001 if count < 54_321 else 0, 60),
        (lambda count: 0.5 + 0.5 * exp(-count / 2000) if count < 54_321 else 0.4999, 150),
    ],
)
def test_it_tries_few_counts_and_none_far_too_large(curve, most_tries):
    tried = []
    result = balanced(lambda count: tried.append(count) or curve(count), range(1, 10**9))
    assert len(tried) <= most_tries
    assert max(tried) <= 4 * result.columns["more_mafia"]


def test_a_simulated_balance_reports_the_games_of_a_plain_simulation():
    result = balanced(lambda count: 1 - count / 10.2, range(1, 10), games=10_000, seed=7)
    plain = compute(simulation(1 - 5 / 10.2, 10_000, seed=7))
    assert result.columns["fair_mafia"] == 5
    assert result.chance == plain.chance
    assert (result.columns["games"], result.columns["wins"]) == (10_000, plain.columns["wins"])
    assert result.columns["more_low"] < 1 - 6 / 10.2 < result.columns["more_high"]


def test_choosing_a_count_does_not_bias_its_estimate():
    """The curve is so flat that luck decides; reusing the search's games would show it."""

    def curve(count):
        return 0.5 + (20 - count) / 2000

    errors = []
    for seed in range(200):
        columns = balanced(curve, range(1, 100), games=100, seed=seed).columns
        if columns["fewer_mafia"]:
            errors.append(columns["fewer_chance"] - curve(columns["fewer_mafia"]))
    assert abs(np.mean(errors)) < 4 * 0.05 / len(errors) ** 0.5


def test_a_refusal_comes_before_any_work():
    def refuse(count):
        raise Refused("too large")

    with pytest.raises(Refused, match="too large"):
        Balance(counts=range(1, 5), solve=refuse, simulate=None, sample=Sample(), seed=0)


@dataclass(frozen=True)
class Between:
    low: float
    high: float

    def rounds(self):
        yield Round([])
        return Result(Chance.bounded(self.low, self.high, value_of="game", against="any"))


@pytest.mark.parametrize(
    ("ranges", "fair", "is_settled"),
    [
        ([(0.8, 0.9), (0.52, 0.55), (0.2, 0.3)], 2, True),
        ([(0.8, 0.9), (0.49, 0.55), (0.2, 0.3)], 2, False),
        ([(0.9, 1.0), (0.6, 0.9), (0.3, 0.4)], 3, False),
    ],
)
def test_bounds_on_a_game_say_whether_they_settle_the_count(ranges, fair, is_settled):
    def solve(count):
        return Between(*ranges[count - 1])

    result = compute(
        Balance(counts=range(1, 4), solve=solve, simulate=None, sample=Sample(), seed=0)
    )
    assert (result.columns["fair_mafia"], result.details is None) == (fair, is_settled)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40), st.floats(0, 0.3), st.integers(3, 6))
def test_it_finds_the_fairest_table_though_even_ones_are_worse(chances, handicap, fewest):
    curve = {n: at - handicap * (n % 2 == 0) for n, at in enumerate(sorted(chances), fewest)}
    counts = range(fewest, fewest + len(curve))
    task = Balance(
        counts=counts,
        solve=lambda count: Known(curve[count]),
        simulate=None,
        sample=Sample(),
        seed=0,
        of=PLAYERS,
    )
    result = compute(task)
    assert abs(result.chance.win_chance - 0.5) == min(abs(at - 0.5) for at in curve.values())
    assert (result.columns["fair_players"] is None) == (max(curve.values()) < 0.5)


@given(
    st.lists(st.floats(0.5, 1, exclude_min=True), min_size=1, max_size=8),
    st.lists(st.floats(0, 1), max_size=8),
)
def test_it_finds_the_fairest_table_though_the_chance_falls_at_first(falling, rising):
    curve = dict(enumerate([*sorted(falling, reverse=True), *sorted(rising)]))
    task = Balance(
        counts=range(2 * len(curve)),
        solve=lambda count: Known(curve[count // 2]),
        simulate=None,
        sample=Sample(),
        seed=0,
        of=PLAYERS,
    )
    result = compute(task)
    assert abs(result.chance.win_chance - 0.5) == min(abs(at - 0.5) for at in curve.values())
    assert result.columns["fair_players"] is not None


def test_three_masons_are_fairest_at_a_table_well_above_the_smallest():
    """Four players win for sure, as the one who is no mason must be the mafioso."""
    keys = {"mafia": 1, "roles": ("mason",) * 3}
    chances = {n: mafia.solve(mafia.Village(players=n, **keys)).chance for n in range(4, 12)}
    assert chances[4].win_chance == 1
    fairest = min(chances, key=lambda players: chances[players].win_chance)
    assert perfectplay.balance("mafia", **keys).fair_players == fairest == 8


def test_the_table_for_three_mafia_is_the_one_that_solving_every_table_finds():
    chances = {n: mafia.solve(mafia.Village(players=n, mafia=3)).chance for n in range(7, 150)}
    fairest = min(chances, key=lambda players: abs(chances[players].win_chance - 0.5))
    assert perfectplay.balance("mafia", mafia=3).fair_players == fairest


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"mafia": 9, "cops": 1}, "game.mafia=9 needs 19 players, but .* at most 15"),
        ({"mafia": 1, "white_flag": True}, "game.mafia=1: .* at least 2"),
    ],
)
def test_a_gang_that_no_table_suits_is_refused_by_its_own_key(keys, message):
    with pytest.raises(Refused, match=message):
        perfectplay.balance("mafia", **keys)
