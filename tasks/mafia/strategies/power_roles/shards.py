"""The pieces of work: solving a match, and sampling its games."""

from dataclasses import dataclass

from ....contract import Cost, Json
from .match import RoleMatch

SECONDS_PER_POSITION = 3e-5
BYTES_PER_POSITION = 600


@dataclass(frozen=True)
class ExactChance:
    """Gives the reveal day, the best one if `reveal` is None, and town's chance as a fraction."""

    kind = "mafia_roles"
    version = 1
    match: RoleMatch
    reveal: int | None
    against_any: bool

    @property
    def positions(self) -> float:
        return self.match.positions(self.reveal, self.against_any)

    def cost(self) -> Cost:
        positions = self.positions
        return Cost(SECONDS_PER_POSITION * positions, int(BYTES_PER_POSITION * positions))

    def run(self) -> Json:
        from .exact import Solver

        solver = Solver(self.match, against_any=self.against_any)
        days = range(self.match.most_days + 1) if self.reveal is None else [self.reveal]
        best = max(days, key=solver.town_win_chance)
        return best, str(solver.town_win_chance(best))


@dataclass(frozen=True)
class RoleGames:
    """The sampler of a match against mafia who act at random."""

    kind = "mafia_roles_games"
    version = 1
    match: RoleMatch
    reveal: int

    def seconds_per_game(self) -> float:
        return 4e-9 * self.match.game.players * (2 + self.match.actors)

    def wins(self, stream: int, first: int, count: int) -> int:
        from .kernel import count_wins

        return count_wins(self.match, self.reveal, stream, first, count)


@dataclass(frozen=True)
class Trial:
    """Games that try out a reveal day.

    Every day is tried on the same games, which run alike until the reveal, so luck mostly cancels.
    No simulation plays them, so a lucky trial does not flatter the estimate that follows.
    """

    kind = "mafia_roles_trial"
    version = 1
    games: RoleGames
    first: int
    count: int

    def cost(self) -> Cost:
        return Cost(self.count * self.games.seconds_per_game())

    def run(self) -> Json:
        return self.games.wins(0, self.first, self.count)
