"""The product against brute force over all five quests, on tiny tables."""

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table, mediated
from perfectplay.tasks.checkers import verify

from .avalon import Avalon


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("cards", "quests", "fails"),
    [
        ("merlin servant minion", (2, 2, 2, 2, 2), (1, 1, 1, 1, 1)),
        ("merlin servant mordred", (1, 2, 3, 2, 2), (1, 1, 1, 1, 1)),
        ("merlin percival morgana", (2, 3, 2, 3, 2), (1, 1, 1, 1, 1)),
        ("servant servant servant minion", (3, 4, 3, 2, 4), (1, 1, 1, 1, 1)),
        ("merlin percival servant mordred", (3, 4, 3, 4, 4), (1, 1, 1, 1, 2)),
        ("merlin servant servant mordred", (4, 3, 3, 4, 3), (2, 1, 1, 1, 1)),
        slow("merlin percival servant morgana", (3, 4, 3, 3, 3), (1, 1, 1, 1, 1)),
        slow("merlin servant servant mordred minion", (5, 5, 4, 3, 5), (3, 3, 2, 1, 1)),
    ],
)
def test_a_tiny_table_has_the_value_that_brute_force_finds(cards, quests, fails):
    cards = tuple(cards.split())
    evil = sum(card in ("minion", "mordred", "morgana") for card in cards)
    table = Table(players=len(cards), evil=evil, roles=cards, quests=quests, fails=fails)
    result = compute(mediated.equilibrium(table))
    assert result.chance.win_chance == pytest.approx(Avalon(10**6, cards, quests, fails).value())
    assert f"exactly {result.chance.fraction}" in verify(result.files["certificate"])
