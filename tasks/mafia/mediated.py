"""Optimal play in Mafia with power roles, as a task."""

from dataclasses import asdict

from ..solver.solve import ITERATIONS, Equilibrium, Scene, refuse_if_large
from .mediated_game import MediatedMafia
from .mediated_night import first_nights
from .rules import OPTIONS, ROLE_OPTIONS, ROLES, Village


def equilibrium(village: Village, iterations: int = ITERATIONS) -> Equilibrium:
    late = village.start == "night" and not village.early_claims
    _refuse_unsupported(village, late)
    setup = " ".join(
        f"game.{key}={count}"
        for key in ("players", "mafia", *ROLES)
        if (count := getattr(village, key))
    )
    instead = "strategy=random, whose town ignores its roles"
    if village.cops:
        instead = (
            "strategy=cabal strategy.reveal=best strategy.play_on=true strategy.lynch_found=true"
        )
    refuse_if_large(MediatedMafia(village), setup, instead)
    scenes = first_nights(village) if late else [Scene(MediatedMafia(village))]
    rules = {"game": "mafia", **asdict(village)}
    return Equilibrium(scenes, rules, iterations, "; ".join(village.assumptions) or None)


def _refuse_unsupported(village: Village, late: bool) -> None:
    supported = {*ROLES, *OPTIONS, *ROLE_OPTIONS} - {"serial_killers"}
    reasons = {"serial_killers": "three sides have no single value (strategy=random takes them)"}
    if village.nightless:
        reasons["lynch"] = "a town with roles could wait for ever in a nightless game"
    if late:
        blind = "with game.early_claims=false it needs a choice that nobody can order"
        reasons |= dict.fromkeys(("vigilantes", "roleblockers", "self_shield"), blind)
    village.require("optimal", *supported - set(reasons), **reasons)
