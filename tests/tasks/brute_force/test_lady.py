"""The Lady of the Lake against brute force, in which her holder reports in private."""

from itertools import combinations

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.game import Avalon as Rules
from perfectplay.tasks.avalon.lady_bounds import GROWN
from perfectplay.tasks.avalon.reduction import reduced
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.solver import Equilibrium

from .avalon import EVIL, Avalon
from .test_avalon import slow
from .tree import Play


class WithLady(Avalon):
    """The deal is a shuffle, so the first holder may as well sit in seat 0."""

    def quest(self, play, deal, passed, failed, held=(0,)):
        if 3 in (passed, failed):
            return super().quest(play, deal, passed, failed)
        number = passed + failed
        for used, holders in self.examine(play, deal, held) if number >= 2 else [(play, held)]:
            for played, fails in self.send(used, deal, number):
                self.quest(played, deal, passed + (not fails), failed + fails, holders)
        return None

    def examine(self, play, deal, held):
        free = [seat for seat in self.seats if seat not in held]
        for ordered, target in self.good_picks(play, free):
            choices = [(ordered, (target, deal[target] in EVIL))]
            if deal[held[-1]] in EVIL:
                options = [(seat, says) for seat in free for says in (False, True)]
                choices = self.evil_picks(ordered.tell_evil(target), options)
            for chosen, (examined, says) in choices:
                yield chosen.tell_all(examined).tell_good(says), (*held, examined)


class WithOberon(WithLady):
    """Everybody goes on the first four quests, and the minion knows nothing of Oberon."""

    def deal(self, deals, passed, failed):
        for dealt, deal in Play().draw(deals):
            self.quest(dealt.tell_evil(deal.index("minion")), deal, passed, failed)

    def send(self, play, deal, number):
        for sent, team in self.good_picks(play, combinations(self.seats, self.quests[number])):
            yield sent, sum(deal[seat] != "servant" for seat in team) >= self.fails[number]

    def examine(self, play, deal, held):
        for ordered, target in self.good_picks(play, set(self.seats).difference(held)):
            ordered = ordered.tell_evil(target)
            verdicts = [(ordered, deal[target] != "servant")]
            if deal[held[-1]] == "oberon":
                verdicts = ordered.draw([False, True])
            elif deal[held[-1]] == "minion":
                verdicts = self.evil_picks(ordered, [False, True])
            for said, verdict in verdicts:
                yield said.tell_good(verdict), (*held, target)


def test_a_lone_oberon_with_the_lady_concedes_what_brute_force_finds():
    cards, quests, fails = ("servant",) * 3 + ("minion", "oberon"), (5, 5, 5, 5, 3), (3, 1, 3, 1, 1)
    table = Table(players=5, roles=("oberon",), quests=quests, fails=fails, lady=True)
    game = reduced(table).simpler_games("high")["oberon_fails"]
    value = WithOberon(10**6, cards, quests, fails).value()
    assert compute(Equilibrium(game, size=GROWN)).chance.win_chance == pytest.approx(value)


TABLES = [
    slow("servant servant servant minion", (4, 4, 3, 3, 3), (1, 1, 1, 1, 1)),
    ("merlin servant servant mordred", (4, 4, 4, 3, 4), (2, 1, 2, 1, 1)),
    slow("merlin servant servant mordred", (4, 4, 3, 3, 3), (2, 2, 1, 1, 1)),
    slow("servant servant servant minion minion", (5, 5, 5, 5, 3), (3, 1, 3, 1, 1)),
]


@pytest.mark.parametrize(("cards", "quests", "fails"), TABLES)
def test_a_tiny_table_has_the_value_that_brute_force_finds(cards, quests, fails):
    cards = tuple(cards.split())
    evil = sum(card in EVIL for card in cards)
    table = Table(players=len(cards), evil=evil, roles=cards, quests=quests, fails=fails, lady=True)
    value = WithLady(10**6, cards, quests, fails).value()
    for game in (reduced(table), Rules.at(table)):
        result = compute(Equilibrium(game, size=GROWN))
        assert result.chance.win_chance == pytest.approx(value)
        assert f"exactly {result.chance.fraction}" in verify(result.files["certificate"], game)
    for end, sign in (("low", 1), ("high", -1)):
        for simpler in reduced(table).simpler_games(end).values():
            assert sign * (value - compute(Equilibrium(simpler)).chance.win_chance) > -1e-9
