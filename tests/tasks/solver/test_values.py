"""Values against published figures, hand counts and the cheaper methods."""

from dataclasses import replace
from fractions import Fraction

import highspy
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from perfectplay.tasks import avalon, compute, mafia
from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon import mediated as mediated_avalon
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.contract import Refused
from perfectplay.tasks.mafia import Setup, Village
from perfectplay.tasks.mafia import mediated as mediated_mafia

MORDRED = ("merlin", "mordred")
FOUR_ROLES = ("merlin", "mordred", "percival", "morgana")


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def proved(result):
    """The exact value, once the independent checker has found the same."""
    assert (result.chance.basis, result.chance.value_of) == ("exact", "game")
    assert f"exactly {result.chance.fraction}" in verify(result.files["certificate"])
    return result.chance.fraction


@pytest.mark.parametrize(
    ("players", "roles", "published"),
    [
        (5, (), "3/10"),
        (5, ("merlin",), "2/3"),
        (5, MORDRED, "731/1782"),
        (5, (*MORDRED, "mordred"), "5/18"),
        (5, FOUR_ROLES, "67/120"),
        (6, (), "1/3"),
        slow(6, ("merlin",), "3/4"),
        (6, MORDRED, "6543/12464"),
        (6, (*MORDRED, "mordred"), "99/340"),
    ],
)
def test_avalon_has_the_values_of_carminati_and_others(players, roles, published):
    task = mediated_avalon.equilibrium(Table(players=players, roles=roles))
    assert proved(compute(task)) == Fraction(published)


@pytest.mark.parametrize(
    ("players", "roles", "value"), [(7, MORDRED, "319/588"), slow(6, FOUR_ROLES, "1561/2404")]
)
def test_avalon_past_the_paper_has_its_recorded_values(players, roles, value):
    assert proved(avalon.solve(Table(players=players, roles=roles))) == Fraction(value)


@pytest.mark.parametrize(
    ("players", "mafiosi", "cops", "doctors", "value"),
    [
        (3, 1, 1, 0, "1/2"),
        (3, 1, 0, 1, "1/2"),
        (3, 1, 1, 1, "1/2"),
        (3, 1, 2, 0, "1/3"),
        (5, 1, 1, 0, "3/4"),
        (5, 1, 0, 1, "7/12"),
        (5, 1, 1, 1, "1"),
        (5, 1, 2, 0, "13/15"),
        (5, 2, 1, 0, "1/3"),
        (5, 2, 0, 1, "2/9"),
        (5, 2, 1, 1, "1/2"),
        (5, 2, 2, 0, "8/21"),
        (7, 2, 1, 0, "17/30"),
        (7, 2, 0, 1, "1501/4500"),
        slow(7, 2, 1, 1, "26707/35712"),
        slow(7, 2, 2, 0, "55859/73320"),
    ],
)
def test_mafia_has_its_recorded_values(players, mafiosi, cops, doctors, value):
    village = Village(players=players, mafia=mafiosi, cops=cops, doctors=doctors)
    assert proved(mafia.solve(village)) == Fraction(value)


@pytest.mark.parametrize(
    ("players", "mafiosi", "roles", "options", "value"),
    [
        (5, 1, "vigilante", {}, "7/12"),
        (5, 2, "vigilante", {}, "2/9"),
        (5, 2, "vigilante cop", {}, "5/12"),
        (5, 1, "cop godfather", {}, "7/12"),
        (5, 2, "cop godfather", {}, "16/63"),
        (5, 1, "cop miller", {}, "25/36"),
        (5, 2, "mason mason", {}, "4/9"),
        (7, 2, "innocent_child", {}, "11/45"),
        (5, 1, "bulletproof", {}, "7/12"),
        (5, 1, "jailkeeper", {}, "5/6"),
        (5, 1, "escort", {}, "5/6"),
        (5, 1, "tracker", {}, "3/4"),
        (5, 1, "watcher", {}, "2/3"),
        (5, 2, "jailkeeper", {}, "7/18"),
        (5, 2, "cop bodyguard", {}, "1/2"),
        (7, 2, "hunter", {}, "8/25"),
        (5, 2, "cop doctor rolecop", {}, "22/45"),
        (5, 1, "", {"lists": (("cop",), ("doctor",), ())}, "3/5"),
        (6, 2, "cop", {"flip": "none"}, "1/5"),
        (6, 2, "lover_goon lover_goon", {"nightless": True}, "3/5"),
        (5, 1, "cop insane_cop naive_cop paranoid_cop", {}, "8/15"),
    ],
)
def test_further_roles_have_the_values_recorded_from_a_separate_program(
    players, mafiosi, roles, options, value
):
    village = Village(players=players, mafia=mafiosi, roles=tuple(roles.split()), **options)
    assert proved(mafia.solve(village)) == Fraction(value)


@pytest.mark.parametrize(
    ("players", "roles"),
    [(7, ()), (8, ()), (5, ("merlin", "percival")), slow(7, ("merlin",)), slow(9, ())],
)
def test_the_mediator_agrees_with_three_guesses_and_with_the_claim_game(players, roles):
    table = Table(players=players, roles=roles)
    assert (
        proved(compute(mediated_avalon.equilibrium(table))) == avalon.solve(table).chance.fraction
    )


HOUSE_RULES = {
    "start": st.sampled_from(["day", "night"]),
    "mafia_wins": st.sampled_from(["parity", "majority"]),
    "lynch": st.sampled_from(["forced", "optional"]),
    "nightless": st.sampled_from([False, False, True]),
    "white_flag": st.sampled_from([False, False, True]),
}
ROLES = {
    "cops": st.integers(0, 1),
    "doctors": st.integers(0, 1),
    "vigilantes": st.sampled_from([0, 0, 1]),
    "roleblockers": st.sampled_from([0, 0, 1]),
    "self_shield": st.booleans(),
    "repeat_shield": st.booleans(),
    "early_claims": st.booleans(),
}


def solved(**keys):
    try:
        village = Village(**keys)
        assume(not (village.nightless and village.lynch == "optional"))
        task = mediated_mafia.equilibrium(village)
    except Refused:
        assume(False)
    return village, compute(task)


@given(
    st.fixed_dictionaries({"players": st.integers(3, 8), "mafia": st.integers(1, 3), **HOUSE_RULES})
)
def test_without_roles_the_mediator_agrees_with_the_uniform_lynch(keys):
    village, result = solved(**keys)
    assert proved(result) == mafia.solve(village).chance.fraction


@settings(max_examples=60)
@given(
    st.fixed_dictionaries(
        {"players": st.integers(3, 4), "mafia": st.integers(1, 2), **HOUSE_RULES, **ROLES}
    )
)
def test_every_certificate_of_a_tiny_village_verifies(keys):
    assert 0 <= proved(solved(**keys)[1]) <= 1


@pytest.mark.parametrize(
    "keys",
    [
        {"cops": 1, "doctors": 1, "self_shield": True, "repeat_shield": False},
        {"cops": 1, "vigilantes": 1, "roleblockers": 1},
        {"doctors": 1, "lynch": "optional"},
        {"cops": 1, "doctors": 1, "start": "night", "early_claims": False, "repeat_shield": False},
    ],
)
def test_roles_help_the_town_against_two_mafia(keys):
    with_roles = proved(mafia.solve(Village(players=5, mafia=2, **keys)))
    assert (
        with_roles > mafia.solve(Village(players=5, start=keys.get("start", "day"))).chance.fraction
    )


def test_late_claims_by_hand():
    # The cop dies a third of the time, which leaves a blind lynch among three. Otherwise he has one
    # of three stories, and the mafioso tells one of five, of which two give him away as he does not
    # know who the cop is. Against the other three the town can only toss a coin.
    village = Village(players=4, mafia=1, cops=1, start="night", early_claims=False)
    with_cop = Fraction(2, 5) + Fraction(3, 5) / 2
    assert proved(mafia.solve(village)) == Fraction(1, 3) / 3 + Fraction(2, 3) * with_cop


def test_a_vigilante_by_hand():
    # The first lynch is a toss between two. After a miss the last two shoot each other, and a town
    # with nobody left has not won.
    assert proved(mafia.solve(Village(players=3, mafia=1, vigilantes=1))) == Fraction(1, 2)


@pytest.mark.parametrize(("players", "value"), [(6, "49/72"), slow(7, "109/150")])
def test_a_town_that_is_wiped_out_with_the_mafia_has_not_won(players, value):
    village = Village(players=players, mafia=2, cops=1, vigilantes=1)
    assert proved(mafia.solve(village)) == Fraction(value)


def test_a_linear_program_of_the_users_own_changes_nothing():
    highspy.Highs.resetGlobalScheduler(True)
    own = highspy.Highs()
    own.setOptionValue("threads", 2)
    own.minimize(own.addVariable(lb=1))
    assert proved(avalon.solve(Table(players=5, roles=MORDRED))) == Fraction(731, 1782)


def test_a_roleblocker_by_hand():
    # A counterclaim would lose, so the first lynch is among four. After a miss the cop is killed,
    # blocked or free, each a third of the time; if free he finds out unless his target dies.
    after_a_miss = (Fraction(1, 3) + Fraction(1, 2) + Fraction(5, 6)) / 3
    village = Village(players=5, mafia=1, cops=1, roleblockers=1)
    assert proved(mafia.solve(village)) == Fraction(1, 4) + Fraction(3, 4) * after_a_miss


@pytest.mark.parametrize(
    ("freedom", "setup"),
    [
        ({"lynch": "optional"}, {"players": 4, "cops": 1}),
        ({"self_shield": True}, {"players": 5, "doctors": 1}),
        ({"repeat_shield": True}, {"players": 5, "cops": 1, "doctors": 1, "start": "night"}),
        ({"early_claims": True}, {"players": 5, "cops": 1, "doctors": 1, "start": "night"}),
    ],
)
def test_each_freedom_helps_the_town_somewhere(freedom, setup):
    free = Village(mafia=1, **setup, **freedom)
    bound = replace(free, **{key: key == "lynch" and "forced" for key in freedom})
    assert proved(mafia.solve(free)) > proved(mafia.solve(bound))


def test_balance_takes_roles():
    columns = mafia.balance(Setup(players=5, cops=1)).columns
    assert (columns["fewer_chance"], columns["more_chance"]) == (3 / 4, 1 / 3)
    assert columns["fair_mafia"] == 2
