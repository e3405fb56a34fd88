"""`task=play` and `task=simulate`, for any strategy that the referee can play."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ..contract import Cost, Json, Result, Round, Rounds, Task
from ..sampling import Simulation
from .agenda import Agenda, Send
from .guesses import guess_for, team_for
from .options import Play, Simulate
from .referee import Playthrough
from .rules import QUESTS, Seats, Table
from .transcript import transcript


def send_guesses(table: Table, guesses: Sequence[Seats]) -> Agenda:
    """Play the five quests with three guesses of `guess_sizes`."""
    live = list(guesses)
    for quest in range(QUESTS):
        guess = guess_for(table, quest, live)
        if not (yield Send(team_for(table, quest, guess))):
            live.remove(guess)


class Refereed(ABC):
    """A strategy against a named opponent. As a frozen dataclass, it is a `Sampler`."""

    table: Table
    opponent: str
    kind: str
    version: int

    @abstractmethod
    def play(self, seed: int) -> Playthrough: ...

    def seconds_per_game(self) -> float:
        return 4e-5 * self.table.players

    def wins(self, stream: int, first: int, count: int) -> int:
        numbers = range(first, first + count)
        return sum(self.play(stream << 64 | number).good_wins for number in numbers)


@dataclass(frozen=True)
class Walkthrough:
    """The task of playing one game, which is also its only shard."""

    match: Refereed
    seed: int

    @property
    def kind(self) -> str:
        return f"{self.match.kind}_transcript"

    @property
    def version(self) -> int:
        return self.match.version

    def cost(self) -> Cost:
        return Cost(self.match.seconds_per_game())

    def run(self) -> Json:
        game = self.match.play(self.seed)
        columns = {"good_wins": game.good_wins, "quests_passed": game.quests_passed}
        return {"columns": columns, "transcript": transcript(game)}

    def rounds(self) -> Rounds[Result]:
        [played] = yield Round([self])
        return Result(None, played["columns"], details=played["transcript"])


def task_for(match: Refereed, task: Simulate | Play, seed: int) -> Task:
    if isinstance(task, Play):
        return Walkthrough(match, seed)
    return Simulation(
        sampler=match, sample=task, seed=seed, value_of="strategy", against=match.opponent
    )
