import json

import pytest

from perfectplay.tasks.contract import OwnClass, digest
from perfectplay.tasks.mafia.refereed import MafiaVenue
from perfectplay.tasks.mafia.rules import Mafia, Village
from perfectplay.tasks.referee.tasks import Match, Response, Transcript
from perfectplay.tasks.sampling import Block


class First:
    def choose(self, view):
        return view.moves[0]


VENUE = MafiaVenue(Mafia(Village(players=5, mafia=1, cops=1)))
NO_PLANS = {"kind": "equilibrium", "conventions": {"": 1}, "mediator": [], "evil": None}
MATCH = Match(VENUE, None, "random", json.dumps(NO_PLANS))
PINS = [
    (Block(MATCH, 0, 0, 500), "refereed_games", 1, "ede1d2ee4c577eb588322ed534fc457d"),
    (Transcript(MATCH, 1), "refereed_transcript", 3, "35df93dd5ab4f4ff32d2b1e9d43aac32"),
    (
        Response(VENUE, OwnClass.of(First), "good"),
        "best_response",
        1,
        "1babbafb2ddc00fd06f618bc5a658845",
    ),
]


@pytest.mark.parametrize(("shard", "kind", "version", "output"), PINS, ids=[pin[1] for pin in PINS])
def test_a_shard_s_output_changes_only_with_its_version(shard, kind, version, output):
    assert (shard.kind, shard.version, digest(shard.run()).hex()) == (kind, version, output)
