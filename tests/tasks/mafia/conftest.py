from itertools import product
from math import sqrt

import pytest

CHOICES = {
    "start": ["day", "night"],
    "mafia_wins": ["parity", "majority"],
    "lynch": ["forced", "optional"],
    "nightless": [False, True],
    "white_flag": [False, True],
}


@pytest.fixture(
    scope="session", params=product(*CHOICES.values()), ids=lambda rules: "-".join(map(str, rules))
)
def house_rules(request):
    """Every combination of the rule options, as keywords of `Setup`."""
    return dict(zip(CHOICES, request.param, strict=True))


@pytest.fixture(scope="session")
def assert_near():
    """Assert that a count of wins is within 4.5 standard errors of its exact expectation.

    One win either way is allowed for, where so few are expected that the normal law fails.
    """

    def check(wins, games, chance):
        spread = sqrt(games * chance * (1 - chance))
        assert abs(wins - games * chance) <= 4.5 * spread + (spread > 0)

    return check
