"""A checker refuses what it does not implement, and accepts what the solver writes."""

import json

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from perfectplay.tasks import avalon, mafia
from perfectplay.tasks.checkers import Rejected, verify
from perfectplay.tasks.contract import Refused
from perfectplay.tasks.mafia.rules import Mafia

SOLVED = {
    "mafia": lambda: mafia.solve(mafia.Village(players=5, mafia=2, cops=1, nightless=True)),
    "avalon": lambda: avalon.solve(avalon.Table(roles=("merlin", "mordred"))),
    "claims": lambda: avalon.solve(avalon.Table(players=6)),
    "talk": lambda: avalon.solve(avalon.Table(talk="public")),
}


@pytest.fixture(scope="module", params=SOLVED)
def text(request):
    return SOLVED[request.param]().files["certificate"]


def setup_in(certificate):
    return certificate.get("rules") or certificate["table"]


def rejection(certificate):
    with pytest.raises(Rejected) as raised:
        verify(json.dumps(certificate).encode())
    return str(raised.value)


def test_a_proof_about_a_built_in_game_is_not_taken_for_one_about_the_game_given():
    with pytest.raises(Rejected, match="a built-in game, and not the one given"):
        verify(SOLVED["claims"]().files["certificate"], Mafia(mafia.Village()))


def test_an_unknown_key_is_refused(text):
    assert "excalibur" in rejection(json.loads(text) | {"excalibur": True})
    setup_in(certificate := json.loads(text))["excalibur"] = True
    assert "excalibur" in rejection(certificate)


@pytest.mark.parametrize("kind", ["avalon", "talk", "claims"])
def test_the_lady_is_never_passed_over(kind):
    """Only claims prove as much with her, since they win all that naming Merlin leaves."""
    setup_in(certificate := json.loads(SOLVED[kind]().files["certificate"]))["lady"] = True
    if kind == "claims":
        assert "the Lady of the Lake used at random" in verify(json.dumps(certificate).encode())
    else:
        rejection(certificate)


def test_an_unknown_role_is_refused(text):
    setup_in(certificate := json.loads(text))["roles"] = ["merlin", "lancelot"]
    assert "role" in rejection(certificate)


def test_no_value_may_have_another_type(text):
    for key, value in setup_in(json.loads(text)).items():
        if isinstance(value, int):
            setup_in(certificate := json.loads(text))[key] = (
                "false" if value is True else str(value)
            )
            assert key in rejection(certificate)


def test_a_key_cannot_be_given_twice(text):
    with pytest.raises(Rejected, match="kind twice"):
        verify(b'{"kind": "talk", ' + text[1:])


def test_a_mediator_proves_nothing_about_public_talk():
    certificate = json.loads(SOLVED["avalon"]().files["certificate"])
    certificate["rules"]["talk"] = "public"
    assert "private messages" in rejection(certificate)


@settings(max_examples=25)
@example([1, 3, 1, 1, 3], [1, 2, 1, 1, 1], 4, ("merlin", "percival", "mordred"))
@given(
    st.lists(st.integers(1, 3), min_size=5, max_size=5),
    st.lists(st.sampled_from([1, 1, 1, 2]), min_size=5, max_size=5),
    st.integers(3, 4),
    st.sampled_from([("merlin",), ("merlin", "mordred"), ("merlin", "percival", "mordred")]),
)
def test_every_certificate_of_a_small_avalon_verifies(quests, fails, players, roles):
    try:
        table = avalon.Table(players=players, evil=1, quests=quests, fails=fails, roles=roles)
    except Refused:
        assume(False)
    result = avalon.solve(table)
    assert f"exactly {result.chance.fraction}" in verify(result.files["certificate"])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"start": "night", "early_claims": False}, "no agreed convention"),
        ({"mafia_wins": "majority"}, "half of the table"),
    ],
)
def test_the_row_and_the_checker_say_what_a_value_rests_on(keys, words):
    result = mafia.solve(mafia.Village(players=4, mafia=1, cops=1, **keys))
    assert words in result.columns["assumes"]
    assert words in verify(result.files["certificate"])


def test_a_game_without_roles_rests_on_the_same_at_half_of_the_table():
    assert "half" in mafia.solve(mafia.Village(mafia_wins="majority")).columns["assumes"]
