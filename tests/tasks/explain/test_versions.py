import json

import pytest

from perfectplay.tasks.contract import digest
from perfectplay.tasks.mafia.rules import Mafia, Village
from perfectplay.tasks.mafia.wording import MafiaWording
from perfectplay.tasks.sheets.task import WriteSheet

NO_PLANS = {"conventions": {"": 1}, "mediator": [], "evil": {"": {}}}
"""So that no solver's choice among equilibria enters the pin."""
CERTIFICATE = json.dumps({"kind": "equilibrium", "low": "0", "high": "1", **NO_PLANS})
GAME = Mafia(Village(players=5, mafia=1, cops=1))

PINS = [
    (WriteSheet(GAME, MafiaWording(), CERTIFICATE), "sheet", 5, "6e5c9ffd62c860f2308babe2b731c36e")
]


@pytest.mark.parametrize(("shard", "kind", "version", "output"), PINS, ids=[pin[1] for pin in PINS])
def test_a_shard_s_output_changes_only_with_its_version(shard, kind, version, output):
    assert (shard.kind, shard.version, digest(shard.run()).hex()) == (kind, version, output)
