"""The games that a certificate can name."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import fields
from math import factorial, prod
from typing import Any

from ..avalon.position import AvalonPosition
from ..avalon.reduction import reduced
from ..avalon.rules import Table
from ..contract import Refused, typed
from ..game import SEATS, Game, State
from ..mafia.position import MafiaPosition
from ..mafia.rules import Mafia
from ..mafia.village import Village
from ..position.resumed import Position
from ..wording import listed
from .reading import Rejected, read_setup

MOST_SEATINGS = 10**9


def read_game(rules: Mapping[str, Any]) -> tuple[Game, str]:
    """The game, and its setup in words."""
    try:
        game, words = _game(rules)
        state = next(iter(game.deals())).state
    except Refused as refusal:
        raise Rejected(f"its position is refused: {refusal}") from refusal
    if isinstance(game, Position):
        words += f", from its position with {listed(game.fit.names)}"
    assert isinstance(state, State)
    alike = prod(map(factorial, Counter(state.seats).values()))
    if factorial(len(state.seats)) > MOST_SEATINGS * alike:
        raise Rejected(f"its game has over {MOST_SEATINGS:,} deals, too many to check")
    return game, words


def _game(rules: Mapping[str, Any]) -> tuple[Game, str]:
    keys = {key: value for key, value in rules.items() if key != "game"}
    match rules.get("game"):
        case "mafia":
            return _mafia(read_setup(Village, keys, may_resume=True))
        case "avalon":
            return _avalon(read_setup(Table, keys, may_resume=True))
        case None:
            raise Rejected("it names no game: for one of your own, call verify(certificate, game)")
        case other:
            raise Rejected(f"its game is {other}, not avalon or mafia")


def _mafia(village: Village) -> tuple[Game, str]:
    if village.players > len(SEATS) and not village.position:
        raise Rejected(f"its rules are refused: a game has at most {len(SEATS)} players")
    changed = (
        f"{key.name}={typed(value)}"
        for key in fields(village)
        if (value := getattr(village, key.name)) != key.default
        and key.name not in ("players", "mafia", "position")
    )
    words = ", ".join([f"Mafia with {village.players} players, {village.mafia} mafia", *changed])
    return MafiaPosition.of(village) if village.position else Mafia(village), words


def _avalon(table: Table) -> tuple[Game, str]:
    if table.talk != "private":
        raise Rejected("its rules are refused: a mediator needs private messages")
    return AvalonPosition.of(table) if table.position else reduced(table), (
        f"Avalon with {table.players} players, {table.evil} evil, roles {typed(table.roles)}, "
        f"quests {typed(table.quests)} and fails {typed(table.fails)}"
        + ", with the Lady of the Lake"
        * table.lady
    )
