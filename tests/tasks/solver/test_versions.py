import json

import pytest

from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.reduction import reduced
from perfectplay.tasks.contract import digest
from perfectplay.tasks.mafia.rules import Mafia, Village
from perfectplay.tasks.solver.large.shards import JoinParts, ListLies, LowerBound, UpperBound
from perfectplay.tasks.solver.sizes import SMALL
from perfectplay.tasks.solver.waves import ListComponents, SettleComponents

AVALON = reduced(Table(players=5, roles=("merlin", "mordred")))
MAFIA = Mafia(Village(players=5, mafia=2, cops=1, doctors=1, roleblockers=1, repeat_shield=False))
COP = Mafia(Village(players=5, mafia=1, cops=1))
LATE = Mafia(Village(players=6, cops=1, start="night", early_claims=False))


def settling(game):
    """With too few iterations to reach HiGHS, whose choice among equilibria may vary."""
    first = tuple(ListComponents(game, SMALL).run()[0][0])
    return SettleComponents(game, SMALL, (first,), None, iterations=4)


def joining(game):
    strategies = [
        LowerBound(game, False, 10**5, (lies,)).run()["strategy"] for lies in [(), ("cop",)]
    ]
    return JoinParts(game, json.dumps(strategies))


PINS = [
    (
        ListComponents(AVALON, SMALL),
        "equilibrium_components",
        6,
        "35769701dc890885fc126dc995dc5c0b",
    ),
    (ListComponents(LATE, SMALL), "equilibrium_components", 6, "5713f6063dd64b4306417f5895b866fd"),
    (settling(AVALON), "equilibrium_settle", 14, "f952a86b8ee448705202713692209afb"),
    (settling(MAFIA), "equilibrium_settle", 14, "7200d50b6b28bcae4430bafb8e707525"),
    (ListLies(LATE), "bounds_lies", 1, "f551f71c073f497f31601af18881f1ac"),
    (LowerBound(COP, False, 1_000_000), "bounds_lower", 3, "28dc946f9b553dc0a9e9b392ca1a607b"),
    (joining(COP), "bounds_join", 1, "1edced96ea0eb264f84eee1d41264b3f"),
    (UpperBound(COP, 1, 1_000_000), "bounds_upper", 5, "0518eba035f3048ac19b21bc5786ef9f"),
]


@pytest.mark.parametrize(("shard", "kind", "version", "output"), PINS, ids=[pin[1] for pin in PINS])
def test_a_shard_s_output_changes_only_with_its_version(shard, kind, version, output):
    assert (shard.kind, shard.version, digest(shard.run()).hex()) == (kind, version, output)
