"""Checks a certificate of bounds, by each side's best response to the other's strategy."""

from fractions import Fraction
from math import ceil, floor
from typing import Any

from ..bounds.lower import lower_bound
from ..bounds.strategies import Controller, Habits
from ..bounds.upper import BestResponse
from ..bounds.worlds import ONE, Table
from ..game import Game
from ..mediator.brief import Brief
from ..mediator.opening import openings_of
from .equilibrium import in_decimals, statement
from .games import read_game
from .reading import Rejected, read_fraction, require_keys

MOST_WORK = 3 * 10**11
MOST_CLOSENESS = 10**6


def check(certificate: dict[str, Any], game: Game | None = None) -> str:
    require_keys(certificate, "kind", "format", "rules", "low", "high", "mediator", "evil")
    if repr(certificate["format"]) != "1":
        raise Rejected(f"its format is {certificate['format']}, and this checker reads format 1")
    game, setup = read_game(certificate["rules"]) if game is None else (game, repr(game))
    low = Fraction(_sure_of(certificate["mediator"], game), ONE)
    if low < read_fraction(certificate["low"]):
        raise Rejected(f"the mediator's strategy is sure of only {low}, not {certificate['low']}")
    high = Fraction(_conceded(certificate["evil"], game), ONE)
    if high > read_fraction(certificate["high"]):
        raise Rejected(f"evil's strategy concedes {high}, more than {certificate['high']}")
    least, most = in_decimals(low, floor), in_decimals(high, ceil)
    return statement(setup, f"between {least} and {most}", game.assumptions)


def _sure_of(mediator: dict[str, Any] | None, game: Game) -> int:
    if mediator is None:
        return 0
    require_keys(mediator, "work", "is_brief", "words", *Controller._fields)
    if not isinstance(mediator["is_brief"], bool):
        raise Rejected("its is_brief must be true or false")
    game, work = Brief(game) if mediator["is_brief"] else game, _count(mediator, "work", MOST_WORK)
    table = Table(game, work)
    controller = Controller.read(mediator, table.codes)
    openings = openings_of(game)
    return lower_bound(table, openings, openings.all(), controller, work)


def _conceded(evil: dict[str, Any] | None, game: Game) -> int:
    if evil is None:
        return ONE
    if (upper_game := game.upper_game()) is None:
        raise Rejected("it has a strategy for evil, who cannot plot as one in this game")
    require_keys(evil, "work", "closeness", *Habits._fields)
    closeness, work = _count(evil, "closeness", MOST_CLOSENESS), _count(evil, "work", MOST_WORK)
    try:
        response = BestResponse(Table(upper_game, work), Habits.read(evil), closeness, work)
        return response.upper_bound()
    except NotImplementedError as error:
        raise Rejected(f"its game cannot be checked: {error}") from error


def _count(strategy: dict[str, Any], key: str, most: int) -> int:
    if type(strategy[key]) is not int or not 0 <= strategy[key] <= most:
        raise Rejected(f"its {key} is {strategy[key]}, and must be a whole number up to {most:,}")
    return strategy[key]
