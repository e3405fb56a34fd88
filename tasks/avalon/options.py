"""The `task` keys that Avalon's strategies take."""

from collections.abc import Collection
from dataclasses import dataclass

from ..contract import Refused, typed
from ..sampling import Sample
from .rules import Table


@dataclass(frozen=True, kw_only=True)
class Prove:
    most_claims: int | None = None
    """Stop after the boards of this many claims. If larger ones exist, nothing is proved."""
    stop_at_open: bool = False
    """Stop after the first number of claims that has an open board."""
    most_rows: int = 1_000_000
    """List the boards of each number of claims while the total stays within this."""

    def __post_init__(self) -> None:
        if self.most_claims is not None and self.most_claims < 1:
            raise Refused(f"task.most_claims={self.most_claims}: give at least 1")
        if self.most_rows < 0:
            raise Refused(f"task.most_rows={self.most_rows}: give 0 or more")


@dataclass(frozen=True, kw_only=True)
class Simulate(Sample):
    opponent: str | None = None
    board: str | tuple[str, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class Play:
    opponent: str | None = None
    board: str | tuple[str, ...] | None = None


def choose_opponent(task: Simulate | Play, offered: Collection[str]) -> str:
    """The opponent that the task names, or else the first on offer."""
    if task.opponent is None:
        return next(iter(offered))
    if task.opponent not in offered:
        raise Refused(f"task.opponent={task.opponent}: give one of {', '.join(offered)}")
    return task.opponent


def refuse_board(task: Simulate | Play) -> None:
    if task.board is not None:
        raise Refused(
            "task.board: nobody whispers claims in this game; a board needs game=avalon with "
            "strategy=claims or strategy=one_claim"
        )


def refuse_oberon(table: Table) -> None:
    if "oberon" in table.roles:
        raise Refused(
            f"game.roles={typed(table.roles)}: the simulated evil players plot together, which "
            "oberon cannot; leave him out, or use task=solve"
        )
