"""The real game, through the referee: good passes three quests, and evil learns nothing."""

from collections import Counter
from math import sqrt
from random import Random

import pytest
from scipy.stats import chi2_contingency

from perfectplay.tasks import compute
from perfectplay.tasks.avalon import play, whispers
from perfectplay.tasks.avalon.agenda import Note, Said
from perfectplay.tasks.avalon.options import Play, Prove, Simulate
from perfectplay.tasks.avalon.rules import Table, from_letters, letters, members, seats
from perfectplay.tasks.avalon.strategies import whispering
from perfectplay.tasks.avalon.strategies.whispering import claims
from perfectplay.tasks.avalon.strategies.whispering import players as good_side
from perfectplay.tasks.avalon.strategies.whispering.boards import read_board, words
from perfectplay.tasks.avalon.strategies.whispering.games import OPPONENTS, ClaimsMatch, match_for
from perfectplay.tasks.contract import Refused

TABLES = [Table(players=players) for players in range(5, 11)]
CYCLE = "ABCD BCDE CDEF CEFG AEFG ABFG ABDG"
DISTINCT = 10**9
"""So many values that two secrets are equal only if one is a copy of the other."""


def boards_of(table, *verdicts):
    rows = compute(claims.prove(table, Prove())).tables["boards"]
    listed = zip(rows["claims"], rows["verdict"], strict=True)
    chosen = (claims.split() for claims, verdict in listed if verdict in verdicts)
    return [tuple(map(from_letters, sorted(claims))) for claims in chosen]


def deal_with(table, good, merlin):
    roles = ["servant" if good >> seat & 1 else "minion" for seat in range(table.players)]
    roles[merlin] = "merlin"
    return roles


def evil_s_view(game, secrets):
    """All that evil has seen, with secrets numbered in order of appearance.

    Each secret is a uniform draw or a copy of one, so this numbering fixes their distribution.
    """
    numbers, length = {}, whispers.sequence_length(game.views[0].table)

    def renamed(sequence):
        return [numbers.setdefault(secret, len(numbers)) for secret in sequence]

    seen = []
    for view in (view for view in game.views if view.role == "minion"):
        for topic, messages in view.whispers:
            if topic == whispers.SECRETS:
                messages = [renamed(whispers.unpack(m, secrets, length)) for m in messages]
            seen.append((view.seat, view.sees, view.pact, topic, messages))
    for event in game.public:
        announced = isinstance(event, Said) and event.turn.topic == good_side.ANNOUNCEMENT
        seen.append(renamed(event.words) if announced and isinstance(event.words, tuple) else event)
    return seen


def leaks(match, seed, good=None):
    """Whether evil's view of a game changes when Merlin changes seats."""
    table = match.table
    good = good or seats(Random(seed).sample(range(table.players), table.good))
    games = (match.play(seed, deal_with(table, good, merlin)) for merlin in members(good))
    first, *others = (evil_s_view(game, match.secrets) for game in games)
    return any(view != first for view in others)


@pytest.mark.parametrize("table", TABLES, ids=range(5, 11))
def test_good_passes_three_quests_on_the_boards_that_are_not_open(table):
    covered = boards_of(table, "covered")
    boards = boards_of(table, "talk") + covered[:: 1 + len(covered) // 100]
    for seed, board in enumerate(boards):
        game = ClaimsMatch(table, "forcing", board).play(seed)
        assert Note(f"The board is {words(board)}.") in game.public
        assert game.quests_passed == 3


@pytest.mark.parametrize("opponent", OPPONENTS)
@pytest.mark.parametrize("table", TABLES, ids=range(5, 11))
def test_good_passes_three_quests_and_leaks_nothing_whatever_evil_does(table, opponent):
    matches = [ClaimsMatch(table, opponent, secrets=DISTINCT)]
    matches += [ClaimsMatch(table, opponent, secrets=table.good)]
    matches += [ClaimsMatch(table, opponent)] * (table.players > 5)
    for match in matches:
        assert all(match.play(seed).quests_passed == 3 for seed in range(25))
        if match.secrets != table.good:
            assert not any(leaks(match, seed) for seed in range(6))


@pytest.mark.parametrize("table", TABLES, ids=range(5, 11))
def test_answers_leak_nothing_whichever_claim_is_true(table):
    boards = boards_of(table, "talk", "open") or boards_of(table, "covered")
    for seed, board in enumerate(Random(0).sample(boards, min(12, len(boards)))):
        assert not any(leaks(ClaimsMatch(table, "forcing", board), seed, good) for good in board)


def test_a_report_in_the_order_of_the_claimants_would_be_caught(monkeypatch):
    say = good_side.Listener.say

    def unsorted(self, turn):
        if turn.topic == good_side.REPORT:
            return tuple(map(letters, self.claimants))
        return say(self, turn)

    monkeypatch.setattr(good_side.Listener, "say", unsorted)
    assert any(leaks(ClaimsMatch(Table(players=7), "forcing"), seed) for seed in range(10))


def test_an_answer_that_depends_on_merlin_would_be_caught(monkeypatch):
    def blurt(self, question):
        return 1 + (self.view.role == "merlin")

    monkeypatch.setattr(good_side.Listener, "_answer", blurt)
    board = read_board(Table(players=7), CYCLE)
    assert any(leaks(ClaimsMatch(Table(players=7), "forcing", board), 0, good) for good in board)


def reuse_secrets(monkeypatch):
    """Whisper the same secrets to everyone."""
    whisper = good_side.SecretKeeper.whisper

    def reusing(self, turn):
        messages = whisper(self, turn)
        if turn.topic != whispers.SECRETS:
            return messages
        self.sent = self.sent[:1] * len(messages)
        return messages[:1] * len(messages)

    monkeypatch.setattr(good_side.SecretKeeper, "whisper", reusing)


def test_a_reused_secret_would_be_caught(monkeypatch):
    reuse_secrets(monkeypatch)
    assert leaks(ClaimsMatch(Table(players=5), "silent", secrets=DISTINCT), seed=0)


@pytest.mark.parametrize("reused", [False, True])
def test_with_few_secrets_evil_s_best_hunch_is_right_only_if_they_are_reused(reused, monkeypatch):
    if reused:
        reuse_secrets(monkeypatch)
    table, secrets = Table(players=5), 4
    match, counts = ClaimsMatch(table, "worst", secrets=secrets), Counter()
    for seed in range(600):
        merlin = seed % 3
        game = match.play(seed, deal_with(table, 0b00111, merlin))
        heard = [whispers.unpack(m, secrets, 4) for m in game.views[4].heard(whispers.SECRETS)[:3]]
        said = [e.words for e in game.public if isinstance(e, Said) and e.turn.speaker < 3][-6:-3]
        echoes = [
            sum(secret in column for secret, *column in zip(words, *heard, strict=True))
            for words in said
        ]
        repeated = game.public.count(whispers.claim_turn(table)) > 1
        counts[merlin, echoes.index(max(echoes)), repeated] += 1
    by_merlin = [[counts[m, hunch, r] for hunch in range(3) for r in (0, 1)] for m in range(3)]
    assert (chi2_contingency(by_merlin).pvalue < 1e-4) == reused


def test_five_players_can_lose_the_open_board_without_secrets_but_not_with_them():
    table = Table(players=5)
    board = read_board(table, "ABC ABD ABE CDE")

    def fewest_passed(secrets):
        match = ClaimsMatch(table, "forcing", board, secrets)
        return min(match.play(seed).quests_passed for seed in range(30))

    assert fewest_passed(None) < 3 == fewest_passed(12)


@pytest.mark.parametrize(
    "table", [Table(players=5), Table(players=7, roles=("merlin", "percival", "morgana"))]
)
def test_simulation_agrees_with_the_theorem(table):
    task, exact = Simulate(games=1000), 1 - 1 / table.good
    chance = compute(whispering.Games(match_for(table, task, None), task, seed=0)).chance
    assert (chance.value_of, chance.against) == ("strategy", "forcing")
    assert abs(chance.win_chance - exact) < 4 * sqrt(exact * (1 - exact) / 1000)


def test_a_typed_board_is_walked_through_in_any_letter_case():
    transcript = play(Table(players=7), board=CYCLE.lower())
    assert transcript == play(Table(players=7), board=CYCLE)
    assert "The board is ABCD ABDG ABFG AEFG BCDE CDEF CEFG." in transcript
    assert "Good has passed 3 quests." in transcript


def test_claims_that_cannot_be_true_are_deleted():
    # If one of the first three were true, one evil player would have told A both of the other two.
    assert "Only CDFG can be true." in play(Table(players=7), board="ABCD ABCE ABDE CDFG")


@pytest.mark.parametrize(
    ("table", "task", "message"),
    [
        (Table(), Play(opponent="silent", board="ABC"), "leave one of the two out"),
        (Table(), Play(opponent="worst"), "forcing, random, silent"),
        (Table(roles=("merlin", "oberon")), Play(), "oberon cannot"),
    ],
)
def test_an_opponent_that_cannot_be_played_is_refused(table, task, message):
    with pytest.raises(Refused, match=message):
        claims.play(table, task, seed=0)
