import pytest

from perfectplay.tasks.avalon.rules import Table, letters, seen_by
from perfectplay.tasks.contract import Impossible, Refused


@pytest.mark.parametrize(
    ("players", "evil", "quests"),
    [(5, 2, "23233"), (6, 2, "23434"), (7, 3, "23344"), (8, 3, "34455"), (10, 4, "34455")],
)
def test_official_tables_follow_the_rule_book(players, evil, quests):
    table = Table(players=players)
    assert (table.evil, "".join(map(str, table.quests)), table.rejections) == (evil, quests, 5)
    assert table.fails == (1, 1, 1, 1 + (players >= 7), 1)


def test_rejections_outnumber_the_evil_players_by_default():
    assert Table(players=11, evil=5, quests=(3, 4, 4, 5, 5)).rejections == 6


def test_roles_are_read_in_any_order_and_case():
    assert Table(roles=("Mordred", "MERLIN ")) == Table(roles=("merlin", "mordred"))


def test_each_role_sees_whom_the_rule_book_says():
    deal = ("merlin", "percival", "servant", "mordred", "morgana", "oberon", "minion")
    seen = [letters(seen_by(seat, deal)) for seat in range(7)]
    assert seen == ["EFG", "AE", "", "EG", "DG", "", "DE"]


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"players": 11}, Refused, "give both game.evil and game.quests"),
        ({"players": 27}, Refused, "3 to 26"),
        ({"players": 2}, Impossible, "3 to 26"),
        ({"players": 6, "evil": 3}, Impossible, "majority"),
        ({"evil": 0}, Impossible, "1 to 2 evil"),
        ({"evil": -1}, Refused, "1 to 2 evil"),
        ({"quests": (2, 3, 3)}, Refused, "five numbers"),
        ({"fails": (1, 1, 0, 1, 1)}, Refused, "at least 1"),
        ({"fails": (3, 1, 1, 1, 1)}, Refused, "more fail cards"),
        ({"quests": (2, 3, 2, 3, 6)}, Impossible, "larger than the table"),
        ({"rejections": 2}, Refused, "at least 3"),
        ({"talk": "loud"}, Refused, "private or public"),
        ({"roles": ("merlin", "lancelot")}, Refused, "lancelot is not one of"),
        ({"roles": ("merlin", "assassin", "minion", "mordred")}, Impossible, "3 evil roles"),
        ({"roles": ("merlin", "merlin")}, Refused, "only mordred may repeat"),
        ({"roles": ("percival",)}, Refused, "add merlin"),
        ({"roles": ("merlin", "mordred", "morgana", "oberon")}, Impossible, "do not fit"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(fields, error, message):
    with pytest.raises(error, match=message) as refusal:
        Table(**fields)
    assert type(refusal.value) is error
