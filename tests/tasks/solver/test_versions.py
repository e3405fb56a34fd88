import pytest

from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.reduction import reduced
from perfectplay.tasks.contract import digest
from perfectplay.tasks.mafia.rules import Mafia, Village
from perfectplay.tasks.solver.sizes import SMALL
from perfectplay.tasks.solver.solve import ListComponents, SettleComponents

AVALON = reduced(Table(players=5, roles=("merlin", "mordred")))
MAFIA = Mafia(Village(players=5, mafia=2, cops=1, doctors=1, roleblockers=1, repeat_shield=False))
LATE = Mafia(Village(players=6, cops=1, start="night", early_claims=False))


def settling(game):
    """With too few iterations to reach HiGHS, whose choice among equilibria may vary."""
    first = tuple(ListComponents(game, SMALL).run()[0][0])
    return SettleComponents(game, SMALL, (first,), None, iterations=4)


PINS = [
    (
        ListComponents(AVALON, SMALL),
        "equilibrium_components",
        2,
        "35769701dc890885fc126dc995dc5c0b",
    ),
    (ListComponents(LATE, SMALL), "equilibrium_components", 2, "5713f6063dd64b4306417f5895b866fd"),
    (settling(AVALON), "equilibrium_settle", 3, "ecbd7f195c94c3c9c78c2bd54ce128b0"),
    (settling(MAFIA), "equilibrium_settle", 3, "88b7da354f9c2a185af6db4b2f3bad59"),
]


@pytest.mark.parametrize(("shard", "kind", "version", "output"), PINS, ids=[pin[1] for pin in PINS])
def test_a_shard_s_output_changes_only_with_its_version(shard, kind, version, output):
    assert (shard.kind, shard.version, digest(shard.run()).hex()) == (kind, version, output)
