"""Unfolding a large tree, likeliest lines first, until the page is full."""

import heapq
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, Protocol

WIDTH = 100
INDENT = "  "


class Branch(Protocol):
    """A line of a tree that need be worked out only as far as it is read."""

    @property
    def text(self) -> str: ...

    @property
    def chance(self) -> float | None:
        """Given the line above. It is 0 if the other side never plays so, and None if unknown."""

    @property
    def interest(self) -> float:
        """Stands in for the chance in choosing what to show. It falls from one line to the next."""
        ...

    @property
    def is_lottery(self) -> bool:
        """Whether its branches are lots, without which it says nothing."""
        ...

    @property
    def branches(self) -> Sequence["Branch"]: ...


class Twig(NamedTuple):
    """A branch that is worked out in full."""

    text: str
    branches: Sequence[Branch] = ()
    chance: float | None = None
    interest: float = 0.5
    is_lottery: bool = False


@dataclass
class Line:
    chance: str
    text: str
    lines: list["Line"] = field(default_factory=list)

    def rows(self, depth: int = 0) -> Iterator[str]:
        head = f"{INDENT * depth}{self.chance:4} "
        width, margin = max(WIDTH, len(head) + WIDTH // 2), " " * len(head)
        yield from textwrap.wrap(
            self.text, width, initial_indent=head, subsequent_indent=margin, break_on_hyphens=False
        )
        for line in self.lines:
            yield from line.rows(depth + 1)


class _Offer(NamedTuple):
    """The next branch to be shown under one that is shown."""

    rank: float
    order: int
    parent: Branch
    reach: float
    line: Line
    label: str
    depth: int


def unfold(
    root: Branch,
    label: str,
    rows: float,
    depth: int = 0,
    is_late: Callable[[], bool] = lambda: False,
) -> list[Line]:
    """As many lines as fit in so many rows, and come before it `is_late`. The rest get labels.

    >>> ends = [Twig("rain", chance=0.7), Twig("sun", chance=0.3)]
    >>> root = Twig("", [Twig("go", ends, 0.9, 0.9), Twig("stay", ends, 0.1, 0.1)])
    >>> print(*(row for line in unfold(root, "g", 4) for row in line.rows()), sep="\\n")
    90%  go
      70%  rain
      30%  sun
    10%  stay [g2]
    """
    top, order = Line("", ""), count()
    waiting: list[_Offer] = []
    folded: list[_Offer] = []

    def offer(parent: Branch, reach: float, line: Line, label: str, depth: int) -> None:
        if len(line.lines) < len(parent.branches):
            rank = reach * parent.branches[len(line.lines)].interest
            rank /= parent.branches[0].interest if parent.is_lottery else 1
            offer = _Offer(-round(rank, 12), next(order), parent, reach, line, label, depth)
            heapq.heappush(waiting, offer)

    offer(root, 1, top, label, depth)
    while waiting:
        _, _, parent, reach, above, name, level = best = heapq.heappop(waiting)
        number = len(above.lines)
        # A list that is begun and not finished takes one more row to say so.
        extra = (number == 0) - (number == len(parent.branches) - 1)
        if top.lines and (1 + extra > rows or (folded and extra >= 0) or is_late()):
            folded.append(best)
            continue
        branch, own = parent.branches[number], sublabel(name, number)
        line = line_of(branch)
        needed = extra + len(list(Line("", f"{line.text} [{own}]").rows(level)))
        if top.lines and needed > rows:
            folded.append(best)
            continue
        rows -= needed
        above.lines.append(line)
        offer(parent, reach, above, name, level)
        offer(branch, reach * branch.interest, line, own, level + 1)
    for _, _, parent, _, line, name, _ in folded:
        if line.lines:
            line.lines.append(_rest(parent.branches[len(line.lines) :], name))
        else:
            line.text += f" [{name}]"
    return top.lines


def line_of(branch: Branch) -> Line:
    return Line(_chance_in_words(branch.chance), branch.text)


def sublabel(label: str, number: int) -> str:
    """Labels run g, g1, g1.1."""
    return f"{label}{'.' * label[-1].isdigit()}{number + 1}"


def percent(chance: float) -> str:
    """Only a certainty is 100%.

    >>> percent(2 / 3), percent(0.001), percent(0.999), percent(1 - 1e-15)
    ('67%', '<1%', '>99%', '100%')
    """
    chance = round(chance, 12)
    return "<1%" if 0 < chance <= 0.005 else ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def _chance_in_words(chance: float | None) -> str:
    return "-" if not chance else percent(chance)


def _rest(branches: Sequence[Branch], label: str) -> Line:
    chance = sum(branch.chance or 0 for branch in branches)
    return Line(_chance_in_words(chance), f"... {len(branches):,} more [{label}]")
