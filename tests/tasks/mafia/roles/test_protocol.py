"""The cabal's protocol, played seat by seat."""

from collections import Counter, defaultdict
from itertools import pairwise
from math import comb
from random import Random

import pytest

from perfectplay.tasks import compute
from perfectplay.tasks.mafia import referee, solve
from perfectplay.tasks.mafia.parameters import Against, Cabal, PublicCabal, Simulate
from perfectplay.tasks.mafia.referee import OPPONENTS, Player, events
from perfectplay.tasks.mafia.referee.players import Post
from perfectplay.tasks.mafia.rules import Village
from perfectplay.tasks.mafia.strategies import cabal, play
from perfectplay.tasks.mafia.strategies.lineup import Lineup

BOTH = {"lynch_found": True, "play_on": True}


def solved(village, strategy):
    return solve(village, strategy).chance


def games(village, strategy, opponent, count):
    plan = Lineup(village, strategy, opponent).plan()
    return (referee.play(village, plan, OPPONENTS[opponent], Random(seed)) for seed in range(count))


def of_kind(kind, seen):
    return [event for event in seen if isinstance(event, kind)]


@pytest.mark.parametrize(
    ("village", "strategy"),
    [
        ({"players": 7, "mafia": 1}, Cabal(reveal=1)),
        ({"players": 7, "mafia": 2}, Cabal(reveal=1, play_on=True)),
        ({"players": 6, "mafia": 1}, Cabal(reveal="best", **BOTH)),
        ({"players": 6, "mafia": 1, "lynch": "optional"}, Cabal(reveal=0, play_on=True)),
        ({"players": 5, "mafia": 1, "mafia_wins": "majority", "start": "night"}, Cabal()),
        ({"players": 6, "mafia": 2, "white_flag": True}, Cabal(play_on=True)),
        ({"players": 6, "mafia": 1, "nightless": True}, Cabal(reveal=2)),
        ({"players": 6, "mafia": 1, "nightless": True}, Cabal(reveal="adaptive", **BOTH)),
        ({"players": 6, "mafia": 1, "start": "night"}, PublicCabal()),
        (
            {"players": 5, "mafia": 1, "nightless": True, "start": "night"},
            PublicCabal(play_on=True),
        ),
    ],
)
def test_all_games_add_up_to_the_solved_chance(village, strategy, refereed_chance):
    village = Village(cops=1, **village)
    assert refereed_chance(village, strategy) == solved(village, strategy).fraction


@pytest.mark.parametrize(
    ("strategy", "opponent"),
    [
        (Cabal(), "random"),
        (Cabal(reveal="best", **BOTH), "hijack"),
        (Cabal(reveal="adaptive", lynch_found=True), "rig"),
        (PublicCabal(), "random"),
    ],
)
@pytest.mark.parametrize("count", [600, pytest.param(10_000, marks=pytest.mark.slow)])
def test_a_larger_game_agrees_with_solve(strategy, opponent, count, assert_near):
    village = Village(players=20, mafia=2, cops=1)
    wins = Lineup(village, strategy, opponent).wins(1, 0, count)
    assert_near(wins, count, solved(village, strategy).win_chance)


def test_hijacking_gains_nothing(refereed_chance):
    village, strategy = Village(players=6, mafia=1, cops=1, nightless=True), Cabal(reveal=2)
    assert refereed_chance(village, strategy, "hijack") == solved(village, strategy).fraction


def test_the_first_living_member_leads_and_his_choice_is_lynched():
    village, successions = Village(players=30, mafia=2, cops=1), 0
    for game in games(village, Cabal(reveal=7, lynch_found=True), "hijack", 60):
        dead, findings, order = set(), None, None
        for event, audience in game.log:
            match event:
                case events.Note(_, events.Findings() as findings):
                    assert audience == findings.cleared
                case events.Note(sender, events.Order(target)) if findings:
                    members = tuple(seat for seat in findings.cleared if seat not in dead)
                    if sender in members:
                        assert (sender, audience) == (members[0], members)
                        assert target not in members
                        assert target in findings.found or dead.issuperset(findings.found)
                        successions += sender != findings.cleared[0]
                        order = target
                case events.Death(seat, _, lynched):
                    assert not lynched or order in (None, seat)
                    dead.add(seat)
    assert successions


def test_claims_are_lynched_in_order_and_only_a_cops_death_proves_a_list():
    village, orders = Village(players=21, mafia=3, cops=1), set()
    for game in games(village, Cabal(reveal=4, play_on=True), "false_claim", 80):
        claimants = [claim.seat for claim in of_kind(events.Claim, game.view())]
        deaths = of_kind(events.Death, game.view())
        if len(claimants) == 2:
            killed = {death.seat for death in deaths if not death.lynched}
            lynched = [death.seat for death in deaths if death.lynched][4:]
            due = [claimants[0], *(seat for seat in claimants[1:] if seat not in killed)]
            assert lynched[: len(due)] == due[: len(lynched)]
            orders.add(game.record.dead[claimants[0]].role.name)
        if game.record.cop is not None:
            assert game.record.dead[game.record.cop].role.name == "cop"
        for note in of_kind(events.Note, game.view(*range(21))):
            if isinstance(note.text, events.Order):
                card = of_kind(events.Dealt, game.view(note.sender))[0].card
                assert card.role.side == "town"
    assert orders == {"cop", "goon"}


def test_the_secret_vote_never_names_a_player_who_then_lives():
    village, overruled = Village(players=25, mafia=3, cops=1), 0
    for game in games(village, Cabal(reveal=6), "defect", 100):
        seen = game.view()
        for tally, after in pairwise(seen):
            if isinstance(tally, events.Tally) and tally.votes:
                overruled += "punished" in str(after)
                assert of_kind(events.Death, seen[seen.index(tally) :])[0].seat == tally.votes[0][0]
    assert overruled


def test_the_first_living_cop_reveals_and_no_other():
    village, ranks = Village(players=11, mafia=1, cops=3), set()
    for game in games(village, Cabal(reveal=2), "random", 150):
        seen = game.view()
        if claims := of_kind(events.Claim, seen):
            [claim] = claims
            gone = of_kind(events.Death, seen[: seen.index(claim)])
            rank = game.record.dead[claim.seat].rank
            assert rank == min({1, 2, 3} - {death.card.rank for death in gone})
            ranks.add(rank)
    assert ranks == {1, 2, 3}


def test_members_shield_members_and_only_members_shoot_under_hold_fire():
    village, aimed = Village(players=21, mafia=1, cops=1, doctors=4, vigilantes=4), set()
    for game in games(village, Cabal(reveal=5, hold_fire=True), "random", 40):
        cop, listed, members = None, (), set()
        for event, _ in game.log:
            match event:
                case events.Note(cop, events.Findings(listed)):
                    pass
                case events.Death(seat):
                    members = set(listed) if seat == cop else members - {seat}
                case events.Aim(seat, "attack", target):
                    assert seat in members and target not in members
                    aimed.add("attack")
                case events.Aim(seat, "shield", target) if {seat} < members:
                    assert target in members - {seat}
                    aimed.add("shield")
    assert aimed == {"attack", "shield"}


class Careless(Player):
    def covered(self, readers, text):
        return Post(readers, readers, text)


@pytest.mark.parametrize(("town", "is_secret"), [(Player, True), (Careless, False)])
@pytest.mark.parametrize(
    "village",
    [
        Village(players=6, mafia=1, cops=1, start="night", nightless=True),
        pytest.param(Village(players=8, mafia=1, cops=1, start="night"), marks=pytest.mark.slow),
    ],
)
def test_what_the_mafia_see_does_not_depend_on_who_is_in_the_cabal(
    village, town, is_secret, every_game
):
    """Given all that they have seen by any vote, each cabal of living town is equally likely."""
    cabals = defaultdict(Counter)
    for game, chance in every_game(village, Cabal(reveal=1), town=town, every_deal=True):
        everything = game.view(*range(village.players))
        if notes := of_kind(events.Note, everything):
            [mafioso] = [
                dealt.seat for dealt in of_kind(events.Dealt, everything) if dealt.partners
            ]
            seen = game.view(mafioso)
            living_town = set(range(village.players)) - {mafioso}
            for position, event in enumerate(seen):
                if isinstance(event, events.Death):
                    living_town.discard(event.seat)
                    if event.lynched and notes[0].sender not in living_town:
                        members = living_town.intersection(notes[0].text.cleared)
                        view = tuple(seen[: position + 1]), len(living_town), len(members)
                        cabals[view][frozenset(members)] += chance
    assert any(0 < members < town for _, town, members in cabals)
    assert is_secret == all(
        len(chances) == comb(town, members) and len(set(chances.values())) == 1
        for (_, town, members), chances in cabals.items()
    )


def test_play_names_the_best_day_and_keeps_to_it():
    village, strategy = Village(players=25, mafia=3, cops=1), Cabal(reveal="best")
    day = compute(cabal.solve(village, strategy, Against())).columns["hidden_rounds"]
    results = [compute(play.cabal(village, strategy, Against(), seed)) for seed in range(12)]
    assert {result.columns["hidden_rounds"] for result in results} == {day}
    claimed = [result.details for result in results if "claims to be a cop" in result.details]
    assert {text[: text.index("claims to")].count("\nDay ") for text in claimed} == {day + 1}


def test_simulate_plays_a_named_scheme_through_the_referee(assert_near):
    village, strategy = Village(players=9, mafia=2, cops=1), Cabal(reveal=9, play_on=True)
    result = compute(cabal.simulate(village, strategy, Simulate(games=500, opponent="defect"), 0))
    assert result.chance.against == "defect"
    # The cop never reveals, and one mafioso drawn in three days brings down both.
    assert_near(result.columns["wins"], 500, 1 - 7 / 9 * 5 / 7 * 3 / 5)
