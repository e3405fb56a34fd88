from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import solve
from perfectplay.tasks.avalon.options import Prove
from perfectplay.tasks.avalon.rules import Table
from perfectplay.tasks.avalon.strategies import whispering
from perfectplay.tasks.avalon.strategies.whispering import claims, proof
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.contract import Refused

ELEVEN = Table(players=11, evil=5, quests=(3, 4, 4, 5, 5))


def prove(table, **task):
    return compute(claims.prove(table, Prove(**task)))


@pytest.mark.parametrize(
    ("players", "boards", "verdicts"),
    [
        (5, [1, 2, 3, 2, 1], (6, 2, 1)),
        (6, [1, 2, 4], (7, 0, 0)),
        (7, [1, 3, 9, 26, 27, 7, 2], (56, 19, 0)),
        (8, [1, 3, 10, 38, 7, 1], (51, 9, 0)),
        (9, [1, 3, 11, 45, 1], (61, 0, 0)),
        (10, [1, 4, 22, 191, 2291, 1109, 57], (3280, 395, 0)),
    ],
)
def test_the_counts_are_the_known_ones(players, boards, verdicts):
    """`test_boards` derives them by brute force, and the benchmark from nauty's genbg."""
    result = prove(Table(players=players))
    assert result.tables["levels"]["boards"] == boards
    assert tuple(result.columns[f"boards_{verdict}"] for verdict in proof.VERDICTS) == verdicts
    assert len(result.tables["boards"]["claims"]) == result.columns["boards"] == sum(boards)


@pytest.mark.parametrize(("players", "good"), [(5, 3), (6, 4), (7, 4), (8, 5), (9, 6), (10, 6)])
def test_the_theorem_holds_on_every_official_table_and_its_certificate_checks(players, good):
    result, value = solve(Table(players=players)), Fraction(good - 1, good)
    assert (result.chance.fraction, result.chance.value_of) == (value, "game")
    assert result.columns["method"] == ("one_claim" if players == 5 else "claims")
    assert verify(result.files["certificate"]).endswith(f"exactly {value}.")


@given(
    st.sampled_from([(3, 1), (5, 2), (6, 2), (7, 2), (7, 3)]),
    st.tuples(*[st.integers(0, 2)] * 5),
    st.tuples(*[st.sampled_from([1, 1, 2])] * 5),
)
def test_a_custom_table_has_either_a_good_certificate_or_an_open_board(sides, spare, fails):
    players, evil = sides
    quests = tuple(max(2, players - evil - fewer) for fewer in spare)
    result = prove(Table(players=players, evil=evil, quests=quests, fails=fails))
    if result.columns["boards_open"]:
        assert (result.chance, result.files, result.columns["proof"]) == (None, {}, "not proved")
    else:
        assert str(result.chance.fraction) in verify(result.files["certificate"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "table",
    [
        Table(players=9, evil=4, quests=(2, 3, 3, 4, 4)),
        Table(players=11, evil=4, quests=(4, 5, 5, 6, 6)),
    ],
)
def test_the_checker_accepts_proofs_for_larger_custom_tables(table):
    assert verify(prove(table).files["certificate"]).endswith(f"{table.good - 1}/{table.good}.")


def test_an_open_board_is_shown_in_letters_and_gives_no_chance():
    result = prove(Table(players=5))
    assert (result.chance, result.files) == (None, {})
    assert result.details.endswith("does not mean that evil wins. Open boards:\n  ABC ABD ABE CDE")


def test_an_open_board_leaves_the_game_s_value_bounded():
    chance = compute(whispering.Value(whispering.theorem(ELEVEN))).chance
    assert (chance.basis, chance.high) == ("bounded", 5 / 6)
    # Two guesses of four and one of five hold 21, 21 and 6 of the 462 sets of good players.
    assert 21 / 462 * 5 / 6 < chance.low <= 48 / 462 * 5 / 6


@pytest.mark.parametrize("most_claims", [2, 6])
def test_a_proof_that_is_cut_short_proves_nothing(most_claims):
    result = prove(Table(players=7), most_claims=most_claims)
    assert (result.chance, result.files) == (None, {})
    assert (result.columns["proof"], result.columns["all_boards"]) == ("unfinished", False)
    assert f"more than {most_claims} claims exist" in result.details


def test_a_limit_that_no_board_passes_cuts_nothing():
    assert prove(Table(players=7), most_claims=7) == prove(Table(players=7))


def test_eleven_players_are_settled_by_a_board_of_four_claims():
    result = prove(ELEVEN, stop_at_open=True)
    assert result.tables["levels"]["boards"] == [1, 5, 34, 496]
    assert (result.columns["proof"], result.columns["all_boards"]) == ("not proved", False)


def test_past_the_row_limit_boards_are_still_counted_and_open_ones_listed():
    whole, short = prove(Table(players=5)), prove(Table(players=5), most_rows=3)
    assert short.columns == whole.columns
    assert short.tables["boards"]["claims"] == ["ABC", "ABC ABD", "ABC ADE", "ABC ABD ABE CDE"]
    unlisted = prove(Table(players=7), most_rows=0)
    assert (unlisted.files, unlisted.columns["proof"]) == ({}, "proved")
    assert "there is no certificate" in unlisted.details


def test_the_result_does_not_depend_on_how_boards_are_cut_into_shards(monkeypatch):
    whole = prove(Table(players=8))
    monkeypatch.setattr(proof, "SHARD_SECONDS", 1e-4)
    assert prove(Table(players=8)) == whole


def test_each_finished_number_of_claims_is_reported():
    rounds, reports = claims.prove(Table(players=6), Prove()).rounds(), []
    with pytest.raises(StopIteration):
        latest = next(rounds)
        while True:
            if latest.progress:
                reports.append((latest.progress["claims_done"], latest.progress["boards"]))
            latest = rounds.send([shard.run() for shard in latest.shards])
    assert reports == [(1, 1), (2, 3), (3, 7)]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"roles": ()}, "needs a merlin"),
        ({"roles": ("merlin", "mordred")}, "no mordred"),
        ({"talk": "public"}, "needs game.talk=private"),
        ({"players": 16, "evil": 2, "quests": (3, 4, 4, 5, 5)}, "at most 15"),
        ({"players": 13, "evil": 6, "quests": (3, 4, 4, 5, 5)}, "too many boards"),
    ],
)
def test_tables_outside_the_model_are_refused(fields, message):
    with pytest.raises(Refused, match=message):
        claims.prove(Table(**fields), Prove())
