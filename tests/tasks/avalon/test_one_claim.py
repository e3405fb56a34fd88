from fractions import Fraction
from itertools import combinations, product
from math import prod, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import whispers
from perfectplay.tasks.avalon.agenda import Whisper
from perfectplay.tasks.avalon.rules import Table, members, teams
from perfectplay.tasks.avalon.strategies.whispering import designs, one_claim
from perfectplay.tasks.avalon.strategies.whispering.games import ClaimsMatch
from perfectplay.tasks.avalon.strategies.whispering.one_claim import OneClaim
from perfectplay.tasks.checkers import verify
from perfectplay.tasks.contract import Refused


def keeps_one_by_brute_force(good_at, secrets):
    """Every draw of the secrets at the indexes where two claims have a good player."""
    indexes = members(sum({1 << i for a, b in combinations(good_at, 2) for i in members(a & b)}))
    slots = [(claim, i) for claim, good in enumerate(good_at) for i in indexes if good >> i & 1]
    kept_one = 0
    for draw in product(range(secrets), repeat=len(slots)):
        secret = dict(zip(slots, draw, strict=True))
        kept_one += not any(
            all(secret[a, i] == secret[b, i] for i in members(good_at[a] & good_at[b]))
            for a, b in combinations(range(len(good_at)), 2)
        )
    return Fraction(kept_one, secrets ** len(slots))


def good_at(table, claim, claimant, good):
    design = designs.find_design(table.players, table.evil)
    sequence = designs.sequence_for(design, table.players, claim, claimant)
    assert set(sequence) <= set(members(claim)) - {claimant}
    return sum(1 << index for index, seat in enumerate(sequence) if good >> seat & 1)


@pytest.mark.parametrize("players", [5, 6, 7, 8, 9, pytest.param(10, marks=pytest.mark.slow)])
def test_it_proves_the_theorem_and_a_round_succeeds_more_often_than_not(players):
    table = Table(players=players)
    result = compute(one_claim.solve(table, OneClaim()))
    assert result.chance.fraction == 1 - Fraction(1, table.good)
    assert result.columns["claims_done"] == table.evil + 1
    assert 0.5 <= result.columns["round_success"] < 1
    assert "whispering by one_claim" in verify(result.files["certificate"])


@pytest.mark.parametrize("players", range(5, 11))
def test_any_two_claims_of_any_claimant_clash_or_share_a_good_player(players):
    table = Table(players=players)
    for claimant in (0, players - 1):
        claims = [claim for claim in teams(table.everyone, table.good) if claim >> claimant & 1]
        for good in teams(table.everyone & ~(1 << claimant), table.good):
            at = {claim: good_at(table, claim, claimant, good) for claim in claims}
            assert all(a & b & good or at[a] & at[b] for a, b in combinations(claims, 2))


@given(st.lists(st.integers(1, 7), min_size=1, max_size=4), st.integers(2, 3))
def test_inclusion_and_exclusion_agrees_with_trying_every_secret(good_at, secrets):
    secrets = 2 if len(good_at) == 4 else secrets
    assert designs.keeps_one(good_at, secrets) == keeps_one_by_brute_force(good_at, secrets)


@pytest.mark.parametrize("secrets", [3, 6, 12])
def test_the_worst_evil_for_five_is_found_by_trying_every_pair_of_plots(secrets):
    table, chances = Table(players=5), []

    def plots(claimant, good):
        his = [claim for claim in teams(table.everyone, 3) if claim >> claimant & 1]
        for claims in (some for count in (1, 2, 3) for some in combinations(his, count)):
            if not any(a & b & good for a, b in combinations(claims, 2)):
                at = [good_at(table, claim, claimant, good) for claim in claims]
                yield set(claims), designs.keeps_one(at, secrets)

    for good in teams(table.everyone, 3):
        both = product(*(plots(claimant, good) for claimant in members(table.everyone & ~good)))
        chances += [p * q for (one, p), (other, q) in both if one.isdisjoint(other)]
    assert designs.round_success(5, 2, secrets) == min(chances)


def test_the_post_s_six_secrets_fall_short_of_one_half_if_two_may_claim_one_set():
    table, good = Table(players=5), 0b00111
    claims = [0b11000 | 1 << seat for seat in members(good)]
    success = prod(
        designs.keeps_one([good_at(table, claim, claimant, good) for claim in claims], 6)
        for claimant in (3, 4)
    )
    assert success <= Fraction(145, 216) ** 2 < Fraction(1, 2)
    assert designs.round_success(5, 2, 6) > Fraction(1, 2)


@pytest.mark.parametrize("players", [5, 7])
def test_rounds_at_the_table_succeed_as_often_as_computed(players):
    table, games, secrets = Table(players=players), 500, 6
    deal, bad = list(table.cards), table.everyone >> table.good << table.good
    exact = prod(g.keeps_one for g in designs.worst_gambits(players, table.evil, secrets, bad))
    match, turn = ClaimsMatch(table, "worst", secrets=secrets), whispers.claim_turn(table)
    at_once = sum(match.play(seed, deal).public.count(turn) == 1 for seed in range(games))
    assert abs(at_once / games - exact) < 4 * sqrt(exact * (1 - exact) / games)


@pytest.mark.parametrize(("secrets", "bits"), [(None, 5 + 3 * 8), (12, 5 + 3 * 8 + 15)])
def test_the_bits_are_those_that_the_referee_carries(secrets, bits):
    table = Table(players=5)
    game = ClaimsMatch(table, "silent", secrets=secrets).play(0)
    assert sum(event.bits for event in game.public if isinstance(event, Whisper)) == bits
    assert (whispers.one_claim_bits if secrets else whispers.claims_bits)(table) == bits


def test_too_few_secrets_or_too_many_players_are_refused():
    with pytest.raises(Refused, match="give 3 to"):
        one_claim.solve(Table(), OneClaim(secrets=2))
    with pytest.raises(Refused, match="at most 10"):
        one_claim.solve(Table(players=11, evil=4, quests=(3, 4, 4, 5, 5)), OneClaim())
