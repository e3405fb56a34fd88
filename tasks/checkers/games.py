"""The games that a certificate can name."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import fields
from math import factorial, prod
from typing import Any

from ..avalon.reduction import reduced
from ..avalon.rules import Table
from ..contract import typed
from ..game import SEATS, Game, State
from ..mafia.rules import Mafia, Village
from .reading import Rejected, read_setup

MOST_SEATINGS = 10**9


def read_game(rules: Mapping[str, Any]) -> tuple[Game, str]:
    """The game, and its setup in words."""
    keys = {key: value for key, value in rules.items() if key != "game"}
    match rules.get("game"):
        case "mafia":
            game, words = _mafia(read_setup(Village, keys))
        case "avalon":
            game, words = _avalon(read_setup(Table, keys))
        case None:
            raise Rejected("it names no game: for one of your own, call verify(certificate, game)")
        case other:
            raise Rejected(f"its game is {other}, not avalon or mafia")
    state = next(iter(game.deals())).state
    assert isinstance(state, State)
    alike = prod(map(factorial, Counter(state.seats).values()))
    if factorial(len(state.seats)) > MOST_SEATINGS * alike:
        raise Rejected(f"its game has over {MOST_SEATINGS:,} deals, too many to check")
    return game, words


def _mafia(village: Village) -> tuple[Game, str]:
    if village.players > len(SEATS):
        raise Rejected(f"its rules are refused: a game has at most {len(SEATS)} players")
    changed = (
        f"{key.name}={typed(value)}"
        for key in fields(village)
        if (value := getattr(village, key.name)) != key.default
        and key.name not in ("players", "mafia")
    )
    words = ", ".join([f"Mafia with {village.players} players, {village.mafia} mafia", *changed])
    return Mafia(village), words


def _avalon(table: Table) -> tuple[Game, str]:
    if table.talk != "private":
        raise Rejected("its rules are refused: a mediator needs private messages")
    return reduced(table), (
        f"Avalon with {table.players} players, {table.evil} evil, roles {typed(table.roles)}, "
        f"quests {typed(table.quests)} and fails {typed(table.fails)}"
        + ", with the Lady of the Lake"
        * table.lady
    )
