"""The solver, the checker and the referee are three ways to the same number."""

import json
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise, product
from math import sqrt
from random import Random

import pytest

from perfectplay.tasks import checkers, compute
from perfectplay.tasks.avalon import Table
from perfectplay.tasks.avalon import refereed as avalon
from perfectplay.tasks.avalon.reduction import reduced
from perfectplay.tasks.contract import InputFile
from perfectplay.tasks.game import GOOD, Game, Message, Outcome, State
from perfectplay.tasks.mafia import Village, mediated
from perfectplay.tasks.mafia import refereed as mafia
from perfectplay.tasks.mafia.position import MafiaPosition
from perfectplay.tasks.referee.best_response import BestResponse
from perfectplay.tasks.referee.dice import every_way
from perfectplay.tasks.referee.matches import Remembered, go_on, play_one
from perfectplay.tasks.referee.tasks import Match, Play, Refereed, Simulate, Venue
from perfectplay.tasks.solver import Equilibrium
from perfectplay.tasks.solver.budget import Budget
from perfectplay.tasks.solver.large import Bounds
from perfectplay.tasks.solver.large.shards import LowerBound

GAMES = 10_000
SILENT = {"start": "night", "early_claims": False}
TINY = {
    "cop": Village(players=4, mafia=1, cops=1, start="night"),
    "silent": Village(players=4, mafia=1, cops=1, **SILENT),
    "convention": Village(players=4, mafia=1, vigilantes=1, **SILENT),
    "doctor": Village(players=4, mafia=1, doctors=1, lynch="optional"),
}
SMALL = {
    "cop": Village(players=7, mafia=2, cops=1),
    "silent": Village(players=6, mafia=2, cops=1, **SILENT),
    "witch": Village(players=6, mafia=1, roles=("witch",)),
    "hunter": Village(players=6, mafia=2, roles=("hunter", "mason", "mason")),
    "tracker": Village(players=6, mafia=1, roles=("tracker",), lynch="optional"),
    "blocker": Village(players=6, mafia=2, cops=1, roleblockers=1, flip="none", head_start=True),
    "neighbour": Village(players=5, mafia=1, roles=("friendly_neighbour",)),
    "lists": Village(players=6, mafia=1, doctors=1, repeat_shield=False, lists=(("cop",), ())),
    "possessed": Village(players=6, mafia=1, roles=("possessed", "cop")),
}
TABLES = {
    "six": Table(players=6, roles=()),
    "padded": Table(players=7, roles=()),
    "mordred": Table(players=5, roles=("merlin", "mordred")),
    "morgana": Table(players=5, roles=("merlin", "percival", "morgana")),
}
CASES = [
    *(pytest.param(setup, "equilibrium", id=name) for name, setup in (SMALL | TABLES).items()),
    *(pytest.param(SMALL[at], "bounds", id=f"{at}-bounds") for at in ("cop", "silent", "blocker")),
    pytest.param(Table(players=5, roles=("merlin", "oberon")), "equilibrium", id="oberon"),
    pytest.param(SMALL["tracker"], "brief", id="brief"),
    pytest.param(
        Table(players=6, roles=("merlin", "mordred")), "equilibrium", marks=pytest.mark.slow
    ),
    pytest.param(
        Table(players=5, roles=(), lady=True), "equilibrium", id="lady", marks=pytest.mark.slow
    ),
]
SOME = [case for case in CASES if case.id in ("cop", "cop-bounds", "mordred")]


def tiny_table(quests, *roles):
    return Table(players=max(quests) + 1, evil=1, quests=quests, fails=(1,) * 5, roles=roles)


def task_for(setup, task, seed=0):
    return (mafia if isinstance(setup, Village) else avalon).refereed(setup, task, seed)


@cache
def solved(setup, kind):
    """The venue, the certificate and its bounds."""
    task = task_for(setup, Play())
    solver = task.solver
    if kind != "equilibrium":
        solver = Bounds(task.venue.game, {}, Budget(iterations=20))
    certificate = json.loads(compute(solver).files["certificate"])
    if kind == "brief":
        lower = LowerBound(task.venue.game, True, 500_000).run()
        certificate |= {"low": lower["low"], "mediator": lower["strategy"]}
    low, high = Fraction(certificate["low"]), Fraction(certificate["high"])
    return task.venue, json.dumps(certificate), low, high


def match(setup, kind, opponent):
    venue, certificate, _, _ = solved(setup, kind)
    return Match(venue, None, opponent, certificate)


@pytest.mark.parametrize(("setup", "kind"), SOME)
def test_simulation_lands_inside_the_certified_bounds(setup, kind):
    _, _, low, high = solved(setup, kind)
    error = 4 * sqrt(0.25 / GAMES)
    assert high - low < 0.01
    assert low - error < match(setup, kind, "equilibrium").wins(1, 0, GAMES) / GAMES < high + error


def exact_chance(match):
    """What its simulation tends to."""
    referee = match.referee()

    @cache
    def chance(moment):
        if isinstance(moment, bool):
            return moment
        ways = every_way(partial(go_on, referee, moment))
        return sum(share * chance(later) for later, share in ways)

    return chance(None)


@pytest.mark.parametrize(("setup", "kind"), CASES)
def test_the_two_strategies_meet_inside_the_certified_bounds(setup, kind):
    _, _, low, high = solved(setup, kind)
    assert low <= exact_chance(match(setup, kind, "equilibrium")) <= high


@pytest.mark.parametrize("opponent", ["random", "honest"])
@pytest.mark.parametrize(("setup", "kind"), SOME)
def test_no_opponent_holds_good_below_its_bound(setup, kind, opponent):
    assert exact_chance(match(setup, kind, opponent)) >= solved(setup, kind)[2]


@pytest.mark.parametrize(
    ("setup", "kind"),
    [
        (TINY["convention"], "equilibrium"),
        (tiny_table((1, 2, 1, 2, 2), "merlin"), "equilibrium"),
        pytest.param(tiny_table((2, 3, 2, 3, 3)), "equilibrium", marks=pytest.mark.slow),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in product(TINY.values(), ["equilibrium", "bounds"])
        ),
    ],
)
def test_a_best_response_with_named_seats_gains_nothing_against_either_side(setup, kind):
    _, _, low, high = solved(setup, kind)
    referee = match(setup, kind, "equilibrium").referee()
    sure_of, conceded = (
        BestResponse(referee.game, side, is_evil=is_evil, in_public=kind == "bounds")
        for side, is_evil in ((referee.good, False), (referee.evil, True))
    )
    assert high - low <= (0.01 if kind == "bounds" else 0)
    assert low <= sure_of.good_win_chance() <= conceded.good_win_chance() <= high


def test_a_sure_win_has_no_plan_and_is_always_won():
    setup = Village(players=7, mafia=1, cops=2, roles=("mason", "mason"))
    _, certificate, low, _ = solved(setup, "equilibrium")
    assert low == 1
    assert not any(playbook["plans"] for playbook in json.loads(certificate)["mediator"])
    assert match(setup, "equilibrium", "random").wins(3, 0, 500) == 500


def test_a_mediator_with_no_plan_at_all_still_does_far_better_than_by_lot():
    venue, certificate, _, _ = solved(SMALL["cop"], "equilibrium")
    blank = json.dumps({**json.loads(certificate), "mediator": []})
    by_lot = 8 / 35
    assert Match(venue, None, "honest", blank).wins(4, 0, 1000) / 1000 > by_lot + 0.15


@pytest.mark.parametrize("setup", [SMALL["cop"], TABLES["mordred"]], ids=["mafia", "avalon"])
def test_a_game_goes_the_same_way_whether_or_not_it_is_remembered(setup):
    referee = match(setup, "equilibrium", "random").referee()
    kept = Remembered(referee)
    for seed in [*range(60), *range(60)]:
        one, other = Random(seed), Random(seed)
        assert kept.play(one.random) == Remembered(referee).play(other.random)
        assert one.random() == other.random()


def test_avalon_is_played_as_five_quests_of_the_right_sizes():
    table = TABLES["padded"]
    referee, longest = match(table, "equilibrium", "random").referee(), 0
    for seed in range(40):
        has_won = play_one(referee, Random(seed).random, log := [])
        turns = [news.public for news in log if news.kind == "turn"]
        sizes, passes = [len(team.seats) for team in turns[::2]], str(turns).count("pass=")
        assert sizes == list(table.quests[: len(sizes)])
        assert (passes if has_won else len(sizes) - passes) == 3
        longest = max(longest, len(sizes))
    assert longest == 5


def test_oberon_is_shown_his_card_and_fails_by_his_rule():
    referee = match(Table(players=5, roles=("oberon",)), "equilibrium", "equilibrium").referee()
    sent = 0
    for seed in range(20):
        play_one(referee, Random(seed).random, log := [])
        [oberon] = [seat for seat, card in log[0].private.items() if card.word == "oberon"]
        _, _, team, cards, *_ = [news.public for news in log if news.kind == "turn"]
        sent += oberon in team.seats
        assert cards.word.startswith("fail") or oberon not in team.seats
    assert sent


def test_an_honest_holder_of_the_lady_tells_the_truth():
    table = Table(players=5, roles=(), lady=True)
    referee, verdicts = (
        Match(avalon.AvalonVenue(reduced(table), table), None, "honest").referee(),
        0,
    )
    for seed in range(20):
        play_one(referee, Random(seed).random, log := [])
        turns = [news.public for news in log if news.kind == "turn"]
        for asked, said in pairwise(turns):
            if asked.word == "examine":
                assert said.word == ("accuse" if asked.seats[0] in log[0].private else "clear")
                verdicts += 1
    assert verdicts > 20


@dataclass(frozen=True)
class Heist(Game):
    """A witness has seen one of two thieves, and good makes one arrest."""

    def deals(self):
        seats = ("witness", "thief", "thief", "guest", "guest")
        yield Outcome(State(None, seats), private={0: Message.about("witness", 1)})

    def is_evil(self, record):
        return record == "thief"

    def questions(self, state):
        return {GOOD: [Message.about("arrest", seat) for seat in range(5)]}

    def step(self, state, answers):
        yield Outcome(self.is_evil(state.seats[answers[GOOD].seats[0]]), answers[GOOD])


def test_a_game_of_ones_own_is_played_too():
    venue = Venue(Heist())
    result = compute(Refereed(venue, Equilibrium(venue.game), Play()))
    assert "\nArrest " in result.details
    certificate = result.files["certificate"].decode()
    assert exact_chance(Match(venue, None, "equilibrium", certificate)) == Fraction(7, 12)


def test_the_strategies_for_a_position_meet_at_its_value():
    facts = "players: [A, B, C, D, E, F, G]\nday 1: {G: townsperson}\nnight 1: {F: townsperson}\n"
    village = Village(players=7, mafia=2, cops=1, position=InputFile("position.yaml", facts))
    result = compute(mediated.equilibrium(village))
    certificate = result.files["certificate"].decode()
    played = Match(Venue(MafiaPosition.of(village)), None, "equilibrium", certificate)
    assert 0 < exact_chance(played) == result.chance.fraction < 1


def test_the_row_of_a_simulation_holds_the_value_and_its_proof():
    result = compute(task_for(Village(players=5, mafia=1, cops=1), Simulate(games=2000)))
    assert abs(result.chance.win_chance - 3 / 4) < 4 * sqrt(0.25 / 2000)
    assert (result.chance.against, result.columns["value_low"]) == ("equilibrium", 3 / 4)
    assert checkers.verify(result.files["certificate"]).endswith("exactly 3/4.")


def test_a_transcript_tells_the_game_in_the_players_words():
    setup = Village(players=5, mafia=1, roles=("witch",), start="night")
    for seed in range(5):
        result = compute(task_for(setup, Play(opponent="random"), seed))
        text, winner = result.details, "town" if result.columns["good_wins"] else "mafia"
        assert text.endswith(f"A win for the {winner}.")
        assert text.count("\nNight 1\n") == text.count(" is a mafioso.") == 1
        assert not set(text.partition("\n")[2]) & set("/*:#_")
        first_night = text.partition("Night 1")[2].partition("Day 1")[0]
        assert ("Nobody dies" in first_night) != (" dies and was" in first_night)
