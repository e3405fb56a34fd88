"""A tree's exact value, and the certificate from which a checker can recompute it."""

from fractions import Fraction
from math import lcm
from operator import add
from typing import Any, TypeAlias

from ...contract import Json, Refused
from ..guesses import guess_sizes
from ..rules import Table, letters
from .scenes import SERVANT, Scene, Voice, count_deals, scenes
from .tree import Lottery, Question, Tree, as_played, check_table

Voices: TypeAlias = dict[int | None, list[Voice] | None]
"""`Scene.voices`, for each speaker."""


def win_chance(table: Table, tree: Tree) -> Fraction:
    """Good's exact chance with a tree, against the best response of an evil side that plots as one.

    >>> from .tree import silent
    >>> win_chance(Table(players=7), silent(Table(players=7)))
    Fraction(27, 140)
    """
    check_table(table)
    table, root, wins = as_played(table, tree), _Subtree(tree, "", guess_sizes(table)), 0
    for scene in scenes(table):
        voices = {speaker: scene.voices(speaker) for speaker in (None, *range(table.players))}
        wins += root.wins(scene, voices, [1] * len(scene.deals()))
    return Fraction(wins, root.unit * count_deals(table))


class _Subtree:
    """What follows some answers, in integers: chances count in 1/`whole`, and wins in 1/`unit`."""

    def __init__(self, tree: Tree, answers: str, sizes: tuple[int, ...]) -> None:
        self.node = node = tree[answers]
        chances = _by_voice(node) if isinstance(node, Question) else node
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

    def wins(self, scene: Scene, voices: Voices, likelihoods: list[int]) -> int:
        """Summed over a scene's deals, given for each the likelihood of the good players' words."""
        parts, good = self.parts, scene.good
        if not isinstance(self.node, Question):
            passing = sum(
                part
                for (a, b, c), part in parts.items()
                if a & good == a or b & good == b or c & good == c
            )
            return passing and passing * (sum(likelihoods) - _likeliest_merlin(scene, likelihoods))
        if (spoken := voices[self.node.speaker]) is None:
            yes, no, unit, combine = likelihoods, likelihoods, self.unit, min
        else:
            servant, pairs = parts[SERVANT], zip(likelihoods, spoken, strict=True)
            yes = [each * parts.get(voice, servant) for each, voice in pairs]
            no = [each * self.whole - said for each, said in zip(likelihoods, yes, strict=True)]
            unit, combine = self.unit // self.whole, add
        return combine(
            self.yes.wins(scene, voices, yes) * (unit // self.yes.unit),
            self.no.wins(scene, voices, no) * (unit // self.no.unit),
        )


def _by_voice(question: Question) -> dict[Voice, Fraction]:
    return {SERVANT: question.servant} | {
        Voice(role, sight): chance
        for role, chances in question.seers().items()
        for sight, chance in chances.items()
    }


def _likeliest_merlin(scene: Scene, likelihoods: list[int]) -> int:
    if len(scene.seers) < 2:
        return max(likelihoods) if scene.seers else 0
    each = scene.good.bit_count() - 1
    return max(sum(likelihoods[first : first + each]) for first in range(0, len(likelihoods), each))


def certify(table: Table, tree: Tree) -> Json:
    nodes = {answers: _as_json(node) for answers, node in tree.items()}
    value = win_chance(table, tree)
    return {"kind": "talk", "table": table.stated, "value": str(value), "tree": nodes}


def _as_json(node: Question | Lottery) -> Json:
    if not isinstance(node, Question):
        return {"guesses": {" ".join(map(letters, lot)): str(node[lot]) for lot in node}}
    if node.speaker is None:
        return {"coin": str(node.servant)}
    return {"speaker": letters(1 << node.speaker), "servant": str(node.servant)} | {
        role: {letters(sight): str(chance) for sight, chance in chances.items()}
        for role, chances in node.seers().items()
    }
