"""Both strategies of a certificate, walked with real seats.

`interface` says how, and there is a module for each kind of certificate.
"""

from importlib import import_module

from ..contract import Json
from ..game import Game
from .interface import Choice, Evil, Mediator, Mind

__all__ = ["Choice", "Evil", "Mediator", "Mind", "strategies_of"]


def strategies_of(game: Game, certificate: Json) -> tuple[Mediator | None, Evil | None]:
    """Either may be missing, or be for the `game_for` its end of the bounds. Nothing is checked."""
    return import_module(f".{certificate['kind']}", __name__).read(game, certificate)
