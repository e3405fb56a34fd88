"""Mafia with any mix of the roles that have a key of their own, under `random` and `cabal`.

>>> from perfectplay.tasks import compute
>>> compute(solve(Village(players=5, mafia=1, doctors=1), None, Against())).chance.fraction
Fraction(83, 180)
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from ....contract import Chance, Refused, Result, Round, Rounds, Task
from ....sampling import Simulation
from ...parameters import Against, Cabal, Simulate
from ...village import CLASSIC, Village
from .. import lineup, one_cop
from ..one_cop.refusals import MOST_PLAYERS_TO_SIMULATE, SIMULATE
from ..soundness import check_cabal
from .match import MOST_POSITIONS, RoleMatch
from .shards import ExactChance, RoleGames
from .trials import best_day

MOST_PLAYERS_TO_SOLVE = 200
MOST_ACTIONS = 10**8
"""Players times those who act at night, which bounds a game's time and memory."""
POSITIONS_WORTH_SOLVING = 100_000
"""In a larger game, a simulation finds its best day sooner by trials."""


def solve(game: Village, strategy: Cabal | None, task: Against) -> Task:
    """A strategy of None is `random`."""
    if task.opponent not in (None, "random", "any"):
        raise Refused(
            f"task.opponent={task.opponent}: task=solve takes random or any; the mafia's named "
            "schemes are for task=play and task=simulate"
        )
    _refuse_adaptive(strategy)
    match = _match(game, strategy)
    return _Solution(ExactChance(match, _fixed_day(game, strategy), task.opponent == "any"))


def simulate(game: Village, strategy: Cabal | None, task: Simulate, seed: int) -> Task:
    """Random mafia meet the kernel. A named scheme is played through the referee."""
    if (against := task.opponent or "random") == "any":
        raise Refused(
            "task.opponent=any: a guarantee is computed, not sampled; use task=solve, or "
            "task=balance without task.games"
        )
    if against == "random":
        _refuse_adaptive(strategy)
    match = _match(game, strategy)

    def simulation(strategy: Cabal | None) -> Task:
        if against != "random":
            return lineup.simulation(game, strategy, task, seed)
        sampler = RoleGames(match, _fixed_day(game, strategy) or 0)
        return Simulation(
            sampler=sampler, sample=task, seed=seed, value_of="strategy", against=against
        )

    return with_reveal_day(game, strategy, simulation) if strategy else simulation(None)


def with_reveal_day(game: Village, strategy: Cabal, task: Callable[[Cabal], Task]) -> Task:
    """The task for `strategy`, once `sqrt` or `best` has become a number of rounds."""
    if not game.is_classic:
        task(strategy)  # It refuses a day that only a solver could choose.
    elif _match(game, strategy).actors > 1:
        _refuse_adaptive(strategy)
    return task(strategy) if strategy.reveal == "adaptive" else _OnItsDay(game, strategy, task)


@dataclass(frozen=True)
class _Solution:
    shard: ExactChance

    def __post_init__(self) -> None:
        if _fits(self.shard, MOST_POSITIONS):
            return
        game, what, remedy = self.shard.match.game, "a game with further roles", SIMULATE
        if self.shard.against_any:
            what, remedy = "a guarantee", f"set task.opponent=random, and {SIMULATE}"
        size = f"about {MOST_POSITIONS:,} positions, and {game.mafia} mafia make more"
        if game.players > MOST_PLAYERS_TO_SOLVE:
            size = f"{MOST_PLAYERS_TO_SOLVE} players"
        raise Refused(f"game.players={game.players}: {what} is solved for at most {size}; {remedy}")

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
class _OnItsDay:
    game: Village
    strategy: Cabal
    task: Callable[[Cabal], Task]

    def __post_init__(self) -> None:
        self.task(replace(self.strategy, reveal=0))  # What it refuses is refused before any work.

    def rounds(self) -> Rounds[Result]:
        if (day := self.strategy.hidden_rounds(self.game)) is None:
            day = yield from self._best_day()
        result = yield from self.task(replace(self.strategy, reveal=day)).rounds()
        return replace(result, columns={**result.columns, "hidden_rounds": day})

    def _best_day(self) -> Rounds[int]:
        """Against random mafia."""
        if (match := _match(self.game, self.strategy)).actors == 1:
            solution = yield from one_cop.solve(self.game, self.strategy).rounds()
            return int(solution.columns["hidden_rounds"] or 0)
        if _fits(shard := ExactChance(match, None, False), POSITIONS_WORTH_SOLVING):
            [(day, _)] = yield Round([shard])
            return day
        return (yield from best_day(match))


def _fits(shard: ExactChance, positions: int) -> bool:
    return shard.match.game.players <= MOST_PLAYERS_TO_SOLVE and shard.positions <= positions


def _fixed_day(game: Village, strategy: Cabal | None) -> int | None:
    """None if it has yet to be chosen."""
    return strategy.hidden_rounds(game) if strategy else 0


def _match(game: Village, strategy: Cabal | None) -> RoleMatch:
    game.require("cabal" if strategy else "random", *CLASSIC)
    match = RoleMatch(game)
    if strategy:
        match = RoleMatch(game, True, strategy.lynch_found, strategy.play_on, strategy.hold_fire)
        check_cabal(game, strategy)
    if game.players > MOST_PLAYERS_TO_SIMULATE or game.players * match.actors > MOST_ACTIONS:
        raise Refused(
            f"game.players={game.players} with {match.actors} in power roles: task=simulate takes "
            f"at most {MOST_PLAYERS_TO_SIMULATE:,} players and {MOST_ACTIONS:,} for players times "
            "roles, and other tasks fewer"
        )
    return match


def _refuse_adaptive(strategy: Cabal | None) -> None:
    if strategy and strategy.reveal == "adaptive":
        raise Refused(
            "strategy.reveal=adaptive: its policy is solved for a lone cop against random mafia, "
            "and holds for no further roles and no guarantee; set strategy.reveal=best"
        )
