"""The strategy `cabal_script`: what the script in Irpan's post computes, to explain its figures.

It departs from the post's own description of `cabal` in four ways. The hidden rounds go on after
the last mafioso is dead, and can still lose. The cop leaves with no night kill. The cabal's size
counts every checked player who is not a living mafioso, less those killed at night after the
reveal. And, by a slip of operator precedence, the cabal lynches among everyone, itself included.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ....contract import Cost, Json, Result, Round, Rounds, Task
from ....sampling import Sample, Simulation
from ...cards import COUNTED
from ...parameters import sqrt_rounds
from ...village import OPTIONS, Setup, Village
from ..balancing import fair_count
from ..one_cop.plan import solved_chance
from ..one_cop.refusals import check_playable, check_solvable, require_one_cop

MOST_PLAYERS = 2_000
MOST_PLAYERS_FOR_A_FRACTION = 30


def solve(game: Village) -> Task:
    _check(game)
    check_solvable(game, MOST_PLAYERS, "strategy=cabal_script")
    return ScriptChance(game)


def simulate(game: Village, task: Sample, seed: int) -> Task:
    _check(game)
    check_playable(game)
    sampler = ScriptGames(game)
    return Simulation(
        sampler=sampler, sample=task, seed=seed, value_of="strategy", against="random"
    )


def balance(game: Setup, task: Sample, seed: int) -> Task:
    return fair_count(game, solve, lambda village, seed: simulate(village, task, seed), task, seed)


def _check(game: Setup) -> None:
    reasons = dict.fromkeys((*COUNTED, *OPTIONS), "it only reproduces the post's script")
    game.require("cabal_script", "cops", **reasons)
    require_one_cop(game, "cabal_script")


@dataclass(frozen=True)
class ScriptChance:
    """A task, and its only shard."""

    kind = "mafia_cabal_script"
    version = 1
    game: Village

    def rounds(self) -> Rounds[Result]:
        [chance] = yield Round([self])
        return Result(solved_chance(chance))

    def cost(self) -> Cost:
        return Cost(0.02 + 2e-8 * self.game.players**2 * min(self.game.mafia, 100), 2**27)

    def run(self) -> Json:
        if self.game.players <= MOST_PLAYERS_FOR_A_FRACTION:
            return str(town_win_chance(self.game, Fraction(1)))
        return float(town_win_chance(self.game, 1.0))


def town_win_chance(game: Village, certainty: Any) -> Any:
    """Push the chance of each state forward, in the number type of `certainty`.

    Of the players who were checked, some are `struck` from the cabal's size, some are dead and
    still counted (`ghosts`), and the rest are `cleared` and alive.
    """
    states, alive, checks = _States(game.mafia, certainty), game.players, sqrt_rounds(game)
    for day in range(checks):
        states.drop(alive <= 2 * states.mafia)
        mafia, found, cleared = states.mafia, states.struck, states.cleared(day)
        others = alive - 1 - mafia - cleared
        lynches = [(mafia - found, (-1, 0, 0)), (found, (-1, -1, 1)), (cleared, (0, 0, 1))]
        states.move(alive, [*lynches, (others, (0, 0, 0))])
        unchecked, choices = states.mafia - states.struck, alive - 2 - day + states.ghosts
        states.move(choices, [(unchecked, (0, 1, 0)), (choices - unchecked, (0, 0, 0))])
        town, cleared = alive - 1 - states.mafia, states.cleared(day + 1)
        states.move(town, [(cleared, (0, 0, 1)), (town - 1 - cleared, (0, 0, 0))])
        alive -= 2
    won, alive = 0 * certainty, alive - 1
    while states.chances.size:
        states.drop(checks - states.struck <= states.mafia)
        won += states.drop((states.mafia == 0) | (states.mafia == alive))
        states.drop(alive <= 2 * states.mafia)
        mafia, cleared = states.mafia, states.cleared(checks)
        others = alive - mafia - cleared
        states.move(alive, [(mafia, (-1, 0, 0)), (cleared, (0, 0, 1)), (others, (0, 0, 0))])
        town, cleared = alive - 1 - states.mafia, states.cleared(checks)
        states.move(town, [(cleared, (0, 1, 0)), (town - cleared, (0, 0, 0))])
        alive -= 2
    return won


class _States:
    """The chances of the undecided states, by mafia, struck and ghosts."""

    def __init__(self, mafia: int, certainty: Any) -> None:
        self.certainty = certainty
        self.negligible = 0 if isinstance(certainty, Fraction) else 1e-19
        self._keep(np.full((1, 1, 1), certainty), (mafia, 0, 0))

    def cleared(self, checks: int) -> Any:
        return checks - self.struck - self.ghosts

    def drop(self, over: Any) -> Any:
        """Remove the states in which the game is over, and return their chance."""
        over = np.broadcast_to(over, self.chances.shape)
        chance, self.chances[over] = self.chances[over].sum(), 0 * self.certainty
        return chance

    def move(self, players: Any, groups: Sequence[tuple[Any, tuple[int, int, int]]]) -> None:
        """Choose one of `players`. A group has a size and a change of counts; the others lose."""
        shape, each = self.chances.shape, self.chances / np.maximum(players, 1)
        after = np.full([size + 2 for size in shape], 0 * self.certainty)
        for size, change in groups:
            place = tuple(slice(1 + by, 1 + by + n) for by, n in zip(change, shape, strict=True))
            after[place] += each * size
        self._keep(after, [first - 1 for first in self.corner])

    def _keep(self, chances: Any, corner: Sequence[int]) -> None:
        likely = chances > self.negligible
        kept = [likely.any(others).nonzero()[0] for others in ((1, 2), (0, 2), (0, 1))]
        spans = [slice(at[0], at[-1] + 1) if len(at) else slice(0, 0) for at in kept]
        self.chances = chances[tuple(spans)]
        self.corner = [first + span.start for first, span in zip(corner, spans, strict=True)]
        counts = np.indices(self.chances.shape, sparse=True)
        self.mafia, self.struck, self.ghosts = map(np.add, self.corner, counts)


@dataclass(frozen=True)
class ScriptGames:
    kind = "mafia_cabal_script_games"
    version = 1
    game: Village

    def seconds_per_game(self) -> float:
        return 2e-8 + 2e-9 * self.game.players

    def wins(self, stream: int, first: int, count: int) -> int:
        from .kernel import count_wins

        game = self.game
        return count_wins(
            game.players, game.mafia, sqrt_rounds(game), np.uint64(stream), first, count
        )
