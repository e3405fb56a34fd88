"""The guarantee against any mafia, checked against their true best response to the referee."""

from collections import defaultdict
from fractions import Fraction

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.mafia.parameters import Against, Cabal
from perfectplay.tasks.mafia.referee import Mafioso, events
from perfectplay.tasks.mafia.rules import Village
from perfectplay.tasks.mafia.strategies import cabal, power_roles
from perfectplay.tasks.mafia.strategies.no_roles import town_win_chance


def guarantee(village, strategy=None):
    return compute(power_roles.solve(village, strategy, Against(opponent="any"))).chance


class Explorer(Mafioso):
    """He tries every attack and every block, where a random mafioso would roll for them."""

    def attack(self, allowed):
        return allowed[self.dice.roll(len(allowed), by_chance=False)]

    aim = attack


def against_best_response(games):
    """Town's chance if a lone mafioso makes each choice in the light of all that he has seen."""
    wins = defaultdict(Fraction)
    options = defaultdict(lambda: defaultdict(set))
    """By the choices so far, then by what he sees next: the ways to go on."""
    for game, chance in games:
        mafia = next(told for event, told in game.log if getattr(event, "partners", ()))
        seen, past = tuple(game.view(*mafia)), ()
        for at, event in enumerate(seen):
            if isinstance(event, events.Attack | events.Aim):
                options[past][seen[:at]].add(seen[: at + 1])
                past = seen[: at + 1]
        wins[past] += chance * game.town_has_won

    def value(past):
        return wins[past] + sum(min(map(value, ways)) for ways in options[past].values())

    return value(())


@pytest.mark.parametrize(
    ("village", "strategy"),
    [
        ({"doctors": 1, "start": "night"}, None),
        ({"vigilantes": 1, "roleblockers": 1}, None),
        pytest.param(
            {"cops": 1, "roleblockers": 1, "nightless": True, "start": "night"},
            Cabal(reveal=1, play_on=True),
            marks=pytest.mark.slow,
        ),
    ],
)
def test_the_best_mafia_do_better_than_random_but_keep_within_the_guarantee(
    village, strategy, every_game
):
    village = Village(players=5, mafia=1, **village)
    truth = against_best_response(every_game(village, strategy, Explorer, every_deal=True))
    bounds = guarantee(village, strategy)
    assert (bounds.basis, bounds.against) == ("bounded", "any")
    assert bounds.fraction <= truth
    assert float(truth) < bounds.high


@pytest.mark.parametrize("opponent", ["false_claim", "defect", "hijack", "rig"])
def test_no_named_scheme_beats_the_guarantee(opponent, refereed_chance):
    village, strategy = Village(players=7, mafia=2, cops=1), Cabal(reveal=1, play_on=True)
    assert refereed_chance(village, strategy, opponent) >= guarantee(village, strategy).fraction


def test_the_guarantee_allows_for_a_mafioso_who_gives_himself_up():
    # He claims cop and is lynched. The serial killer then kills one of the two others, and wins.
    chance = guarantee(Village(players=4, mafia=1, cops=1, serial_killers=1), Cabal(play_on=True))
    assert (chance.low, chance.high) == (0, 1 / 8)


def test_a_lone_cop_has_nothing_to_fear_from_false_claims_here():
    village = Village(players=20, mafia=2, cops=1)
    chance, expected = (
        guarantee(village, Cabal()),
        compute(cabal.solve(village, Cabal(), Against())),
    )
    assert (chance.basis, chance.against) == ("exact", "any")
    assert chance.fraction == expected.chance.fraction


def test_where_the_mafia_have_no_say_the_guarantee_is_exact():
    village = Village(players=11, mafia=3, cops=1)
    chance = guarantee(village)
    assert (chance.basis, chance.fraction) == ("exact", town_win_chance(village, 11, 3))
