"""The shards and the sampler of the one-cop strategies."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import sqrt

from ....contract import Cost, Json
from ...village import Village
from .exact import ExactSolver
from .plan import CopPlan, as_csv

MOST_PLAYERS_FOR_A_FRACTION = 30
MOST_DAYS_FOR_A_FRACTION = 20
BAND = 32
"""Mafia counts that share one backward induction."""


@dataclass(frozen=True)
class SmallGame:
    """Solves a game in fractions."""

    kind = "mafia_cabal_fraction"
    version = 1
    game: Village
    plan: CopPlan

    def cost(self) -> Cost:
        days = _days(self.game)
        solves = days / 2 if self.plan.reveal == "best" else 1
        return Cost(1e-4 + 3e-6 * days**3 * self.game.mafia * solves)

    def run(self) -> Json:
        game, plan = self.game, self.plan
        if plan.reveal == "best":
            days = range(_days(game) + 1)
            chances = [ExactSolver(game, replace(plan, reveal=day)).at_start() for day in days]
            return {"chance": str(max(chances)), "rounds": chances.index(max(chances))}
        exact = ExactSolver(game, plan)
        output = {"chance": str(exact.at_start())}
        if plan.reveal == "adaptive":
            output["policy"] = as_csv([cell for row in exact.policy() for cell in row])
        return output


@dataclass(frozen=True)
class FixedReveal:
    """Solves a reveal after a given or the best number of rounds."""

    kind = "mafia_cabal_fixed"
    version = 1
    game: Village
    plan: CopPlan

    def cost(self) -> Cost:
        game, found_first = self.game, self.plan.lynch_found
        states = _states(game.players, game.mafia)
        per_day = 5e-5 + 3e-11 * game.players * game.mafia + 6e-11 * states * found_first
        if self.plan.reveal == "best":
            per_day += 2e-10 * states * (1 + 8 * found_first)
        return Cost(_days(game) * per_day, 2**28 + int(50 * states) * found_first)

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
    plan: CopPlan

    @classmethod
    def around(cls, game: Village, plan: CopPlan) -> "Band":
        counts, before = game.mafia_counts(), (game.mafia - 1) // BAND * BAND
        fewest, most = max(counts[0], before + 1), min(counts[-1], before + BAND)
        return cls(replace(game, mafia=fewest), most, plan)

    def cost(self) -> Cost:
        states = _states(self.game.players, self.most_mafia) * (1 + self.plan.lynch_found)
        return Cost(_days(self.game) * (1e-4 + 2e-9 * states), 2**28 + int(80 * states))

    def run(self) -> Json:
        return _solve_band(self)


@lru_cache(maxsize=8)
def _solve_band(band: Band) -> Json:
    """Cached for callers that have no store, and ask for one count after another."""
    from . import stopping

    counts = range(band.game.mafia, band.most_mafia + 1)
    chances, policy = stopping.solve(band.game, band.plan, counts)
    if band.plan.reveal == "adaptive":
        return {"chances": chances, "policy": as_csv(policy.ravel().tolist())}
    return {"chances": chances}


def solver(game: Village, plan: CopPlan) -> SmallGame | FixedReveal | Band:
    if game.players <= MOST_PLAYERS_FOR_A_FRACTION and _days(game) <= MOST_DAYS_FOR_A_FRACTION:
        return SmallGame(game, plan)
    if plan.reveal in ("adaptive", "public"):
        return Band.around(game, plan)
    return FixedReveal(game, plan)


@dataclass(frozen=True)
class CabalGames:
    """The sampler of a plan whose reveal is not `best`."""

    kind = "mafia_cabal_games"
    version = 1
    game: Village
    plan: CopPlan

    def seconds_per_game(self) -> float:
        return 2e-8 + _days(self.game) * (8e-10 if self.plan.reveal == "adaptive" else 3e-10)

    def wins(self, stream: int, first: int, count: int) -> int:
        from .kernel import count_wins

        game, plan = self.game, self.plan
        policy = _policy(game, plan) if plan.reveal == "adaptive" else ""
        return count_wins(game, plan, policy, stream, first, count)


@lru_cache(maxsize=1)
def _policy(game: Village, plan: CopPlan) -> str:
    """A worker solves the game again, as the policy is too large for a field of every block."""
    return solver(game, plan).run()["policy"]


def _days(game: Village) -> int:
    return game.players // game.deaths_per_round


def _states(players: int, mafia: int) -> float:
    """Roughly the size of a dawn's box."""
    return min(mafia + 1, 7 * sqrt(mafia)) ** 2 * 4 * sqrt(players)
