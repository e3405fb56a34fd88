"""A game of your own: a witness has seen one of two thieves, and good makes one arrest."""

from dataclasses import dataclass

from perfectplay.tasks.game import GOOD, Game, Message, Outcome, State
from perfectplay.tasks.solver import Equilibrium


@dataclass(frozen=True, kw_only=True)
class Heist(Game):
    players: int

    def deals(self):
        seats = ("witness", "thief", "thief") + ("guest",) * (self.players - 3)
        yield Outcome(State(None, seats), private={0: Message.about("witness", 1)})

    def is_evil(self, record):
        return record == "thief"

    def questions(self, state):
        return {GOOD: [Message.about("arrest", seat) for seat in range(self.players)]}

    def step(self, state, answers):
        [seat] = answers[GOOD].seats
        yield Outcome(self.is_evil(state.seats[seat]))


def solve(game: Heist):
    return Equilibrium(game)
