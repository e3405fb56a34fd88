"""The kernels against brute force that follows the model word for word."""

from functools import cache
from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import solve_board
from perfectplay.tasks.avalon.guesses import guess_sizes_in_turn
from perfectplay.tasks.avalon.options import Prove
from perfectplay.tasks.avalon.rules import Table, from_letters, members, teams
from perfectplay.tasks.avalon.strategies.whispering import boards, claims, solver, worlds
from perfectplay.tasks.contract import Refused


def every_world(board, true):
    """Each world as the claimant of each claim, with None for Merlin."""
    choices = [[None] if claim == true else members(claim & ~true) for claim in board]
    for claimants in product(*choices):
        pairs = combinations(zip(board, claimants, strict=True), 2)
        if not any(a == b and one & other & true for (one, a), (other, b) in pairs):
            yield claimants


def is_closed(board):
    return all(any(every_world(board, true)) for true in board)


def shape(board, players):
    rows = [[claim >> seat & 1 for seat in range(players)] for claim in board]
    return min(tuple(sorted(zip(*order, strict=True))) for order in permutations(rows))


def can_win(board, players, sizes):
    """Plain minimax over every question and every team, with views linked one Merlin at a time."""

    def classes(player, left):
        found = []
        for true, claimants in (world for world in left if world[0] >> player & 1):
            his = [who for claim, who in zip(board, claimants, strict=True) if claim >> player & 1]
            views = {tuple(m if who is None else who for who in his) for m in members(true)}
            group = {(true, claimants)}
            for other in [other for other in found if other[0] & views]:
                found.remove(other)
                views, group = views | other[0], group | other[1]
            found.append((views, group))
        return [group for _, group in found]

    @cache
    def wins(left, made):
        if not left or made == 3:
            return not left
        guesses = teams(2**players - 1, sizes[made])
        after = {frozenset(world for world in left if guess & ~world[0]) for guess in guesses}
        if any(wins(rest, made + 1) for rest in after):
            return True
        for player in range(players):
            lying = frozenset(world for world in left if not world[0] >> player & 1)
            groups = classes(player, left)
            if len(groups) > 1 and all(wins(lying | group, made) for group in groups):
                return True
        return False

    return wins(frozenset((t, world) for t in board for world in every_world(board, t)), 0)


@cache
def solved(table, **task):
    rows = compute(claims.prove(table, Prove(**task))).tables["boards"]
    listed = [tuple(map(from_letters, claims.split())) for claims in rows["claims"]]
    return dict(zip(listed, rows["verdict"], strict=True))


@pytest.mark.parametrize(
    ("players", "most_claims"), [(5, None), (6, None), (7, None), (8, None), (9, None), (10, 4)]
)
def test_the_boards_are_those_that_brute_force_finds(players, most_claims):
    table = Table(players=players)
    level, expected = {(): ()}, []
    while level and len(next(iter(level.values()))) != most_claims:
        larger = (
            (*board, claim)
            for board in level.values()
            for claim in teams(table.everyone, table.good)
            if claim not in board
        )
        level = {shape(board, players): board for board in larger if is_closed(board)}
        expected += level
    found = [shape(board, players) for board in solved(table, most_claims=most_claims)]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize(
    ("table", "most_claims"),
    [
        (Table(players=5), None),
        (Table(players=7), 5),
        (Table(players=7, quests=(4, 4, 4, 5, 4)), 4),
        (Table(players=7, quests=(4, 3, 3, 4, 3)), 4),
        (Table(players=8, quests=(5, 5, 5, 6, 5)), 4),
    ],
)
def test_a_board_is_open_just_if_plain_minimax_cannot_win_it(table, most_claims):
    sizes = guess_sizes_in_turn(table)
    for board, verdict in solved(table, most_claims=most_claims).items():
        assert (verdict != "open") == can_win(board, table.players, sizes)


@given(st.lists(st.sampled_from(teams(2**7 - 1, 4)), min_size=1, max_size=6, unique=True))
def test_the_kernel_and_its_plain_twin_find_every_world(board):
    expected = [len(list(every_world(board, true))) for true in board]
    found = [worlds.true_claim(world) for world in worlds.worlds_of(np.array(board))]
    assert [found.count(true) for true in range(len(board))] == expected
    assert [len(list(boards.worlds(tuple(board), true))) for true in board] == expected
    assert solver.is_closed(board) == all(expected)


@given(st.permutations(range(7)), st.randoms(use_true_random=False))
def test_a_verdict_does_not_depend_on_labels_or_order(seating, dice):
    table = Table(players=7, quests=(4, 4, 4, 5, 4))
    board, verdict = dice.choice(list(solved(table).items()))
    moved = [sum(1 << seating[seat] for seat in members(claim)) for claim in board]
    dice.shuffle(moved)
    assert solver.solve(tuple(moved), 7, (4, 4, 4))[0] == verdict


def test_a_small_table_has_the_same_proof_compiled_as_interpreted(monkeypatch):
    proof = claims.prove(Table(players=7), Prove())
    interpreted = compute(proof).files["certificate"]
    monkeypatch.setattr(solver, "MOST_INTERPRETED_PLAYERS", 0)
    assert compute(proof).files["certificate"] == interpreted


def test_the_post_s_hardest_board_is_won_by_public_talk():
    verdict, moves = solve_board(Table(players=7), "ABCD BCDE CDEF CEFG AEFG ABFG ABDG")
    assert (verdict, moves[0], moves[1]["ask"]) == ("talk", "ABD", "B")


@pytest.mark.parametrize(
    "typed", ["abc abd", " ABD,  cba ", "{ABC; ABD}", "ABC\nABD\n", ("abc", "ABD")]
)
def test_a_board_may_be_typed_loosely(typed):
    assert boards.words(boards.read_board(Table(), typed)) == "ABC ABD"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "at least one claim"),
        ("ABCD CEFG", "ABCD should name 3"),
        ("ABG", "G is not a player; with game.players=5"),
        ("AAB", "3 different players"),
        ("ABC CBA", "ABC is there twice"),
        ("ABC ABD ACD BCD", "evil cannot bring this board about"),
    ],
)
def test_a_bad_board_is_refused_with_the_cause(typed, message):
    with pytest.raises(Refused, match=message):
        boards.read_board(Table(), typed)
