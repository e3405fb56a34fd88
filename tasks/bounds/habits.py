"""Evil as its habits have it play."""

from itertools import compress

import numpy as np

from ..jit import kernel
from ..mediator.opening import Opening, Openings
from .hashing import Index, Ints
from .steps import Steps, forgotten, opening_key
from .strategies import Habits
from .worlds import PAST


class Plotter:
    def __init__(self, habits: Habits) -> None:
        self._most_liars = habits.most_liars
        self._pasts, self._keys = Index(habits.pasts), Index(habits.keys)
        self._weights = np.append(habits.weights, 0)

    def weights(self, keys: Ints) -> Ints:
        return self._weights[self._keys.find(keys)]

    def lies(self, openings: Openings) -> list[Opening]:
        """The first claims that it makes."""
        lies = list(openings.all(self._most_liars))
        keys = np.array([opening_key(openings.script(each)) for each in lies], np.int64)
        return list(compress(lies, self.weights(keys)))

    def chances(self, steps: Steps) -> tuple[Ints, Ints]:
        """Each node's chance at its parent, as numerators and denominators."""
        return chances(steps.parent, steps.size, self.weights(steps.key), self.weights(steps.habit))

    def remembered(self, worlds: Ints) -> Ints:
        """The worlds once evil has forgotten each past that its habits do not list."""
        if not worlds[:, PAST].any():
            return worlds
        return np.where(self._pasts.find(worlds[:, PAST])[:, None] < 0, forgotten(worlds), worlds)


@kernel
def chances(parent: Ints, size: Ints, recalled: Ints, noted: Ints) -> tuple[Ints, Ints]:
    above, below = np.ones(len(parent), np.int64), np.ones(len(parent), np.int64)
    for weights in (above.copy(), noted, recalled):
        totals = np.zeros(len(parent), np.int64)
        for node in range(len(parent)):
            if size[node]:
                totals[parent[node]] += weights[node]
        for node in range(len(parent)):
            if size[node] and totals[parent[node]]:
                above[node], below[node] = weights[node], totals[parent[node]]
    return above, below
