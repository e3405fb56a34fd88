from math import sqrt

import pytest


@pytest.fixture(scope="session")
def assert_near():
    """Assert that a count of wins is within 4.5 standard errors of its exact expectation."""

    def check(wins, games, chance):
        assert abs(wins - games * chance) <= 4.5 * sqrt(games * chance * (1 - chance))

    return check
