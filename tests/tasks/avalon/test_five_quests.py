"""The game of guesses against the five quests as they are played."""

import json
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb, lcm

import pytest

from perfectplay.tasks import avalon, compute
from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon.game import SCORES, WON, Avalon, five_quests
from perfectplay.tasks.avalon.reduction import (
    SIX_PLAYER_STAGES,
    evil_follows,
    good_follows,
    reduced,
    three_guesses,
)
from perfectplay.tasks.checkers import Rejected
from perfectplay.tasks.checkers.equilibrium import proved_high, proved_low
from perfectplay.tasks.game import EVIL, NOTHING, SEATS
from perfectplay.tasks.solver.solve import Attempt, Equilibrium


@pytest.mark.parametrize(
    ("players", "sizes"),
    [(5, (3, 3, 3)), (7, (3, 3, 4)), (8, (4, 4, 5)), (9, (4, 4, 5)), (10, (4, 4, 5))],
)
def test_only_the_guesses_in_the_post_suit_both_sides(players, sizes):
    table, tried = Table(players=players), map(three_guesses, product(range(1, 7), repeat=3))
    sound = [each for each in tried if good_follows(table, each) and evil_follows(table, each)]
    assert sound == [three_guesses(sizes)] == [reduced(table).stages]


def test_no_three_guesses_suit_six_players():
    table = Table(players=6)
    assert not good_follows(table, three_guesses((4, 3, 4)))
    assert not evil_follows(table, three_guesses((4, 4, 4)))
    assert reduced(table).stages == SIX_PLAYER_STAGES


def test_a_table_that_no_guesses_suit_keeps_its_quests():
    table = Table(players=5, quests=(4,) * 5, fails=(2,) * 5)
    assert reduced(table).stages == five_quests(table)


def in_five_quests(table, playbook):
    """The same play with real teams, each drawn from inside the guess until one fails."""
    plans, stages, in_order = [], reduced(table).stages, SEATS[: table.players]

    def added(options):
        plans.append(options)
        return len(plans) - 1

    def teams(plan, option, stage, won, lost):
        _, move, links = playbook["plans"][plan][option]
        later = {heard.rpartition(";")[2]: link for heard, link in links.items()}
        after = {
            f"fail={cards}": link_to(later.get("fail"), stages[stage].failed, won, lost + 1)
            for cards in range(1, table.evil + 1)
        }
        if won == 1 and stages[stage].passed != WON:
            after["pass=0"] = link_to(later.get("pass"), stages[stage].passed, 2, lost)
        elif won < 2:
            after["pass=0"] = [keeping(plan, option, stage, won + 1, lost), in_order]
        for team in combinations(move.split()[2:], table.quests[won + lost]):
            send = " ".join(["send", *team])
            yield f"* {send}", {f"{send};{heard}": link for heard, link in after.items() if link}

    @cache
    def keeping(*where):
        return added([[1, *team] for team in teams(*where)])

    @cache
    def choosing(plan, stage, won, lost):
        size, options = table.quests[won + lost], playbook["plans"][plan]
        ways = [comb(len(move.split()) - 2, size) for _, move, _ in options]
        return added(
            [
                [weight * lcm(*ways) // ways[option], *team]
                for option, (weight, _, _) in enumerate(options)
                for team in teams(plan, option, stage, won, lost)
            ]
        )

    def link_to(link, *where):
        return link and [choosing(link[0], *where), link[1]]

    roots = {key: link_to(link, 0, 0, 0) for key, link in playbook["openings"][""].items()}
    return {"openings": {"": roots}, "plans": plans}


class RealTeams(Avalon):
    def allows(self, state, who, answer):
        return answer in self.questions(state)[who]


PUBLISHED = pytest.mark.parametrize(
    ("players", "roles", "value"),
    [
        (5, ("mordred",), "731/1782"),
        pytest.param(5, ("mordred", "percival", "morgana"), "67/120", marks=pytest.mark.slow),
        pytest.param(6, ("mordred",), "6543/12464", marks=pytest.mark.slow),
    ],
)


@PUBLISHED
def test_good_is_sure_of_the_published_value_in_the_real_five_quests(players, roles, value):
    """Evil sees every team, and may play any of its cards on any quest."""
    table = Table(players=players, roles=("merlin", *roles))
    certificate = json.loads(avalon.solve(table).files["certificate"])
    certificate["mediator"] = [in_five_quests(table, each) for each in certificate["mediator"]]
    real = RealTeams(table.cards, five_quests(table), in_full=True)
    assert proved_low(real, certificate) == Fraction(value)


def test_the_play_for_one_table_fails_at_a_harder_one():
    table = Table(players=5, roles=("merlin", "mordred"))
    certificate = json.loads(avalon.solve(table).files["certificate"])
    certificate["mediator"] = [in_five_quests(table, each) for each in certificate["mediator"]]
    harder = RealTeams(table.cards, five_quests(Table(quests=(3,) * 5)), in_full=True)
    with pytest.raises(Rejected, match="sure of only"):
        proved_low(harder, certificate)


@dataclass(frozen=True)
class LazyEvil(RealTeams):
    """Evil plays one fail card if it can, but may pass quest 2. Good's moves are the real ones."""

    ignored: tuple = ()
    """The scores at which evil lets the quest pass, and does not even look at the team."""

    def questions(self, state):
        questions, score = super().questions(state), SCORES[state.board.stage]
        if state.board.phase != "cards":
            return questions
        cards = questions[EVIL][: 1 if score in self.ignored else 2]
        return {EVIL: cards if score == (1, 0) else cards[-1:]}

    def step(self, state, answers):
        [outcome] = super().step(state, answers)
        is_ignored = state.board.phase != "naming" and SCORES[state.board.stage] in self.ignored
        return [outcome._replace(public=NOTHING) if is_ignored else outcome]


def held_to(table, ignored):
    game = LazyEvil(table.cards, five_quests(table), in_full=True, ignored=ignored)
    result = compute(Equilibrium(game, attempts=(Attempt("high", most_liars=1),)))
    return proved_high(game, json.loads(result.files["certificate"]))


@PUBLISHED
def test_evil_holds_good_to_the_published_value_in_the_real_five_quests(players, roles, value):
    ignored = {5: ((0, 0), (1, 1), (2, 0)), 6: ((0, 0), (1, 2))}[players]
    assert held_to(Table(players=players, roles=("merlin", *roles)), ignored) == Fraction(value)


def test_evil_concedes_more_if_it_takes_a_small_quest_for_a_large_one():
    assert held_to(Table(roles=()), ((0, 0), (1, 1), (2, 0))) == Fraction(3, 10)
    assert held_to(Table(roles=()), ((0, 0), (1, 0))) > Fraction(3, 10)
