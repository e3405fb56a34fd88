"""Mafia through the mediator's referee: optimal play with roles, and policies."""

from dataclasses import dataclass

from ..contract import OwnClass, Task
from ..referee.tasks import Exploit, OwnPolicy, Play, Refereed, Simulate, Venue
from . import mediated
from .rules import Mafia, Village
from .wording import MafiaWording


@dataclass(frozen=True)
class MafiaVenue(Venue):
    wording = MafiaWording()


def refereed(game: Village, task: Play, seed: int = 0, policy: OwnClass | None = None) -> Task:
    return Refereed(MafiaVenue(Mafia(game)), mediated.equilibrium(game, task), task, seed, policy)


def play(game: Village, strategy: OwnPolicy, task: Play, seed: int) -> Task:
    return refereed(game, task, seed, strategy.policy)


def simulate(game: Village, strategy: OwnPolicy, task: Simulate, seed: int) -> Task:
    return refereed(game, task, seed, strategy.policy)


def exploit(game: Village, strategy: OwnPolicy, task: Exploit) -> Task:
    return refereed(game, task, policy=strategy.policy)
