"""Further roles: the solver, the kernel and the referee are three ways to one number."""

from fractions import Fraction
from types import SimpleNamespace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from perfectplay.tasks import compute
from perfectplay.tasks.contract import Impossible, Refused
from perfectplay.tasks.mafia.parameters import Against, Cabal, Simulate
from perfectplay.tasks.mafia.rules import Setup, Village
from perfectplay.tasks.mafia.strategies import cabal, power_roles, random
from perfectplay.tasks.mafia.strategies.lineup import Lineup
from perfectplay.tasks.mafia.strategies.no_roles import town_win_chance
from perfectplay.tasks.mafia.strategies.power_roles.match import RoleMatch
from perfectplay.tasks.mafia.strategies.power_roles.shards import RoleGames
from perfectplay.tasks.mafia.strategies.power_roles.trials import best_day

BOTH = {"lynch_found": True, "play_on": True}
ONE_OF_EACH = {"doctors": 1, "vigilantes": 1, "roleblockers": 1, "serial_killers": 1}


def solved(village, strategy=None):
    return compute(power_roles.solve(village, strategy, Against())).chance.fraction


def simulated(village, strategy, games):
    return compute(power_roles.simulate(village, strategy, Simulate(games=games), 0))


def test_a_doctor_among_five_by_hand():
    # Day 1 catches the mafioso (1/5), or leaves him with the doctor and two others (3/5), or with
    # three others (1/5). In the second case he picks one of the two (2/3), whom the doctor shields
    # (1/3): four live on. Else three do, and town has one lynch.
    save = Fraction(2, 3) * Fraction(1, 3)
    # Of four, a missed lynch loses unless it spares the doctor (2/4), who then saves (1/2 · 1/2).
    of_four = Fraction(1, 4) + Fraction(2, 4) * Fraction(1, 4) * Fraction(1, 3)
    with_doctor = save * of_four + (1 - save) * Fraction(1, 3)
    expected = Fraction(1, 5) + Fraction(3, 5) * with_doctor + Fraction(1, 5) * Fraction(1, 3)
    assert solved(Village(players=5, mafia=1, doctors=1)) == expected


def test_a_vigilante_among_three_by_hand():
    # After a miss, he and the mafioso kill each other, and nobody is left to win.
    assert solved(Village(players=3, mafia=1, vigilantes=1)) == Fraction(1, 3)
    # On a first night he must hit the mafioso (1/2); someone of the town is then left.
    assert solved(Village(players=3, mafia=1, vigilantes=1, start="night")) == Fraction(1, 2)


def test_a_serial_killer_among_four_by_hand():
    # Lynching an enemy (2/4) leaves one to kill a townsperson and win. After a miss, town wins
    # only if the two kill each other (1/2 · 1/2).
    assert solved(Village(players=4, mafia=1, serial_killers=1)) == Fraction(1, 8)


@pytest.mark.parametrize("idle", [{"cops": 2}, {"roleblockers": 1}])
@pytest.mark.parametrize("house", [{}, {"lynch": "optional"}, {"white_flag": True}])
def test_roles_that_change_nothing_give_the_game_without_roles(idle, house):
    village = Village(players=12, mafia=3, **idle, **house)
    assert solved(village) == town_win_chance(village, 12, 3)


@given(
    players=st.integers(7, 16),
    house=st.fixed_dictionaries(
        {
            "start": st.sampled_from(["day", "night"]),
            "mafia_wins": st.sampled_from(["parity", "majority"]),
            "nightless": st.booleans(),
            "white_flag": st.booleans(),
        }
    ),
    strategy=st.builds(
        Cabal,
        reveal=st.integers(0, 6) | st.sampled_from(["sqrt", "best"]),
        lynch_found=st.booleans(),
        play_on=st.booleans(),
    ),
    may_skip=st.booleans(),
)
def test_a_lone_cop_gives_what_the_one_cop_solver_gives(players, house, strategy, may_skip):
    lynch = "optional" if may_skip and strategy.play_on else "forced"
    village = Village(players=players, mafia=2, cops=1, lynch=lynch, **house)
    expected = compute(cabal.solve(village, strategy, Against())).chance.fraction
    assert solved(village, strategy) == expected


TINY = {"players": 5, "mafia": 1}
NIGHT_FIRST = {"players": 5, "mafia": 1, "start": "night"}


@pytest.mark.parametrize(
    ("village", "strategy"),
    [
        ({**TINY, "doctors": 1, "repeat_shield": False}, None),
        ({**TINY, "doctors": 1, "self_shield": True, "repeat_shield": False}, None),
        ({**TINY, "vigilantes": 1, "roleblockers": 1}, None),
        ({**TINY, "serial_killers": 1, "mafia_wins": "majority"}, None),
        ({**TINY, "players": 4, "doctors": 1, "lynch": "optional"}, None),
        ({**TINY, "cops": 2}, Cabal(reveal=1)),
        ({**TINY, "cops": 1, "vigilantes": 1}, Cabal(reveal=1, hold_fire=True, **BOTH)),
        ({**NIGHT_FIRST, "cops": 1, "doctors": 1}, Cabal(reveal=0, play_on=True)),
        ({**NIGHT_FIRST, "cops": 1, "roleblockers": 1, "nightless": True}, Cabal(reveal=1)),
        ({**TINY, "cops": 1, "serial_killers": 1, "nightless": True}, Cabal(reveal=1, **BOTH)),
    ],
)
def test_all_games_through_the_referee_add_up_to_the_solved_chance(
    village, strategy, refereed_chance
):
    village = Village(**village)
    assert refereed_chance(village, strategy) == solved(village, strategy)


@st.composite
def small_matches(draw):
    counts = {role: draw(st.sampled_from([0, 0, 1, 1, 2])) for role in ONE_OF_EACH}
    assume(sum(counts.values()) <= 3)
    switches = {key: draw(st.booleans()) for key in ("lynch_found", "play_on", "hold_fire")}
    strategy = draw(st.sampled_from([None, *(Cabal(reveal=day, **switches) for day in (1, 2, 3))]))
    may_skip = draw(st.booleans()) and (not strategy or strategy.play_on)
    village = Village(
        players=draw(st.integers(8, 10)),
        mafia=max(draw(st.integers(1, 2)), counts["roleblockers"]),
        cops=draw(st.integers(1, 2)),
        start=draw(st.sampled_from(["day", "night"])),
        mafia_wins=draw(st.sampled_from(["parity", "majority"])),
        lynch="optional" if may_skip else "forced",
        nightless=draw(st.sampled_from([False, False, False, True])),
        self_shield=draw(st.booleans()),
        repeat_shield=draw(st.booleans()),
        **counts,
    )
    return village, strategy


@given(match=small_matches())
def test_the_kernel_agrees_with_the_solver(match, assert_near):
    assert_near(simulated(*match, 200_000).columns["wins"], 200_000, solved(*match))


@pytest.mark.parametrize(
    ("village", "strategy"),
    [
        (
            Village(players=24, mafia=2, cops=3, start="night", **ONE_OF_EACH),
            Cabal(reveal=5, hold_fire=True, **BOTH),
        ),
        (
            Village(players=16, mafia=3, cops=2, doctors=5, vigilantes=3, repeat_shield=False),
            Cabal(reveal=4, hold_fire=True),
        ),
        (Village(players=15, mafia=3, doctors=6, vigilantes=2, roleblockers=3), None),
    ],
)
@pytest.mark.parametrize("games", [700, pytest.param(20_000, marks=pytest.mark.slow)])
def test_the_kernel_agrees_with_the_referee_on_rich_mixes(village, strategy, games, assert_near):
    chance = simulated(village, strategy, 100 * games).chance.win_chance
    assert_near(Lineup(village, strategy, "random").wins(1, 0, games), games, chance)


def test_the_kernel_agrees_with_the_one_cop_solver_at_a_thousand_players(assert_near):
    village, strategy = Village(players=1000, mafia=62, cops=1), Cabal()
    chance = compute(cabal.solve(village, strategy, Against())).chance.win_chance
    assert_near(simulated(village, strategy, 30_000).columns["wins"], 30_000, chance)


def test_a_games_draws_depend_on_its_own_number_alone():
    games = RoleGames(RoleMatch(Village(players=40, mafia=3, cops=2, **ONE_OF_EACH), True), 6)
    assert games.wins(5, 0, 300) == sum(games.wins(5, game, 1) for game in range(300)) > 0


def test_best_is_the_best_of_the_fixed_days():
    village = Village(players=10, mafia=1, cops=2, doctors=1)
    chances = [solved(village, Cabal(reveal=day, **BOTH)) for day in range(11)]
    best = Cabal(reveal="best", **BOTH)
    result = compute(cabal.solve(village, best, Against()))
    assert result.chance.fraction == max(chances)
    assert result.columns["hidden_rounds"] == chances.index(max(chances))
    assert simulated(village, best, 10).columns["hidden_rounds"] == chances.index(max(chances))


def test_trials_find_a_day_that_is_nearly_the_best():
    village = Village(players=200, mafia=12, cops=1)
    day = compute(SimpleNamespace(rounds=lambda: best_day(RoleMatch(village, True))))

    def chance(reveal):
        return compute(cabal.solve(village, Cabal(reveal=reveal), Against())).chance.win_chance

    assert chance("sqrt") + 0.01 < chance("best") < chance(day) + 0.002


def test_balance_takes_further_roles():
    village = Village(players=15, doctors=1, vigilantes=1)
    result = compute(random.balance(village, Simulate(), 0))
    fewer, more = (
        solved(village.with_mafia(result.columns[key])) for key in ("fewer_mafia", "more_mafia")
    )
    assert fewer >= 0.5 > more
    assert result.columns["more_mafia"] == result.columns["fewer_mafia"] + 1


@pytest.mark.parametrize(
    ("village", "strategy", "opponent", "message"),
    [
        ({"doctors": 1}, Cabal(), None, "game.cops=0: strategy=cabal needs a cop"),
        ({"cops": 2}, Cabal(reveal="adaptive"), None, "reveal=adaptive.*reveal=best"),
        ({"cops": 1}, Cabal(reveal="adaptive"), "any", "reveal=adaptive.*reveal=best"),
        ({"cops": 2, "lynch": "optional"}, Cabal(), None, "game.lynch=optional.*play_on=true"),
        ({"serial_killers": 1, "white_flag": True}, None, None, "game.white_flag=true"),
        ({"doctors": 1}, None, "hijack", "task.opponent=hijack: task=solve takes random or any"),
        ({"players": 1000, "doctors": 1}, None, None, "use task=simulate"),
        ({"players": 40, "mafia": 8, "cops": 4, **ONE_OF_EACH}, Cabal(), None, "use task=simulate"),
    ],
)
def test_solve_refuses_with_the_reason(village, strategy, opponent, message):
    with pytest.raises(Refused, match=message):
        power_roles.solve(Village(**village), strategy, Against(opponent=opponent))


@pytest.mark.parametrize(
    ("village", "opponent", "message"),
    [
        ({}, "any", "use task=solve"),
        ({}, "sly", "task.opponent=sly: choose"),
        ({"players": 10**7}, None, "at most 1,000,000 players"),
        ({"players": 10**6, "doctors": 1000}, None, "players times roles"),
    ],
)
def test_simulate_refuses_with_the_reason(village, opponent, message):
    with pytest.raises(Refused, match=message):
        power_roles.simulate(Village(cops=2, **village), Cabal(), Simulate(opponent=opponent), 0)


def test_a_game_that_the_serial_killers_have_won_is_impossible():
    with pytest.raises(Impossible, match="town has lost at the start"):
        solved(Village(serial_killers=5))


def test_a_balance_that_could_outgrow_the_solver_is_refused_before_any_work():
    setup = Setup(players=100, cops=2)
    cabal.solve(setup.with_mafia(1), Cabal(), Against())
    with pytest.raises(Refused, match=r"mafia make more.*task=balance with task\.games"):
        cabal.balance(setup, Cabal(), Simulate(), seed=0)
    cabal.balance(setup, Cabal(), Simulate(games=100), seed=0)
