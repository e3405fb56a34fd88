"""A strategy for five that people can play.

A, B, C, D and E in turn say whether the next player is good. Merlin tells the truth, and servants
flip a coin. A table then gives three teams for each of the 32 strings of answers.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from ...contract import Cost, Json, Refused, typed
from ..guesses import GUESSES, guess_sizes
from ..rules import Seats, Table, letters, members
from .notation import write_tree
from .scenes import good_sets
from .tree import Lottery, Question, Tree, in_order

TABLE = Table(players=5)
TRANSCRIPTS = ["".join(answers) for answers in product("yn", repeat=TABLE.players)]


@dataclass(frozen=True)
class Ring:
    """The shard that derives the table of teams. Its output is a tree file."""

    kind = "avalon_talk_ring"
    version = 1

    def cost(self) -> Cost:
        return Cost(0.3)

    def run(self) -> Json:
        return write_tree(ring())


def check_fits(table: Table) -> None:
    if (table.players, table.evil, guess_sizes(table)) != (5, 2, guess_sizes(TABLE)):
        raise Refused(
            f"game.players={table.players} game.evil={table.evil} game.quests="
            f"{typed(table.quests)}: strategy=ring is for the official table of 5 players; for "
            "another, use game.talk=public with strategy=optimal"
        )
    if "mordred" in table.roles:
        raise Refused(
            f"game.roles={typed(table.roles)}: strategy=ring needs a Merlin who sees all evil; "
            "with mordred, use game.talk=public with strategy=optimal"
        )


def ring() -> Tree:
    tree: dict[str, Question | Lottery] = {}
    for seat in range(TABLE.players):
        known = [good for good in good_sets(TABLE) if good >> seat & 1]
        merlin = {good: Fraction(_truth(seat, good) == "y") for good in known}
        question = Question(seat, Fraction(1, 2), merlin)
        tree |= {"".join(answers): question for answers in product("yn", repeat=seat)}
    return tree | {answers: {in_order(teams): Fraction(1)} for answers, teams in _best_teams()}


def instructions(tree: Tree) -> str:
    """The ring's rules and table, to print and play by."""
    entries = [
        f"{' '.join(answers)}   {' '.join(sorted(map(letters, guesses)))}"
        for answers in TRANSCRIPTS
        if not isinstance(lottery := tree[answers], Question)
        for guesses in lottery
    ]
    half, heading = len(entries) // 2, "A B C D E   teams      "
    rows = [(heading, heading), *zip(entries[:half], entries[half:], strict=True)]
    return "\n".join(
        [
            "Sit in a ring. A, B, C, D and E in turn say whether the next player is good (y or n).",
            "Merlin tells the truth. A servant goes by a coin that nobody else sees.",
            "Look up the answers, and send each team until it fails (any two of it on a quest of",
            "two). Vote down every other team.",
            "",
            *(f"{left}      {right}".rstrip() for left, right in rows),
        ]
    )


def _truth(seat: int, good: Seats) -> str:
    return "y" if good >> (seat + 1) % TABLE.players & 1 else "n"


def _best_teams() -> list[tuple[str, tuple[Seats, ...]]]:
    """By an integer program, in which each good set wins no more than any evil plan leaves it.

    Its variables form a grid with a column for each good set. A transcript's row says which are
    guessed, and the last row holds their wins.
    """
    import numpy as np
    from scipy.optimize import Bounds, LinearConstraint, milp

    sets = good_sets(TABLE)
    shape = (len(TRANSCRIPTS) + 1, len(sets))
    variables = np.eye(shape[0] * shape[1]).reshape(*shape, -1)

    def wins_by_plan(answers: str, g: int) -> list[Any]:
        if len(answers) == TABLE.players:
            suspects = sum(answers[seat] == _truth(seat, sets[g]) for seat in members(sets[g]))
            return [max(0, suspects - 1) * variables[TRANSCRIPTS.index(answers), g]]
        yes, no = wins_by_plan(answers + "y", g), wins_by_plan(answers + "n", g)
        return list(map(sum, product(yes, no))) if sets[g] >> len(answers) & 1 else yes + no

    slack = [wins - variables[-1, g] for g in range(len(sets)) for wins in wins_by_plan("", g)]
    # Many tables are best. Prices too small to buy a win make every solver choose the same one.
    coins = Random(0)
    prices = [coins.random() / (GUESSES * len(TRANSCRIPTS)) for _ in TRANSCRIPTS for _ in sets]
    solution = milp(
        prices + [-1] * len(sets),
        integrality=1,
        bounds=Bounds(0, [1] * len(prices) + [np.inf] * len(sets)),  # pyright: ignore[reportArgumentType]
        constraints=[
            LinearConstraint(np.array(slack), 0),
            LinearConstraint(variables[:-1].sum(axis=1), GUESSES, GUESSES),
        ],
        options={"mip_rel_gap": 0},
    )
    chosen = solution.x.reshape(shape)[:-1] > 0.5
    return [
        (answers, tuple(sets[g] for g in np.flatnonzero(row)))
        for answers, row in zip(TRANSCRIPTS, chosen, strict=True)
    ]
