import pytest

from perfectplay.tasks.channels import Ballot, Memory, Merkle, Xor
from perfectplay.tasks.channels.solutions import Attempts, Solution
from perfectplay.tasks.contract import digest
from perfectplay.tasks.sampling import Block

MERKLE, MEMORY = Merkle(players=7, protocol="claims"), Memory(coordinated=False)
BALLOT, XOR = Ballot(responders="lying"), Xor(rounds=10)

PINS = [
    (Solution(MERKLE), "channel_odds", 1, "bf34e8e904996aa019ef2f774a80286e"),
    (Solution(MEMORY), "channel_odds", 1, "5511aee512dd21e92db48dab1106e31e"),
    (Solution(BALLOT), "channel_odds", 1, "23f97d2ad767e27fcd5c0cba20451817"),
    (Solution(XOR), "channel_odds", 1, "7dcc8061d2c5651aeece10c18daca1f7"),
    (Block(Attempts(MERKLE), 0, 0, 1000), "channel_games", 1, "c605dc67fcb2d4cbc2dfc7626cef9f57"),
    (Block(Attempts(MEMORY), 0, 0, 1000), "channel_games", 1, "fcb9d47e3cf1ddc11c6ac792e70743ed"),
    (Block(Attempts(BALLOT), 0, 0, 1000), "channel_games", 1, "813d12b6513ed5b1e2c11501d0f9a203"),
    (Block(Attempts(XOR), 0, 0, 1000), "channel_games", 1, "ed5c149011308db961fb5fc27d334f9d"),
]


@pytest.mark.parametrize(("shard", "kind", "version", "output"), PINS, ids=[pin[1] for pin in PINS])
def test_a_shard_s_output_changes_only_with_its_version(shard, kind, version, output):
    assert (shard.kind, shard.version, digest(shard.run()).hex()) == (kind, version, output)
