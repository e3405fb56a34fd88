"""Mafia through the mediator's referee: optimal play with roles, and policies."""

from dataclasses import dataclass

from ..contract import OwnClass, Refused, Task, refuse_position, typed
from ..referee.tasks import Exploit, OwnPolicy, Play, Refereed, Simulate, Venue
from ..wording import listed
from . import mediated
from .cards import COUNTED
from .rules import Mafia
from .village import Village
from .wording import MafiaWording, noun


@dataclass(frozen=True)
class MafiaVenue(Venue):
    game: Mafia  # pyright: ignore[reportIncompatibleVariableOverride]
    wording = MafiaWording()

    def setup(self) -> str:
        village = self.game.village
        casts = (
            listed(f"{count} {noun(role.name, count)}" for role, count in cast.items())
            for cast in village.casts
        )
        keys = village.unsupported(*COUNTED, "roles", "lists")
        rules = listed(f"{key}={typed(getattr(village, key))}" for key in keys)
        return f"Mafia with {'; or with '.join(casts)}" + f". House rules: {rules}" * bool(rules)


def refereed(game: Village, task: Play, seed: int = 0, policy: OwnClass | None = None) -> Task:
    refuse_position(game.position, "the referee")
    try:
        solver = mediated.equilibrium(game, task)
    except Refused as refusal:
        if policy is None:
            raise
        raise Refused(f"{refusal}. strategy=policy has the limits of optimal play") from None
    return Refereed(MafiaVenue(Mafia(game)), solver, task, seed, policy)


def play(game: Village, strategy: OwnPolicy, task: Play, seed: int) -> Task:
    return refereed(game, task, seed, strategy.policy)


def simulate(game: Village, strategy: OwnPolicy, task: Simulate, seed: int) -> Task:
    return refereed(game, task, seed, strategy.policy)


def exploit(game: Village, strategy: OwnPolicy, task: Exploit) -> Task:
    return refereed(game, task, policy=strategy.policy)
