from collections import defaultdict
from fractions import Fraction
from functools import cache
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perfectplay.tasks.contract import Refused
from perfectplay.tasks.mafia import Cabal, PublicCabal, Setup, Village, balance, simulate, solve
from perfectplay.tasks.mafia.parameters import sqrt_rounds
from perfectplay.tasks.mafia.strategies.one_cop import course, fixed, reveal_rule, stopping
from perfectplay.tasks.mafia.strategies.one_cop.exact import ExactSolver
from perfectplay.tasks.mafia.strategies.one_cop.plan import CopPlan, as_csv, from_csv
from perfectplay.tasks.mafia.strategies.one_cop.shards import CabalGames, SmallGame, solver

BOTH = {"lynch_found": True, "play_on": True}


def village(players, mafia, **rules):
    return Village(players=players, mafia=mafia, cops=1, **rules)


def chance(game, strategy):
    return solve(game, strategy).chance.win_chance


def plans(game, *reveals):
    """With each setting of the switches that the game's rules allow."""
    for reveal in reveals:
        for play_on in [True] if game.lynch == "optional" else [False, True]:
            for lynch_found in [False] if reveal == "public" else [False, True]:
                yield CopPlan(reveal=reveal, lynch_found=lynch_found, play_on=play_on)


def by_names(players, mafia_count, rounds, lynch_found):
    """The forfeiting cabal under the default rules, over sets of seats. Seat 0 is the cop."""
    mafia = frozenset(range(1, mafia_count + 1))

    @cache
    def dawn(alive, checked, day):
        evil, cabal = alive & mafia, (alive & checked) - mafia
        if 2 * len(evil) >= len(alive) or (day > rounds and len(cabal) <= len(evil)):
            return Fraction(0)
        suspects = alive if day < rounds else {0} if day == rounds else alive - cabal
        if day > rounds and lynch_found:
            suspects = evil & checked or suspects
        return mean(night(alive - {seat}, checked, day) for seat in suspects)

    @cache
    def night(alive, checked, day):
        if not alive & mafia:
            return Fraction(1)
        if day < rounds and 0 not in alive:
            return Fraction(0)
        lists = [checked | {seat} for seat in alive - checked - {0} if day < rounds] or [checked]
        return mean(
            dawn(alive - {victim}, each & alive - {victim}, day + 1) if victim else Fraction(0)
            for each in lists
            for victim in alive - mafia
        )

    return dawn(frozenset(range(players)), frozenset(), 0)


@pytest.mark.parametrize(
    ("players", "mafia", "rounds", "lynch_found"),
    [(9, 1, 2, False), (9, 1, 3, True), (9, 2, 2, False), (10, 2, 2, True)],
)
def test_counting_agrees_with_following_every_seat(players, mafia, rounds, lynch_found):
    result = solve(village(players, mafia), Cabal(reveal=rounds, lynch_found=lynch_found))
    assert result.chance.fraction == by_names(players, mafia, rounds, lynch_found)


@pytest.mark.parametrize(
    ("strategy", "chances"),
    [
        (Cabal(), (0.1953521607, 0.4973340256, 0.4883378324)),
        (Cabal(play_on=True), (0.4376841760, 0.6759509395, 0.4934539751)),
        (Cabal(**BOTH), (0.4698141257, 0.6949757528, 0.4934539783)),
        (Cabal(reveal="best"), (0.2011448450, 0.5087919564, 0.6930416110)),
        (Cabal(reveal="adaptive"), (0.2357641324, 0.5221091302, 0.6962213044)),
        (Cabal(reveal="adaptive", **BOTH), (0.4986626762, 0.7067386748, 0.7159260302)),
        (PublicCabal(), (0.1604949497, 0.2905373659, 0.3062872544)),
        (PublicCabal(play_on=True), (0.4122275522, 0.5603691836, 0.3131866304)),
    ],
)
def test_the_chances_are_those_of_a_separate_implementation(strategy, chances, assert_near):
    for size, expected in zip([(20, 2), (100, 5), (1000, 62)], chances, strict=True):
        assert chance(village(*size), strategy) == pytest.approx(expected, abs=6e-11)
        wins = simulate(village(*size), strategy, games=200_000).columns["wins"]
        assert_near(wins, 200_000, expected)


@pytest.mark.parametrize(
    "sizes", [(2, 3, 4, 5, 6, 9, 10), pytest.param((15, 20), marks=pytest.mark.slow)], ids=str
)
def test_the_float_solvers_agree_with_the_fractions(house_rules, sizes):
    for players in sizes:
        setup = Setup(players=players, cops=1, **house_rules)
        for game in map(setup.with_mafia, setup.mafia_counts()):
            for plan in plans(game, 0, 3, "adaptive", "public"):
                exact = float(ExactSolver(game, plan).at_start())
                if isinstance(plan.reveal, int):
                    _, floats = fixed.solve(game, plan)
                else:
                    [floats], _ = stopping.solve(game, plan, range(game.mafia, game.mafia + 1))
                assert floats == pytest.approx(exact, abs=1e-14), (game, plan)


def test_the_kernel_agrees_with_the_solvers(house_rules, assert_near):
    smallest = 2 + 2 * house_rules["white_flag"] + (house_rules["mafia_wins"] == "parity")
    for size in [(smallest, 1 + house_rules["white_flag"]), (10, 3), (41, 5)]:
        game = village(*size, **house_rules)
        for plan in plans(game, 0, size[0] // 4, "adaptive", "public"):
            strategy = (
                Cabal(**vars(plan))
                if plan.reveal != "public"
                else PublicCabal(play_on=plan.play_on)
            )
            assert_near(CabalGames(game, plan).wins(1, 0, 20_000), 20_000, chance(game, strategy))


@pytest.mark.parametrize(
    "game",
    [
        village(300, 3),
        village(300, 45),
        village(301, 130, mafia_wins="majority"),
        village(200, 60, nightless=True),
        village(300, 20, start="night", white_flag=True),
    ],
    ids=lambda game: f"{game.players}-{game.mafia}",
)
def test_the_states_that_are_left_out_do_not_matter(game, monkeypatch):
    def chances():
        counts, late = range(game.mafia, game.mafia + 1), game.players * 9 // 20
        return [
            *(fixed.solve(game, CopPlan(reveal=day, **BOTH))[1] for day in (40, late, "best")),
            *stopping.solve(game, CopPlan(reveal="adaptive", **BOTH), counts)[0],
            *stopping.solve(game, CopPlan(reveal="public"), counts)[0],
        ]

    narrow = chances()
    for module in (course, fixed, stopping):
        monkeypatch.setattr(module, "NEGLIGIBLE", 1e-45)
    assert narrow == pytest.approx(chances(), abs=2e-14, rel=0)


@pytest.mark.parametrize("game", [village(16, 3), village(17, 2, start="night"), village(90, 8)])
@pytest.mark.parametrize("switches", [{}, BOTH])
def test_best_reports_the_best_of_all_days(game, switches):
    by_day = [chance(game, Cabal(reveal=day, **switches)) for day in range(game.players // 2 + 1)]
    best = solve(game, Cabal(reveal="best", **switches))
    assert best.columns["hidden_rounds"] == by_day.index(max(by_day))
    assert best.chance.win_chance == pytest.approx(max(by_day), abs=1e-14)
    sampled = simulate(game, Cabal(reveal="best", **switches), games=10)
    assert sampled.columns["hidden_rounds"] == best.columns["hidden_rounds"]


@settings(max_examples=15)
@given(st.integers(5, 120), st.integers(1, 20))
def test_each_improvement_helps(players, mafia):
    game = village(players, min(mafia, (players - 1) // 2))
    ladder = [
        Cabal(),
        Cabal(reveal="best"),
        Cabal(reveal="adaptive"),
        Cabal(reveal="adaptive", play_on=True),
    ]
    chances = [round(chance(game, strategy), 13) for strategy in ladder]
    assert chances == sorted(chances)
    assert chance(game, PublicCabal()) <= chances[2] + 1e-13


def policy_states(table):
    states = defaultdict(set)
    for row in from_csv(table):
        for alive in range(row.fewest_alive, row.most_alive + 1, 2):
            cleared = range(row.fewest_cleared, min(row.most_cleared + 1, alive - row.mafia_alive))
            states[alive, row.mafia_alive, row.found].update(cleared)
    return states


@pytest.mark.parametrize("switches", [{}, BOTH])
def test_playing_by_the_saved_policy_earns_the_solved_chance(switches):
    game, strategy = village(34, 5), Cabal(reveal="adaptive", **switches)
    result, rule = solve(game, strategy), reveal_rule(game, strategy)
    ripe = policy_states(result.files["policy"].decode())

    class ByTheTable(ExactSolver):
        def _hidden_dawn(self, alive, unchecked, found, cleared):
            if game.mafia_have_won(alive, unchecked + found):
                return Fraction(0)
            reveals = cleared in ripe[alive, unchecked + found, found]
            assert reveals == rule(0, alive, unchecked, found, cleared)
            return (self._reveal if reveals else self._hide)(alive, unchecked, found, cleared)

    played = ByTheTable(game, CopPlan(reveal="adaptive", **switches)).at_start()
    assert float(played) == pytest.approx(result.chance.win_chance, abs=1e-8)


def test_both_solvers_write_the_same_policy_for_a_small_game():
    game, plan = village(22, 4), CopPlan(reveal="adaptive", **BOTH)
    exact = policy_states(SmallGame(game, plan).run()["policy"])
    floats = policy_states(as_csv(stopping.solve(game, plan, range(4, 5))[1].ravel().tolist()))
    assert len(exact) > 20
    for (alive, mafia, found), cleared in exact.items():
        most = (game.players - alive) // 2 - found
        assert cleared == {count for count in floats[alive, mafia, found] if count <= most}


def test_a_whole_band_of_mafia_counts_shares_one_shard():
    shards = {solver(village(1000, mafia), CopPlan(reveal="adaptive")) for mafia in range(1, 161)}
    assert len(shards) == 5


@pytest.mark.parametrize(
    ("strategy", "fair"),
    [
        (Cabal(), 59),
        (Cabal(**BOTH), 61),
        (Cabal(reveal="best"), 127),
        (PublicCabal(), None),
        (PublicCabal(play_on=True), 24),
        pytest.param(Cabal(reveal="adaptive"), 131, marks=pytest.mark.slow),
        pytest.param(Cabal(reveal="adaptive", **BOTH), 156, marks=pytest.mark.slow),
    ],
)
def test_the_fair_counts_are_those_of_a_separate_implementation(strategy, fair):
    assert balance(Setup(players=1000, cops=1), strategy).columns["fair_mafia"] == fair


@given(st.sampled_from([7, "adaptive", "public"]), st.integers(0, 10**12), st.integers(0, 2000))
def test_a_game_does_not_depend_on_its_block(reveal, first, some):
    games = CabalGames(village(140, 6), CopPlan(reveal=reveal, **BOTH))
    apart = games.wins(3, first, some) + games.wins(3, first + some, 1000)
    assert apart == games.wins(3, first, some + 1000)


@pytest.mark.parametrize(("players", "mafia", "rounds"), [(7, 1, 3), (7, 3, 5), (10, 2, 4)])
def test_sqrt_rounds_to_the_nearest(players, mafia, rounds):
    assert sqrt_rounds(village(players, mafia)) == rounds


def test_a_cop_who_never_reveals_and_plays_on_is_worth_nothing():
    for players in (12, 120):
        never = chance(village(players, 3), Cabal(reveal=10**30, play_on=True))
        assert never == pytest.approx(chance(Village(players=players, mafia=3), "optimal"))


@pytest.mark.parametrize(
    ("game", "strategy", "message"),
    [
        (Village(), Cabal(), "set game.cops=1"),
        (Village(doctors=1), Cabal(), "set game.cops=1"),
        (Village(cops=2), PublicCabal(), "set game.cops=1"),
        (village(9, 2, doctors=1), PublicCabal(), "game.doctors=1.*strategy=cabal"),
        (village(9, 2, lynch="optional"), Cabal(), "game.lynch=optional.*play_on"),
        (village(10_001, 2), Cabal(), "10,000 players; use task=simulate"),
        (village(10_001, 2), PublicCabal(), "10,000 players; use task=simulate"),
        (village(10_000, 1001), PublicCabal(), "players times mafia.*task=simulate"),
        (village(2001, 2), Cabal(reveal="adaptive"), "2,000 players; set strategy.reveal"),
        (village(10_001, 2), Cabal(reveal="best"), "or a number, and use task=simulate"),
        (village(10**6 + 1, 2), Cabal(reveal="best"), "simulate takes at most 1,000,000"),
        (village(2001, 2), Cabal(reveal="best", **BOTH), "lynch_found=true.*2,000 players"),
    ],
)
def test_what_cannot_be_solved_is_refused_with_the_reason(game, strategy, message):
    with pytest.raises(Refused, match=message):
        solve(game, strategy)


def test_a_chance_too_small_for_the_float_solver_is_given_as_a_range():
    game = village(60, 26)
    exact = ExactSolver(game, CopPlan(reveal=4, play_on=True)).at_start()
    solved = solve(game, Cabal(reveal=4, play_on=True)).chance
    assert solved.basis == "bounded"
    assert 0 < solved.low < exact < solved.high < solved.low + 1e-10


def test_a_balance_that_could_outgrow_the_solver_is_refused_before_any_work():
    with pytest.raises(Refused, match=r"players times mafia.*task\.games"):
        balance(Setup(players=10_000, cops=1, nightless=True), PublicCabal(play_on=True))


def test_bad_parameters_are_refused():
    for reveal in (-1, "soon"):
        with pytest.raises(Refused, match=f"strategy.reveal={reveal}"):
            Cabal(reveal=reveal)
    with pytest.raises(Refused, match="1,000,000 players"):
        simulate(village(10**6 + 1, 9), Cabal())
    with pytest.raises(Refused, match="opponent=hijack"):
        solve(village(9, 2), PublicCabal(), opponent="hijack")
