"""The deals of a table, grouped by what evil knows of them, and what each good player knows.

Evil is taken to plot as one, Oberon included, which can only help it.
"""

from itertools import permutations
from math import comb, perm
from typing import NamedTuple

from ..rules import Seats, Table, members, teams

SEERS = ("merlin", "percival")
"""The good roles that see something."""


class Voice(NamedTuple):
    """All that a good player knows at the start, besides his seat."""

    role: str
    sight: Seats
    """The seats that look good to Merlin, or those that Percival is shown."""


SERVANT = Voice("servant", 0)


class Scene(NamedTuple):
    """The deals that evil cannot tell apart."""

    good: Seats
    mordreds: Seats
    morgana: Seats
    """Nobody, unless there is a Percival to see her."""
    seers: tuple[str, ...]
    """Which of `SEERS` are dealt."""

    def deals(self) -> list[tuple[int, ...]]:
        """The seats of the seers. Deals with the same Merlin come together."""
        return list(permutations(members(self.good), len(self.seers)))

    def voices(self, speaker: int | None) -> list[Voice] | None:
        """In each deal, or None if the speaker is evil. A public coin is like a servant."""
        if speaker is not None and not self.good >> speaker & 1:
            return None
        return [self._voice(speaker, deal) for deal in self.deals()]

    def _voice(self, speaker: int | None, deal: tuple[int, ...]) -> Voice:
        if speaker not in deal:
            return SERVANT
        if speaker == deal[0]:
            return Voice("merlin", self.good | self.mordreds)
        return Voice("percival", 1 << deal[0] | self.morgana)


def good_sets(table: Table) -> list[Seats]:
    return teams(table.everyone, table.good)


def scenes(table: Table) -> list[Scene]:
    return [
        Scene(good, mordreds, morgana, seers_at(table))
        for good in good_sets(table)
        for mordreds in teams(table.everyone & ~good, table.roles.count("mordred"))
        for morgana in teams(table.everyone & ~good & ~mordreds, _decoys(table))
    ]


def count_deals(table: Table) -> int:
    """In all scenes.

    >>> count_deals(Table(players=5, roles=("merlin", "percival", "morgana")))
    120
    """
    mordreds = table.roles.count("mordred")
    evil_cards = comb(table.evil, mordreds) * comb(table.evil - mordreds, _decoys(table))
    good_cards = perm(table.good, len(seers_at(table)))
    return comb(table.players, table.evil) * evil_cards * good_cards


def sights(table: Table, role: str, seat: int | None = None) -> list[Seats]:
    """What Merlin or Percival may see, from one seat or from any."""
    if role not in table.roles:
        return []
    if role == "percival":
        return teams(table.everyone & ~(0 if seat is None else 1 << seat), 1 + _decoys(table))
    look_good = teams(table.everyone, table.good + table.roles.count("mordred"))
    return [sight for sight in look_good if seat is None or sight >> seat & 1]


def seers_at(table: Table) -> tuple[str, ...]:
    return tuple(role for role in SEERS if role in table.roles)


def _decoys(table: Table) -> int:
    return int("percival" in table.roles and "morgana" in table.roles)
