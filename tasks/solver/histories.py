"""Evil's side of a component: all that it can have seen and done, up to relabelling."""

from math import gcd
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .game import Marking, Profile
from .sequence_form import Decisions, Sparse

Script: TypeAlias = tuple[tuple[str, int], ...]
"""The key of each event, and the size of its class if evil chose it, or else 0."""


class Histories:
    """A tree of keys that grows as it is followed. History 0 is before the opening.

    A sequence is a history that ends in a choice. The choice is of a class of options that evil
    cannot tell apart, and it takes each of them equally often.
    """

    def __init__(self) -> None:
        self.children: dict[tuple[int, str], int] = {}
        self.sequence = [-1]
        """The last sequence on the way to each history."""
        self.decided_at: list[int] = []
        """For each sequence, the history at which evil chose it."""
        self.openings: dict[int, tuple[Marking, Profile]] = {}
        """An example of each sequence that is an opening."""
        self._sizes: list[int] = []

    def open(self, key: str, size: int, example: tuple[Marking, Profile]) -> int:
        history = self.follow(0, ((key, size),))
        self.openings.setdefault(self.sequence[history], example)
        return history

    def follow(self, history: int, script: Script) -> int:
        for key, size in script:
            child = self.children.get((history, key))
            if child is None:
                child = self.children[history, key] = len(self.sequence)
                self.sequence.append(len(self._sizes) if size else self.sequence[history])
                if size:
                    self._sizes.append(size)
                    self.decided_at.append(history)
            history = child
        return history

    def ranks(self) -> NDArray[np.int32]:
        """Where each sequence stands among the actions of `decisions`."""
        order = np.argsort(-np.array(self.decided_at), kind="stable")
        return np.argsort(order).astype(np.int32)

    def decisions(self) -> tuple[Decisions, NDArray[np.int32], NDArray[np.int64], int]:
        """The decisions, `ranks`, each action's size, and a factor left out of the openings'."""
        rank = self.ranks()
        histories, widths = np.unique(self.decided_at, return_counts=True)
        parents = rank[np.array(self.sequence)[histories[:0:-1]]]
        starts = np.append(0, np.cumsum(np.bincount(parents, minlength=len(rank))))
        children = Sparse.of(starts, np.argsort(parents, kind="stable"), np.ones(len(parents)))
        sizes = np.empty(len(rank), np.int64)
        sizes[rank] = self._sizes
        shared = gcd(*sizes[-widths[0] :].tolist())
        sizes[-widths[0] :] //= shared
        return Decisions.of(np.append(0, np.cumsum(widths[::-1])), children), rank, sizes, shared
