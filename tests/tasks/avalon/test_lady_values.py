"""Optimal play with the Lady of the Lake: its values and bounds, and games that follow them."""

import json
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table, mediated, optimal
from perfectplay.tasks.avalon.lady_bounds import GROWN
from perfectplay.tasks.avalon.refereed import refereed
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.referee.dice import Rolling
from perfectplay.tasks.referee.tasks import Match
from perfectplay.tasks.solver.budget import Budget
from perfectplay.tasks.solver.solve import Attempt

FIVE = Table(players=5, roles=(), lady=True)
MORDRED = replace(FIVE, roles=("merlin", "mordred"))
FOUR = Table(
    players=4, evil=1, roles=MORDRED.roles, quests=(2, 3, 3, 3, 3), fails=(1,) * 5, lady=True
)


def proved(table, **budget):
    result = compute(optimal.solve(table, Budget(**budget)))
    assert "Lady of the Lake" in verify(result.files["certificate"])
    return result.chance


@pytest.mark.parametrize(
    ("players", "value"), [(5, "7/10"), pytest.param(6, "19/30", marks=pytest.mark.slow)]
)
def test_without_roles_she_has_the_value_that_a_separate_program_found(players, value):
    chance = proved(Table(players=players, roles=(), lady=True))
    assert (chance.basis, chance.fraction) == ("exact", Fraction(value))


def test_she_adds_nothing_where_merlin_sees_all_evil():
    chance = proved(Table(players=6, lady=True))
    assert (chance.basis, chance.fraction) == ("exact", Fraction(3, 4))


def test_the_least_budget_is_sure_of_the_value_without_her():
    chance = proved(Table(players=6, roles=(), lady=True), iterations=1)
    assert 1 / 3 - 1e-3 < chance.low < 19 / 30 < chance.high


def test_she_is_worth_more_to_five_players_than_a_merlin_who_misses_mordred():
    chance = proved(MORDRED, iterations=300)
    assert chance.fraction >= Fraction(7, 10) * Fraction(2, 3) > Fraction(731, 1782)
    assert chance.high == pytest.approx(2 / 3)


def test_oberon_does_less_harm_than_a_minion_but_still_some():
    chance = proved(replace(FIVE, roles=("oberon",)), iterations=300)
    assert chance.low == pytest.approx(7 / 10, abs=1e-3)
    assert chance.high < 0.84


@pytest.mark.slow
def test_an_upper_bound_for_seven_players_can_be_checked():
    assert 24 / 55 <= proved(Table(players=7, roles=(), lady=True), gap=0.02).high < 0.46


def logs_of(table, opponent, *attempts, iterations=50):
    solver = replace(mediated.equilibrium(table), attempts=attempts, iterations=iterations)
    certificate = compute(solver).files["certificate"].decode()
    referee = Match(refereed(table, optimal.Play()).venue, None, opponent, certificate).referee()
    logs = [[] for _ in range(200)]
    for seed, log in enumerate(logs):
        referee.play(referee.deal(dice := Rolling(Random(seed).random)), dice, log)
    return certificate, [(log[0], [at for at in log if at.kind == "turn"]) for log in logs]


def test_a_plan_with_shortcuts_that_is_sure_to_pass_three_quests_does_so_at_the_real_table():
    roles, quests, fails = ("merlin", "mordred"), (2, 2, 3, 3, 3), (1, 1, 1, 1, 1)
    table = Table(players=4, evil=1, roles=roles, quests=quests, fails=fails, lady=True)
    certificate, logs = logs_of(table, "random", Attempt("low", "with_shortcuts", GROWN))
    assert "trust" in certificate and "waive" in certificate
    assert Fraction(json.loads(certificate)["low"]) == pytest.approx(2 / 3, abs=1e-3)
    assert {turns[-1].phase for _, turns in logs} == {"naming"}


@pytest.mark.slow
def test_a_plan_against_an_evil_that_seats_her_keeps_its_bound_at_the_real_table():
    attempts = (Attempt("low", "seated_by_evil", GROWN),)
    solver = replace(mediated.equilibrium(FOUR), attempts=attempts, iterations=300)
    result = compute(solver)
    assert b"seat " in result.files["certificate"]
    assert "between 0.666" in verify(result.files["certificate"])
    games = refereed(FOUR, optimal.Simulate(games=4000, opponent="random"))
    played = compute(replace(games, solver=solver)).chance
    assert played.win_chance > result.chance.low - 4 * 0.5 / 4000**0.5


def test_where_that_plan_falls_back_on_guesses_it_sends_each_until_it_fails():
    attempt = Attempt("low", "seated_by_evil", GROWN)
    certificate, logs = logs_of(FOUR, "random", attempt, iterations=12)
    without = compute(mediated.equilibrium(replace(FOUR, lady=False))).chance
    assert Fraction(json.loads(certificate)["low"]) == pytest.approx(without.low, abs=0.01)
    for _, turns in logs:
        guess = set()
        for turn in turns:
            if turn.phase == "team":
                guess |= set(turn.public.seats)
            elif turn.public.word.startswith("fail"):
                guess = set()
            assert len(guess) <= 3


@pytest.mark.slow
def test_seven_players_heed_both_her_and_merlin():
    # 319/588 is the value without her.
    assert proved(Table(players=7, roles=MORDRED.roles, lady=True)).low > 319 / 588 + 0.04


def test_oberon_examines_whom_he_is_asked_to_and_gives_his_verdict_by_lot():
    quests, fails = (5, 5, 5, 5, 3), (3, 1, 3, 1, 1)
    table = Table(players=5, roles=("oberon",), quests=quests, fails=fails, lady=True)
    attempts = Attempt("low", "without_lady"), Attempt("high", "oberon_fails", GROWN)
    verdicts = Counter()
    for deal, turns in logs_of(table, "equilibrium", *attempts)[1]:
        [holder] = deal.public.seats
        for turn in turns:
            if turn.phase == "lady":
                [asked] = turn.public.seats
            elif turn.phase == "verdict":
                if holder in deal.private and deal.private[holder].word == "oberon":
                    verdicts[turn.public.word] += 1
                holder = asked
    assert verdicts.keys() == {"clear", "accuse"}
    assert abs(verdicts["clear"] - verdicts["accuse"]) < 4 * verdicts.total() ** 0.5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("roles", "end", "simpler"),
    [
        ((), "low", "without_lady"),
        (("merlin", "mordred"), "low", "without_claims"),
        (("merlin", "mordred"), "low", "with_shortcuts"),
        ((), "high", "three_fails"),
        (("oberon",), "high", "oberon_fails"),
        (("oberon",), "high", "oberon_fails_three"),
    ],
)
def test_a_simpler_game_s_strategy_keeps_its_bound_at_the_real_table(roles, end, simpler):
    table = replace(FIVE, roles=roles)
    attempts = [Attempt(end, simpler, GROWN)]
    attempts += [Attempt("low", None, GROWN)] * (end == "high")
    solver = replace(mediated.equilibrium(table), attempts=tuple(attempts), iterations=1000)
    opponent = "equilibrium" if end == "high" else "random"
    games = refereed(table, optimal.Simulate(games=400, opponent=opponent))
    bounds, played = compute(solver).chance, compute(replace(games, solver=solver)).chance
    error = 4 * 0.5 / 400**0.5
    assert bounds.low - error < played.win_chance < bounds.high + error
