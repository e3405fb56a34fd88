"""Every role, modifier and option through the referee."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from perfectplay.tasks import compute, mafia
from perfectplay.tasks.contract import Refused
from perfectplay.tasks.game import State
from perfectplay.tasks.mafia import Cabal, Setup, Village
from perfectplay.tasks.mafia.parameters import Against
from perfectplay.tasks.mafia.referee import OPPONENTS, IllegalMove, Mafioso, Plan, events, play
from perfectplay.tasks.mafia.referee.record import Record
from perfectplay.tasks.mafia.roles import ROLES, Role
from perfectplay.tasks.mafia.rules import Mafia
from perfectplay.tasks.mafia.strategies import play as play_task
from perfectplay.tasks.mafia.strategies.lineup import Lineup

OWN = (
    Role(name="bomber", side="mafia", death="shoots"),
    Role(name="hitman", side="mafia", ability="attack", shots=1),
    Role(name="lookout", side="mafia", ability="watch"),
    Role(name="monk", ability="shield", known_to="peers", vests=1),
)
WORDS = [
    *ROLES,
    *(role.name for role in OWN),
    *("one_shot_vigilante", "two_shot_cop", "odd_night_doctor", "even_night_witch", "macho_cop"),
    "one_shot_medium",
]
OPTIONS = {
    "start": "night",
    "mafia_wins": "wipe_out",
    "lynch": "optional",
    "kill": "optional",
    "nightless": True,
    "peaceful_nights": (1, 3),
    "white_flag": True,
    "lynches_to_win": 2,
    "self_kill": True,
    "self_shield": True,
    "repeat_shield": False,
    "head_start": True,
    "early_claims": False,
}


def random_village(dice):
    while True:
        lovers = [f"lover_{word}" for word in dice.sample(["goon", "hunter", "cop", "miller"], 2)]
        with suppress(Refused):
            village = Village(
                players=dice.randint(5, 14),
                mafia=dice.randint(1, 4),
                roles=(*dice.choices(WORDS, k=dice.randint(1, 7)), *lovers * dice.randrange(2)),
                lists=tuple(tuple(dice.sample(WORDS, 1)) for _ in range(dice.choice([0, 0, 3]))),
                define=OWN,
                flip=dice.choice(["role", "role", "side", "none"]),
                **{key: value for key, value in OPTIONS.items() if dice.random() < 0.25},
            )
            if not village.is_classic:
                return village


def random_games(count):
    """Under `cabal` wherever it takes the setup."""
    for dice in map(Random, range(count)):
        village, plan, opponent = random_village(dice), Plan(), dice.choice(["defect", "rig"])
        with suppress(Refused):
            strategy = Cabal(reveal=dice.randrange(3), play_on=True, lynch_found=True)
            scheme = dice.choice(list(OPPONENTS))
            plan, opponent = Lineup(village, strategy, scheme).plan(), scheme
        yield play(village, plan, OPPONENTS[opponent], dice)


@pytest.fixture(scope="module")
def games():
    return list(random_games(1000))


def of_kind(kind, seen):
    return [event for event in seen if isinstance(event, kind)]


def test_the_referee_answers_just_what_the_rules_ask_and_ends_when_they_do(monkeypatch):
    step, ends = Mafia.step, []

    def checked(game, state, answers):
        assert answers.keys() == game.questions(state).keys()
        assert all(game.allows(state, who, answer) for who, answer in answers.items())
        outcomes = list(step(game, state, answers))
        ends[:] = [None if isinstance(each.state, State) else each.state for each in outcomes]
        return outcomes

    monkeypatch.setattr(Mafia, "step", checked)
    for game in random_games(600):
        assert game.town_has_won in ends


def test_the_random_games_reach_every_deed_result_and_ending(games):
    text = "\n".join(game.transcript() for game in games)
    deeds = "blocks jails checks attacks shields guards tracks watches greets poisons shoots"
    phrases = [
        *(f" {deed} P" for deed in deeds.split()),
        *("holds a seance", "uses the cure", "reads the card of", "looks for a cop in"),
        *("he was blocked", "looks guilty", "visited nobody", " visited P", "is no cop"),
        *("his peers", "shown to be an innocent child", "that the mafia attack", "dies too"),
        *("lynched the flagbearer", "lynched 2 of the mafia", "gives up", "all its plain cards"),
        *("serial killers win", "nobody of the town is left", "His card proves"),
    ]
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert "_" not in text and "None" not in text


def test_nobody_is_shown_a_card_or_a_deed_that_is_not_his(games):
    private = events.Dealt, events.Aim, events.Result
    for game in games:
        team = {seat for seat, role in game.roles.items() if role.side == "mafia"}
        for seat in game.roles:
            seen, allies = game.view(seat), team if seat in team else {seat}
            assert {event.seat for event in of_kind(private, seen)} == allies
            assert set(game.players[seat].partners) == (team if seat in team else set())
            assert seat in team or not of_kind(events.Attack, seen)
            told = " ".join(map(str, seen[1:]))  # The opening lists the setup.
            told = told.replace("learns that he was blocked", "")  # As one who gets no result does.
            hidden = "insane", "naive", "paranoid", "miller", "blocked", "The list is"
            assert [word for word in hidden if word in told] == []


def test_a_death_shows_no_more_than_the_flip_allows(games):
    for game in games:
        for death in of_kind(events.Death, game.view()):
            role, flip = game.roles[death.seat], game.village.flip
            if death.card:
                assert flip == "role" or role.death.startswith("shoots")
                assert death.card.role.name == role.shown_as
            else:
                side = "town" if role.side == "possessed" else role.side
                assert death.side == {"side": side, "none": ""}[flip]


def test_the_record_holds_nothing_but_what_was_announced(games):
    for game in games:
        replayed = Record(game.village, game.record.plan)
        for event in game.view():
            replayed.hear(event)
        for part in ("living", "dead", "hostile", "able", "shown"):
            assert getattr(replayed, part) == getattr(game.record, part)
        assert replayed.hostile >= sum(game.roles[seat].side != "town" for seat in replayed.living)


@pytest.mark.parametrize(
    ("setup", "ranks"),
    [
        ({"cops": 1, "roles": ("odd_night_cop",)}, {1, 2}),
        ({"cops": 2, "roles": ("insane_cop",)}, {0}),
        ({"cops": 1, "lists": (("cop",), ("cop", "cop"))}, {0}),
    ],
)
def test_a_cops_number_gives_away_neither_his_sanity_nor_the_list(setup, ranks):
    game = play(Village(**setup), Plan(), Mafioso, Random(0))
    assert {card.rank for card in game.faces if card.role.ability == "check"} == ranks


def test_each_cop_is_told_what_his_sanity_and_his_targets_looks_make_of_it():
    cops = ("cop", "insane_cop", "naive_cop", "paranoid_cop")
    village, found = Village(roles=(*cops, "miller", "godfather", "possessed")), set()
    for seed in range(60):
        game = play(village, Plan(), Mafioso, Random(seed))
        for result in of_kind(events.Result, game.view(*range(9))):
            cop, target = game.roles[result.seat].name, game.roles[result.answer.seats[0]].name
            guilty = target in ("goon", "miller")
            expected = dict(zip(cops, (guilty, not guilty, False, True), strict=True))[cop]
            assert result.news.word == ("guilty" if expected else "innocent")
            found.add((cop, target))
    assert len(found) == 4 * 8


@pytest.mark.parametrize(
    ("setup", "chance"),
    [
        # Two lynches, and either mafioso will do.
        ({"players": 6, "roles": ("lover_goon",) * 2, "nightless": True}, 1 - Fraction(4 * 3, 30)),
        ({"players": 7, "lynches_to_win": 1}, 1 - Fraction(5 * 3, 7 * 5)),
        # The flagbearer at once, or the goon and then him.
        ({"players": 5, "roles": ("flagbearer",)}, Fraction(1, 5) + Fraction(1, 5 * 3)),
        # Lynches among five and among four.
        ({"players": 5, "mafia": 1, "peaceful_nights": (1,)}, 1 - Fraction(4 * 3, 5 * 4)),
        # The mafioso is lynched, or the hunter is and shoots him.
        ({"players": 3, "mafia": 1, "roles": ("hunter",)}, Fraction(1, 3) + Fraction(1, 3 * 2)),
        # A miss spares the vest (2/4), which is then hit (1/2), and leaves a lynch among three.
        ({"players": 4, "mafia": 1, "roles": ("bulletproof",)}, Fraction(1, 4) + Fraction(1, 12)),
        # The same, but an escort who blocks the mafioso (1/2) saves anyone.
        ({"players": 4, "mafia": 1, "roles": ("escort",)}, Fraction(1, 4) + Fraction(1, 12)),
        # After a miss the child and a townsperson must both see the next day: of the four misses
        # three spare him, and then two of three kills do.
        (
            {"players": 5, "mafia": 1, "roles": ("innocent_child",), "mafia_wins": "wipe_out"},
            Fraction(1, 5) + Fraction(3 * 2, 5 * 3 * 3),
        ),
    ],
)
def test_all_games_add_up_to_a_count_by_hand(setup, chance, refereed_chance):
    assert refereed_chance(Village(**setup)) == chance


@pytest.mark.parametrize(
    "idle",
    [
        {"flip": "none"},
        {"kill": "optional", "self_kill": True},
        {"roles": ("godfather", "possessed")},
    ],
)
def test_what_a_random_table_ignores_leaves_the_solved_chance(idle, refereed_chance):
    solved = mafia.solve(Village(players=5, mafia=1, doctors=1), "random").chance.fraction
    assert refereed_chance(Village(players=5, mafia=1, doctors=1, **idle)) == solved


def test_secret_lists_are_worth_their_mean(refereed_chance):
    table = {"players": 5, "mafia": 1}
    lists = (("doctor",), ("doctor",), ("vigilante",), ())
    each = [mafia.solve(Village(**table, roles=roles), "random").chance.fraction for roles in lists]
    assert refereed_chance(Village(**table, lists=lists)) == sum(each) / 4


def test_a_cabal_with_an_idle_role_agrees_with_the_lone_cops_solver(refereed_chance):
    village, strategy = Village(players=6, mafia=1, cops=1, nightless=True), Cabal(reveal=2)
    with_child = Village(**vars(village) | {"roles": ("innocent_child",)})
    solved = mafia.solve(village, strategy).chance.fraction
    assert refereed_chance(with_child, strategy) == solved


def test_a_head_start_is_on_the_cops_list():
    village = Village(cops=1, head_start=True)
    game = play(village, Lineup(village, Cabal(reveal=0), "random").plan(), Mafioso, Random(0))
    everything = game.view(*range(9))
    shown, note = of_kind(events.Result, everything)[0], of_kind(events.Note, everything)[0]
    assert note.text == events.Findings(tuple(shown.news.seats), ())


def test_the_mafia_may_stay_at_home_or_kill_their_own_only_by_the_option():
    idle = type("Idle", (Mafioso,), {"attack": lambda self, allowed: None})
    traitor = type("Traitor", (Mafioso,), {"attack": lambda self, allowed: self.team[-1]})
    for opponent, option, line in (
        (idle, {"kill": "optional"}, "stay at home.\nNobody dies."),
        (traitor, {"self_kill": True}, "is killed, and was a mafioso."),
    ):
        village = {"start": "night", "white_flag": True}
        assert line in play(Village(**village, **option), Plan(), opponent, Random(0)).transcript()
        with pytest.raises(IllegalMove):
            play(Village(**village), Plan(), opponent, Random(0))


def test_random_simulates_and_balances_through_the_referee(assert_near):
    result = mafia.simulate(Village(players=7, lynches_to_win=1), "random", games=1500)
    assert_near(result.columns["wins"], 1500, 4 / 7)
    assert (result.chance.value_of, result.chance.against) == ("strategy", "random")
    # One mafioso gives 19/35, two give 4/7 and three 3/7.
    fair = mafia.balance(Setup(players=7, lynches_to_win=1), "random", games=1000).columns
    assert (fair["fewer_mafia"], fair["more_mafia"]) == (2, 3)


@pytest.mark.parametrize(
    ("setup", "strategy", "reason"),
    [
        ({"roles": ("godfather",)}, Cabal(), "godfather, as a cop would clear him"),
        ({"roles": ("possessed",)}, Cabal(), "possessed, as a cop would clear him"),
        ({"roles": ("naive_cop",)}, Cabal(), "naive_cop, as a dead cop's card"),
        ({"lists": (("cop",), ())}, Cabal(), "only some lists have him"),
        ({"flip": "side"}, Cabal(), "game.flip=side.*show his card"),
        ({"roles": ("hunter",)}, Cabal(reveal="best"), "reveal to sqrt or a number"),
        ({"roles": ("hunter",), "players": 5000}, Cabal(), r"2,000 players; game.roles=\[hunter\]"),
    ],
)
def test_cabal_refuses_what_would_break_its_plan(setup, strategy, reason):
    village = Village(cops=1, **setup)
    for task in (mafia.solve, mafia.simulate):
        with pytest.raises(Refused, match=reason):
            task(village, strategy)
    with pytest.raises(Refused, match=reason):
        play_task.cabal(village, strategy, Against(), 0)


def test_cabal_reports_its_day_through_the_referee_too():
    village = Village(roles=("macho_cop", "miller", "witch", "don"))
    played = compute(play_task.cabal(village, Cabal(), Against(), 0))
    simulated = mafia.simulate(village, Cabal(), games=5)
    assert played.columns["hidden_rounds"] == simulated.columns["hidden_rounds"] == 4
