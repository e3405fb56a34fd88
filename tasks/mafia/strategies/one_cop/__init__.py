"""A lone cop against random mafia, as in Irpan's "Perfectly Intelligent Mafia"."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from ....contract import Refused, Result, Round, Rounds, Task
from ....sampling import Sample, Simulation
from ...cards import COUNTED
from ...parameters import Cabal, PublicCabal
from ...village import OPTIONS, Village
from .plan import CopPlan, from_csv, solved_chance
from .refusals import SIMULATE, check_playable, check_solvable, require_one_cop
from .shards import Band, CabalGames, solver

MOST_PLAYERS = 10_000
MOST_PLAYERS_FOR_EVERY_DAY = 2_000
"""For `adaptive`, and for `best` with `lynch_found`, which tabulate the states of all days."""
MOST_PLAYERS_TIMES_MAFIA = 10**7


def solve(game: Village, strategy: Cabal | PublicCabal) -> Task:
    return _Solution(game, _plan(game, strategy))


def simulate(game: Village, strategy: Cabal | PublicCabal, sample: Sample, seed: int) -> Task:
    return _Simulation(game, _plan(game, strategy), sample, seed)


def check_village(game: Village, strategy: Cabal | PublicCabal) -> None:
    """Refuse the roles and options that a lone cop's strategy lacks."""
    require_one_cop(game, strategy.name)
    game.require(
        strategy.name,
        "cops",
        "early_claims",  # Nobody claims anything before the first day.
        *(option for option in OPTIONS if option != "lynch" or strategy.play_on),
        lynch="it lynches every day unless strategy.play_on=true leaves a game without roles",
        **dict.fromkeys(COUNTED, "its cop acts alone (strategy=cabal takes further roles)"),
    )


@lru_cache(maxsize=1)
def reveal_rule(
    game: Village, strategy: Cabal | PublicCabal
) -> Callable[[int, int, int, int, int], bool]:
    """Whether a lone cop reveals at a dawn.

    The rule takes the hidden rounds played so far, the living players, and among them the
    unchecked mafia, the found mafia and the cleared. `best` and `adaptive` solve the game first.
    """
    plan = _plan(game, strategy)
    if plan.reveal == "public":
        return lambda day, alive, unchecked, found, cleared: 2 * cleared > alive
    if isinstance(plan.reveal, int):
        return lambda day, *_: day == plan.reveal
    _check_choice_of_day(game, plan)
    output = solver(game, plan).run()
    if plan.reveal == "best":
        return lambda day, *_: day == output["rounds"]
    policy = defaultdict(list)
    for row in from_csv(output["policy"]):
        policy[row.mafia_alive, row.found].append(row)
    return lambda day, alive, unchecked, found, cleared: any(
        row.fewest_alive <= alive <= row.most_alive
        and row.fewest_cleared <= cleared <= row.most_cleared
        for row in policy[unchecked + found, found]
    )


@dataclass(frozen=True)
class _Solution:
    game: Village
    plan: CopPlan

    def __post_init__(self) -> None:
        _check_choice_of_day(self.game, self.plan)
        check_solvable(self.game, MOST_PLAYERS, "a game with a cop")
        size = self.game.players * self.game.mafia
        if self.plan.reveal == "public" and size > MOST_PLAYERS_TIMES_MAFIA:
            raise Refused(
                f"game.players={self.game.players} with {self.game.mafia} mafia: "
                "strategy=public_cabal is solved while players times mafia is at most "
                f"{MOST_PLAYERS_TIMES_MAFIA:,}; {SIMULATE}"
            )

    def rounds(self) -> Rounds[Result]:
        shard = solver(self.game, self.plan)
        [output] = yield Round([shard])
        if isinstance(shard, Band):
            chance = output["chances"][self.game.mafia - shard.game.mafia]
        else:
            chance = output["chance"]
        return Result(
            solved_chance(chance),
            _hidden_rounds(output.get("rounds", self.plan.reveal)),
            files={"policy": _policy_file(output["policy"])} if "policy" in output else {},
        )


@dataclass(frozen=True)
class _Simulation:
    game: Village
    plan: CopPlan
    sample: Sample
    seed: int

    def __post_init__(self) -> None:
        check_playable(self.game)
        _check_choice_of_day(self.game, self.plan)
        self._of(self.plan)  # It refuses too many games.

    def rounds(self) -> Rounds[Result]:
        plan, files = self.plan, {}
        if plan.reveal in ("best", "adaptive"):
            solution = yield from _Solution(self.game, plan).rounds()
            plan = replace(plan, reveal=solution.columns.get("hidden_rounds", plan.reveal))
            files = solution.files
        result = yield from self._of(plan).rounds()
        return Result(result.chance, {**result.columns, **_hidden_rounds(plan.reveal)}, files=files)

    def _of(self, plan: CopPlan) -> Simulation:
        return Simulation(
            sampler=CabalGames(self.game, plan),
            sample=self.sample,
            seed=self.seed,
            value_of="strategy",
            against="random",
        )


@lru_cache(maxsize=1)
def _policy_file(policy: str) -> bytes:
    """The points of a band share one copy of its megabytes."""
    return policy.encode()


def _hidden_rounds(reveal: int | str) -> dict[str, int]:
    return {"hidden_rounds": reveal} if isinstance(reveal, int) else {}


def _plan(game: Village, strategy: Cabal | PublicCabal) -> CopPlan:
    check_village(game, strategy)
    if isinstance(strategy, PublicCabal):
        return CopPlan(reveal="public", play_on=strategy.play_on)
    if (reveal := strategy.hidden_rounds(game)) is None:
        reveal = "best" if strategy.reveal == "best" else "adaptive"
    return CopPlan(reveal=reveal, lynch_found=strategy.lynch_found, play_on=strategy.play_on)


def _check_choice_of_day(game: Village, plan: CopPlan) -> None:
    """`best` and `adaptive` need the solver for any task."""
    if plan.reveal not in ("best", "adaptive"):
        return
    what, most = f"strategy.reveal={plan.reveal}", MOST_PLAYERS_FOR_EVERY_DAY
    if plan.reveal == "best" and plan.lynch_found:
        what += " with strategy.lynch_found=true"
    elif plan.reveal == "best":
        most = MOST_PLAYERS
    remedy = "set strategy.reveal to sqrt or a number"
    if game.players > MOST_PLAYERS:
        remedy += f", and {SIMULATE}"
    check_solvable(game, most, what, remedy)
