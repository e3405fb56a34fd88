from fractions import Fraction
from random import Random

import pytest

from perfectplay.tasks.avalon.guesses import guess_sizes
from perfectplay.tasks.avalon.rules import seats
from perfectplay.tasks.avalon.talk.ring import ring
from perfectplay.tasks.avalon.talk.scenes import SEERS, sights
from perfectplay.tasks.avalon.talk.tree import Question, in_order


@pytest.fixture(scope="session")
def ring_tree():
    return ring()


@pytest.fixture(scope="session")
def random_tree():
    """Makes ragged trees with coins, lotteries, overlapping guesses and answers nobody gives."""

    def make(table, seed, depth=4):
        coins, tree = Random(seed), {}

        def chance():
            return coins.choice([Fraction(0), Fraction(1), *(Fraction(n, 7) for n in range(1, 7))])

        def guesses():
            everyone = range(table.players)
            return in_order([seats(coins.sample(everyone, size)) for size in guess_sizes(table)])

        def add(answers):
            if len(answers) == depth or (answers and coins.random() < 0.15):
                first, second, share = guesses(), guesses(), Fraction(coins.randint(1, 3), 4)
                lottery = {first: share, second: 1 - share}
                tree[answers] = lottery if len(lottery) == 2 else {first: Fraction(1)}
                return
            speaker = coins.choice([None, *range(table.players)])
            known = ([] if speaker is None else sights(table, role, speaker) for role in SEERS)
            tree[answers] = Question(
                speaker, chance(), *({sight: chance() for sight in each} for each in known)
            )
            add(answers + "y")
            add(answers + "n")

        add("")
        return tree

    return make
