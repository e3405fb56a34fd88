"""The product against brute force, on random tiny setups of all roles and options."""

from fractions import Fraction
from random import Random

import pytest

from perfectplay.tasks import mafia
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.contract import Refused
from perfectplay.tasks.mafia import optimal
from perfectplay.tasks.mafia.roles import ROLES

from .mafia import AIMING, Mafia
from .tree import TooLarge

OPTIONS = {
    "start": ["day", "night", "night"],
    "mafia_wins": ["parity", "parity", "majority", "majority", "wipe_out"],
    "lynch": ["forced", "forced", "forced", "optional"],
    "kill": ["forced", "forced", "optional"],
    "flip": ["role", "side", "none"],
    "nightless": [False] * 9 + [True],
    "peaceful_nights": [(), (), (), (), (1,), (2,)],
    "white_flag": [False] * 9 + [True],
    "lynches_to_win": [None] * 5 + [1],
    "self_kill": [False, False, False, True],
    "self_shield": [False, True],
    "repeat_shield": [False, True],
    "head_start": [False, False, True],
    "early_claims": [False, True],
}


def random_card(lot, name):
    limits = ["one_shot_", "two_shot_", "odd_night_", "even_night_"] * (name in (*AIMING, "medium"))
    return lot.choice([""] * 10 + [*limits, "macho_", "lover_"]) + name


def random_setup(lot, role, sizes):
    def cards(counts):
        return tuple(random_card(lot, name) for name in lot.choices([*ROLES], k=lot.choice(counts)))

    setup = {key: lot.choice(values) for key, values in OPTIONS.items()}
    setup["players"], setup["mafia"] = lot.choice(sizes)
    setup["roles"] = (random_card(lot, role), *cards([0, 1, 1, 2]))
    if "lover_" in "".join(setup["roles"]):
        setup["roles"] += (lot.choice(["lover_goon", "lover_townsperson"]),)
    if lot.random() < 0.2:
        setup["lists"] = (cards([1]), cards([0, 1]))
    return setup


def brute_force(setup, most_plays):
    """The bounds. They differ only if evil cannot plot as one."""
    cards = str(setup)
    low = high = Mafia(most_plays, **setup).value()
    if "possessed" in cards:
        high = Mafia(most_plays, possessed_plots=False, **setup).value()
    return low, 1 if "serial_killer" in cards else high


def assert_agreement(setup, bounds):
    result = mafia.solve(mafia.Village(**setup))
    assert (result.chance.low, result.chance.high) == pytest.approx(bounds, abs=1e-7), setup
    if "certificate" in result.files:
        low, high = (Fraction(bound).limit_denominator(10**4) for bound in bounds)
        statement = verify(result.files["certificate"])
        if (low, high) == pytest.approx(bounds, abs=1e-12):
            assert (f"exactly {low}" if low == high else f"between {low} and {high}") in statement


def small_setup(role, seed, sizes, most_plays):
    """The first that has this role, makes sense and is small enough, with its bounds."""
    for attempt in range(1000):
        setup = random_setup(Random(f"{role} {seed} {attempt}"), role, sizes)
        try:
            optimal.solve(mafia.Village(**setup))
            return setup, brute_force(setup, most_plays)
        except (Refused, TooLarge):
            continue
    raise AssertionError(f"no small setup has a {role}")


@pytest.mark.parametrize("role", ROLES)
def test_a_tiny_setup_with_each_role_has_the_value_that_brute_force_finds(role):
    assert_agreement(*small_setup(role, 0, [(3, 1), (4, 1), (4, 1), (4, 2)], most_plays=3000))


@pytest.mark.parametrize(
    "setup",
    [
        # Evil cannot tell whether the mediator still has anybody to give an order to.
        {"players": 3, "roles": ("don", "watcher"), "flip": "side", "kill": "optional"},
        {"players": 3, "roles": ("don", "friendly_neighbour"), "flip": "side", "kill": "optional"},
        # A report names a player who has just died.
        {"players": 3, "roles": ("friendly_neighbour", "vigilante"), "lynch": "optional"},
        # A hunter's card is shown whether he is killed, and shoots, or is poisoned.
        {"players": 3, "roles": ("hunter", "witch"), "start": "night", "early_claims": False},
        # A card that does nothing can still be claimed.
        {"players": 5, "roles": ("macho_townsperson",)},
        # Evil cannot tell whether its kill has ended the game before the claims.
        {"players": 4, "roles": ("doctor",), "mafia_wins": "wipe_out", "flip": "none"}
        | {"start": "night", "early_claims": False},
    ],
)
def test_a_corner_has_the_value_that_brute_force_finds(setup):
    setup = {"mafia": 1, "mafia_wins": "majority", **setup}
    assert_agreement(setup, brute_force(setup, 10**5))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("role", ROLES)
def test_larger_setups_have_the_values_that_brute_force_finds(role, seed):
    assert_agreement(*small_setup(role, seed, [(4, 1), (4, 2), (5, 1), (5, 2)], most_plays=40_000))
