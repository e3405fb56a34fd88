"""Independent checks of certificates. They use the rules, no solver and no floats.

A certificate is a JSON object whose `kind` names a module here. That module's `check` returns, in
words, what the certificate proves, or raises `Rejected`.
"""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from ..game import Game
from ..mediator.gambit import efg
from .games import read_game
from .reading import Rejected

__all__ = ["Rejected", "export", "verify"]

KINDS = ("bounds", "claims", "equilibrium", "talk")


def verify(certificate: bytes, game: Game | None = None) -> str:
    """What a certificate proves, in words. For a `Game` of your own, give it too."""
    contents = read(certificate)
    is_format_1 = contents["kind"] == "equilibrium" and "format" not in contents
    if game is not None and (is_format_1 or contents["kind"] in ("claims", "talk")):
        raise Rejected("it is about a built-in game, and not the one given")
    checker = import_module(".format_1" if is_format_1 else f".{contents['kind']}", __name__)
    with unless_malformed():
        return checker.check(contents) if game is None else checker.check(contents, game)


def export(certificate: bytes) -> Iterator[str]:
    """The lines of a Gambit file with the game that a certificate is about. Nothing is checked."""
    contents = read(certificate)
    with unless_malformed():
        rules = contents.get("rules") or {"game": "avalon", **contents["table"]}
        game, setup = read_game(rules)
    if game.upper_game() != game:
        setup += ", if all who want good to lose plot as one"
    return efg(game, setup + "".join(f", if {assumption}" for assumption in game.assumptions))


def read(certificate: bytes) -> dict[str, Any]:
    try:
        contents = json.loads(
            certificate, parse_float=_no_float, parse_constant=_no_float, object_pairs_hook=_once
        )
    except (ValueError, RecursionError) as error:
        raise Rejected(f"it is not JSON: {error}") from error
    if not isinstance(contents, dict) or contents.get("kind") not in KINDS:
        raise Rejected(f"it is not a certificate: its `kind` must be one of {', '.join(KINDS)}")
    return contents


@contextmanager
def unless_malformed() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError) as error:
        raise Rejected(f"it is malformed: {type(error).__name__}: {error}") from error


def _no_float(text: str) -> None:
    raise Rejected(f"it holds the float {text}: certificates hold exact numbers only")


def _once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Readers of JSON differ on which of two values for one key counts."""
    if len(found := dict(pairs)) < len(pairs):
        keys = Counter(key for key, _ in pairs)
        raise Rejected(f"it gives the key {keys.most_common(1)[0][0]} twice")
    return found
