from collections import Counter
from dataclasses import dataclass
from math import comb, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from perfectplay.tasks import compute
from perfectplay.tasks.contract import Refused
from perfectplay.tasks.sampling import Sample, Simulation, interval


@dataclass(frozen=True)
class Coin:
    kind = "test_coin"
    version = 1
    name: int = 0
    seconds: float = 1e-6

    def seconds_per_game(self):
        return self.seconds

    def wins(self, stream, first, count):
        return (np.random.default_rng(stream).random(first + count)[first:] < 0.5).sum()


def simulation(coin=None, seed=0, **sample):
    return Simulation(
        sampler=coin or Coin(), sample=Sample(**sample), seed=seed, value_of="game", against="any"
    )


def blocks(games, seconds=1e-6):
    return next(simulation(Coin(seconds=seconds), games=games).rounds()).shards


def scripted(task, wins_by_round):
    """The result if round after round brings these wins; else the games of the next round."""
    rounds = task.rounds()
    try:
        shards = next(rounds).shards
        for wins in wins_by_round:
            shards = rounds.send([wins]).shards
    except StopIteration as finished:
        return finished.value
    return sum(block.count for block in shards)


@given(st.integers(1, 10**8), st.sampled_from([1e-9, 1e-6, 1e-4]))
def test_blocks_hold_each_game_once(games, seconds):
    cut = blocks(games, seconds)
    assert [block.first for block in cut] == [0, *np.cumsum([block.count for block in cut[:-1]])]
    assert cut[-1].first + cut[-1].count == games


@given(st.integers(1, 10**8), st.integers(0, 10**8))
def test_a_top_up_reuses_all_but_the_last_block(games, more):
    before = blocks(games)[:-1]
    assert blocks(games + more)[: len(before)] == before


@pytest.mark.parametrize("games", [10_000, 300_000, 10**6, 2 * 10**7])
def test_a_top_up_from_a_round_count_repeats_nothing(games):
    assert set(blocks(games)) < set(blocks(games + 12_345))


def test_a_precision_target_plays_the_games_of_a_plain_simulation():
    precise = compute(simulation(half_width=0.004)).columns
    assert compute(simulation(games=precise["games"])).columns == precise


@pytest.mark.parametrize(("wins", "games"), [(1, 10), (7, 20), (199, 200)])
def test_each_end_of_an_interval_leaves_a_tail_of_half_the_error(wins, games):
    def chance_of(counts, chance):
        return sum(comb(games, k) * chance**k * (1 - chance) ** (games - k) for k in counts)

    low, high = interval(wins, games)
    assert chance_of(range(wins, games + 1), low) == pytest.approx(0.025, abs=1e-8)
    assert chance_of(range(wins + 1), high) == pytest.approx(0.025, abs=1e-8)


@pytest.mark.parametrize("half_width", [0.2, 0.08, 0.04])
def test_the_interval_keeps_its_coverage_under_the_stopping_rule(half_width):
    """Sums over every course of the simulation, for a fine grid of true chances."""
    task, truths = simulation(half_width=half_width), np.linspace(0, 1, 401)
    covered, ended, stops = np.zeros_like(truths), np.zeros_like(truths), Counter()
    going = {0: ([], np.ones_like(truths))}  # By total wins: one way there, and its chance.
    while going:
        games = scripted(task, next(iter(going.values()))[0])
        outcomes = binom.pmf(np.arange(games + 1)[:, None], games, truths)
        reached = np.zeros((max(going) + games + 1, len(truths)))
        ways = {}
        for wins, (way, chances) in going.items():
            reached[wins : wins + games + 1] += chances * outcomes
            ways |= {wins + more: [*way, more] for more in range(games + 1)}
        going = {}
        for wins, way in ways.items():
            if isinstance(result := scripted(task, way), int):
                going[wins] = way, reached[wins]
                continue
            low, high = result.chance.low, result.chance.high
            assert high - low <= 2 * half_width
            covered += reached[wins] * ((low <= truths) & (truths <= high))
            ended += reached[wins]
            stops[result.columns["games"]] += 1
    assert ended == pytest.approx(1)
    assert covered.min() >= 0.95
    assert len(stops) > 1 or half_width > 0.1


@given(st.floats(-7, -0.302))
def test_the_target_is_met_even_at_one_half(exponent):
    task, way, played = simulation(Coin(seconds=1e-15), half_width=10**exponent), [], 0
    while isinstance(result := scripted(task, way), int):
        played += result
        way.append(played // 2 - sum(way))
    assert result.chance.high - result.chance.low <= 2 * 10**exponent


def test_a_lopsided_game_stops_early():
    task = simulation(half_width=0.001)
    assert scripted(task, [0] * 5).columns["games"] < 10_000


@pytest.mark.parametrize("varied", ["name", "seed"])
def test_points_and_seeds_are_independent(varied):
    """Shared streams would give equal counts, and related ones too small a spread."""
    tasks = (
        simulation(Coin(name=each), games=400)
        if varied == "name"
        else simulation(None, each, games=400)
        for each in range(500)
    )
    scores = (np.array([compute(task).columns["wins"] for task in tasks]) - 200) / 10
    assert scores.var() == pytest.approx(1, abs=4 * sqrt(2 / 500))
    assert abs((scores[1:] * scores[:-1]).mean()) < 4 / sqrt(500)


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        ({"games": 0}, "task.games=0"),
        ({"games": 10, "half_width": 0.1}, "only one"),
        ({"half_width": 0.5}, "task.half_width=0.5"),
        ({"half_width": float("nan")}, "task.half_width=nan"),
        ({"games": 10**30}, "at most 1e\\+12 games"),
        ({"half_width": 1e-8}, "may need"),
    ],
)
def test_a_sample_that_cannot_be_played_is_refused(sample, message):
    with pytest.raises(Refused, match=message):
        simulation(**sample)
