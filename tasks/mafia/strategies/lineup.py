"""A village, the town's strategy and the mafia's, ready to be played once or many times.

The referee is slow to load and most sweeps have no use for him, so he is imported where he is used.
"""

from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, NoReturn

from ...contract import Refused, refuse_position, typed
from ...sampling import Simulation
from ..parameters import Cabal, PublicCabal, Simulate, sqrt_rounds
from ..village import CLASSIC, Village
from .one_cop import check_village, reveal_rule
from .one_cop.refusals import SIMULATE
from .soundness import check_cabal

if TYPE_CHECKING:
    from ..referee import Plan

MOST_PLAYERS = 2000


@dataclass(frozen=True)
class Lineup:
    """A strategy of None draws every lynch by lot. As a sampler, it plays whole games."""

    kind = "mafia_refereed_games"
    version = 1
    game: Village
    strategy: Cabal | PublicCabal | None
    opponent: str

    def __post_init__(self) -> None:
        from ..referee import OPPONENTS

        refuse_position(self.game.position, "the referee")
        is_classic = self.game.is_classic
        if isinstance(self.strategy, PublicCabal):
            check_village(self.game, self.strategy)
        elif self.strategy:
            check_cabal(self.game, self.strategy)
            if self.strategy.hidden_rounds(self.game) is None and not is_classic:
                raise Refused(
                    f"strategy.reveal={self.strategy.reveal}: no solver can choose the day with "
                    f"{_beyond_classic(self.game)}; set strategy.reveal to sqrt or a number"
                )
        if self.opponent not in OPPONENTS:
            is_solved = is_classic and not isinstance(self.strategy, PublicCabal)
            remedy = "; task=solve also takes any" if is_solved else ""
            raise Refused(f"task.opponent={self.opponent}: choose {', '.join(OPPONENTS)}{remedy}")
        if self.opponent in ("false_claim", "hijack") and not self.strategy:
            raise Refused(
                f"task.opponent={self.opponent}: a town that lynches by lot hears no claims and "
                "holds no secret vote; choose defect or rig, or strategy=cabal with game.cops=1"
            )
        if self.opponent == "hijack" and isinstance(self.strategy, PublicCabal):
            raise Refused(
                "task.opponent=hijack: strategy=public_cabal holds no secret vote; choose "
                "false_claim, defect or rig, or strategy=cabal"
            )
        if self.game.players > MOST_PLAYERS:
            remedy = "task=simulate with no task.opponent takes more"
            if not is_classic:
                remedy = f"{_beyond_classic(self.game)} needs him"
            raise Refused(
                f"game.players={self.game.players}: the referee seats at most {MOST_PLAYERS:,} "
                f"players; {remedy}"
            )

    def plan(self) -> "Plan":
        from ..referee import Plan

        game, strategy = self.game, self.strategy
        if strategy is None:
            return Plan()
        if isinstance(strategy, PublicCabal):
            reveals = reveal_rule(game, strategy)
            return Plan(
                reveals=reveals, due=sqrt_rounds(game), public=True, play_on=strategy.play_on
            )
        due = strategy.reveal if isinstance(strategy.reveal, int) else sqrt_rounds(game)
        chosen = strategy.reveal in ("best", "adaptive")
        return Plan(
            reveals=reveal_rule(game, strategy) if chosen else lambda day, *_: day == due,
            due=due,
            lynch_found=strategy.lynch_found,
            play_on=strategy.play_on,
            hold_fire=strategy.hold_fire,
        )

    def seconds_per_game(self) -> float:
        seconds = 3e-5 * self.game.players + 1e-6 * self.game.players**2
        return seconds if self.game.is_classic else 3 * seconds

    def wins(self, stream: int, first: int, count: int) -> int:
        from ..referee import OPPONENTS, play

        plan, opponent = self.plan(), OPPONENTS[self.opponent]
        dice = (Random(stream << 64 | game) for game in range(first, first + count))
        return sum(play(self.game, plan, opponent, each).town_has_won for each in dice)


def simulation(
    game: Village, strategy: Cabal | PublicCabal | None, task: Simulate, seed: int
) -> Simulation:
    against = task.opponent or "random"
    sampler = Lineup(game, strategy, against)
    return Simulation(sampler=sampler, sample=task, seed=seed, value_of="strategy", against=against)


def refuse_to_solve(game: Village, strategy: Cabal | None, opponent: str | None) -> NoReturn:
    """For a village that only the referee can play."""
    Lineup(game, strategy, "random")  # Or else the remedy would be refused in turn.
    remedy = f"set task.opponent=random, and {SIMULATE}" if opponent == "any" else SIMULATE
    raise Refused(
        f"{_beyond_classic(game)}: strategy={strategy.name if strategy else 'random'} has no "
        f"solver for this, but the referee can play it; {remedy}"
    )


def _beyond_classic(game: Village) -> str:
    return " ".join(f"game.{key}={typed(getattr(game, key))}" for key in game.unsupported(*CLASSIC))
