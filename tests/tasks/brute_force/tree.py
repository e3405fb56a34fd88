"""A two-player zero-sum game, gathered play by play and solved in sequence form.

The linear program is that of Koller, Megiddo and von Stengel (1994).
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array, hstack


class TooLarge(Exception):
    pass


class Player:
    """His sequences, by number. A past is his last sequence, and all that he has seen since."""

    def __init__(self):
        self.sequences = 1
        self.decisions = {}

    def choose(self, past, options):
        options = list(options)
        if len(options) == 1:
            return [(past, options[0])]
        if past not in self.decisions:
            self.decisions[past] = self.sequences, options
            self.sequences += len(options)
        first, known = self.decisions[past]
        assert options == known != [], "what he may do must follow from what he has seen"
        return [((first + place,), option) for place, option in enumerate(options)]

    def flows(self):
        cells = [(1, 0, 0)]
        for row, (past, (first, options)) in enumerate(self.decisions.items(), 1):
            cells += [(-1, row, past[0]), *((1, row, first + at) for at in range(len(options)))]
        signs, *where = zip(*cells, strict=True)
        return coo_array((signs, where), shape=(len(self.decisions) + 1, self.sequences))


class Play(NamedTuple):
    """A game so far: how likely its chance moves were, and the past of each side."""

    chance: float = 1
    good: tuple = (0,)
    evil: tuple = (0,)

    def tell_good(self, *news):
        return Play(self.chance, (*self.good, news), self.evil)

    def tell_evil(self, *news):
        return Play(self.chance, self.good, (*self.evil, news))

    def tell_all(self, *news):
        return Play(self.chance, (*self.good, news), (*self.evil, news))

    def draw(self, options):
        options = list(options)
        return [(self._replace(chance=self.chance / len(options)), each) for each in options]


class Tree:
    def __init__(self, most_plays):
        self.good, self.evil = Player(), Player()
        self.wins = defaultdict(float)
        self.plays_left = most_plays

    def good_picks(self, play, options):
        chosen = self.good.choose(play.good, options)
        return [(Play(play.chance, past, play.evil), option) for past, option in chosen]

    def evil_picks(self, play, options):
        chosen = self.evil.choose(play.evil, options)
        return [(Play(play.chance, play.good, past), option) for past, option in chosen]

    def end(self, play, good_wins):
        self.plays_left -= 1
        if self.plays_left < 0:
            raise TooLarge
        if good_wins:
            self.wins[play.good[0], play.evil[0]] += play.chance

    def value(self):
        """The most that good can be sure of, by the dual of evil's best response."""
        if not self.wins:
            return 0
        good, evil = self.good.flows(), self.evil.flows()
        scale = 1 / min(self.wins.values())
        wins = coo_array(
            (list(self.wins.values()), tuple(zip(*self.wins, strict=True))),
            shape=(self.good.sequences, self.evil.sequences),
        )
        sequences, duals = good.shape[1], evil.shape[0]
        solution = linprog(
            -np.eye(1, sequences + duals, sequences)[0],
            A_ub=hstack([-scale * wins.T, evil.T]),
            b_ub=np.zeros(self.evil.sequences),
            A_eq=hstack([good, coo_array((good.shape[0], duals))]),
            b_eq=np.eye(1, good.shape[0])[0],
            bounds=[(0, None)] * sequences + [(None, None)] * duals,
            method="highs-ipm",
        )
        assert solution.success, solution.message
        return -solution.fun / scale
