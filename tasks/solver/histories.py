"""Evil's side of a component: all that it can have seen and done, up to relabelling."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from ..mediator.symmetry import Script
from .sequence_form import Decisions, Sparse

START = 1


class Histories:
    """A tree of keys that grows as it is followed.

    A sequence is a history that ends in a choice. The choice is of a class of options that evil
    cannot tell apart, and it takes each of them equally often. `START` is the empty sequence.
    """

    def __init__(self) -> None:
        self.children: defaultdict[str, dict[int, int]] = defaultdict(dict)
        """For each key, the history that it leads to from each that it can follow."""
        self.sequence = [-1, 0]
        """The last sequence on the way to each history."""
        self._decided_at = [0]
        """For each sequence, the history at which evil chose it."""
        self._sizes = [1]
        self.odds = [1]
        """For each sequence, the odds of each of its options where evil plays by habit."""

    def follow(self, history: int, script: Script) -> int:
        for line in script:
            children = self.children[line.key]
            if (child := children.get(history)) is None:
                child, size = len(self.sequence), line.size
                children[history] = child
                self.sequence.append(len(self._sizes) if size else self.sequence[history])
                if size:
                    self._sizes.append(size)
                    self.odds.append(line.odds)
                    self._decided_at.append(history)
            history = child
        return history

    def before(self, sequence: int) -> int:
        return self.sequence[self._decided_at[sequence]]

    def ranks(self) -> NDArray[np.int32]:
        """Where each sequence stands among the actions of `decisions`."""
        order = np.argsort(-np.array(self._decided_at), kind="stable")
        return np.argsort(order).astype(np.int32)

    def decisions(self) -> tuple[Decisions, NDArray[np.int64]]:
        """The decisions, and each action's size."""
        rank = self.ranks()
        histories, widths = np.unique(self._decided_at, return_counts=True)
        parents = rank[np.array(self.sequence)[histories[:0:-1]]]
        starts = np.append(0, np.cumsum(np.bincount(parents, minlength=len(rank))))
        children = Sparse.of(starts, np.argsort(parents, kind="stable"), np.ones(len(parents)))
        sizes = np.empty(len(rank), np.int64)
        sizes[rank] = self._sizes
        return Decisions.of(np.append(0, np.cumsum(widths[::-1])), children), sizes
