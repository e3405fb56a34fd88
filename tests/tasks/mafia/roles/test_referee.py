"""The referee and the lynch by lot, with no power roles unless a test says so."""

from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.tasks import compute
from perfectplay.tasks.contract import Refused
from perfectplay.tasks.mafia import optimal, referee
from perfectplay.tasks.mafia.parameters import Against, Cabal, PublicCabal
from perfectplay.tasks.mafia.referee import OPPONENTS, IllegalMove, Mafioso, Plan, Player, events
from perfectplay.tasks.mafia.rules import Village
from perfectplay.tasks.mafia.strategies import play
from perfectplay.tasks.mafia.strategies.lineup import Lineup
from perfectplay.tasks.mafia.strategies.no_roles import town_win_chance

HOUSE_RULES = {
    "start": ["day", "night"],
    "mafia_wins": ["parity", "majority"],
    "lynch": ["forced", "optional"],
    "nightless": [False, True],
    "white_flag": [False, True],
}
EVERY_HOUSE = [
    dict(zip(HOUSE_RULES, rules, strict=True)) for rules in product(*HOUSE_RULES.values())
]


def of_kind(kind, seen):
    return [event for event in seen if isinstance(event, kind)]


@pytest.mark.parametrize("house", EVERY_HOUSE, ids=lambda house: "-".join(map(str, house.values())))
@pytest.mark.parametrize("players", [5, 6])
def test_all_games_through_the_referee_add_up_to_the_solved_chance(players, house, refereed_chance):
    village = Village(players=players, mafia=2, **house)
    assert refereed_chance(village) == town_win_chance(village, village.at_first_dawn, 2)


def test_games_with_real_dice_agree_with_solve(assert_near):
    village = Village(players=9, mafia=2)
    wins = Lineup(village, None, "random").wins(1, 0, 2000)
    assert_near(wins, 2000, compute(optimal.solve(village)).chance.win_chance)


@pytest.mark.parametrize("honest_seat", range(4))
def test_no_numbers_of_the_others_bias_the_lot(honest_seat):
    candidates = (2, 3, 5, 8)
    for others in product(range(4), repeat=3):
        lots = [(*others[:honest_seat], own, *others[honest_seat:]) for own in range(4)]
        assert sorted(events.Lot(lot, candidates).drawn for lot in lots) == list(candidates)


@pytest.mark.parametrize("numbers", list(product(range(5), repeat=2)))
def test_no_choice_of_the_mafias_numbers_biases_the_lynch(numbers, every_game):
    class Chooser(Mafioso):
        def number(self, size):
            return numbers[self.partners.index(self.seat)] % size

    first_lynch = Counter()
    for game, chance in every_game(Village(players=5, mafia=2), opponent=Chooser):
        first_lynch[of_kind(events.Death, game.view())[0].seat] += chance
    assert [5 * first_lynch[seat] for seat in range(5)] == [1] * 5


def test_rigging_gains_nothing_and_defecting_costs_the_mafia(refereed_chance):
    village = Village(players=7, mafia=2)
    assert refereed_chance(village, opponent="rig") == town_win_chance(village, 7, 2)
    # Town wins if a mafioso is drawn on either of the first two days: his partner gives himself up.
    assert 7 * refereed_chance(village, opponent="defect") == 2 + 5 * 2 / 5


def test_a_defector_cannot_stop_a_lynch_and_is_lynched_next(every_game):
    punished = 0
    village = Village(players=6, mafia=3, mafia_wins="majority")
    for game, _ in every_game(village, opponent="defect"):
        votes = of_kind(events.Vote, game.view())
        lynched = [death.seat for death in of_kind(events.Death, game.view()) if death.lynched]
        assert lynched == [vote.nominee for vote in votes]
        if defectors := [seat for seat, _ in votes[0].defectors]:
            assert lynched[1:] == defectors
            punished += 1
    assert punished


def test_a_tied_vote_goes_to_the_nominee():
    class Bloc(Mafioso):
        def vote(self, nominee):
            return next(seat for seat in self.record.living if seat != nominee)

    game = referee.play(Village(players=4, mafia=2, mafia_wins="majority"), Plan(), Bloc, Random(0))
    vote, death = of_kind(events.Vote, game.view())[0], of_kind(events.Death, game.view())[0]
    assert (vote.votes_for, len(vote.defectors), death.seat) == (2, 2, vote.nominee)


@given(seed=st.integers(0, 10**6), opponent=st.sampled_from(list(OPPONENTS)))
def test_each_player_is_shown_only_what_he_may_see(seed, opponent):
    heard = {}

    class Listening(Player):
        def hear(self, event):
            heard.setdefault(self.seat, []).append(event)
            super().hear(event)

    roles = {"cops": 2, "doctors": 1, "vigilantes": 1, "roleblockers": 1, "serial_killers": 1}
    village = Village(players=14, mafia=3, start="night", **roles)
    plan = Lineup(village, Cabal(reveal=1, play_on=True), opponent).plan()
    game = referee.play(village, plan, OPPONENTS[opponent], Random(seed), Listening)
    cards = {dealt.seat: dealt.card for dealt in of_kind(events.Dealt, game.view(*range(14)))}
    mafia = {seat for seat, card in cards.items() if card.role.side == "mafia"}
    assert not of_kind((events.Dealt, events.Aim, events.Attack, events.Checked), game.view())
    for seat, card in cards.items():
        seen, allies = game.view(seat), mafia if seat in mafia else {seat}
        assert {dealt.seat for dealt in of_kind(events.Dealt, seen)} == allies
        assert {each.seat for each in of_kind((events.Aim, events.Blocked), seen)} <= allies
        assert seat in mafia or not of_kind(events.Attack, seen)
        assert card.role.name == "cop" or not of_kind(events.Checked, seen)
        assert all(event in seen for event in heard.get(seat, []))


@pytest.mark.parametrize(
    "cheat",
    [
        {"number": lambda self, size: size},
        {"vote": lambda self, nominee: None},
        {"attack": lambda self, allowed: self.seat},
    ],
)
def test_the_referee_stops_an_illegal_move(cheat):
    with pytest.raises(IllegalMove):
        referee.play(Village(), Plan(), type("Cheat", (Mafioso,), cheat), Random(0))


def test_play_gives_the_winner_and_a_transcript_that_the_seed_fixes():
    def played(seed):
        return compute(play.optimal(Village(players=7), Against(), seed))

    results = [played(seed) for seed in range(20)]
    assert results[3] == played(3)
    assert len({result.details for result in results}) == 20
    assert {result.columns["winner"] for result in results} == {"town", "mafia"}
    for result in results:
        assert result.details.count("\nDay ") == result.columns["days"]
        assert ("Town wins" in result.details) == (result.columns["winner"] == "town")
        assert "mod 7: the lot falls on" in result.details


@pytest.mark.parametrize(
    ("constructor", "village", "strategy", "opponent", "message"),
    [
        (play.random, Village(), (), "sly", "task.opponent=sly: choose random, honest"),
        (play.random, Village(), (), "hijack", "no secret vote"),
        (play.random, Village(players=10**6), (), None, "at most 2,000"),
        (play.cabal, Village(), (Cabal(),), None, "needs a cop"),
        (play.cabal, Village(cops=1, lynch="optional"), (Cabal(),), None, "play_on=true"),
        (play.cabal, Village(cops=2), (Cabal(reveal="adaptive"),), None, "reveal=best"),
        (play.public_cabal, Village(cops=1), (PublicCabal(),), "hijack", "no secret vote"),
        (play.public_cabal, Village(cops=1, doctors=1), (PublicCabal(),), None, "game.doctors=1"),
    ],
)
def test_play_refuses_with_the_reason(constructor, village, strategy, opponent, message):
    with pytest.raises(Refused, match=message):
        constructor(village, *strategy, Against(opponent=opponent), 0)
