"""Roles and seats, as a transcript names them."""

import re
from collections.abc import Mapping, Sequence

from ..roles import Role

MOST_LISTED = 30
"""A longer list of numbers or names is cut short."""
_NOUNS = {
    "goon": "mafioso",
    **{word: f"{word} townsperson" for word in ("bulletproof", "vengeful", "possessed")},
}
_PLURALS = {"townsperson": "townspeople", "mafioso": "mafiosi", "child": "children"}


def spoken(role: Role, count: int = 1) -> str:
    """
    >>> from perfectplay.tasks.mafia.roles import find_role
    >>> spoken(find_role("one_shot_cop")), spoken(find_role("lover_goon"), 2)
    ('one-shot cop', 'lover mafiosi')
    """
    *words, last = re.sub("_(shot|night)_", r"-\1_", role.name).split("_")
    *words, last = *words, *_NOUNS.get(last, last).split()
    if count != 1:
        last = _PLURALS.get(last, last + ("es" if last.endswith(("ch", "sh", "s", "x")) else "s"))
    return " ".join([*words, last])


def with_article(role: Role) -> str:
    name = spoken(role)
    return f"an {name}" if re.match("(?!one)[aeiou]", name) else f"a {name}"


def counted(cast: Mapping[Role, int]) -> str:
    return ", ".join(f"{count} {spoken(role, count)}" for role, count in cast.items())


def names(seats: Sequence[int]) -> str:
    return listed(seats, "P{}") or "nobody"


def listed(items: Sequence[object], form: str = "{}") -> str:
    first = ", ".join(map(form.format, items[:MOST_LISTED]))
    return f"{first} and {len(items) - MOST_LISTED} more" if len(items) > MOST_LISTED else first
