"""The tasks `solve` and `simulate` with further roles or a scheming mafia."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from ...contract import Chance, Refused, Result, Round, Rounds, Task
from ...sampling import Simulation
from .. import cabal
from ..cabal_plan import Cabal, Simulate, Solve, sqrt_rounds
from ..referee.lineup import Lineup
from ..roles import check_serial_killers
from ..rules import Village
from .match import MOST_POSITIONS, Match
from .shards import ExactChance, RoleGames
from .trials import best_day

AT_RANDOM = (None, "random", "honest")
MOST_PLAYERS_TO_SOLVE = 200
MOST_PLAYERS = 1_000_000
MOST_ACTIONS = 10**8
"""Players times those who act at night, which bounds a game's time and memory."""
POSITIONS_WORTH_SOLVING = 100_000
"""In a larger game, a simulation finds its best day sooner by trials."""


def solve(game: Village, strategy: Cabal | None, task: Solve) -> Task:
    """A strategy of None is `random`."""
    if task.opponent not in (*AT_RANDOM, "any"):
        raise Refused(
            f"task.opponent={task.opponent}: task=solve takes random or any; the mafia's named "
            "schemes are for task=play and task=simulate"
        )
    if strategy and strategy.reveal == "adaptive" and task.opponent == "any":
        raise Refused(
            "strategy.reveal=adaptive: its policy is solved against random mafia, and has no "
            "guarantee for task.opponent=any; set strategy.reveal=best"
        )
    match = _match(game, strategy)
    return _Solution(ExactChance(match, _fixed_day(game, strategy), task.opponent == "any"))


def simulate(game: Village, strategy: Cabal | None, task: Simulate, seed: int) -> Task:
    """Random mafia meet the kernel. A named scheme is played through the referee."""
    if task.opponent == "any":
        raise Refused(
            "task.opponent=any: a guarantee is computed, not sampled; use task=solve, or "
            "task=balance without task.games"
        )
    match = _match(game, strategy)
    against = "random" if task.opponent in AT_RANDOM else str(task.opponent)

    def simulation(strategy: Cabal | None) -> Task:
        if against == "random":
            sampler = RoleGames(match, _fixed_day(game, strategy) or 0)
        else:
            sampler = Lineup(game, strategy, against)
        return Simulation(
            sampler=sampler, sample=task, seed=seed, value_of="strategy", against=against
        )

    return with_reveal_day(game, strategy, simulation) if strategy else simulation(None)


def with_reveal_day(game: Village, strategy: Cabal, task: Callable[[Cabal], Task]) -> Task:
    """The task for `strategy`, once `sqrt` or `best` has become a number of rounds."""
    match = _match(game, strategy)
    if match.actors == 1 and _fixed_day(game, strategy) is None:
        chooser = cabal.solve(game, strategy, Solve())
        return _OnChosenDay(strategy, lambda: _day_of(chooser), task)
    return _OnChosenDay(strategy, lambda: _reveal_day(match, strategy), task)


@dataclass(frozen=True)
class _Solution:
    shard: ExactChance

    def __post_init__(self) -> None:
        if not _fits(self.shard, MOST_POSITIONS):
            what = "a guarantee" if self.shard.against_any else "a game with further roles"
            raise Refused(
                f"game.players={self.shard.match.game.players}: {what} is solved for at most "
                f"{MOST_PLAYERS_TO_SOLVE} players and about {MOST_POSITIONS:,} positions, and this "
                "game is larger; use task=simulate, or task=balance with task.games"
                + ", against task.opponent=random"
                * self.shard.against_any
            )

    def rounds(self) -> Rounds[Result]:
        [(day, chance)] = yield Round([self.shard])
        columns = {"hidden_rounds": day} if self.shard.match.has_cabal else {}
        low = Fraction(chance)
        if not self.shard.against_any:
            return Result(Chance.exact(low, value_of="strategy", against="random"), columns)
        # The best mafia do at least as well as random ones.
        [(_, chance)] = yield Round([replace(self.shard, reveal=day, against_any=False)])
        if (high := Fraction(chance)) == low:
            return Result(Chance.exact(low, value_of="strategy", against="any"), columns)
        return Result(Chance.bounded(low, high, value_of="strategy", against="any"), columns)


@dataclass(frozen=True)
class _OnChosenDay:
    strategy: Cabal
    choose: Callable[[], Rounds[int | None]]
    """None leaves the day to the cop."""
    task: Callable[[Cabal], Task]

    def __post_init__(self) -> None:
        self.task(replace(self.strategy, reveal=0))  # What it refuses is refused before any work.

    def rounds(self) -> Rounds[Result]:
        if (day := (yield from self.choose())) is None:
            return (yield from self.task(self.strategy).rounds())
        result = yield from self.task(replace(self.strategy, reveal=day)).rounds()
        return replace(result, columns={**result.columns, "hidden_rounds": day})


def _day_of(solution: Task) -> Rounds[int | None]:
    day = (yield from solution.rounds()).columns.get("hidden_rounds")
    return None if day is None else int(day)


def _reveal_day(match: Match, strategy: Cabal) -> Rounds[int | None]:
    if (day := _fixed_day(match.game, strategy)) is not None:
        return day
    if _fits(shard := ExactChance(match, None, against_any=False), POSITIONS_WORTH_SOLVING):
        return (yield from _day_of(_Solution(shard)))
    return (yield from best_day(match))


def _fits(shard: ExactChance, positions: int) -> bool:
    return shard.match.game.players <= MOST_PLAYERS_TO_SOLVE and shard.positions <= positions


def _fixed_day(game: Village, strategy: Cabal | None) -> int | None:
    """None if it has yet to be chosen."""
    if strategy is None:
        return 0
    if isinstance(strategy.reveal, int):
        return min(strategy.reveal, game.players)
    return sqrt_rounds(game) if strategy.reveal == "sqrt" else None


def _match(game: Village, strategy: Cabal | None) -> Match:
    check_serial_killers(game)
    match = Match(game)
    if strategy:
        match = Match(game, True, strategy.lynch_found, strategy.play_on, strategy.hold_fire)
        _check_cabal(match, strategy)
    if game.players > MOST_PLAYERS or game.players * match.actors > MOST_ACTIONS:
        raise Refused(
            f"game.players={game.players} with {match.actors} in power roles: task=simulate takes "
            f"at most {MOST_PLAYERS:,} players and {MOST_ACTIONS:,} for players times roles, and "
            "other tasks fewer"
        )
    return match


def _check_cabal(match: Match, strategy: Cabal) -> None:
    game = match.game
    if not game.cops:
        raise Refused(
            "game.cops=0: strategy=cabal needs a cop; set game.cops=1, or use strategy=random"
        )
    if game.lynch == "optional" and not strategy.play_on:
        raise Refused(
            "game.lynch=optional: strategy=cabal lynches every day unless strategy.play_on=true "
            "leaves a game without lists; set that, or game.lynch=forced"
        )
    if strategy.reveal == "adaptive" and match.actors > 1:
        raise Refused(
            "strategy.reveal=adaptive: its policy is solved for a lone cop with no other roles; "
            "set strategy.reveal=best"
        )
