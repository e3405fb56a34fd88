"""With the Lady and no whispering, good may play aloud as it would with no roles.

Every verdict is public, so anyone at the table can keep the mediator's books.
"""

import json
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from ...game import GOOD, Message
from ...strategies import Mediator, strategies_of
from ...strategies.interface import by_lot
from .. import referee
from ..agenda import Agenda, Examine, FindLady, Send
from ..game import ACCUSE, CLEAR, FAIL, PASS
from ..matches import Refereed
from ..players import Evil, Player
from ..reduction import reduced
from ..rules import QUESTS, Table, seats
from ..strategies.three_guesses import Patient

OPPONENTS = {"mimic": Patient, "random": Evil}
"""Nobody speaks from a role here, so the assassin can only guess."""


def agenda(table: Table, mediator: Mediator, lots: Random) -> Agenda:
    holder = yield FindLady()
    minds = mediator.opening((), Message.about("lady", holder), (), ())
    [mind] = lots.choices(list(minds), list(map(float, minds.values())))
    quest = 0
    while choices := mediator.moves(mind):
        [choice] = lots.choices(choices, [float(each.chance) for each in choices])
        choice = by_lot(mind.labels, choice, lots.choice)
        if (move := choice.messages[GOOD]).word == "examine":
            seen = CLEAR if (yield Examine(*move.seats)) else ACCUSE
        else:
            team = seats(lots.sample(move.seats, table.quests[quest]))
            seen, quest = PASS if (yield Send(team)) else FAIL, quest + 1
        mind = mediator.after(choice.mind, ((move,), (seen,)), ())
    for size in table.quests[quest:QUESTS]:  # It has no plan for what it took to be lost.
        yield Send(seats(range(size)))


@dataclass(frozen=True)
class AloudMatch(Refereed):
    """The mediator of a certificate for the table with no roles, against a named opponent."""

    table: Table
    certificate: str
    opponent: str
    kind = "avalon_talk_aloud_games"
    version = 1

    def play(self, seed: int) -> referee.Playthrough:
        turns = agenda(self.table, _mediator(self.certificate), Random(f"lots {seed}"))
        return referee.play(self.table, turns, Player, OPPONENTS[self.opponent], seed)


@lru_cache(maxsize=2)
def _mediator(text: str) -> Mediator:
    certificate = json.loads(text)
    table = Table(**{key: value for key, value in certificate["rules"].items() if key != "game"})
    mediator, _ = strategies_of(reduced(table), certificate)
    assert mediator is not None
    return mediator
