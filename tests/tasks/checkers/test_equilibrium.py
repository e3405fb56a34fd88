import json
import re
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
    return certificate["mediator"][0]


def first_plan(certificate):
    plans = playbook(certificate)["plans"]
    return max(
        (plans[number] for number, _ in playbook(certificate)["openings"][""].values()), key=len
    )


def evil(certificate):
    """Its openings, which follow the sight of its cards."""
    [openings] = certificate["evil"].values()
    return openings


def put(container, key, value):
    container[key] = value


def first_link(certificate):
    return next(iter(playbook(certificate)["openings"][""].values()))


DAMAGE = {
    "a higher claim": (lambda c: put(c, "low", "732/1782"), "sure of only 731/1782"),
    "a lower claim": (lambda c: put(c, "high", "730/1782"), "concedes 731/1782"),
    "other rules": (lambda c: put(c["rules"], "quests", [2, 2, 2, 2, 2]), "concedes"),
    "illegal rules": (lambda c: put(c["rules"], "players", 2), "rules are refused"),
    "a lost component": (lambda c: c["mediator"].pop(), "sure of only"),
    "another convention": (lambda c: put(c["conventions"], "other", 1), "sure of only"),
    "two orders": (lambda c: put(first_plan(c)[0], 1, "* send A B C,* send C D E"), "two orders"),
    "another mixture": (
        lambda c: [put(plan[0], 0, 10**9) for plan in c["mediator"][0]["plans"]],
        "sure of only",
    ),
    "a negative weight": (lambda c: put(first_plan(c)[0], 0, -1), "positive integers"),
    "a small team": (lambda c: put(first_plan(c)[0], 1, "* send A"), "sure of only"),
    "a lost plan": (lambda c: first_plan(c)[0][2].clear(), "sure of only"),
    "a link to nowhere": (lambda c: put(first_link(c), 0, -1), "no earlier plan"),
    "a seat twice": (lambda c: put(first_link(c), 1, "AABCD"), "no order"),
    "a lost opening": (lambda c: evil(c).popitem(), "concedes"),
    "a made-up opening": (lambda c: put(evil(c), "nonsense", [1, {}]), "concedes"),
    "a blind assassin": (lambda c: [put(choice, 1, {}) for choice in evil(c).values()], "concedes"),
    "a negative opening": (lambda c: put(evil(c), "nonsense", [-1, {}]), "positive integers"),
    "no strategy": (lambda c: c.pop("evil"), "malformed"),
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
    option[1] = ",".join(f"{order[0]} check {order[0]}" for order in option[1].split(","))
    with pytest.raises(Rejected, match="an order that nobody could be given"):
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
    bounds = [
        Fraction(at) for at in re.findall(r"[\d/.]*\d", check(certificate).split("chance")[1])
    ]
    assert bounds[0] <= Fraction(731, 1782) <= bounds[-1]
