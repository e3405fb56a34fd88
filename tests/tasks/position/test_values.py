"""Values, chances of being evil and best moves, against hand counts."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from perfectplay.tasks import avalon, compute, mafia
from perfectplay.tasks.avalon import answer
from perfectplay.tasks.checkers import Rejected, verify
from perfectplay.tasks.contract import Refused
from perfectplay.tasks.solver.budget import Budget
from perfectplay.tasks.solver.large import Bounds
from perfectplay.tasks.solver.waves import Attempt

LATE = """
day 1: {Oz: villager}
night 1: {Ned: doctor}
day 2: {Max: goon}
night 2: {Lou: villager}
day 3: {Kit: villager}
night 3: {Jo: villager}
day 4: {Ivy: goon}
night 4: {Hal: villager}
day 5: {Gus: villager}
claims:
  Ann: {role: cop, night 1: {Hal: innocent}, night 4: {Cy: innocent}}
"""


def moves(result):
    table = result.tables["best_moves"]
    return dict(zip(table["move"], table["chance"], strict=True))


def test_two_cop_claims_among_five_with_one_mafioso_are_a_sure_win(ask):
    result = ask("claims: {Ann: cop, Bob: cop}", players=5, mafia=1, cops=1)
    assert result.chance.fraction == 1
    assert result.tables["evil_chances"]["evil_chance"] == [0.5, 0.5, 0, 0, 0]
    assert result.columns["best_move"] == "lynch Ann or Bob, by lot"
    assert "good players told the truth" in result.columns["assumes"]


def test_three_alive_with_one_cleared_by_a_dead_cop_is_a_toss(ask):
    text = """
day 1: {Gus: goon}
night 1: {Fay: villager}
day 2: {Eve: villager}
night 2: {Dan: cop}
claims: {Dan: {role: cop, night 1: {Ann: innocent}}}
"""
    result = ask(text, players=7, mafia=2, cops=1)
    assert result.chance.fraction == Fraction(1, 2)
    assert moves(result) == {"lynch Bob": 0.5, "lynch Cy": 0.5}


@pytest.mark.parametrize(
    "keys",
    [
        {"players": 9, "mafia": 2},
        {"players": 7, "mafia": 2, "cops": 1},
        {"players": 5, "mafia": 1, "lists": (("cop",), ("doctor", "godfather"), ())},
        {"players": 5, "mafia": 2, "cops": 1, "head_start": True, "flip": "none"},
        {"players": 5, "mafia": 2, "roles": ("mason", "mason")},
        {"players": 5, "mafia": 1, "cops": 1, "start": "night", "early_claims": False},
        {"players": 5, "mafia": 1, "cops": 1, "roles": ("possessed",)},
        {"players": 7, "roles": ()},
        {"players": 6, "roles": ()},
        {"players": 5, "roles": ("merlin",)},
        {"players": 5, "roles": ("oberon",)},
    ],
    ids=str,
)
def test_the_opening_position_has_the_value_of_the_game(ask, keys):
    game = mafia.Village(**keys) if "mafia" in keys else avalon.Table(**keys)
    expected, found = (mafia if "mafia" in keys else avalon).solve(game), ask("", **keys)
    assert (found.chance.low, found.chance.high) == pytest.approx(
        (expected.chance.low, expected.chance.high)
    )
    assert "from its position with Ann, Bob" in verify(found.files["certificate"])


def test_a_night_late_in_a_large_game_is_solved_among_the_living(ask):
    # One mafioso is left among six, and the cop must live. Ann, if she is evil, leaves five seats
    # for the cop; anybody else makes her the cop, and then Cy is cleared. That is 5 deals to 4.
    result = ask(LATE, players=15, mafia=3, cops=1, doctors=1)
    chances = result.tables["evil_chances"]
    assert chances["fraction"][:6] == ["5/9", "1/9", "0", "1/9", "1/9", "1/9"]
    assert chances["is_in_game"] == [True] * 6 + [False] * 9
    assert result.chance.basis == "exact"
    assert "Ann is to check" in result.columns["best_move"]
    assert f"exactly {result.chance.fraction}," in verify(result.files["certificate"])


@pytest.mark.slow
def test_the_bounds_of_a_position_hold_its_value_and_give_a_move(ask):
    task = ask.task("claims: {Ann: cop}", players=5, mafia=2, cops=1)
    exact = compute(task).chance.win_chance
    bounds = Bounds(task.position, task.value.rules, Budget(iterations=100))
    result = compute(type(task)(task.position, bounds))
    assert exact - 0.05 < result.chance.low <= exact <= result.chance.high < exact + 0.05
    assert "lynch" in result.columns["best_move"]
    assert "between" in verify(result.files["certificate"])


@pytest.mark.slow
def test_a_position_has_one_value_whether_its_game_is_built_or_grown(ask):
    task = ask.task("claims: {Ann: cop, Bob: doctor}", players=5, mafia=2, cops=1, doctors=1)
    built, grown = compute(replace(task.value, otherwise=None)), compute(task.value.otherwise)
    assert built.chance == grown.chance
    assert f"exactly {built.chance.fraction}," in verify(grown.files["certificate"])


def test_a_move_that_depends_on_private_claims_is_given_for_each_case(ask):
    result = ask("", players=3, mafia=1, cops=1)
    assert result.chance.fraction == Fraction(1, 2)
    assert "If Ann claims to be a cop" in result.details
    assert "their names may be swapped: Ann, Bob and Cy" in result.details


def test_four_players_with_one_mafioso_do_best_to_wait_for_a_table_of_three(ask):
    result = ask("", players=4, mafia=1, lynch="optional")
    assert (result.chance.fraction, moves(result)) == (Fraction(1, 3), {"lynch nobody": 1})


def test_a_doctor_is_held_to_the_shield_that_he_has_told_of(ask):
    text = """
day 1: {Eve: villager}
night 1: nobody
day 2: {Dan: villager}
known: {Ann: doctor, Bob: town}
claims: {Ann: {role: doctor, night 1: Bob}}
"""
    keys = {"players": 5, "mafia": 1, "doctors": 1}
    for repeat_shield, shields in (True, ["shield B", "shield C"]), (False, ["shield C"]):
        position = ask.task(text, **keys, repeat_shield=repeat_shield).position
        [deal] = position.deals()
        assert list(map(str, position.questions(deal.state)[0])) == shields


def test_a_quest_that_fails_leaves_two_guesses_among_seven_pairs_of_spies(ask):
    result = ask("quest 1: {team: [Ann, Bob], fails: 1}", players=5, roles=())
    assert result.chance.fraction == Fraction(2, 7)
    assert result.tables["evil_chances"]["fraction"] == ["4/7"] * 2 + ["2/7"] * 3


def test_two_fail_cards_give_both_spies_away(ask):
    result = ask("quest 1: {team: [Ann, Bob], fails: 2}", players=5, roles=())
    assert (result.chance.fraction, moves(result)) == (1, {"send Cy, Dan and Eve": 1})


def test_a_guess_is_cut_to_the_size_of_the_team(ask):
    result = ask("known: {Ann: evil, Bob: evil}", players=5, roles=())
    assert result.columns["best_move"].startswith("send 2 of Cy, Dan and Eve")


def test_the_lady_s_report_is_true_unless_her_holder_is_evil(ask):
    # Of the nine pairs that can fail quest 2, those without Eve must hold Dan: that leaves six.
    text = """
lady: Eve
quest 1: {team: [Ann, Bob], fails: 0}
quest 2: {team: [Ann, Bob, Cy], fails: 1, lady: {Dan: evil}}
"""
    assert ask.evil(text, players=5, roles=(), lady=True) == {
        **dict.fromkeys(["Ann", "Bob", "Cy"], "1/3"),
        **dict.fromkeys(["Dan", "Eve"], "1/2"),
    }
    before = ask(text.replace(", lady: {Dan: evil}", ""), players=5, roles=(), lady=True)
    assert before.columns["best_move"].startswith("examine")
    assert "with the Lady of the Lake" in verify(before.files["certificate"])


@pytest.mark.parametrize(
    ("roles", "low"), [((), Fraction(7, 10)), (("merlin",), Fraction(2, 3))], ids=str
)
def test_the_opening_with_the_lady_has_the_value_of_the_game_and_a_move(ask, roles, low):
    result = ask("lady: Eve", players=5, roles=roles, lady=True)
    assert result.chance.fraction == low
    assert "send" in result.columns["best_move"]
    assert f"exactly {low}," in verify(result.files["certificate"])


def test_shortcuts_prove_as_much_at_the_opening_as_in_the_whole_game(ask):
    task = ask.task("lady: Eve", players=5, roles=("merlin", "mordred"), lady=True).value
    [attempt] = (each for each in task.attempts if each.simpler == "with_shortcuts")
    task = replace(task, attempts=(attempt,), iterations=40)
    low = compute(replace(task, game=task.game.game)).chance.low
    assert low > 0
    assert compute(task).chance.low == pytest.approx(low)


@pytest.mark.slow
@pytest.mark.parametrize(("roles", "share"), [(("merlin",), 1), (("merlin", "mordred"), 0.7)])
def test_with_merlin_good_can_ignore_the_lady_or_the_roles_from_any_position(ask, roles, share):
    # A pass rules out no deal, so good keeps what it had, and evil names Merlin one time in three.
    text = "lady: Eve\nquest 1: {team: [Ann, Bob], fails: 0}"
    result = ask(text, players=5, roles=roles, lady=True)
    assert float(result.chance.low) >= share * 2 / 3 - 1e-9
    assert "send" in result.columns["best_move"]
    assert "with the Lady of the Lake" in verify(result.files["certificate"])


def test_a_plan_without_the_lady_still_says_to_use_her_when_she_is_due(ask):
    text = """
lady: Eve
quest 1: {team: [Ann, Bob], fails: 0}
quest 2: {team: [Ann, Bob, Cy], fails: 2}
"""
    task = ask.task(text, players=5, lady=True)
    unheeding = replace(task.value, attempts=(Attempt("low", "without_lady"),), otherwise=None)
    assert "examine anybody, then send" in compute(replace(task, value=unheeding)).details


def test_a_certificate_holds_its_position_and_fails_for_another(ask):
    certificate = ask("known: {Ann: town}", players=3, mafia=1).files["certificate"]
    assert "exactly 1/2, if every deal that fits" in verify(certificate)
    for old, new in ("known: {Ann: town}", ""), ("town", "cop"):
        assert old.encode() in certificate
        with pytest.raises(Rejected):
            verify(certificate.replace(old.encode(), new.encode()))


def test_the_certificate_of_a_whole_game_names_no_position():
    result = mafia.solve(mafia.Village(players=3, mafia=1, cops=1))
    assert "position" not in json.loads(result.files["certificate"])["rules"]


def test_a_proof_from_the_deal_cannot_pass_for_one_about_a_position():
    certificate = json.loads(avalon.solve(avalon.Table()).files["certificate"])
    certificate["table"]["position"] = {"name": "table.yaml", "text": "players: A, B, C, D, E"}
    with pytest.raises(Rejected, match="the key position"):
        verify(json.dumps(certificate).encode())


@pytest.mark.slow
def test_where_evil_has_too_many_lies_the_bounds_hold_the_value(ask, monkeypatch):
    text = "quest 1: {team: [Ann, Bob], fails: 1}\nquest 2: {team: [Ann, Cy, Dan], fails: 1}"
    exact = ask(text, players=5).chance
    monkeypatch.setattr(answer, "MOST_PAIRS", 100)
    bounded = ask(text, players=5)
    assert 0 < bounded.chance.low < exact.low == exact.high <= bounded.chance.high <= 2 / 3
    assert "between" in verify(bounded.files["certificate"])
    monkeypatch.setattr(answer, "MOST_PAIRS", 1)
    with pytest.raises(Refused, match="ask again after a quest has failed"):
        ask.task(text, players=5)
