"""The tasks that take a tree as it is: its exact value, many games, or one."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from ...contract import Chance, Cost, Json, Result, Round, Rounds, Task, ValueOf, encode_output
from ..matches import task_for
from ..options import Play, Simulate, choose_opponent, refuse_board
from ..rules import KNOWN_CARDS, Table
from . import ring
from .certificate import certify
from .match import TreeMatch, opponents
from .notation import read_tree
from .scenes import count_deals, good_sets, scenes, seers_at
from .tree import count_leaves, unnamed

Source: TypeAlias = str | ring.Ring
"""The text of a tree, or the shard that derives it."""
OBERON_PLOTS = "The lower bound holds even if Oberon knows all that a minion does."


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
        return Cost(5e-6 * self.text.count("\n") * count_deals(self.table) / self.table.good)

    def run(self) -> Json:
        return certify(self.table, read_tree(self.text, self.table))


@dataclass(frozen=True)
class Value:
    """What one tree wins against evil's best response. With Oberon that is only a floor."""

    table: Table
    source: Source

    def rounds(self) -> Rounds[Result]:
        text = yield from text_of(self.source)
        [certificate] = yield Round([Certify(self.table, text)])
        low, notes = Fraction(certificate["value"]), left_unused(self.table, certificate)
        high = unnamed(self.table) if "oberon" in self.table.roles else low
        if isinstance(self.source, ring.Ring):
            notes.append(ring.instructions(read_tree(text, self.table)))
        files = {"tree_file": text.encode(), "certificate": encode_output(certificate).encode()}
        columns: dict[str, int | str] = {"leaves": count_leaves(certificate["tree"])}
        if low == high and len(scenes(self.table)) > len(good_sets(self.table)):
            columns["assumes"] = KNOWN_CARDS
        return Result(between(low, high, "strategy"), columns, {}, files, "\n".join(notes) or None)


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
        match = TreeMatch(self.table, text, choose_opponent(self.task, opponents(self.table)))
        return task_for(match, self.task, self.seed)


def between(low: Fraction, high: Fraction, value_of: ValueOf) -> Chance:
    if low == high:
        return Chance.exact(low, value_of=value_of, against="any")
    return Chance.bounded(low, high, value_of=value_of, against="any")


def left_unused(table: Table, certificate: Json) -> list[str]:
    """A sentence for each part of the setup from which a tree gets nothing."""
    speaking = set().union(*certificate["tree"].values())
    silent = (role for role in seers_at(table) if role not in speaking)
    return [
        *(f"{role.title()} talks like a servant in this strategy." for role in silent),
        *["The Lady is handed on in silence."] * table.lady,
        *[OBERON_PLOTS] * ("oberon" in table.roles),
    ]
