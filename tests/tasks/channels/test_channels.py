from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.tasks.avalon.rules import Table
from perfectplay.tasks.avalon.whispers import claims_bits
from perfectplay.tasks.channels import Ballot, Memory, Merkle, Xor, solve
from perfectplay.tasks.channels.amplify import at_least_once, rounds_needed
from perfectplay.tasks.channels.solutions import Attempts, simulation
from perfectplay.tasks.contract import Impossible, Refused
from perfectplay.tasks.sampling import Sample


@pytest.mark.parametrize(("puzzles", "evil"), [(90, 1), (90, 2), (10, 3), (2, 4)])
def test_merkle_agrees_with_dealing_out_the_puzzles(puzzles, evil):
    piles = [range(first, puzzles, evil) for first in range(evil)]
    solved_at = [3 * (turn + 1) for pile in piles for turn in range(len(pile))]
    channel = Merkle(puzzles=puzzles, evil=evil, evil_minutes=10)
    assert channel.minutes_to_crack() == Fraction(sum(solved_at), puzzles)
    assert channel.odds().known == Fraction(sum(minute <= 10 for minute in solved_at), puzzles)


def test_merkles_puzzles_take_each_player_three_minutes_and_one_eavesdropper_over_two_hours():
    columns = solve(Merkle()).columns
    assert (columns["cost"], columns["minutes_to_crack"]) == (3 + 3, 136.5)


def test_evil_knows_the_memory_puzzles_secret_less_often_if_it_does_not_coordinate():
    assert Memory().odds().known == Fraction(40, 100)
    assert Memory(coordinated=False).odds().known == 1 - Fraction(8, 10) ** 2


@pytest.mark.parametrize("coordinated", [True, False])
@pytest.mark.parametrize(("functions", "good", "tracks"), [(5, 4, 2), (4, 3, 1), (3, 2, 2)])
def test_memory_agrees_with_listing_every_choice(functions, good, tracks, coordinated):
    choices = range(functions)
    plans = [{*a, *b} for a, b in product(combinations(choices, tracks), repeat=2)]
    if coordinated:
        plans = [plan for plan in plans if len(plan) == max(map(len, plans))]
    counts = Counter()
    for picks, tracked in product(product(choices, repeat=good), plans):
        matched = {pick for pick in picks if picks.count(pick) > 1}
        counts["shared"] += bool(matched)
        counts["known"] += picks[0] in tracked
        counts["private"] += bool(matched - tracked)
        counts["pair"] += picks[0] == picks[1] and picks[0] not in {*tracked, *picks[2:]}
    channel = Memory(
        players=good + 2, evil=2, functions=functions, evil_tracks=tracks, coordinated=coordinated
    )
    total = functions**good * len(plans)
    assert channel.odds()._asdict() == {name: Fraction(n, total) for name, n in counts.items()}


def ballot_rounds(players, good, lying):
    """Every way for a round to go: its chance, votes, caller, responders and chosen responder."""
    for votes in product(range(players), repeat=players):
        calls = list(permutations([s for s in range(players) if votes.count(votes[s]) == 1], 2))
        for caller, called in calls:
            responders = {called, *(range(good, players) if lying else ())} - {caller}
            chance = Fraction(1, players**players * len(calls) * len(responders))
            for partner in responders:
                yield chance, votes, caller, called, frozenset(responders), partner


@pytest.mark.parametrize("responders", ["honest", "lying"])
@pytest.mark.parametrize(("players", "evil"), [(4, 1), (5, 2)])
def test_a_good_pairs_ballot_bit_is_a_fair_coin_whatever_evil_sees(players, evil, responders):
    good, bits = players - evil, defaultdict(Counter)
    for chance, votes, caller, called, who, partner in ballot_rounds(
        players, good, responders == "lying"
    ):
        if caller < good and partner < good:
            call = frozenset((votes[caller], votes[called]))
            seen = (tuple(sorted(votes)), votes[good:], caller, call, who, partner)
            bits[seen][votes[caller] < votes[called]] += chance
    assert all(bit[False] == bit[True] for bit in bits.values())
    odds = Ballot(players=players, evil=evil, responders=responders).odds()
    assert odds.private == sum(bit.total() for bit in bits.values())
    assert odds.pair * comb(good, 2) == odds.private


def test_five_voters_cast_two_unique_votes_as_counted_by_hand():
    all_different, one_pair, one_triple = 120, 10 * 120, 10 * 60
    assert Ballot().two_unique_chance() == Fraction(all_different + one_pair + one_triple, 5**5)


@pytest.mark.parametrize(("evil", "rounds"), [(1, 56), (2, 70), (3, 88), (4, 111)])
def test_xor_reaches_a_one_percent_risk_in_the_rounds_that_it_says(evil, rounds):
    assert solve(Xor(evil=evil)).columns["rounds_needed"] == rounds
    before, after = (solve(Xor(evil=evil, rounds=n)).chance for n in (rounds - 1, rounds))
    assert before.win_chance < 0.99 <= after.win_chance
    assert after.fraction == 1 - (1 - Fraction(1, 10) * Fraction(8, 10) ** evil) ** rounds


@given(
    st.fractions(Fraction(1, 100), 1, max_denominator=100),
    st.fractions(Fraction(1, 100), Fraction(99, 100), max_denominator=100),
)
def test_the_rounds_needed_are_the_fewest_that_will_do(chance, risk):
    rounds = rounds_needed(chance, risk)
    assert (1 - chance) ** rounds <= risk < (1 - chance) ** (rounds - 1)


@pytest.mark.parametrize("rounds", range(1, 30))
def test_a_risk_that_is_met_exactly_needs_no_further_round(rounds):
    assert rounds_needed(Fraction(2, 3), Fraction(1, 3**rounds)) == rounds


def test_a_chance_too_long_for_a_fraction_is_the_nearest_float():
    chance = Fraction(1, 9973)
    assert at_least_once(chance, 5000) == float(1 - (1 - chance) ** 5000)


def test_no_number_of_rounds_helps_if_evil_solves_every_puzzle():
    result = solve(Merkle(players=7, evil_minutes=90, rounds=10_000, protocol="claims"))
    assert result.chance.fraction == 0
    assert result.columns["rounds_needed"] is result.columns["whisper_rounds"] is None


@pytest.mark.parametrize(
    ("channel", "turns"),
    [(Xor(players=7, protocol="claims"), 21), (Memory(players=7, protocol="claims"), 1)],
)
def test_the_rounds_for_a_protocol_just_hold_the_risk_over_every_good_pairs_pad(channel, turns):
    pieces = -(-2 * claims_bits(Table(players=7)) // channel.secret_bits)
    per_piece, left_over = divmod(solve(channel).columns["whisper_rounds"], pieces * turns)
    risks = [6 * pieces * (1 - channel.odds().pair) ** n for n in (per_piece, per_piece - 1)]
    assert left_over == 0
    assert risks[0] <= Fraction(1, 100) < risks[1]


@pytest.mark.parametrize(
    "channel",
    [
        Merkle(evil=4, puzzles=97, rounds=2),
        Memory(),
        Memory(players=9, coordinated=False, rounds=2),
        Ballot(),
        Ballot(players=7, responders="lying", rounds=5),
        Xor(evil=3, rounds=20),
    ],
    ids=lambda channel: type(channel).__name__,
)
def test_playing_agrees_with_the_exact_chance(channel):
    games, exact = 60_000, solve(channel).chance.win_chance
    wins = Attempts(channel).wins(stream=1, first=0, count=games)
    assert abs(wins / games - exact) < 4 * sqrt(exact * (1 - exact) / games)


def test_a_game_does_not_depend_on_the_block_that_plays_it():
    attempts = Attempts(Xor(evil=20, evil_hears=0.3, rounds=9_000))
    singly = [attempts.wins(7, first, 1) for first in range(12)]
    assert set(singly) == {0, 1}
    assert (attempts.wins(7, 0, 5), attempts.wins(7, 5, 7)) == (sum(singly[:5]), sum(singly[5:]))


@pytest.mark.parametrize("players", range(5, 11))
def test_evil_is_as_at_the_official_tables(players):
    assert Xor(players=players).evil == Table(players=players).evil


@pytest.mark.parametrize(
    ("channel", "keys", "message"),
    [
        (Xor, {"good_hears": 10.0}, "game.good_hears=10.0"),
        (Xor, {"evil_hears": float("nan")}, "game.evil_hears=nan"),
        (Xor, {"evil": 100}, "game.evil=100"),
        (Xor, {"rounds": 0}, "game.rounds=0"),
        (Xor, {"risk": 0.0}, "game.risk=0.0"),
        (Xor, {"protocol": "claims"}, "game.players from 5 to 10"),
        (Merkle, {"solve_minutes": 0.0}, "game.solve_minutes=0.0"),
        (Memory, {"evil_tracks": 11}, "game.evil_tracks=11"),
        (Memory, {"functions": 10**9}, "game.functions="),
        (Ballot, {"players": 1000}, "game.players=1000"),
        (Ballot, {"secret_bits": 2}, "1 bit"),
    ],
)
def test_bad_parameters_are_refused_by_name(channel, keys, message):
    with pytest.raises(Refused, match=message):
        channel(**keys)


def test_a_table_without_two_good_players_is_skipped():
    with pytest.raises(Impossible):
        Ballot(evil=4)


def test_simulation_refuses_the_keys_that_it_would_ignore():
    with pytest.raises(Refused, match=r"task=solve"):
        simulation(Xor(players=5, protocol="claims"), Sample(), seed=0)
