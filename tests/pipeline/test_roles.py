"""Roles as players type them on the command line."""

from fractions import Fraction
from pathlib import Path

import pytest

from perfectplay.analysis import open_sweep

SMALL = "game.players=4 game.mafia=1"


@pytest.fixture
def run(user):
    def run(words):
        ended = user.call("run", "tracking=none", "cluster=inline", *words.split())
        assert ended.status == 0, ended.err
        [row] = open_sweep().table.to_pylist()
        return row, "; 0 shards computed" in ended.err

    return run


@pytest.mark.parametrize(
    ("plain", "typed"),
    [
        (
            f"{SMALL} game.cops=1 game.start=night",
            f"{SMALL} game=werewolf game.roles=[seer] game.start=Night",
        ),
        (
            f"{SMALL} game.cops=1 game.roles=[miller,godfather]",
            f"{SMALL} game.roles=[Godfather,villager,LYCAN,Cop]",
        ),
        (
            f"{SMALL} game.roles=[one_shot_macho_cop]",
            f"{SMALL} game.roles=[Macho-1-shot-Sheriff,werewolf]",
        ),
        (
            f"{SMALL} game.cops=1 game.lists=[[doctor],[]]",
            f"{SMALL} game.lists=[[seer,townie],[healer,detective]]",
        ),
        (
            f"{SMALL} game.peaceful_nights=[1,2]",
            f"{SMALL} game.peaceful_nights=[2,1,2]",
        ),
        (
            "game=avalon game.roles=[merlin,mordred]",
            "game=avalon game.roles=[servant,Mordred,assassin,Merlin,servant]",
        ),
        ("game=avalon game.roles=[]", "game=avalon game.roles=[minion,servant]"),
        ("game.players=15", "game.players=15 game.roleblockers=1"),
    ],
)
def test_another_way_to_write_a_game_is_answered_from_the_cache(run, plain, typed):
    (first, was_cached), (second, is_cached) = run(plain), run(typed)
    assert (was_cached, is_cached) == (False, True)
    assert (first["fraction"], first.get("certificate")) == (
        second["fraction"],
        second.get("certificate"),
    )


def test_balance_takes_a_list_of_roles(run):
    row, _ = run("task=balance game.players=5 game.roles=[seer,godfather]")
    # Both are recorded from a separate program.
    assert (row["fewer_chance"], row["more_chance"]) == (7 / 12, 16 / 63)
    assert row["fair_mafia"] == 1


def test_a_role_of_ones_own_is_solved_and_verified_without_its_file(user, run):
    user.write(
        "mine.yaml",
        """
        game:
          players: 5
          mafia: 1
          define:
            - {name: oracle, ability: check, vests: 1}
          roles: [Oracle]
        """,
    )
    row, _ = run("experiment=mine.yaml")
    Path("mine.yaml").unlink()
    # The first lynch is among four. After a miss the oracle has three suspects. If one of them dies
    # he knows the mafioso unless he checked the victim; if his vest is hit, only if he found him.
    after_a_miss = Fraction(2, 3) * Fraction(5, 6) + Fraction(1, 3) * Fraction(2, 3)
    assert Fraction(row["fraction"]) == Fraction(1, 4) + Fraction(3, 4) * after_a_miss
    ended = user.call("verify", row["certificate"])
    assert "roles=[oracle], define=[{name:oracle,ability:check,vests:1}]" in ended.out
    assert (ended.status, "exactly 5/6" in ended.out) == (0, True)


def test_a_role_of_ones_own_with_a_known_roles_parts_has_its_value(run):
    parts = "game.define=[{name:drunk,ability:check,sanity:naive,card:cop}]"
    own, _ = run(f"{SMALL} game.start=night {parts} game.roles=[cop,one_shot_drunk]")
    known, _ = run(f"{SMALL} game.start=night game.roles=[cop,one_shot_naive_cop]")
    assert own["fraction"] == known["fraction"]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("game.roles=[werewolf,werewolf,werewolf]", "name 3 of the mafia"),
        (f"{SMALL} game.lists=[[],[cop,villager,villager,villager]]", "and 4 others"),
        ("game.roles=[cops]", "did you mean cop?"),
        ("game.roles=[one_shot_mason]", "no night ability to limit"),
        ("game.roles=[odd_night_even_night_cop]", "two modifiers of one kind"),
        ("game.roles=[lover_cop]", "a lover needs another"),
        ("game.mafia_wins=wipe_out", "the town has no role"),
        ("game.cops=1000000", "too few seats"),
        ("game.players=1e7 game.cops=1000000", "at most 15 players"),
        ("game.players=1e7 game.cops=1000000 task=balance", "at most 15 players"),
        (f"game.lists=[{','.join(['[cop]'] * 101)}]", "at most 100"),
        ("game.peaceful_nights=[0]", "count from 1"),
        ("game.define=[{name:seer}]", "is taken"),
        ("game.define=[{name:x,side:mafia,ability:shield}]", "would not shield"),
        ("game.define=[{name:x,side:mafia,card:goon}]", "mistaken about its card"),
        ("game.define=[{name:x,ability:shield,card:cop}]", "cannot take himself for cop"),
        ("game=avalon game.roles=[merlin,assassin,minion,mordred]", "do not fit"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(user, words, reason):
    ended = user.call("run", "tracking=none", *words.split())
    assert (ended.status, reason in ended.err) == (2, True), ended.err


@pytest.mark.parametrize(
    ("words", "same"),
    [
        ("game.peaceful_nights=[1000000000000]", ""),
        (f"game.lists=[{','.join(['[cop]', '[]'] * 50)}]", "game.lists=[[cop],[]]"),
    ],
    ids=["a night that never comes", "a hundred lists"],
)
def test_large_input_to_a_small_game_is_solved(run, words, same):
    table = "game.players=5 game.mafia=1"
    assert run(f"{table} {words}")[0]["fraction"] == run(f"{table} {same}")[0]["fraction"]


def test_a_value_with_a_possessed_says_that_the_town_is_not_outvoted(run):
    assert "outvote" in run(f"{SMALL} game.roles=[madman]")[0]["assumes"]
