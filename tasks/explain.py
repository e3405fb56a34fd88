"""A certificate in the players' words, or the reason why it has no sheet. Nothing is checked."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from fractions import Fraction
from math import ceil, floor
from typing import Any

from .avalon.strategies.whispering.sheet import sheet_of_boards
from .avalon.wording import AvalonWording
from .checkers import Rejected, read, unless_malformed
from .checkers.games import read_game
from .contract import Json, Refused, collector_paused, typed
from .game import Game, assumptions_of
from .mafia.wording import MafiaWording
from .sheets.sheet import OPENING, SCREEN, Sheet, sheet_of
from .strategies import Evil, Mediator, strategies_of
from .wording import Wording, listed

WORDINGS = {"avalon": AvalonWording(), "mafia": MafiaWording()}
FORMATS = {"bounds": 1, "claims": 1, "equilibrium": 2}
RING = "perfectplay run game=avalon game.talk=public strategy=ring"
FIRST_STEPS, STEPS_PER_LINE = 12_000, 20
"""How far `trees` walks for each side. In a large game, one line can take thousands of steps."""


def explain(
    certificate: bytes, game: Game | None = None, *, lines: float = SCREEN, label: str | None = None
) -> str:
    """The likeliest `lines`, or those under a `label`. For a `Game` of your own, give it too."""
    with _refusing(), collector_paused():
        return _sheet(read(certificate), game).text(lines, label)


def in_full(details: str, certificate: bytes) -> str:
    """A result's details, with the sheet's first screen in place of its opening."""
    before, opening, _ = details.partition(OPENING)
    return before + explain(certificate) if opening else details


def trees(certificate: bytes, lines: float) -> dict[str, Json]:
    """By title, the likeliest lines of each side: each has a `chance`, a `text` and its `lines`."""
    with _refusing(), collector_paused():
        unfolded = _sheet(read(certificate), None).trees(
            lines, FIRST_STEPS + lines * STEPS_PER_LINE
        )
    return {title: list(map(asdict, top)) for title, top in unfolded.items()}


def strategies(certificate: bytes) -> tuple[Mediator | None, Evil | None]:
    """Both sides' strategies, to be walked."""
    with _refusing():
        contents = read(certificate)
        if contents["kind"] not in ("bounds", "equilibrium"):
            raise Refused(f"a certificate of kind {contents['kind']} has no mediator to be walked")
        return strategies_of(read_game(contents["rules"])[0], contents)


def kind_of(certificate: bytes) -> str:
    return read(certificate)["kind"]


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        with unless_malformed():
            yield
    except Rejected as flaw:
        cause = flaw.__cause__
        raise Refused(str(cause if isinstance(cause, Refused) else flaw)) from flaw
    except Exception as fault:  # Unchecked strategies can fail anyhow, and a report must go on.
        raise Refused(f"its strategies cannot be followed: {fault!r}") from fault


def _sheet(certificate: dict[str, Any], game: Game | None) -> Sheet:
    kind = certificate["kind"]
    if kind == "talk":
        raise Refused(
            "optimal play in public talk has no sheet: the file in its row's `tree_file`, if there "
            "is one, is the strategy as text, and task=play shows a game. For a sheet that five "
            f"people can follow: {RING}"
        )
    if kind == "equilibrium" and "format" not in certificate:
        raise Refused(
            "release 0.1.0 wrote its strategies for a model that no longer exists. Solve its setup "
            f"again, and explain the new certificate: {_command(certificate['rules'])}"
        )
    if certificate["format"] != FORMATS[kind]:
        raise Refused(f"its format is {certificate['format']}: upgrade perfectplay to read it")
    if kind == "claims":
        setup = read_game({"game": "avalon", **certificate["table"]})[1]
        return sheet_of_boards(certificate).headed(f"{setup}.")
    wording, setup = Wording(), repr(game)
    if game is None:
        game, setup = read_game(certificate["rules"])
        wording = WORDINGS[certificate["rules"]["game"]]
    value = _value(Fraction(certificate["low"]), Fraction(certificate["high"]))
    assumed = listed(assumptions_of(game, certificate))
    heading = f"{setup}: {wording.good} wins {value}{', if ' * bool(assumed)}{assumed}."
    return sheet_of(game, certificate, wording).headed(heading)


def _value(low: Fraction, high: Fraction) -> str:
    """
    >>> _value(Fraction(2, 3), Fraction(2, 3)), _value(Fraction(2, 3), Fraction(7, 9))
    ('66.7%', '66.6% to 77.8%')
    """
    if low == high:
        return f"{float(low):.1%}"
    return f"{floor(low * 1000) / 1000:.1%} to {ceil(high * 1000) / 1000:.1%}"


def _command(rules: Mapping[str, Json]) -> str:
    keys = (f"game.{key}={typed(value)}" for key, value in rules.items() if key != "game")
    task = "prove" if rules["game"] == "avalon" else "solve"  # So that there is a certificate.
    return shlex.join(["perfectplay", "run", f"game={rules['game']}", *keys, f"task={task}"])
