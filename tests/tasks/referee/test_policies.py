"""A user's own class on either side."""

import json
import random
import re
from fractions import Fraction
from itertools import count
from math import sqrt
from pathlib import Path

import numpy as np
import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table, mediated
from perfectplay.tasks.avalon import refereed as avalon
from perfectplay.tasks.contract import OwnClass, Refused
from perfectplay.tasks.game import NOTHING, Message
from perfectplay.tasks.mafia import Village
from perfectplay.tasks.mafia.refereed import refereed
from perfectplay.tasks.referee.tasks import Exploit, Play, Simulate


def policy(choose):
    return OwnClass.of(type("Agent", (), {"choose": staticmethod(choose)}))


def from_the_manual(name):
    page = (Path(__file__).parents[3] / "docs/playing.md").read_text()
    exec(re.search(r'title="agents.py"\n(.*?)```', page, re.DOTALL)[1], defined := {})
    return OwnClass.of(defined[name])


FOLLOW_THE_COP = from_the_manual("FollowTheCop")
ANYTHING = policy(lambda view: view.moves)
SILENT = policy(lambda view: view.moves if view.kind == "move" else NOTHING)
COP = Village(players=5, mafia=1, cops=1)


def views_of(setup, side, seeds):
    views = []
    spy = policy(lambda view: views.append(view) or view.moves)
    good, evil = (spy, "random") if side == "good" else (ANYTHING, spy)
    build = refereed if isinstance(setup, Village) else avalon.refereed
    for seed in seeds:
        compute(build(setup, Play(opponent=evil), seed, good))
    return views


def test_lynching_by_lot_throws_away_what_the_cop_is_worth():
    """By lot, the town finds one mafioso among four, at the only lynch that counts."""
    result = compute(refereed(Village(players=4, mafia=1, cops=1), Exploit(), policy=ANYTHING))
    assert result.chance.fraction == Fraction(1, 4)
    assert (
        result.columns["exploitability"] == pytest.approx(result.columns["value_low"] - 1 / 4) != 0
    )
    assert result.columns["exploitability_high"] == result.columns["exploitability"]


@pytest.mark.slow  # The manual shows this number, and so tests it too.
def test_following_the_cop_is_beaten_by_a_false_claim():
    """A mafioso who claims is spared on day 1. He accuses whom he is sent to check, and kills
    the later of the other two. He loses only if the earlier one is the cop (1/2), sits after him
    and so has the last word (1/3), has checked the same player (1/2), and a lot among three follows
    that draws him.
    """
    result = compute(refereed(COP, Exploit(), policy=FOLLOW_THE_COP))
    assert result.chance.fraction == Fraction(1, 2 * 3 * 2 * 3)
    assert result.columns["exploitability"] == pytest.approx(3 / 4 - 1 / 36)


def test_following_the_cop_wins_against_silence_as_a_hand_count_says():
    """After a miss on day 1 the mafioso kills the cop, and three draw lots, or he does not. Then
    he is missed only if the cop has checked the victim, and a lot among two spares him.
    """
    later = Fraction(1, 3) * Fraction(1, 3) + Fraction(2, 3) * (1 - Fraction(1, 3) / 2)
    expected, games = Fraction(1, 4) + Fraction(3, 4) * later, 800
    result = compute(refereed(COP, Simulate(games=games, opponent="honest"), 1, FOLLOW_THE_COP))
    assert abs(result.chance.win_chance - expected) < 4 * sqrt(0.25 / games)
    best = compute(refereed(COP, Exploit(opponent=SILENT))).chance
    assert (best.fraction, best.value_of) == (expected, "game")


def test_following_the_cop_copes_with_moves_that_name_nobody():
    setup = Village(players=6, mafia=1, cops=1, vigilantes=1, lynch="optional")
    result = compute(refereed(setup, Simulate(games=40, opponent="random"), 0, FOLLOW_THE_COP))
    assert 0 < result.chance.win_chance < 1


def test_a_policy_for_evil_cannot_hold_optimal_play_below_its_value():
    chance = compute(refereed(COP, Simulate(games=300, opponent=ANYTHING))).chance
    assert chance.high > 3 / 4
    assert chance.against.endswith("Agent")


def test_good_is_told_no_card_no_kill_and_no_hint_of_who_lies():
    views = views_of(Village(players=7, mafia=2, cops=1, doctors=1), "good", range(8))
    kinds = {seen.kind for view in views for seen in view.history}
    assert kinds == {"claims", "ordered", "shown", "reports"}
    for view in views:
        claimants = [seen.seat for seen in view.history if seen.kind == "claims"]
        assert claimants == sorted(claimants)
        assert "kill" not in view.text


def test_evil_is_told_of_its_own_seats_alone():
    views = views_of(Village(players=7, mafia=2, cops=1, doctors=1), "evil", range(8))
    assert {view.kind for view in views} == {"claim", "move", "report"}
    for view in views:
        own = {seen.seat for seen in view.history if seen.message.word == "goon"}
        assert len(own) == 2
        assert {seen.seat for seen in view.history} <= {*own, None}


@pytest.mark.parametrize("side", ["good", "evil"])
def test_the_legal_moves_give_away_nothing_that_a_side_has_not_seen(side):
    setup = Village(players=5, mafia=1, lists=(("cop",), ("witch",)), flip="none")
    views, menus = views_of(setup, side, range(60)), {}
    for view in views:
        assert menus.setdefault((view.history, view.kind, view.seat), view.moves) == view.moves
    assert len(menus) < len(views)


@pytest.mark.parametrize("side", ["good", "evil"])
@pytest.mark.parametrize(
    "setup",
    [
        Village(players=6, mafia=2, cops=1, vigilantes=1, start="night", early_claims=False),
        Village(players=6, mafia=2, roles=("witch", "tracker", "hunter", "roleblocker")),
        Table(players=5, roles=("merlin", "percival", "morgana")),
    ],
    ids=["silent", "witch", "avalon"],
)
def test_each_move_has_a_text_of_its_own(setup, side):
    views = views_of(setup, side, range(4))
    assert views
    for view in views:
        assert list(view.options.values()) == list(view.moves)
        assert view.text.endswith(f"- {list(view.options)[-1]}")
        assert not set(view.text.partition("\n")[2]) & set("/*:#_=")


def test_a_move_may_be_given_as_a_language_model_would_write_it():
    def play(choose):
        return compute(refereed(COP, Play(opponent="honest"), 0, policy(choose))).details

    written = play(lambda view: f'  "{list(view.options)[-1].upper()}."\n')
    assert written == play(lambda view: view.moves[-1]) == play(lambda view: {view.moves[-1]: 0.3})


@pytest.mark.parametrize(
    "answer", [None, 3, [], "lynch Z", Message("lynch"), {"lynch A": -1}, {"lynch A": float("nan")}]
)
def test_an_answer_that_is_no_move_is_refused_with_the_moves(answer):
    with pytest.raises(Refused, match=r"Agent\.choose gave .* lynch A; lynch B"):
        compute(refereed(COP, Play(opponent="honest"), 0, policy(lambda view: answer)))


def test_weights_may_be_a_network_s_single_floats():
    softmax = policy(lambda view: dict.fromkeys(view.moves, np.float32(0.3)))
    result = compute(refereed(Village(players=3, mafia=1), Exploit(), policy=softmax))
    assert result.chance.fraction == Fraction(1, 3)


def test_a_bug_in_a_policy_is_reported_with_its_line():
    def choose(view):
        yield random.choice([])

    line = choose.__code__.co_firstlineno + 1
    where = f"Agent raised IndexError at line {line} of test_policies.py: Cannot choose"
    with pytest.raises(Refused, match=where) as caught:
        compute(refereed(COP, Play(opponent="honest"), 0, policy(choose)))
    assert isinstance(caught.value.__cause__, IndexError)


def test_a_policy_that_draws_for_itself_has_no_exact_exploitability():
    turns = count()
    fickle = policy(lambda view: view.moves[next(turns) % 2])
    with pytest.raises(Refused, match="two answers to one view"):
        compute(refereed(COP, Exploit(), policy=fickle))


@pytest.mark.parametrize(
    ("setup", "task", "good", "message"),
    [
        (COP, Play(opponent="hijack"), None, "give equilibrium, random, honest, or a class"),
        (COP, Play(), OwnClass.of(random.Random), "a method choose"),
        (Village(players=11, mafia=3, cops=1), Exploit(), ANYTHING, "take fewer players"),
        (Village(players=21, cops=1), Play(), ANYTHING, "at most 15.*policy has the limits"),
        (COP, Exploit(), None, "one class of your own"),
        (COP, Exploit(opponent=SILENT), ANYTHING, "one class of your own"),
        (Village(players=6, mafia=1, serial_killers=1), Play(opponent="equilibrium"), None, "plot"),
    ],
)
def test_bad_input_is_refused_before_any_work(setup, task, good, message):
    with pytest.raises(Refused, match=message):
        refereed(setup, task, 0, good)


def test_a_convention_is_offered_in_the_words_of_the_sheet():
    offered = []

    def choose(view):
        offered.extend(view.options if view.kind == "convention" else ())
        return view.moves[0]

    village = Village(players=4, mafia=1, vigilantes=1, start="night", early_claims=False)
    played = compute(refereed(village, Play(opponent="random"), policy=policy(choose)))
    shoots, rests = "will shoot a player drawn by lot", "will do nothing"
    assert offered == [f"a vigilante {shoots}", f"a vigilante {rests}"]
    assert f"It is agreed that a vigilante {shoots}." in played.details


@pytest.mark.parametrize(
    ("table", "against"),
    [
        (Table(players=9), "equilibrium"),
        (Table(players=9, lady=True), "random"),
        pytest.param(Table(players=10), "equilibrium", marks=pytest.mark.slow),
    ],
)
def test_where_merlin_sees_all_evil_a_policy_does_not_wait_for_the_mediator(table, against):
    result = compute(avalon.refereed(table, Simulate(games=20), policy=ANYTHING))
    assert not json.loads(result.files["certificate"]).get("mediator")
    assert result.columns["value_low"] == result.columns["value_high"] == pytest.approx(5 / 6)
    assert result.chance.against == against


def test_a_policy_meets_the_evil_of_the_whole_solution():
    played = compute(avalon.refereed(Table(players=5), Play(), policy=ANYTHING))
    solved = compute(mediated.equilibrium(Table(players=5)))
    ours, whole = (json.loads(each.files["certificate"]) for each in (played, solved))
    assert ours["evil"] == whole["evil"] != {}
    assert "at random, as" not in played.details


def test_a_transcript_says_when_random_evil_stands_in():
    played = compute(avalon.refereed(Table(players=5, lady=True), Play(), policy=ANYTHING))
    assert "Evil played at random, as" in played.details


def test_a_policy_plays_at_a_table_too_large_for_the_claim_game():
    table = Table(players=16, evil=1, quests=(2, 2, 2, 2, 2))
    result = compute(avalon.refereed(table, Simulate(games=5, opponent="random"), policy=ANYTHING))
    assert result.chance.against == "random"
