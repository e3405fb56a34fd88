import pytest

from perfectplay.tasks.contract import digest
from perfectplay.tasks.mafia import Village
from perfectplay.tasks.mafia.strategies.cabal_script import ScriptChance, ScriptGames
from perfectplay.tasks.mafia.strategies.no_roles import UniformChance, UniformGames
from perfectplay.tasks.mafia.strategies.one_cop.plan import CopPlan
from perfectplay.tasks.mafia.strategies.one_cop.shards import (
    Band,
    CabalGames,
    FixedReveal,
    SmallGame,
)
from perfectplay.tasks.sampling import Block

SMALL, LARGE = Village(players=12, cops=1), Village(players=60, mafia=4, cops=1)
ADAPTIVE = CopPlan(reveal="adaptive", lynch_found=True, play_on=True)
PINS = [
    (
        UniformChance(Village(players=40, mafia=3)),
        "mafia_uniform",
        1,
        "6bb47c580c0448b833e6f46bdefee22d",
    ),
    (
        UniformChance(Village(players=1000, mafia=11)),
        "mafia_uniform",
        1,
        "cbe57f6fb35db33256b49d66225b3765",
    ),
    (
        Block(UniformGames(Village()), 0, 0, 5000),
        "mafia_uniform_games",
        1,
        "bb5b75f75d7066bde364f4768adbb978",
    ),
    (
        Block(UniformGames(Village(nightless=True)), 0, 0, 5000),
        "mafia_uniform_games",
        1,
        "56070411427f92ce422f0d3cbc1bcfe2",
    ),
    (SmallGame(SMALL, ADAPTIVE), "mafia_cabal_fraction", 1, "5b22a714876940afa8b92b7a75a43faa"),
    (
        FixedReveal(LARGE, CopPlan(reveal="best", lynch_found=True)),
        "mafia_cabal_fixed",
        1,
        "4a37016cb0cb2d91f2772e6537e230b8",
    ),
    (Band(LARGE, 6, ADAPTIVE), "mafia_cabal_band", 1, "d16be84cc663c0c4d89e8a5257c2e45f"),
    (
        Block(CabalGames(LARGE, ADAPTIVE), 0, 0, 5000),
        "mafia_cabal_games",
        1,
        "d25a89fe65cec4be3eb63e87585d2f67",
    ),
    (ScriptChance(SMALL), "mafia_cabal_script", 1, "f835347704f87cc49bd8da3db515c44a"),
    (
        Block(ScriptGames(SMALL), 0, 0, 5000),
        "mafia_cabal_script_games",
        1,
        "81fc7e778ee8605c5d24a1b938004470",
    ),
]


@pytest.mark.parametrize(("shard", "kind", "version", "output"), PINS)
def test_an_output_changes_only_with_its_version(shard, kind, version, output):
    assert (shard.kind, shard.version, digest(shard.run()).hex()) == (kind, version, output)
