from fractions import Fraction

import pytest

from perfectplay.tasks.mafia.referee import OPPONENTS, Player, play
from perfectplay.tasks.mafia.referee.events import Card
from perfectplay.tasks.mafia.strategies.lineup import Lineup


class ScriptedDice:
    """Follows a script of rolls, and rolls 0 once it runs out."""

    def __init__(self, script, every_deal):
        self.script, self.sides, self.every_deal = script, [], every_deal
        self.lot_size = None
        self.ways = 1

    def roll(self, sides, by_chance=True):
        if len(self.sides) == len(self.script):
            self.script.append(0)
        self.sides.append(sides)
        self.ways *= sides if by_chance else 1
        return self.script[len(self.sides) - 1]

    def choice(self, options):
        return options[self.roll(len(options))]

    def randrange(self, size):
        """One random number makes a lot uniform, so only the first of each lot is rolled."""
        is_first, self.lot_size = size != self.lot_size, size
        return self.roll(size) if is_first else 0

    def shuffle(self, items):
        places = range(len(items))
        if items and isinstance(items[0], Card):
            # The mafia know their own seats, so only the others' cards need to move.
            places = [at for at in places if items[at].role.side != "mafia" and self.every_deal]
        cards = [items[at] for at in places]
        for at in places:
            kinds = list(dict.fromkeys(cards))
            items[at] = kinds[self.roll(len(kinds), by_chance=False)]
            self.ways *= Fraction(len(cards), cards.count(items[at]))
            cards.remove(items[at])


@pytest.fixture(scope="session")
def every_game():
    """Each way in which a game can go through the referee, with its chance."""

    def games(village, strategy=None, opponent="random", town=Player, every_deal=False):
        plan, script = Lineup(village, strategy, "random").plan(), []
        while True:
            dice = ScriptedDice(script, every_deal)
            referee = play(village, plan, OPPONENTS.get(opponent, opponent), dice, town)
            yield referee, 1 / Fraction(dice.ways)
            while script and script[-1] == dice.sides[len(script) - 1] - 1:
                script.pop()
            if not script:
                return
            script[-1] += 1

    return games


@pytest.fixture(scope="session")
def refereed_chance(every_game):
    """Town's exact chance through the referee."""

    def chance(*lineup, **options):
        by_outcome = {True: 0, False: 0}
        for referee, chance in every_game(*lineup, **options):
            by_outcome[referee.town_has_won] += chance
        assert sum(by_outcome.values()) == 1
        return by_outcome[True]

    return chance
