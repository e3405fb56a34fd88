"""The special cards of a setup: reading their names, and counting them."""

from collections import Counter
from functools import lru_cache
from typing import TypeAlias

from ..contract import Refused, typed
from .roles import GOON, ROLES, TOWNSPERSON, Role, check_defined, find_role

COUNTED = {
    "cops": "cop",
    "doctors": "doctor",
    "vigilantes": "vigilante",
    "roleblockers": "roleblocker",
    "serial_killers": "serial_killer",
}
"""The roles that have a key of their own."""
MOST_LISTS = 100

Names: TypeAlias = tuple[str, ...]


def in_one_form(
    roles: Names, lists: tuple[Names, ...], define: tuple[Role, ...]
) -> tuple[Counter[str], tuple[Names, ...]]:
    """The cards that are always dealt, and what each list adds to them.

    Plain cards are left out, since they fill the other seats anyway.
    """
    try:
        check_defined(define)
    except Refused as flaw:
        raise Refused(f"game.define: {flaw}") from None
    if len(lists) > MOST_LISTS:
        raise Refused(f"game.lists has {len(lists):,} lists: give at most {MOST_LISTS}")

    def named(words: Names, key: str, given: object) -> Counter[str]:
        if isinstance(words, str):
            raise Refused(f"game.{key}: put {words} in a list")
        try:
            found = [find_role(word, define) for word in words]
        except Refused as flaw:
            raise Refused(f"game.{key}={typed(given)}: {flaw}") from None
        return Counter(role.name for role in found if role not in (TOWNSPERSON, GOON))

    drawn = [named(each, "lists", lists) for each in lists] or [Counter[str]()]
    common = Counter({name: min(each[name] for each in drawn) for name in drawn[0]})
    rest = sorted(tuple(sorted((each - common).elements())) for each in drawn)
    return common + named(roles, "roles", roles), tuple(rest) if any(rest) else ()


def is_plain(role: Role) -> bool:
    """Whether he counts as a plain townsperson."""
    card = role.shown_as.removeprefix("macho_").removeprefix("lover_")
    return role.side == "possessed" or card == TOWNSPERSON.name


@lru_cache(maxsize=1024)
def special_cards(
    counts: tuple[int, ...],
    roles: Names,
    lists: tuple[Names, ...],
    define: tuple[Role, ...],
) -> list[Counter[Role]]:
    counted = Counter(dict(zip(map(ROLES.__getitem__, COUNTED.values()), counts, strict=True)))
    return [
        counted + Counter(find_role(name, define) for name in (*roles, *drawn))
        for drawn in lists or [()]
    ]


def by_side(cards: Counter[Role]) -> tuple[int, int, int]:
    """The town's, the mafia's, and the others."""
    town = mafia = others = 0
    for role, count in cards.items():
        if role.side == "town":
            town += count
        elif role.side == "mafia":
            mafia += count
        else:
            others += count
    return town, mafia, others
