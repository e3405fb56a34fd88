"""Roles and seats, as a transcript names them."""

from collections.abc import Mapping, Sequence

from ...game import Message
from ..roles import Role
from ..wording import MafiaWording, noun

MOST_LISTED = 30
"""A longer list of numbers or names is cut short."""


def spoken(role: Role, count: int = 1) -> str:
    return noun(role.name, count)


def with_article(role: Role) -> str:
    return MafiaWording().role(role.name)


def learnt(news: Message, answer: Message) -> str:
    seats = range(max([*news.seats, *answer.seats], default=0) + 1)
    return MafiaWording().learnt(news, [f"P{seat}" for seat in seats], answer)


def counted(cast: Mapping[Role, int]) -> str:
    return ", ".join(f"{count} {spoken(role, count)}" for role, count in cast.items())


def names(seats: Sequence[int]) -> str:
    return listed(seats, "P{}") or "nobody"


def listed(items: Sequence[object], form: str = "{}") -> str:
    first = ", ".join(map(form.format, items[:MOST_LISTED]))
    return f"{first} and {len(items) - MOST_LISTED} more" if len(items) > MOST_LISTED else first
