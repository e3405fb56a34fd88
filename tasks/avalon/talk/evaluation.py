"""The tasks that take a tree as it is: its exact value, many games, or one."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import TypeAlias

from ...contract import Chance, Cost, Json, Result, Round, Rounds, Task, encode_output
from ..matches import task_for
from ..options import Play, Simulate, choose_opponent, refuse_board
from ..rules import Table
from . import ring
from .ceiling import Ceiling
from .certificate import certify
from .match import OPPONENTS, TreeMatch
from .notation import read_tree
from .tree import count_leaves

Source: TypeAlias = str | ring.Ring
"""The text of a tree, or the shard that derives it."""


def text_of(source: Source) -> Rounds[str]:
    if isinstance(source, str):
        return source
    [text] = yield Round([source])
    return text


@dataclass(frozen=True)
class Certify:
    """The shard that evaluates a tree exactly. Its output is the certificate."""

    table: Table
    text: str
    kind = "avalon_talk_certificate"
    version = 1

    def cost(self) -> Cost:
        return Cost(5e-6 * self.text.count("\n") * comb(self.table.players, self.table.evil))

    def run(self) -> Json:
        return certify(self.table, read_tree(self.text, self.table))


@dataclass(frozen=True)
class Value:
    """What one tree wins against evil's best response."""

    table: Table
    source: Source

    def rounds(self) -> Rounds[Result]:
        text = yield from text_of(self.source)
        [certificate] = yield Round([Certify(self.table, text)])
        chance = Chance.exact(Fraction(certificate["value"]), value_of="strategy", against="any")
        details = None
        if isinstance(self.source, ring.Ring):
            details = ring.instructions(read_tree(text, self.table))
        return certified(chance, text, certificate, details)


@dataclass(frozen=True)
class Bounds:
    """The game's value lies between what a tree wins and the ceiling."""

    table: Table
    text: str

    def rounds(self) -> Rounds[Result]:
        certificate, ceiling = yield Round([Certify(self.table, self.text), Ceiling(self.table)])
        low, high = Fraction(certificate["value"]), Fraction(ceiling["value"])
        chance = Chance.bounded(low, high, value_of="game", against="any")
        if low == high:
            chance = Chance.exact(low, value_of="game", against="any")
        return certified(chance, self.text, certificate | {"ceiling": ceiling})


@dataclass(frozen=True)
class Games:
    """`simulate` or `play`."""

    table: Table
    source: Source
    task: Simulate | Play
    seed: int

    def __post_init__(self) -> None:
        refuse_board(self.task)
        self._task_for(text="")  # It refuses an unknown opponent, and too many games.

    def rounds(self) -> Rounds[Result]:
        text = yield from text_of(self.source)
        return (yield from self._task_for(text).rounds())

    def _task_for(self, text: str) -> Task:
        match = TreeMatch(self.table, text, choose_opponent(self.task, OPPONENTS))
        return task_for(match, self.task, self.seed)


def certified(chance: Chance, text: str, certificate: Json, details: str | None = None) -> Result:
    files = {"tree_file": text.encode(), "certificate": encode_output(certificate).encode()}
    return Result(chance, {"leaves": count_leaves(certificate["tree"])}, {}, files, details)
