"""Growing a game by best responses, against building all of it at once."""

from fractions import Fraction

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.reduction import reduced
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.mafia.rules import Mafia, Village
from perfectplay.tasks.solver import Equilibrium
from perfectplay.tasks.solver.sizes import Size

TOO_LARGE = Size(1, 10**9)
GAMES = {
    "two liars": Mafia(Village(players=5, mafia=2, cops=2)),
    "a save": Mafia(Village(players=5, mafia=2, cops=1, doctors=1)),
    "late claims": Mafia(Village(players=6, cops=1, start="night", early_claims=False)),
    "mordred": reduced(Table(players=5, roles=("merlin", "mordred"))),
    "oberon": reduced(Table(players=5, roles=("oberon",))).upper_game(),
}


def grown(game, iterations=1000):
    result = compute(Equilibrium(game, iterations=iterations, size=TOO_LARGE))
    verify(result.files["certificate"], game)
    return result.chance


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_grown_game_closes_at_the_value_of_the_whole(game):
    chance = grown(game)
    assert (chance.basis, chance.fraction) == ("exact", compute(Equilibrium(game)).chance.fraction)


@pytest.mark.parametrize("iterations", [1, 3, 10])
def test_when_the_budget_ends_the_bounds_hold_the_value(iterations):
    chance = grown(GAMES["mordred"], iterations)
    assert chance.basis == "bounded"
    assert chance.low < Fraction(731, 1782) < chance.high
