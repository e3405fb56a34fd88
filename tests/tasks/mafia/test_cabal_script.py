from random import Random

import pytest

from perfectplay.tasks.contract import Refused
from perfectplay.tasks.mafia import Village, simulate, solve
from perfectplay.tasks.mafia.parameters import sqrt_rounds
from perfectplay.tasks.mafia.strategies.cabal_script import town_win_chance


def solved(players, mafia):
    return solve(Village(players=players, mafia=mafia, cops=1), "cabal_script").chance


def town_wins_seat_by_seat(game, random):
    """The script's behaviour, on lists of seats. Seat 0 is the cop."""
    alive, checked = list(range(game.players)), set()
    mafia = set(range(1, game.mafia + 1))

    def dies(seats):
        alive.remove(seat := random.choice(seats))
        mafia.discard(seat)
        return seat

    def town():
        return [seat for seat in alive if seat not in mafia]

    for _ in range(sqrt_rounds(game)):
        if len(alive) <= 2 * len(mafia) or dies(alive) == 0:
            return False
        if not (unchecked := [seat for seat in alive[1:] if seat not in checked]):
            return False
        checked.add(random.choice(unchecked))
        if dies(town()) == 0:
            return False
    dies([0])
    cabal = checked - mafia
    while len(cabal) > len(mafia):
        if not mafia or not town():
            return True
        if len(alive) <= 2 * len(mafia):
            return False
        dies(alive)
        cabal.discard(dies(town()))
    return False


@pytest.mark.parametrize(("players", "mafia"), [(3, 1), (8, 1), (13, 1), (20, 2), (33, 4)])
def test_counts_seats_and_the_kernel_agree(players, mafia, assert_near):
    game, random = Village(players=players, mafia=mafia, cops=1), Random(1)
    exact = solved(players, mafia).win_chance
    assert_near(sum(town_wins_seat_by_seat(game, random) for _ in range(4000)), 4000, exact)
    assert_near(simulate(game, "cabal_script", games=300_000).columns["wins"], 300_000, exact)


def test_the_chances_are_those_of_a_separate_implementation():
    assert solved(20, 2).win_chance == pytest.approx(0.3153147215, abs=6e-11)
    assert solved(100, 5).win_chance == pytest.approx(0.4232139198, abs=6e-11)


def test_floats_agree_with_the_fraction():
    floats = town_win_chance(Village(players=29, mafia=3, cops=1), 1.0)
    assert floats == pytest.approx(float(solved(29, 3).fraction), abs=1e-15)


@pytest.mark.parametrize(
    ("mafia", "published"),
    [
        (19, 0.497),
        *(
            pytest.param(*row, marks=pytest.mark.slow)
            for row in [(15, 0.587), (23, 0.3983), (31, 0.2537), (62, 0.024)]
        ),
    ],
)
def test_it_explains_the_ten_thousand_games_of_the_post(mafia, published, assert_near):
    assert_near(published * 10_000, 10_000, solved(1000, mafia).win_chance)


def test_it_takes_no_options_and_no_large_games():
    with pytest.raises(Refused, match=r"game\.start=night.*the post's script"):
        solve(Village(cops=1, start="night"), "cabal_script")
    with pytest.raises(Refused, match="task=simulate"):
        solved(2001, 5)
