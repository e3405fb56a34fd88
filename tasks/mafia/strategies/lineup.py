"""A village, the town's strategy and the mafia's, ready to be played once or many times."""

from dataclasses import dataclass
from random import Random

from ...contract import Refused
from ..parameters import Cabal, PublicCabal, sqrt_rounds
from ..referee.opponents import OPPONENTS
from ..referee.protocol import play
from ..referee.record import Plan
from ..rules import Village
from ..village import COUNTED, OPTIONS, ROLE_OPTIONS
from .one_cop import reveal_rule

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
        self.game.require("cabal" if self.strategy else "random", *COUNTED, *OPTIONS, *ROLE_OPTIONS)
        if self.opponent not in OPPONENTS:
            raise Refused(
                f"task.opponent={self.opponent}: choose {', '.join(OPPONENTS)}"
                + "; task=solve also takes any" * (not isinstance(self.strategy, PublicCabal))
            )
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
            raise Refused(
                f"game.players={self.game.players}: the referee seats at most {MOST_PLAYERS:,} "
                "players; task=simulate with no task.opponent takes more"
            )

    def plan(self) -> Plan:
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
        return 3e-5 * self.game.players + 1e-6 * self.game.players**2

    def wins(self, stream: int, first: int, count: int) -> int:
        plan, opponent = self.plan(), OPPONENTS[self.opponent]
        dice = (Random(stream << 64 | game) for game in range(first, first + count))
        return sum(play(self.game, plan, opponent, each).town_has_won for each in dice)
