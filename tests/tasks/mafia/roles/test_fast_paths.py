"""A fast path refuses every key that it does not implement, and agrees with the referee."""

import subprocess
import sys
from dataclasses import fields, replace

import pytest

from perfectplay.tasks import compute, mafia
from perfectplay.tasks.contract import Refused
from perfectplay.tasks.mafia.parameters import Against, Cabal, PublicCabal, Simulate
from perfectplay.tasks.mafia.roles import Role
from perfectplay.tasks.mafia.strategies import cabal_script, no_roles, one_cop, power_roles
from perfectplay.tasks.mafia.strategies.lineup import Lineup
from perfectplay.tasks.mafia.village import Village

SAMPLE = Simulate(games=10)
CHANGES = {
    "cops": {"cops": 2},
    "doctors": {"doctors": 1},
    "vigilantes": {"vigilantes": 1},
    "roleblockers": {"roleblockers": 1},
    "serial_killers": {"serial_killers": 1},
    "roles": {"roles": ("hunter",)},
    "lists": {"lists": (("doctor",), ())},
    "define": {"define": (Role(name="nurse", ability="shield"),), "roles": ("nurse",)},
    "start": {"start": "night"},
    "mafia_wins": {"mafia_wins": "majority"},
    "wipe_out": {"mafia_wins": "wipe_out", "cops": 1},
    "lynch": {"lynch": "optional"},
    "kill": {"kill": "optional"},
    "flip": {"flip": "none"},
    "nightless": {"nightless": True},
    "peaceful_nights": {"peaceful_nights": (1,)},
    "white_flag": {"white_flag": True},
    "lynches_to_win": {"lynches_to_win": 1},
    "self_kill": {"self_kill": True},
    "self_shield": {"self_shield": True, "doctors": 1},
    "repeat_shield": {"repeat_shield": False, "doctors": 1},
    "head_start": {"head_start": True, "cops": 1},
    "early_claims": {"early_claims": False, "start": "night", "cops": 1},
}
"""For each key, a change together with whatever makes it matter."""
HOUSE = {"start", "mafia_wins", "lynch", "nightless", "white_flag"}
FURTHER = {"cops", "doctors", "vigilantes", "roleblockers", "serial_killers"}
FURTHER |= {"self_shield", "repeat_shield"}
PLAIN, WITH_COP = Village(players=10, mafia=2), Village(players=10, mafia=2, cops=1)
CABAL, PUBLIC = Cabal(reveal=2, play_on=True), PublicCabal(play_on=True)


def path(module, *strategy):
    return (
        lambda game: module.solve(game, *strategy, *[Against()] * (module is power_roles)),
        lambda game: module.simulate(game, *strategy, SAMPLE, 0),
    )


NO_ROLES = (
    lambda game: no_roles.Solution(game, "strategy"),
    lambda game: no_roles.simulation(game, SAMPLE, 0, "strategy"),
)
PATHS = {
    "no_roles": (NO_ROLES, PLAIN, None, HOUSE),
    "one_cop": (path(one_cop, CABAL), WITH_COP, CABAL, {*HOUSE, "early_claims"}),
    "public_cabal": (path(one_cop, PUBLIC), WITH_COP, PUBLIC, {*HOUSE, "early_claims"}),
    "random_roles": (path(power_roles, None), PLAIN, None, {*HOUSE, *FURTHER, "early_claims"}),
    "cabal_roles": (path(power_roles, CABAL), WITH_COP, CABAL, {*HOUSE, *FURTHER, "early_claims"}),
    "cabal_script": (path(cabal_script), WITH_COP, None, set()),
}
"""Its solver and its sampler, a village that it takes, its strategy, and the keys it implements."""


def test_every_key_of_a_village_is_tried():
    """The tests of positions show that every fast path refuses one."""
    others = {"players", "mafia", "position"}
    assert {each.name for each in fields(Village)} - CHANGES.keys() == others


@pytest.mark.parametrize("key", CHANGES)
@pytest.mark.parametrize("name", PATHS)
def test_a_key_is_refused_or_played_as_the_referee_plays_it(name, key, assert_near):
    (solve, simulate), village, strategy, implemented = PATHS[name]
    village = replace(village, **CHANGES[key])
    if key in implemented:
        chance = compute(solve(village)).chance.win_chance
        assert_near(Lineup(village, strategy, "random").wins(1, 0, 300), 300, chance)
        return
    for task in (solve, simulate):
        with pytest.raises(Refused, match=r"^game\.\w+="):
            task(village)


@pytest.mark.parametrize("key", sorted(CHANGES.keys() - HOUSE - FURTHER - {"early_claims", "flip"}))
@pytest.mark.parametrize("strategy", ["random", CABAL], ids=["random", "cabal"])
def test_solve_refuses_the_rest_with_a_hint_that_works(strategy, key):
    village = replace(WITH_COP, **CHANGES[key])
    for task in (mafia.solve, mafia.balance):
        with pytest.raises(Refused, match=r"no solver.*use task=simulate, or task=balance with"):
            task(village, strategy)
    assert mafia.simulate(village, strategy, games=5).chance.basis == "estimated"
    assert mafia.balance(village, strategy, games=5).chance.basis == "estimated"


def test_a_fast_path_does_not_load_the_referee():
    program = (
        "import sys; from perfectplay.tasks import mafia;"
        "village = mafia.Village(players=5, mafia=1, cops=1, doctors=1);"
        "mafia.solve(village, 'random'), mafia.solve(village, mafia.Cabal()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "power_roles" in loaded and "referee" not in loaded


@pytest.mark.parametrize("roles", [{}, {"doctors": 1}, {"roles": ("hunter",)}])
def test_no_row_of_a_cabal_passes_for_the_games_value(roles):
    village = replace(WITH_COP, **roles)
    results = [mafia.simulate(village, CABAL, games=5)]
    if village.is_classic:
        results += [mafia.solve(village, CABAL, opponent=each) for each in ("random", "any")]
    assert {result.chance.value_of for result in results} == {"strategy"}
