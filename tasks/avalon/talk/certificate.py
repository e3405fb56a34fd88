"""A tree's exact value, and the certificate from which a checker can recompute it."""

from fractions import Fraction
from math import lcm
from operator import add
from typing import Any

from ...contract import Json, Refused
from ..guesses import guess_sizes
from ..rules import Seats, Table, letters, members
from .tree import Lottery, Question, Tree, check_table, good_sets


def win_chance(table: Table, tree: Tree) -> Fraction:
    """Good's exact chance with a tree, against evil's best response.

    >>> from .tree import silent
    >>> win_chance(Table(players=7), silent(Table(players=7)))
    Fraction(27, 140)
    """
    check_table(table)
    root, sets = _Subtree(tree, "", guess_sizes(table)), good_sets(table)
    wins = sum(root.wins(good, dict.fromkeys(members(good), 1)) for good in sets)
    return Fraction(wins, root.unit * len(sets) * table.good)


class _Subtree:
    """What follows some answers, in integers: chances count in 1/`whole`, and wins in 1/`unit`."""

    def __init__(self, tree: Tree, answers: str, sizes: tuple[int, ...]) -> None:
        self.node = node = tree[answers]
        chances = {None: node.servant, **node.merlin} if isinstance(node, Question) else node
        self.unit = self.whole = lcm(*(chance.denominator for chance in chances.values()))
        self.parts: dict[Any, int] = {
            key: chance.numerator * self.whole // chance.denominator
            for key, chance in chances.items()
        }
        if not all(0 <= part <= self.whole for part in self.parts.values()):
            raise Refused(f"after the answers {answers!r}, a chance is not between 0 and 1")
        if isinstance(node, Question):
            self.yes, self.no = (_Subtree(tree, answers + answer, sizes) for answer in "yn")
            self.unit *= lcm(self.yes.unit, self.no.unit)
        elif sum(self.parts.values()) != self.whole or any(
            tuple(sorted(map(int.bit_count, guesses))) != sizes for guesses in node
        ):
            raise Refused(f"the answers {answers!r} must end in a lottery over teams of {sizes}")

    def wins(self, good: Seats, likelihood: dict[int, int]) -> int:
        """Summed over who is Merlin, given for each the likelihood of the good players' words."""
        if not isinstance(self.node, Question):
            passing = sum(
                part
                for (a, b, c), part in self.parts.items()
                if a & good == a or b & good == b or c & good == c
            )
            return passing and passing * (sum(likelihood.values()) - max(likelihood.values()))
        speaker, combine = self.node.speaker, add
        if speaker is None or speaker in likelihood:
            yes = {seat: each * self.parts[None] for seat, each in likelihood.items()}
            if speaker is not None:
                yes[speaker] = likelihood[speaker] * self.parts[good]
            no = {seat: each * self.whole - yes[seat] for seat, each in likelihood.items()}
            unit = self.unit // self.whole
        else:
            yes, no, unit, combine = likelihood, likelihood, self.unit, min
        return combine(
            self.yes.wins(good, yes) * (unit // self.yes.unit),
            self.no.wins(good, no) * (unit // self.no.unit),
        )


def certify(table: Table, tree: Tree) -> Json:
    nodes = {answers: _as_json(node) for answers, node in tree.items()}
    value = win_chance(table, tree)
    return {"kind": "talk", "table": table.stated, "value": str(value), "tree": nodes}


def _as_json(node: Question | Lottery) -> Json:
    if not isinstance(node, Question):
        return {"guesses": {" ".join(map(letters, lot)): str(node[lot]) for lot in node}}
    if node.speaker is None:
        return {"coin": str(node.servant)}
    merlin = {letters(good): str(chance) for good, chance in node.merlin.items()}
    return {"speaker": letters(1 << node.speaker), "servant": str(node.servant), "merlin": merlin}
