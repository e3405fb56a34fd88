import json
import subprocess
import sys
from functools import cache

import pytest

from perfectplay.tasks.avalon import Table, solve
from perfectplay.tasks.checkers import Rejected, verify


@cache
def stored(players):
    return solve(Table(players=players)).files["certificate"]


def certificate(players):
    return json.loads(stored(players))


def assert_rejected(contents, message):
    with pytest.raises(Rejected, match=message):
        verify(json.dumps(contents).encode())


def questions(strategy):
    for move in strategy:
        if isinstance(move, dict):
            yield move
            for answer in move.keys() - {"ask"}:
                yield from questions(move[answer])


def with_board(contents, board, strategy):
    """The board goes first, so that its flaw is found at once."""
    others = {key: value for key, value in contents["boards"].items() if key != board}
    return {**contents, "boards": {board: strategy, **others}}


def talk_boards(contents):
    return [(board, moves) for board, moves in contents["boards"].items() if any(questions(moves))]


def test_a_certificate_written_by_hand_is_accepted():
    # One evil player of three makes one claim, or two that share only him.
    boards = {"AB": ["AB"], "BC AC": ["AC", "BC"], "AB AC BC": ["AB", "AC", "BC"]}
    table = {"players": 3, "evil": 1, "quests": [2, 2, 2, 2, 2]}
    contents = {"kind": "claims", "format": 1, "table": table, "protocol": "claims"}
    assert verify(json.dumps({**contents, "boards": boards}).encode()).endswith("exactly 1/2.")


@pytest.mark.parametrize(("players", "step"), [(5, 1), (6, 1), (7, 6), (8, 6)])
def test_a_missing_board_is_rejected(players, step):
    for board in list(certificate(players)["boards"])[::-step]:
        contents = certificate(players)
        del contents["boards"][board]
        assert_rejected(contents, "is missing")


def test_a_certificate_with_no_boards_or_only_small_ones_is_rejected():
    contents = certificate(7)
    assert_rejected({**contents, "boards": {}}, "ABCD is missing")
    small = {board: moves for board, moves in contents["boards"].items() if board.count(" ") < 6}
    assert_rejected({**contents, "boards": small}, "is missing")


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (["ABC", "ABD", "ABD"], "every guess may fail if CDE are good"),
        (["ABC", "ABD"], "every guess may fail if CDE are good"),
        (["ABE", "ABC", "ABD", "CDE"], "a fourth guess"),
        (["AB", "CDE"], "too small for quest 2"),
        (["ABC", "ABD", "CCC"], "not a set of 3"),
        (["ABC", "ABD", "CDF"], "not a set of 3"),
        ([{"ask": "A", "else": []}, "ABC"], "moves follow a question"),
        ([{"ask": "A"}], "malformed"),
    ],
)
def test_a_wrong_strategy_is_rejected(strategy, message):
    assert_rejected(with_board(certificate(5), "ABC ABD CDE", strategy), message)


def test_an_answer_that_names_one_merlin_is_rejected():
    for board, strategy in talk_boards(certificate(7)):
        question = next(questions(strategy))
        views = next(key for key in question if key not in ("ask", "else"))
        question[views.replace("?", question["ask"])] = question.pop(views)
        assert_rejected(with_board(certificate(7), board, strategy), "depends on who Merlin is")


def test_a_winning_strategy_is_rejected_if_it_leaks():
    # Asking whether he is Merlin costs no quest, and gives him away.
    moves = ["ABC", "ABD", "CDE"]
    strategy = [{"ask": "A", "A?-": moves, "else": moves}]
    assert_rejected(with_board(certificate(5), "ABC ABD CDE", strategy), "A's answer depends")


def test_a_strategy_that_trusts_an_evil_player_s_answer_is_rejected():
    # If E is good he says so. But if ABC are good, he may say the same.
    strategy = [{"ask": "E", "--?": ["CDE"], "else": ["ABC", "ABD"]}]
    assert_rejected(with_board(certificate(5), "ABC ABD CDE", strategy), "may fail if ABC are good")


def test_answers_that_lead_to_each_other_s_guesses_are_rejected():
    for board, strategy in talk_boards(certificate(7)):
        *_, question = questions(strategy)
        views = next(key for key in question if key not in ("ask", "else"))
        question[views], question["else"] = question["else"], question[views]
        assert_rejected(with_board(certificate(7), board, strategy), "every guess may fail")


def test_padding_the_list_of_boards_is_rejected():
    assert_rejected(with_board(certificate(6), "CDEF", ["CDEF"]), "the same up to relabelling")
    assert_rejected(with_board(certificate(5), "ABC ABD ACD", []), "not a closed board")
    assert_rejected(with_board(certificate(5), "ABC ABC", ["ABC"]), "not a closed board")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"quests": [2, 4, 3, 4, 4]}, "too small for quest 2"),
        ({"fails": [1, 1, 1, 1, 1]}, "too small for quest 4"),
        ({"evil": 2}, "not a set of 5"),
        ({"players": 20}, "at most 15"),
        ({"rejections": 3}, "give at least 4"),
        ({"roles": ["merlin", "mordred"]}, "a Merlin who sees every evil player"),
        ({"talk": "public"}, "needs whispering"),
    ],
)
def test_a_proof_does_not_pass_for_another_table(change, message):
    contents = certificate(7)
    assert_rejected({**contents, "table": contents["table"] | change}, message)


def test_five_players_need_the_secrets_and_a_sound_design():
    contents = certificate(5)
    design = contents["design"]
    without = {key: contents[key] for key in contents.keys() - {"design", "secrets"}}
    assert_rejected({**without, "protocol": "claims"}, "board .* is missing")
    assert_rejected({**contents, "protocol": "trust"}, "not claims or one_claim")
    assert_rejected({**contents, "secrets": 2}, "too few")
    assert_rejected({**contents, "design": design | {"AB": "AAAA"}}, "never clash")
    assert_rejected({**contents, "design": design | {"AB": "ABCD"}}, "lacks a proper sequence")
    assert_rejected({**contents, "format": 2}, "reads format 1")


def test_the_checker_loads_no_solver():
    script = (
        "import sys; from perfectplay.tasks.checkers import verify; "
        "verify(sys.stdin.buffer.read()); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=stored(7), capture_output=True, check=True
    )
    loaded = set(done.stdout.decode().split())
    rules = {"roles", "rules", "game", "guesses", "oberon", "reduction", "lady"}
    rules |= {"position", "wording"}  # A position is read from the players' words.
    assert {name.split(".")[-1] for name in loaded if ".avalon." in name} == rules
    assert not [name for name in loaded if ".solver" in name or ".bounds" in name]
    assert not loaded & {"numpy", "numba"}
