"""Trees as the checker reads them. The checker is also the exact evaluator."""

from dataclasses import asdict
from fractions import Fraction

from ...checkers import talk as checker
from ...contract import Json
from ..rules import Table, letters
from .tree import Lottery, Question, Tree


def win_chance(table: Table, tree: Tree) -> Fraction:
    """Good's exact chance with a tree, against evil's best response.

    >>> from .tree import silent
    >>> win_chance(Table(players=7), silent(Table(players=7)))
    Fraction(27, 140)
    """
    return Fraction(certify(table, tree)["value"])


def certify(table: Table, tree: Tree) -> Json:
    nodes = {answers: _as_json(node) for answers, node in tree.items()}
    value = checker.value(table, nodes)
    return {"kind": "talk", "table": asdict(table), "value": str(value), "tree": nodes}


def _as_json(node: Question | Lottery) -> Json:
    if not isinstance(node, Question):
        return {"guesses": {" ".join(map(letters, lot)): str(node[lot]) for lot in node}}
    if node.speaker is None:
        return {"coin": str(node.servant)}
    merlin = {letters(good): str(chance) for good, chance in node.merlin.items()}
    return {"speaker": letters(1 << node.speaker), "servant": str(node.servant), "merlin": merlin}
