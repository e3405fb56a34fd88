"""The shards and the sampler of the one-cop strategies."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import sqrt

from ...contract import Cost, Json
from ..rules import Village
from .exact import ExactGame
from .plan import Plan, as_csv

MOST_PLAYERS_FOR_A_FRACTION = 30
BAND = 32
"""Mafia counts that share one backward induction."""
LOADING_SECONDS = 0.02
"""A share of the time that a process takes to load its kernels."""


@dataclass(frozen=True)
class SmallGame:
    """Solves a game in fractions."""

    kind = "mafia_cabal_fraction"
    version = 1
    game: Village
    plan: Plan

    def cost(self) -> Cost:
        days = self.game.players / self.game.deaths_per_round
        return Cost(
            1e-4 + 2e-6 * days**3 * self.game.mafia * (1 + 2 * (self.plan.reveal == "best"))
        )

    def run(self) -> Json:
        game, plan = self.game, self.plan
        if plan.reveal == "best":
            days = range(game.players // game.deaths_per_round + 1)
            chances = [ExactGame(game, replace(plan, reveal=day)).at_start() for day in days]
            return {"chance": str(max(chances)), "rounds": chances.index(max(chances))}
        exact = ExactGame(game, plan)
        output = {"chance": str(exact.at_start())}
        return output | {"policy": as_csv(exact.policy())} if plan.reveal == "adaptive" else output


@dataclass(frozen=True)
class FixedReveal:
    """Solves a reveal after a given or the best number of rounds."""

    kind = "mafia_cabal_fixed"
    version = 1
    game: Village
    plan: Plan

    def cost(self) -> Cost:
        players, mafia = self.game.players, self.game.mafia
        days, states = players / self.game.deaths_per_round, _states(players, mafia)
        seconds = days * (1e-4 + 1e-10 * players * mafia)
        if self.plan.reveal == "best":
            seconds += 5e-10 * days * states * (1 + 2 * self.plan.lynch_found)
        return Cost(LOADING_SECONDS + seconds, int(2**27 + 160 * states * self.plan.lynch_found))

    def run(self) -> Json:
        from . import fixed

        rounds, chance = fixed.solve(self.game, self.plan)
        return {"chance": chance} | ({"rounds": rounds} if self.plan.reveal == "best" else {})


@dataclass(frozen=True)
class Band:
    """Solves an adaptive or a public reveal for the mafia counts from `game`'s to `most_mafia`."""

    kind = "mafia_cabal_band"
    version = 1
    game: Village
    most_mafia: int
    plan: Plan

    @classmethod
    def around(cls, game: Village, plan: Plan) -> "Band":
        counts, before = game.mafia_counts(), (game.mafia - 1) // BAND * BAND
        return cls(
            replace(game, mafia=max(counts[0], before + 1)), min(counts[-1], before + BAND), plan
        )

    def cost(self) -> Cost:
        days, states = (
            self.game.players / self.game.deaths_per_round,
            _states(self.game.players, self.most_mafia),
        )
        seconds = days * (2e-4 + 2e-9 * states * (1 + self.plan.lynch_found))
        return Cost(
            LOADING_SECONDS + seconds, int(2**27 + (50 + 300 * self.plan.lynch_found) * states)
        )

    def run(self) -> Json:
        from . import stopping

        counts = range(self.game.mafia, self.most_mafia + 1)
        chances, policy = stopping.solve(self.game, self.plan, counts)
        adaptive = self.plan.reveal == "adaptive"
        return {"chances": chances} | ({"policy": as_csv(policy)} if adaptive else {})


def solver(game: Village, plan: Plan) -> SmallGame | FixedReveal | Band:
    if game.players * (1 + game.nightless / 2) <= MOST_PLAYERS_FOR_A_FRACTION:
        return SmallGame(game, plan)
    return (
        Band.around(game, plan)
        if plan.reveal in ("adaptive", "public")
        else FixedReveal(game, plan)
    )


@lru_cache(maxsize=1)
def solved(shard: SmallGame | FixedReveal | Band) -> Json:
    """For work that plays by a solution and is too small a shard to carry it."""
    return shard.run()


@dataclass(frozen=True)
class CabalGames:
    """The sampler of a plan whose reveal is not `best`."""

    kind = "mafia_cabal_games"
    version = 1
    game: Village
    plan: Plan

    def seconds_per_game(self) -> float:
        per_day = 6e-10 if self.plan.reveal == "adaptive" else 3e-10
        return 2e-8 + per_day * self.game.players / self.game.deaths_per_round

    def wins(self, stream: int, first: int, count: int) -> int:
        from .. import cabal_lanes

        game, plan = self.game, self.plan
        policy = solved(solver(game, plan))["policy"] if plan.reveal == "adaptive" else ""
        return cabal_lanes.count_wins(game, plan, policy, stream, first, count)


def _states(players: int, mafia: int) -> float:
    """Roughly the size of a dawn's box."""
    return min(mafia + 1, 7 * sqrt(mafia)) ** 2 * 4 * sqrt(players)
