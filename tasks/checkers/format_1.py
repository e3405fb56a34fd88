"""Checks what an equilibrium certificate of format 1 states, with strategies that are found anew.

Its own strategies are written for a model of the games that no longer exists. So its setup is
solved again, and that certificate is checked as any other is: the solver is not trusted.
"""

import json
from typing import Any

from ..avalon.game import Avalon
from ..contract import compute
from ..solver.solve import Equilibrium
from .equilibrium import in_fractions, proved_bounds, statement
from .games import read_game
from .reading import Rejected, read_fraction, require_keys


def check(certificate: dict[str, Any]) -> str:
    require_keys(certificate, "kind", "rules", "low", "high", "scenes")
    game, setup = read_game(certificate["rules"])
    if isinstance(game, Avalon) and "oberon" in game.cards:
        game = Avalon(tuple(card.replace("oberon", "minion") for card in game.cards), game.stages)
        setup += ", and Oberon in league with the others, which is no better for good"
    low, high = proved_bounds(game, json.loads(compute(Equilibrium(game)).files["certificate"]))
    if low < read_fraction(certificate["low"]) or high > read_fraction(certificate["high"]):
        raise Rejected(
            f"it states from {certificate['low']} to {certificate['high']}. "
            + statement(setup, in_fractions(low, high), game.assumptions)
        )
    return statement(setup, in_fractions(low, high), game.assumptions)
