import pytest

from perfectplay.tasks.avalon import Table, mediated
from perfectplay.tasks.avalon.mediated_game import MediatedAvalon
from perfectplay.tasks.contract import digest
from perfectplay.tasks.mafia import Village
from perfectplay.tasks.mafia.mediated_game import MediatedMafia
from perfectplay.tasks.mafia.mediated_night import AfterFirstNight
from perfectplay.tasks.solver.solve import ListComponents, SettleComponents

TABLE = Table(players=5, roles=("merlin", "mordred"))
AVALON = MediatedAvalon(mediated.cards(TABLE), mediated.stages(TABLE))
VILLAGE = Village(players=5, mafia=2, cops=1, doctors=1, roleblockers=1, repeat_shield=False)
MAFIA = MediatedMafia(VILLAGE)
LATE = AfterFirstNight(Village(players=6, cops=1, start="night", early_claims=False), "t")


def settling(game):
    """With too few iterations to reach HiGHS, whose choice among equilibria may vary."""
    profiles = tuple(tuple(profile.split()) for profile in ListComponents(game).run()[0])
    return SettleComponents(game, (profiles,), None, iterations=4)


PINS = [
    (ListComponents(AVALON), "equilibrium_components", 1, "6106f52005b96da7c8b0835f5d78f9d9"),
    (ListComponents(LATE), "equilibrium_components", 1, "07f903b1e60e565a98ac5e5b87917474"),
    (settling(AVALON), "equilibrium_settle", 2, "74b87408b413368d961f9ddb9f77ff29"),
    (settling(MAFIA), "equilibrium_settle", 2, "fa6678c294e5e1a1126ba7967ad82487"),
]


@pytest.mark.parametrize(("shard", "kind", "version", "output"), PINS, ids=[pin[1] for pin in PINS])
def test_a_shard_s_output_changes_only_with_its_version(shard, kind, version, output):
    assert (shard.kind, shard.version, digest(shard.run()).hex()) == (kind, version, output)
