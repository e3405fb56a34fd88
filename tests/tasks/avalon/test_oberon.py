"""Oberon's upper bound, in a game where he follows a fixed rule."""

import json
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, permutations

import pytest

from perfectplay.tasks import avalon, compute
from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.game import LOST, WON, Stage
from perfectplay.tasks.avalon.oberon import CLAIMS, LoneOberon
from perfectplay.tasks.avalon.reduction import reduced
from perfectplay.tasks.checkers import Rejected, verify
from perfectplay.tasks.game import EVIL, GOOD, Message
from perfectplay.tasks.solver.solve import Equilibrium

MORDRED = Table(players=5, roles=("merlin", "mordred", "oberon"))


@pytest.fixture(scope="module")
def with_mordred():
    return avalon.solve(MORDRED)


def test_with_mordred_both_ends_are_verified(with_mordred):
    chance = with_mordred.chance
    assert (chance.basis, chance.fraction) == ("bounded", Fraction(731, 1782))
    assert chance.high < 0.55
    assert float(Fraction(json.loads(with_mordred.files["certificate"])["high"])) == chance.high
    assert "between 731/1782 and 0.543" in verify(with_mordred.files["certificate"])


def test_the_coin_is_named_only_where_the_bound_rests_on_it(with_mordred):
    assert "secret coin" in with_mordred.columns["assumes"]
    assert "secret coin" in verify(with_mordred.files["certificate"])
    without = avalon.solve(Table(players=5, roles=("oberon",)))
    assert "assumes" not in without.columns
    assert "coin" not in verify(without.files["certificate"])


def test_evil_cannot_use_the_coin_without_naming_its_game(with_mordred):
    certificate = json.loads(with_mordred.files["certificate"])
    del certificate["high_game"]
    with pytest.raises(Rejected, match="concedes"):
        verify(json.dumps(certificate).encode())


@pytest.mark.parametrize(
    ("players", "low", "high"), [(5, "3/10", "17/30"), (6, "1/3", "22/45"), (7, "9/35", "37/105")]
)
def test_without_merlin_the_count_of_fail_cards_may_help_good(players, low, high):
    """A separate prototype found these upper bounds too, to four digits."""
    result = avalon.solve(Table(players=players, roles=("oberon",)))
    assert f"between {low} and {high}" in verify(result.files["certificate"])


def test_two_guesses_with_counted_cards_by_hand():
    stages = Stage(2, 1, WON, 1), Stage(2, 1, WON, LOST)
    game = LoneOberon(("servant", "servant", "oberon", "minion"), stages, in_full=True)
    # Of the 12 deals, 2 leave the first pair clean and 2 put both on it. If the minion always
    # fails, two cards give both away, and one card leaves 8 deals, of which another pair wins 2.
    # He cannot see who is beside him, so to pass would lose twice as many deals as it hides.
    assert compute(Equilibrium(game)).chance.fraction == Fraction(2 + 2 + 2, 12)


def test_the_plotters_cannot_tell_where_oberon_sits():
    game = reduced(Table(players=7, roles=MORDRED.roles)).upper_game()
    good = ("merlin", "servant", "servant", "servant", "oberon")
    known = defaultdict(set)
    for cards in set(permutations(good)):
        deal = game._dealt((*cards, "mordred", "minion"))
        known["deal"].add(tuple((at, deal.private[at]) for at in (5, 6)))
        for team in combinations(range(7), 3):
            [sent] = game.step(deal.state, {GOOD: Message.about("send", *team)})
            known[team].add((sent.public, tuple(game.questions(sent.state)[EVIL])))
    assert {len(views) for views in known.values()} == {1}


def test_his_claim_names_any_other_seats_alike():
    game = reduced(Table(players=7, roles=MORDRED.roles)).simpler_games("high")["oberon_claims"]
    [deal] = game.deals()
    oberon, named = game.cards.index("oberon"), Counter()
    for outcome in game.step(deal.state, {EVIL: CLAIMS}):
        named[tuple(outcome.private[oberon].seats)] += outcome.chance
    others = set(range(7)) - {oberon}
    assert named == dict.fromkeys(combinations(sorted(others), 2), Fraction(1, 15))
