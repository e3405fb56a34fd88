"""If an output here changes, raise the shard's version, or stores will serve the old one."""

import pytest

from perfectplay.tasks.avalon.matches import Walkthrough
from perfectplay.tasks.avalon.rules import Table
from perfectplay.tasks.avalon.strategies import three_guesses
from perfectplay.tasks.avalon.strategies.whispering import games, one_claim
from perfectplay.tasks.avalon.strategies.whispering.proof import Boards, Grow, Win
from perfectplay.tasks.contract import digest
from perfectplay.tasks.sampling import Block

SEVEN = Table(players=7)
GUESSING = three_guesses.GuessesMatch(SEVEN, "random")
WHISPERING = games.ClaimsMatch(SEVEN, "random", secrets=4)
CYCLE = "000f001e003c007400710063004b"

PINS = [
    (three_guesses.Search(SEVEN), "avalon_best_guesses", 1, "09aff2b5bbffd11335153f53f03bf84e"),
    (
        Block(GUESSING, seed=0, first=0, count=200),
        "avalon_three_guesses_games",
        1,
        "648bafa492e945b06049cd47974fa0fb",
    ),
    (
        Walkthrough(GUESSING, seed=0),
        "avalon_three_guesses_games_transcript",
        1,
        "4378c6f726d6f97bfe5a7a3903b0eec5",
    ),
    (
        Grow(Boards(7, 3, 3, "000f0017002b")),
        "avalon_grow_boards",
        1,
        "b45e195745478520579d85c584d07f8f",
    ),
    (
        Win(Boards(7, 3, 7, CYCLE), (3, 3, 4), lists_all=True),
        "avalon_win_boards",
        1,
        "2f8fc4d880555f25b205fb10428a1e61",
    ),
    (
        one_claim.Analyse(7, 3, secrets=36),
        "avalon_one_claim_design",
        1,
        "5ea32e32aec542541b99b0e4e5eb4623",
    ),
    (
        Block(WHISPERING, seed=0, first=0, count=100),
        "avalon_claims_games",
        1,
        "be9d2cc89f2f0cef7221f671e7e2a7e9",
    ),
    (
        Walkthrough(WHISPERING, seed=0),
        "avalon_claims_games_transcript",
        1,
        "e70e875e1cf1edfef730375c10f53c7f",
    ),
]


@pytest.mark.parametrize(("shard", "kind", "version", "output"), PINS, ids=[pin[1] for pin in PINS])
def test_a_shard_s_output_changes_only_with_its_version(shard, kind, version, output):
    assert (shard.kind, shard.version, digest(shard.run()).hex()) == (kind, version, output)
