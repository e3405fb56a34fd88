"""The value of a game without whispering lies between the best floor and ceiling that are known.

`checkers.talk` has the arguments that carry bounds over from games with whispering.
"""

import json
from dataclasses import dataclass
from fractions import Fraction

from ...contract import Json, Result, Round, Rounds, Task, encode_output
from ..rules import KNOWN_CARDS, Table, letters
from ..strategies.three_guesses import best_guesses
from .ceiling import Ceiling
from .evaluation import OBERON_PLOTS, Certify, between, left_unused
from .tree import count_leaves, unnamed

ALOUD = "Good plays aloud as it would with no roles, and its seers act like servants."


@dataclass(frozen=True)
class Bounds:
    table: Table
    text: str
    """The tree."""
    no_roles: Task | None = None
    """What solves this table with whispering, and with no roles but Oberon."""
    whispering: Task | None = None
    """What finds a ceiling for this table with whispering."""
    advice: tuple[str, ...] = ()

    def rounds(self) -> Rounds[Result]:
        table = self.table
        no_roles = yield from certificate_of(self.no_roles)
        whispering = yield from certificate_of(self.whispering)
        own_ceiling = Ceiling(table, no_roles["high"]) if no_roles else Ceiling(table)
        certificate, ceiling = yield Round([Certify(table, self.text), own_ceiling])

        low, notes = Fraction(certificate["value"]), left_unused(table, certificate)
        columns, files = {}, {}
        if (aloud := floor_aloud(table, no_roles)) > low:
            low = aloud
            notes = [ALOUD] * ("merlin" in table.roles) + [OBERON_PLOTS] * ("oberon" in table.roles)
        elif "merlin" in table.roles:
            columns["leaves"] = count_leaves(certificate["tree"])
            files["tree_file"] = self.text.encode()
        else:
            columns["guesses"] = " ".join(map(letters, best_guesses(table)))

        if whispering and Fraction(whispering["high"]) < Fraction(ceiling["value"]):
            ceiling = {"value": whispering["high"], "whispering": whispering}
            columns["assumes"] = KNOWN_CARDS
            notes.append("The upper bound is that of the game with whispering.")
        elif "percival" in table.roles:
            notes.append("The upper bound is only what a shot at random leaves.")

        certificate = certificate | {"ceiling": ceiling}
        if no_roles:
            certificate["no_roles"] = no_roles
        files["certificate"] = encode_output(certificate).encode()
        chance = between(low, Fraction(ceiling["value"]), "game")
        return Result(chance, columns, {}, files, "\n".join([*notes, *self.advice]) or None)


def floor_aloud(table: Table, no_roles: Json) -> Fraction:
    """What good wins by the strategy in a certificate for the game with no roles."""
    return Fraction(no_roles["low"]) * unnamed(table) if no_roles else Fraction(0)


def certificate_of(task: Task | None) -> Rounds[Json]:
    if task is None:
        return None
    result = yield from task.rounds()
    return json.loads(result.files["certificate"])
