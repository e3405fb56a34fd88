from dataclasses import fields
from fractions import Fraction

import numpy as np
import pytest

from perfectplay.pipeline.config.request import read_request
from perfectplay.pipeline.plan import make_plan
from perfectplay.tasks import compute
from perfectplay.tasks.avalon.rules import Table
from perfectplay.tasks.avalon.talk import Question, optimal, read_tree, win_chance, write_tree
from perfectplay.tasks.avalon.talk.nodes import LEAF, LOTS, deals_of, to_nodes, to_tree
from perfectplay.tasks.avalon.talk.reshape import grow
from perfectplay.tasks.avalon.talk.search import Effort, Search
from perfectplay.tasks.avalon.talk.smoothed import differentiate, evaluate, new_work
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.checkers.talk_tree import MOST_ANSWERS
from perfectplay.tasks.contract import Refused

PUBLIC = Table(talk="public")
ROLES = ("merlin", "percival", "morgana", "mordred")
SEARCHED_AGAIN = (*map(str, range(5, 11)), "5-percival", "5-mordred")
RIGID = 1e12
"""So stiff an evil plays its best response."""


def kernel_value(deals, nodes):
    work = new_work(deals, nodes)
    evaluate(deals, nodes, work, 0, RIGID)
    return work.values[0].sum() / deals.total, work


@pytest.mark.parametrize(("players", "roles"), [(5, 1), (6, 1), (10, 1), (5, 4), (6, 2), (7, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_the_kernels_value_is_the_checkers(random_tree, players, roles, seed):
    table = Table(players=players, roles=ROLES[:roles])
    tree = random_tree(table, seed)
    value, _ = kernel_value(deals_of(table), to_nodes(table, tree))
    assert value == pytest.approx(win_chance(table, tree), abs=1e-9)


@pytest.mark.parametrize("roles", [1, 4])
def test_the_gradient_agrees_with_finite_differences(random_tree, roles):
    table, rng = Table(players=6, roles=ROLES[:roles]), np.random.default_rng(0)
    deals, nodes = deals_of(table), to_nodes(table, random_tree(table, seed=3))
    leaves = nodes.speakers == LEAF
    nodes.chances[~leaves] = rng.uniform(0.1, 0.9, nodes.chances[~leaves].shape)  # Off the kinks.
    direction = rng.normal(size=nodes.chances.shape)
    direction[leaves, :LOTS] -= direction[leaves, :LOTS].mean(axis=1, keepdims=True)
    value, work = kernel_value(deals, nodes)
    gradient = np.zeros_like(nodes.chances)
    differentiate(deals, nodes, work, gradient)
    moved, _ = kernel_value(deals, nodes._replace(chances=nodes.chances + 1e-7 * direction))
    slope = (gradient * direction).sum() / deals.total
    assert abs(slope) > 1e-3
    assert (moved - value) / 1e-7 == pytest.approx(slope, rel=1e-3)


def test_arrays_hold_a_tree_without_loss(ring_tree):
    assert to_tree(PUBLIC, to_nodes(PUBLIC, ring_tree)) == ring_tree


def test_talk_never_grows_past_what_a_file_may_hold():
    leaf, tree = {(7, 11, 19): Fraction(1)}, {}
    for length in range(MOST_ANSWERS):
        tree |= {"y" * length: Question(None, Fraction(1), {}), "y" * length + "n": leaf}
    nodes = to_nodes(PUBLIC, tree | {"y" * MOST_ANSWERS: leaf})
    grown = grow(deals_of(PUBLIC), nodes, 200, np.random.default_rng(0))
    assert grown.leaves > nodes.leaves
    assert max(map(len, to_tree(PUBLIC, grown))) == MOST_ANSWERS


@pytest.mark.parametrize(("players", "to_beat"), [(5, 17 / 60), (6, 0.3092), (7, 0.2095)])
def test_a_short_search_finds_a_good_tree_and_proves_its_value(players, to_beat):
    table = Table(players=players, talk="public")
    result = compute(optimal.search(table, Effort(seeds=2, rounds=2, moves=20, most_leaves=48), 0))
    assert result.chance.fraction > to_beat
    assert result.columns["leaves"] <= 48
    tree = read_tree(result.files["tree_file"].decode(), table)
    assert win_chance(table, tree) == result.chance.fraction
    assert "against any evil play" in verify(result.files["certificate"])


def test_a_short_search_with_percival_beats_all_that_merlin_could_do_alone():
    table = Table(roles=ROLES[:3], talk="public")
    result = compute(optimal.search(table, Effort(seeds=3, rounds=1, moves=15, most_leaves=48), 0))
    assert result.chance.low > compute(optimal.solve(PUBLIC)).chance.high
    assert "roles [merlin,percival,morgana]" in verify(result.files["certificate"])


def test_a_seed_reproduces_its_search_and_another_does_not():
    effort = Effort(seeds=2, rounds=1, moves=5, most_leaves=24)
    first, again, other = (compute(optimal.search(PUBLIC, effort, seed)) for seed in (1, 1, -2))
    assert first == again != other


def test_going_on_from_a_tree_reports_a_value_that_only_rises(ring_tree):
    task = Search(PUBLIC, write_tree(ring_tree), Effort(seeds=1, rounds=3, moves=10), seed=0)
    rounds, outputs, values = task.rounds(), None, []
    with pytest.raises(StopIteration) as finished:
        while True:
            round_ = rounds.send(outputs)
            values += [round_.progress["value"]] if round_.progress else []
            outputs = [shard.run() for shard in round_.shards]
    assert values == sorted(values)
    assert 17 / 60 == values[0] < values[-1] == finished.value.value.chance.win_chance


@pytest.mark.parametrize("most_leaves", [1, 2, 12])
def test_a_tree_is_cut_down_to_the_leaves_allowed(ring_tree, most_leaves):
    effort = Effort(seeds=1, rounds=1, moves=5, most_leaves=most_leaves)
    result = compute(Search(PUBLIC, write_tree(ring_tree), effort, seed=0))
    assert result.columns["leaves"] <= most_leaves
    assert result.chance.win_chance > 0.19


def test_a_search_that_cannot_be_run_is_refused():
    with pytest.raises(Refused, match=r"task.seeds=0"):
        Effort(seeds=0)
    with pytest.raises(Refused, match=r"task.most_leaves=9000: .* at most 4,761"):
        optimal.search(Table(players=10, talk="public"), Effort(most_leaves=9000), 0)
    with pytest.raises(Refused, match=r"give game.talk=public"):
        optimal.search(Table(), Effort(), 0)


def saved_searches():
    for point in make_plan(read_request(["experiment=public_talk_search"]).spec).table.to_pylist():
        table = Table(players=point["players"], roles=tuple(point["roles"]), talk="public")
        effort = Effort(**{key.name: point[key.name] for key in fields(Effort)})
        yield pytest.param(table, effort, id="-".join([str(table.players), *table.roles[1:]]))


def test_the_saved_experiment_has_a_search_for_each_shipped_tree():
    shipped = {file.stem for file in optimal.SHIPPED.iterdir()}
    assert {search.id for search in saved_searches()} == shipped


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "effort"), [s for s in saved_searches() if s.id in SEARCHED_AGAIN]
)
def test_the_saved_experiment_finds_the_shipped_tree(table, effort):
    result = compute(optimal.search(table, effort, seed=0))
    assert result.files["tree_file"].decode() == optimal.best_known(table)
