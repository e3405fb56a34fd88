"""The task `play`: one game through the referee, as a transcript."""

from dataclasses import dataclass
from functools import partial
from random import Random

from ...contract import Cost, Json, OwnClass, Result, Round, Rounds, Task, digest
from ...referee import tasks
from ..parameters import Against, Cabal, PublicCabal
from ..referee import OPPONENTS, play
from ..refereed import refereed
from ..village import OPTIONS, Village
from . import power_roles
from .lineup import Lineup


@dataclass(frozen=True)
class OneGame:
    """A task, and its only shard."""

    kind = "mafia_transcript"
    version = 2
    lineup: Lineup
    seed: int

    def rounds(self) -> Rounds[Result]:
        [(winner, days, transcript)] = yield Round([self])
        return Result(None, {"winner": winner, "days": days}, details=transcript)

    def cost(self) -> Cost:
        return Cost(2 * self.lineup.seconds_per_game())

    def run(self) -> Json:
        lineup = self.lineup
        # Only the village is mixed in, so that one seed gives every strategy the same deal.
        dice = Random(digest(lineup.game, self.seed))
        referee = play(lineup.game, lineup.plan(), OPPONENTS[lineup.opponent], dice)
        assert referee.end
        winner = {None: "nobody", "killer": "serial_killers"}.get(referee.end.winner)
        return winner or referee.end.winner, referee.record.day, referee.transcript()


def optimal(game: Village, task: tasks.Play, seed: int) -> Task:
    """Without roles the town needs no mediator, and draws lots in the open."""
    opponent, needs_mediator = task.opponent, game.unsupported(*OPTIONS, "flip")
    if needs_mediator or isinstance(opponent, OwnClass) or opponent == "equilibrium":
        return refereed(game, task, seed)
    return random(game, Against(opponent=opponent), seed)


def random(game: Village, task: Against, seed: int) -> Task:
    return _one_game(game, task, seed, None)


def cabal(game: Village, strategy: Cabal, task: Against, seed: int) -> Task:
    return power_roles.with_reveal_day(game, strategy, partial(_one_game, game, task, seed))


def public_cabal(game: Village, strategy: PublicCabal, task: Against, seed: int) -> Task:
    return _one_game(game, task, seed, strategy)


def _one_game(
    game: Village, task: Against, seed: int, strategy: Cabal | PublicCabal | None
) -> Task:
    return OneGame(Lineup(game, strategy, task.opponent or "random"), seed)
