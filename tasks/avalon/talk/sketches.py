"""Rough trees for a table with Percival, from which a search may start.

The best trees come from different starts at different tables, and seldom from silence. The guesses
are left for the search to find.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from ..rules import Table
from .scenes import sights
from .tree import Lottery, Question, Tree, silent

LONGEST_RING = 6


def sketches(table: Table) -> list[Tree]:
    return [_show_of_hands(table), _ring(table)] if "percival" in table.roles else []


def _ring(table: Table) -> Tree:
    """Each player in turn vouches for the next, or does not."""
    seats = range(min(table.players, LONGEST_RING))
    return _in_turn(table, [_vouch(table, seat) for seat in seats])


def _show_of_hands(table: Table) -> Tree:
    """The first to claim Percival, whom Merlin sometimes mimics, hears two players and speaks."""
    tree: dict[str, Question | Lottery] = {"n" * table.players: silent(table)[""]}
    for seat in range(table.players):
        tree["n" * seat] = Question(
            seat,
            Fraction(1, 20),
            dict.fromkeys(sights(table, "merlin", seat), Fraction(3, 10)),
            dict.fromkeys(sights(table, "percival", seat), Fraction(19, 20)),
        )
        questions = [_vouch(table, (seat + later) % table.players) for later in (1, 2, 0)]
        tree |= {f"{'n' * seat}y{rest}": node for rest, node in _in_turn(table, questions).items()}
    return tree


def _vouch(table: Table, seat: int) -> Question:
    """Merlin says whether the next player looks good, and Percival leans to yes if he sees him."""
    neighbour = 1 << (seat + 1) % table.players
    merlin = {sight: Fraction(bool(sight & neighbour)) for sight in sights(table, "merlin", seat)}
    shown = sights(table, "percival", seat)
    percival = {sight: Fraction(9 if sight & neighbour else 4, 10) for sight in shown}
    return Question(seat, Fraction(1, 2), merlin, percival)


def _in_turn(table: Table, questions: Sequence[Question]) -> Tree:
    return {
        "".join(answers): node
        for length, node in enumerate([*questions, silent(table)[""]])
        for answers in product("yn", repeat=length)
    }
