import pytest

from perfectplay.tasks.avalon import referee
from perfectplay.tasks.avalon.agenda import Assassination, Proposal, Quest, Send, Whisper
from perfectplay.tasks.avalon.game import LOST, WON, Avalon, Stage
from perfectplay.tasks.avalon.players import Evil, Player
from perfectplay.tasks.avalon.referee import Foul
from perfectplay.tasks.avalon.rules import Table, from_letters
from perfectplay.tasks.avalon.transcript import transcript

SEVEN = Table(players=7)
DEAL = ("merlin", "servant", "servant", "servant", "minion", "minion", "minion")


def sending(teams, *talk):
    for turn in talk:  # noqa: UP028  The referee sends values, which a tuple cannot take.
        yield turn
    for team in teams.split():
        yield Send(from_letters(team))


def game_of(teams, *talk, good=Player, evil=Evil, table=SEVEN, seed=0):
    return referee.play(table, sending(teams, *talk), good, evil, seed, DEAL)


def events(game, kind):
    return [event for event in game.public if isinstance(event, kind)]


def test_the_fourth_quest_of_seven_survives_one_fail_card_but_not_two():
    one, two = game_of("AB ABC ABE ABCE"), game_of("AB ABC ABE ABEF ABCE")
    assert [quest.passed for quest in events(one, Quest)] == [True, True, False, True]
    assert [quest.fail_cards for quest in events(two, Quest)] == [0, 0, 1, 2, 1]
    assert (two.quests_passed, two.good_wins) == (2, False)


def test_five_rejections_in_a_row_win_for_evil_while_the_lead_goes_round():
    class Sulking(Player):
        def approves(self, proposed, backed):
            return False

    game = game_of("AB", good=Sulking)
    leaders = [proposal.leader for proposal in events(game, Proposal)]
    assert leaders == [(leaders[0] + turn) % 7 for turn in range(5)]
    assert (events(game, Quest), game.good_wins) == ([], False)


def test_a_tied_vote_rejects_the_team():
    class Split(Player):
        def approves(self, proposed, backed):
            return self.view.seat < 3

    class Against(Evil):
        def approves(self, proposed, backed):
            return False

    game = referee.play(Table(players=6), sending("AB"), Split, Against, 0, DEAL[:6])
    assert [proposal.approvers for proposal in events(game, Proposal)] == [0b111] * 5


@pytest.mark.parametrize("target", range(4))
def test_after_three_quests_evil_wins_just_by_naming_merlin(target):
    class Naming(Evil):
        def name_merlin(self, good):
            return target

    game = game_of("AB ABC ABC", evil=Naming)
    assert (game.quests_passed, game.good_wins) == (3, target != 0)
    assert transcript(game).endswith("Good wins." if target else "rightly.\nEvil wins.")


class Addressing(Player):
    def whisper(self, turn):
        return [self.view.seat + 4 * listener for listener in range(7)]


def test_a_whisper_reaches_its_listener_alone():
    game = game_of("AB ABC ABC", Whisper("seats", 5), good=Addressing)
    assert game.views[5].whispers == [("seats", (20, 21, 22, 23, 0, 0, 0))]
    assert game.public[0] == Whisper("seats", 5)


def test_moves_outside_the_rules_are_fouls():
    with pytest.raises(Foul, match="does not fit in 4 bits"):
        game_of("AB", Whisper("seats", 4), good=Addressing)
    with pytest.raises(Foul, match="nobody may whisper"):
        game_of("AB", Whisper("seats", 5), table=Table(players=7, talk="public"))
    with pytest.raises(Foul, match="not a team of 2"):
        game_of("ABC")
    with pytest.raises(Foul, match="not a shuffle"):
        game_of("AB", table=Table(players=7, roles=()))


def test_the_score_and_the_quests_come_from_the_game(monkeypatch):
    one_quest = Avalon(SEVEN.cards, (Stage(size=4, fails=2, passed=WON, failed=LOST),))
    monkeypatch.setattr(referee, "_game_at", lambda table: one_quest)
    passed, failed = game_of("ABCE"), game_of("ABEF")
    assert (passed.quests_passed, len(events(passed, Assassination))) == (1, 1)
    assert (len(events(failed, Quest)), failed.good_wins) == (1, False)
