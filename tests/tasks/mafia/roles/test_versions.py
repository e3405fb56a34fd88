"""If one of these fails, the shard's output has changed: raise its version, then pin it anew."""

import pytest

from perfectplay.tasks.contract import digest
from perfectplay.tasks.mafia.parameters import Cabal
from perfectplay.tasks.mafia.rules import Village
from perfectplay.tasks.mafia.strategies.lineup import Lineup
from perfectplay.tasks.mafia.strategies.play import OneGame
from perfectplay.tasks.mafia.strategies.power_roles.match import RoleMatch
from perfectplay.tasks.mafia.strategies.power_roles.shards import ExactChance, RoleGames, Trial
from perfectplay.tasks.sampling import Block

SMALL = Village(players=7, mafia=1, cops=1, doctors=1, roleblockers=1)
RICH = Village(
    players=21, mafia=3, cops=2, doctors=1, vigilantes=1, roleblockers=1, serial_killers=1
)
LINEUP = Lineup(RICH, Cabal(reveal=3, play_on=True, hold_fire=True), "false_claim")

PINS = [
    (
        Trial(RoleGames(RoleMatch(RICH, True), 2), 0, 10_000),
        "mafia_roles_trial",
        1,
        "905d77273cb20ab7aa7da1913ce14628",
    ),
    (
        ExactChance(RoleMatch(SMALL, True, play_on=True), 1, True),
        "mafia_roles",
        1,
        "43d413941033629a88294dec5a781a68",
    ),
    (
        Block(RoleGames(RoleMatch(RICH, True, play_on=True), 3), 0, 0, 10_000),
        "mafia_roles_games",
        1,
        "a9a09f504448db84da651dd64989282a",
    ),
    (Block(LINEUP, 0, 0, 200), "mafia_refereed_games", 1, "cb415232b791c5611ed0d7cf815bf2c9"),
    (OneGame(LINEUP, 0), "mafia_transcript", 2, "75d6a147ff2685390eaec09d31ab80f1"),
]


@pytest.mark.parametrize(("shard", "kind", "version", "pinned"), PINS, ids=[pin[1] for pin in PINS])
def test_a_shards_output_changes_only_with_its_version(shard, kind, version, pinned):
    assert (shard.kind, shard.version, digest(shard.run()).hex()) == (kind, version, pinned)
