import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perfectplay.tasks import avalon, mafia
from perfectplay.tasks.checkers import Rejected, verify


@pytest.fixture(scope="module")
def text():
    return avalon.solve(avalon.Table(players=5, roles=("merlin", "mordred"))).files["certificate"]


def check(certificate):
    return verify(json.dumps(certificate).encode())


def playbook(certificate):
    """The one for the component that decides the value."""
    return certificate["scenes"][""]["mediator"][0]


def first_plan(certificate):
    plans = playbook(certificate)["plans"]
    return max((plans[number] for number, _ in playbook(certificate)["profiles"].values()), key=len)


def evil(certificate):
    return certificate["scenes"][""]["evil"]


def list_twice(certificate):
    profiles = playbook(certificate)["profiles"]
    profiles[" ".join(report[::-1] for report in next(iter(profiles)).split())] = None


def put(container, key, value):
    container[key] = value


def first_link(certificate):
    return next(iter(playbook(certificate)["profiles"].values()))


DAMAGE = {
    "a higher claim": (lambda c: put(c, "low", "732/1782"), "sure of only 731/1782"),
    "a lower claim": (lambda c: put(c, "high", "730/1782"), "concedes 731/1782"),
    "other rules": (lambda c: put(c["rules"], "quests", [2, 2, 2, 2, 2]), "concedes"),
    "illegal rules": (lambda c: put(c["rules"], "players", 2), "rules are refused"),
    "a lost component": (lambda c: c["scenes"][""]["mediator"].pop(), "no plan for some"),
    "a relabelled profile": (list_twice, "listed twice"),
    "a made-up profile": (lambda c: put(playbook(c)["profiles"], "Mxx..", None), "nobody can"),
    "another mixture": (lambda c: put(first_plan(c)[0], 0, 10**9), "sure of only"),
    "a negative weight": (lambda c: put(first_plan(c)[0], 0, -1), "positive integers"),
    "a small team": (lambda c: put(first_plan(c)[0], 1, "x...."), "against the rules"),
    "a lost plan": (lambda c: first_plan(c)[0][2].clear(), "sure of only"),
    "a link to nowhere": (lambda c: put(first_link(c), 0, -1), "no earlier plan"),
    "a seat twice": (lambda c: put(first_link(c), 1, "AABCD"), "no order"),
    "a lost opening": (lambda c: evil(c).popitem(), "concedes"),
    "a made-up opening": (lambda c: put(evil(c), "nonsense", [1, {}]), "concedes"),
    "a blind assassin": (lambda c: [put(choice, 1, {}) for choice in evil(c).values()], "concedes"),
    "a negative opening": (lambda c: put(evil(c), "nonsense", [-1, {}]), "positive integers"),
    "no scenes": (lambda c: c["scenes"].clear(), "malformed"),
}


def test_a_sound_certificate_is_put_in_words(text):
    assert "5 players, 2 evil, roles [merlin,mordred]" in verify(text)


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_named(text, damage):
    certificate, (harm, message) = json.loads(text), DAMAGE[damage]
    harm(certificate)
    with pytest.raises(Rejected, match=message):
        check(certificate)


def test_a_cop_cannot_be_told_to_check_himself():
    result = mafia.solve(mafia.Village(players=4, mafia=1, cops=1, start="night"))
    certificate = json.loads(result.files["certificate"])
    option = first_plan(certificate)[0]
    option[1] = "".join(own if at != "." else at for own, at in zip("ABCD", option[1], strict=True))
    with pytest.raises(Rejected, match="against the rules"):
        check(certificate)


def weights(value):
    """Each list of a strategy that starts with a weight."""
    if isinstance(value, list) and value and isinstance(value[0], int):
        yield value
    if isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from weights(inner)


@settings(max_examples=15)
@given(st.randoms(use_true_random=False))
def test_no_strategies_prove_bounds_that_miss_the_value(text, random):
    certificate = json.loads(text) | {"low": "0", "high": "1"}
    options = [option for plan in playbook(certificate)["plans"] for option in plan]
    for weighted in random.sample([*options, *weights(evil(certificate))], 10):
        weighted[0] = random.randint(1, 1000)
    bounds = [Fraction(word.strip(".")) for word in check(certificate).split() if "/" in word]
    assert bounds[0] <= Fraction(731, 1782) <= bounds[-1]
