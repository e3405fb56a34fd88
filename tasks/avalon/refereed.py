"""Avalon through the mediator's referee: optimal play with any roles, and policies."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

from ..contract import OwnClass, Refused, Result, Rounds, Task, refuse_position
from ..game import Game
from ..referee.moderator import Side
from ..referee.tasks import Exploit, OwnPolicy, Play, Refereed, Simulate, Venue
from ..solver.solve import Equilibrium
from ..solver.waves import Attempt
from ..strategies import Evil, Mediator
from ..wording import listed
from . import mediated
from .game import Avalon
from .quests import AsDealt, EvilOnQuests, EvilWithOberon, GoodOnQuests, HonestWithTheLady
from .reduction import reduced
from .rules import Table
from .strategies import whispering
from .wording import AvalonWording


@dataclass(frozen=True)
class AvalonVenue(Venue):
    table: Table
    wording = AvalonWording()

    def setup(self) -> str:
        table, role = self.table, self.wording.role
        cards = Counter(table.cards).items()
        cast = listed(role(card) if n == 1 else f"{n} {role(card, n)}" for card, n in cards)
        quests = listed(
            f"{size}" + f" (which takes {fails} fail cards)" * (fails > 1)
            for size, fails in zip(table.quests, table.fails, strict=True)
        )
        return f"Avalon with {cast}. The quests have teams of {quests}"

    def rules(self, game: Game) -> Game:
        return AsDealt.at(self.table)

    def good(self, mediator: Mediator) -> Side:
        game = mediator.mediated.game
        assert isinstance(game, Avalon)
        return GoodOnQuests(self.table, game, super().good(mediator))

    def evil(self, evil: Evil) -> Side:
        assert isinstance(evil.game, Avalon)
        kind = EvilWithOberon if "oberon" in self.table.roles else EvilOnQuests
        return kind(self.table, evil.game, super().evil(evil))

    def honest(self) -> Side:
        return HonestWithTheLady()


@dataclass(frozen=True)
class EvilAlone:
    """What a policy for good needs: the value and evil's strategy. Good's would take minutes.

    Where the claim game is exact, evil keeps good to that value without a lie, and is solved so.
    """

    by_claims: whispering.Value
    by_mediator: Equilibrium

    def rounds(self) -> Rounds[Result]:
        proved = yield from self.by_claims.rounds()
        if proved.chance is None or proved.chance.basis != "exact":
            return (yield from self.by_mediator.rounds())
        truthful = tuple(
            Attempt(proves="high", size=attempt.size, most_liars=0)
            for attempt in self.by_mediator.attempts
            if attempt.proves == "both"
        )
        if not truthful:  # With the Lady or Oberon, the solver has no strategy for evil.
            return proved
        result = yield from replace(self.by_mediator, attempts=truthful).rounds()
        return replace(result, chance=proved.chance)


def refereed(game: Table, task: Play, seed: int = 0, policy: OwnClass | None = None) -> Task:
    refuse_position(game.position, "the referee")
    if game.talk == "public" and "merlin" in game.roles:
        raise Refused("game.talk=public: a policy hears or makes claims in private; leave this out")
    solver = mediated.equilibrium(game, task)
    if policy and not isinstance(task, Exploit) and whispering.applies(game):
        with suppress(Refused):
            solver = EvilAlone(whispering.Value(whispering.theorem(game)), solver)
    return Refereed(AvalonVenue(reduced(game), game), solver, task, seed, policy)


def play(game: Table, strategy: OwnPolicy, task: Play, seed: int) -> Task:
    return refereed(game, task, seed, strategy.policy)


def simulate(game: Table, strategy: OwnPolicy, task: Simulate, seed: int) -> Task:
    return refereed(game, task, seed, strategy.policy)


def exploit(game: Table, strategy: OwnPolicy, task: Exploit) -> Task:
    return refereed(game, task, policy=strategy.policy)
