"""The checker's value against the five-quest game, the referee, and figures known beforehand."""

from collections import defaultdict
from fractions import Fraction
from itertools import permutations, product
from math import sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perfectplay.tasks.avalon.matches import send_guesses
from perfectplay.tasks.avalon.roles import ROLES
from perfectplay.tasks.avalon.rules import Table, good_seats, members, seen_by
from perfectplay.tasks.avalon.talk import Question, best_known, read_tree, silent, win_chance
from perfectplay.tasks.avalon.talk.certificate import certify
from perfectplay.tasks.avalon.talk.match import TreeMatch
from perfectplay.tasks.avalon.talk.notation import write_tree
from perfectplay.tasks.checkers import talk_tree as checker
from perfectplay.tasks.contract import Refused

TABLES = [
    Table(players=5),
    Table(players=6),
    Table(players=7),
    Table(players=6, evil=1, quests=(4, 2, 5, 3, 3)),
    Table(players=5, roles=("merlin", "percival")),
    Table(players=5, roles=("merlin", "percival", "morgana", "oberon")),
    Table(players=5, roles=("merlin", "mordred", "mordred")),
    Table(players=5, roles=("merlin", "percival", "mordred", "morgana")),
]


def passes_three_quests(table, guesses, good):
    """Whether good does so whichever of the five quests evil wants to fail."""
    for wishes in product([True, False], repeat=5):
        agenda, passed, results = send_guesses(table, guesses), None, []
        while max(results.count(True), results.count(False)) < 3:
            quest, team = len(results), agenda.send(passed).team
            passed = not wishes[quest] or (team & ~good).bit_count() < table.fails[quest]
            results.append(passed)
        if results.count(False) == 3:
            return False
    return True


def evil_plans(tree, good, answers=""):
    """Every way to fix evil's answers, as the leaves that can then be reached."""
    node = tree[answers]
    if not isinstance(node, Question):
        return [[answers]]
    yes, no = (evil_plans(tree, good, answers + answer) for answer in "yn")
    if node.speaker is not None and not good >> node.speaker & 1:
        return yes + no
    return [a + b for a, b in product(yes, no)]


def chance_of(tree, answers, deal):
    chance = Fraction(1)
    for turn, answer in enumerate(answers):
        node = tree[answers[:turn]]
        if node.speaker is None or good_seats(deal) >> node.speaker & 1:
            yes, card = node.servant, node.speaker is not None and deal[node.speaker]
            if card == "merlin":
                yes = node.merlin[2 ** len(deal) - 1 - seen_by(node.speaker, deal)]
            elif card == "percival":
                yes = node.percival[seen_by(node.speaker, deal)]
            chance *= yes if answer == "y" else 1 - yes
    return chance


def by_brute_force(table, tree):
    """Evil tries every plan of answers, of fail cards, and of whom to name after each lottery."""
    total, shuffles, by_evil_cards = 0, set(permutations(table.cards)), defaultdict(list)
    for deal in shuffles:
        by_evil_cards[tuple(ROLES[card].is_evil and card for card in deal)].append(deal)
    for deals in by_evil_cards.values():
        wins, good = defaultdict(Fraction), good_seats(deals[0])
        for answers, lottery in tree.items():
            for guesses in [] if isinstance(lottery, Question) else lottery:
                if passes_three_quests(table, guesses, good):
                    chances = {deal: chance_of(tree, answers, deal) for deal in deals}
                    misses = (
                        sum(chances[deal] for deal in deals if deal[named] != "merlin")
                        for named in members(good)
                    )
                    wins[answers] += lottery[guesses] * min(misses)
        total += min(sum(wins[leaf] for leaf in plan) for plan in evil_plans(tree, good))
    return total / Fraction(len(shuffles))


@pytest.mark.parametrize("table", TABLES, ids=lambda table: "_".join(table.cards))
@settings(max_examples=5)
@given(seed=st.integers(0, 10**6))
def test_the_value_is_that_of_the_five_quest_game(table, random_tree, seed):
    tree = random_tree(table, seed)
    checked = checker.value(table, certify(table, tree)["tree"])
    assert win_chance(table, tree) == checked == by_brute_force(table, tree)


@pytest.mark.parametrize(("players", "chance"), [(5, "1/5"), (6, "1/4"), (7, "27/140")])
def test_a_silent_merlin_wins_the_resistances_chance_unless_he_is_guessed(players, chance):
    table = Table(players=players)
    assert win_chance(table, silent(table)) == Fraction(chance)


def test_the_ring_wins_seventeen_games_in_sixty(ring_tree):
    assert win_chance(Table(), ring_tree) == by_brute_force(Table(), ring_tree) == Fraction(17, 60)


def test_a_merlin_who_speaks_out_is_always_named():
    text = "start: ask A servant=0 merlin=1\ny: guess ABC ABD ABE\nn: guess ABC ABD ABE"
    # Evil names A after a yes, and else one of the other two: 3 good sets, each won 1 time in 3.
    assert win_chance(Table(), read_tree(text, Table())) == Fraction(3, 10) * Fraction(1, 3)


def test_a_percival_who_owns_up_is_trusted_and_leaves_two_suspects():
    table = Table(roles=("merlin", "percival"))
    text = "start: ask A servant=0 percival=1\ny: guess ABC ABD ABE\nn: guess BCD BCE BDE"
    # An evil A says yes. A good one is Percival 1 time in 3, in 3 good sets that are then guessed.
    assert win_chance(table, read_tree(text, table)) == Fraction(3, 10) / 3 / 2


def assert_plays_as(chance, match, games):
    wins = match.wins(stream=1, first=0, count=games)
    assert abs(wins / games - chance) < 3.5 * sqrt(chance * (1 - chance) / games)


@pytest.mark.parametrize("players", [5, 6, 7])
def test_the_shipped_trees_win_their_value_through_the_referee(players):
    table = Table(players=players, talk="public")
    text = best_known(table)
    assert_plays_as(
        win_chance(table, read_tree(text, table)), TreeMatch(table, text, "best"), 4_000
    )


@pytest.mark.parametrize("roles", [("percival",), ("percival", "mordred", "morgana")])
def test_percivals_trees_win_their_value_through_the_referee(roles):
    table = Table(roles=("merlin", *roles), talk="public")
    text = best_known(table)
    assert_plays_as(
        win_chance(table, read_tree(text, table)), TreeMatch(table, text, "best"), 3_000
    )


def test_a_tree_with_coins_wins_its_value_through_the_referee(random_tree):
    table = Table(talk="public")
    trees = (random_tree(table, seed) for seed in range(100))
    tree = next(tree for tree in trees if tree[""].speaker is None and 0 < tree[""].servant < 1)
    assert_plays_as(win_chance(table, tree), TreeMatch(table, write_tree(tree), "best"), 3_000)


@pytest.mark.parametrize("opponent", ["mimic", "random"])
def test_weaker_evil_does_no_better_than_the_best_response(ring_tree, opponent):
    games = 2_000
    wins = TreeMatch(Table(talk="public"), write_tree(ring_tree), opponent).wins(1, 0, games)
    assert wins / games > 17 / 60 - 3.5 * sqrt(0.25 / games)


@pytest.mark.slow
@pytest.mark.parametrize("players", range(5, 11))
def test_many_games_agree_with_each_shipped_value(players):
    table = Table(players=players, talk="public")
    text = best_known(table)
    assert_plays_as(
        win_chance(table, read_tree(text, table)), TreeMatch(table, text, "best"), 100_000
    )


@pytest.mark.parametrize(
    "tree",
    [
        silent(Table(players=6)),
        {"": {(7, 11, 19): Fraction(1, 2)}},
        {"": Question(None, Fraction(2), {}), "y": silent(Table())[""], "n": silent(Table())[""]},
    ],
)
def test_what_is_no_strategy_for_the_table_has_no_value(tree):
    with pytest.raises(Refused, match="answers ''"):
        win_chance(Table(), tree)
