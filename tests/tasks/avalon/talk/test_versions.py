import json

import pytest

from perfectplay.tasks.avalon.matches import Walkthrough
from perfectplay.tasks.avalon.rules import Table
from perfectplay.tasks.avalon.talk.aloud import AloudMatch
from perfectplay.tasks.avalon.talk.ceiling import Ceiling
from perfectplay.tasks.avalon.talk.evaluation import Certify
from perfectplay.tasks.avalon.talk.match import TreeMatch
from perfectplay.tasks.avalon.talk.ring import Ring
from perfectplay.tasks.avalon.talk.search import Improve
from perfectplay.tasks.contract import digest
from perfectplay.tasks.sampling import Block

TABLE = Table(talk="public")
TREE = """\
start: ask A servant=1/2 merlin=0 B=1
y: guess ABC ABD ABE
n: coin 1/3
ny: guess ACD ACE ADE
nn: guess ACD ACE ADE chance=1/4
nn: guess ACD ACE CDE chance=3/4
"""
MATCH = TreeMatch(TABLE, TREE, "best")
SEARCH = Improve(TABLE, TREE, most_leaves=24, moves=10, seed=(0, 0, 0))
NO_PLANS = {"kind": "equilibrium", "conventions": {"": 1}, "mediator": [], "evil": None}
ALOUD = AloudMatch(
    Table(talk="public", lady=True),
    json.dumps(NO_PLANS | {"rules": {"roles": [], "lady": True}}),
    "mimic",
)

PINS = [
    (
        Block(ALOUD, seed=0, first=0, count=50),
        "avalon_talk_aloud_games",
        1,
        "efc662882181f789da7affcd6c0554c4",
    ),
    (Ring(), "avalon_talk_ring", 1, "a97676020781888d163220bc0344e38a"),
    (Certify(TABLE, TREE), "avalon_talk_certificate", 1, "a7cf5b1fc970684efe635cd67568ee4d"),
    (Ceiling(TABLE), "avalon_talk_ceiling", 1, "a566b2a147a56b2cffb7bff37f95f996"),
    (SEARCH, "avalon_talk_search", 1, "525ec8f3290928eafdb82d9cf49d907f"),
    (
        Block(MATCH, seed=0, first=0, count=200),
        "avalon_talk_games",
        1,
        "5f079c38377284bf9a765df9f74bf6e9",
    ),
    (
        Walkthrough(MATCH, seed=0),
        "avalon_talk_games_transcript",
        1,
        "415780667d75e1b03e115e6cd2783e0c",
    ),
]


@pytest.mark.parametrize(("shard", "kind", "version", "output"), PINS, ids=[pin[1] for pin in PINS])
def test_a_shard_s_output_changes_only_with_its_version(shard, kind, version, output):
    assert (shard.kind, shard.version, digest(shard.run()).hex()) == (kind, version, output)
