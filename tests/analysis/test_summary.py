import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.analysis.summary import summary
from perfectplay.analysis.text import wording

CERTIFICATE = "/store/files/" + "0" * 64


def words(sweep):
    return " ".join(summary(sweep).split())


def test_one_point_is_a_card_with_its_rules_details_and_certificate(sweep_of):
    row = {"players": 5, "mafia": 1, "start": "day", "exact": "7/15"}
    row |= {"certificate": CERTIFICATE, "details": "Day 1\n  A dies"}
    sweep = sweep_of([row])
    assert summary(sweep).splitlines() == [
        "The town wins 46.7% (7/15) if both sides play perfectly and players can message one "
        "another in private.",
        "",
        "game=mafia strategy=optimal task=solve players=5 mafia=1",
        "",
        "  win_chance   0.466667 = 7/15",
        "  basis        exact",
        f"  certificate  {sweep.table['certificate'][0]}",
        "",
        "Day 1",
        "  A dies",
    ]


def test_a_bound_or_one_strategy_never_passes_for_the_games_value(sweep_of):
    bound = words(sweep_of([{"bounded": ("17/60", "2/3")}]))
    assert "0.283333 to 0.666667 (>= 17/60) basis bounded" in bound
    one = words(sweep_of([{"exact": "1/5", "value_of": "strategy", "against": "random"}]))
    assert "with this strategy against a random opponent" in one
    assert "perfectly" not in one


def test_rows_of_different_kinds_each_say_their_own(sweep_of):
    rows = [
        {"players": 5, "exact": "1/2"},
        {"players": 6, "estimated": (0.25, 0.2401, 0.2599), "value_of": "strategy"},
    ]
    text = words(sweep_of(rows, table={"columns": ["win_chance"]}))
    assert "5 0.500000 1/2 exact game 6 0.250 (0.240 to 0.260) estimated strategy" in text


def test_each_part_is_a_table_under_the_parameters_that_it_fixes(sweep_of):
    rows = [
        {"label": label, "start": "night", "mafia": mafia, "players": players, "exact": "1/2"}
        for label, mafia in [("few", 1), ("many", 3), ("hidden", 2)]
        for players in (9, 7)
    ]
    sweep = sweep_of(rows, table={"labels": ["many", "few"], "sort": "players"})
    heading, many, few = summary(sweep).split("\n\n")
    assert heading == "game=mafia strategy=optimal task=solve start=night"
    assert (many.splitlines()[0], few.splitlines()[0]) == ("many: mafia=3", "few: mafia=1")
    assert [line.split()[0] for line in few.splitlines()[-2:]] == ["7", "9"]


def test_chosen_columns_are_joined_by_those_that_tell_rows_apart(sweep_of):
    rows = [
        {"mafia": mafia, "lineup": f"{mafia} mafia", "start": start, "exact": 0.5}
        for mafia in (1, 2)
        for start in ("day", "night")
    ]
    assert "private. start lineup win_chance --" in words(
        sweep_of(rows, table={"columns": "lineup"})
    )


def test_a_table_of_chosen_columns_is_followed_by_no_file_that_it_did_not_choose(sweep_of):
    rows = [{"players": players, "exact": "1/2"} for players in range(5, 9)]
    rows[0] |= {"certificate": CERTIFICATE}
    assert "certificate of players=5: " in words(sweep_of(rows))
    text = words(sweep_of(rows, table={"columns": ["players", "win_chance"]}))
    assert text.endswith("8 0.500000 1/2 `perfectplay report` shows the certificate of 1 row.")


def test_parts_of_one_point_each_share_a_table(sweep_of):
    rows = [{"label": f"by {start}", "start": start, "exact": "1/2"} for start in ("day", "night")]
    assert words(sweep_of(rows)).endswith("by day day 0.500000 1/2 by night night 0.500000 1/2")


def test_nearest_comes_first_and_mere_bounds_are_apart(sweep_of):
    rows = [{"exact": "9/10"}, {"bounded": ("1/2", "1")}, {"exact": "2/5"}, {"exact": "11/20"}]
    rows = [row | {"players": n, "label": "ab"[n % 2]} for n, row in enumerate(rows)]
    _, exact, bounded = summary(sweep_of(rows, table={"nearest": 0.5})).split("\n\n")
    assert [line.split()[-1] for line in exact.splitlines()[-3:]] == ["11/20", "2/5", "9/10"]
    assert bounded.startswith("only bounded: players=1")


def test_a_long_table_is_cut_and_says_so(sweep_of):
    rows = [{"players": players, "exact": 0.5} for players in range(2000)]
    rows += [{"players": -players, "error": "ValueError: no"} for players in range(1, 31)]
    text = summary(sweep_of(rows))
    assert len(text.splitlines()) < 65
    assert "The first 40 of 2,000 rows" in text
    assert "30 points failed" in text
    assert "players=-1 ValueError: no" in " ".join(text.split())


def test_a_view_that_the_sweep_cannot_meet_still_shows_the_results(sweep_of):
    rows = [{"players": players, "exact": Fraction(1, players)} for players in (5, 7)]
    view = {"columns": ["eta"], "labels": ["gone"], "sort": ["zeta"], "where": {"players": 9}}
    text = words(sweep_of(rows, table=view))
    assert "5 0.200000 1/5 7 0.142857 1/7" in text
    for note in ("no column eta, zeta", "no part labelled gone", "No point has players=9"):
        assert note in text


def test_each_game_has_a_table_with_its_own_rules_in_the_heading(sweep_of):
    games = [{"game": "mafia", "start": "night"}, {"game": "avalon", "roles": ["oberon"]}]
    text = words(
        sweep_of([game | {"players": n, "exact": "1/2"} for game in games for n in (5, 7)])
    )
    assert "game=mafia start=night The town's chance" in text
    assert "game=avalon roles=[oberon] The good side's chance" in text


def test_a_table_says_where_it_assumes_private_talk(sweep_of):
    def heading(*talks, **meaning):
        rows = [{"game": "avalon", "talk": talk, "exact": "1/2"} | meaning for talk in talks]
        return words(sweep_of([row | {"players": n} for row in rows for n in (5, 6)]))

    assert "Players can message one another in private." in heading("private")
    assert "in private, except where all talk is public." in heading("private", "public")
    assert "in private" not in heading("public") + heading("private", value_of="strategy")


def test_several_opponents_are_named_in_the_rows_and_not_above_them(sweep_of):
    row = {"exact": "1/2", "value_of": "strategy"}
    rows = [row | {"players": 5, "against": "rig"}, row | {"players": 6, "against": "defect"}]
    text = words(sweep_of(rows))
    assert "exact, with one strategy against several opponents." in text
    assert "1/2 rig 6 0.500000 1/2 defect" in text
    played = [each | {"strategy": "optimal", "value_low": 0.5} for each in rows]
    assert "with the solver's strategy against several opponents." in words(sweep_of(played))


def test_a_sweep_with_claims_prints_its_ledger(sweep_of):
    claims = [{"claim": "Half", "source": "A post", "published": "50%", "note": "a bug"}]
    text = words(sweep_of([{"exact": "1/3"}], claims=claims))
    assert text == (
        "1 statement: holds 0, improved 0, differs 1, not checked 0 "
        "Each result is the game's exact value unless it says otherwise. differs: A post "
        "Half: published 50%, computed 1/3 = 0.333333 "
        "the result is lower; a bug"
    )
    one = words(sweep_of([{"exact": "1/3", "value_of": "strategy"}], claims=claims))
    assert one.endswith("a bug (exact; with one strategy against any opponent)")


def test_a_ledger_opens_with_what_differs_and_a_long_one_stops_after_what_is_improved(sweep_of):
    stated = {"Same": "1/3", "Unknown": "open", "Wrong": "1/2"}
    claims = [{"claim": name, "source": "A", "published": each} for name, each in stated.items()]
    short = words(sweep_of([{"exact": "1/3"}], claims=claims))
    assert short.index("Wrong") < short.index("Unknown") < short.index("Same")
    long = words(sweep_of([{"exact": "1/3"}], claims=claims + claims[:1] * 50))
    assert ("Wrong" in long, "Unknown" in long, "Same" in long) == (True, True, False)
    assert long.endswith("holds: `perfectplay report` lists these 51.")


def test_results_that_few_rows_have_are_named_and_not_printed(sweep_of):
    rows = [
        {"players": 5, "quests": [2, 3], "games": 9, "guesses": "ABC"},
        {"players": 6, "quests": [2, 4], "games": 9, "boards": 7},
    ]
    text = words(sweep_of([row | {"game": "avalon", "exact": "1/2"} for row in rows]))
    assert "sides. players win_chance fraction games --" in text
    assert "Columns left out: guesses, boards." in text


def test_a_setup_stands_for_its_rules(sweep_of):
    rows = [
        {"setup": "c9", "players": 7, "lists": [["cop"], []], "start": "day", "exact": "1/2"},
        {"setup": "dethy", "players": 5, "lists": [], "start": "night", "exact": "1/2"},
    ]
    assert "private. setup players win_chance fraction --" in words(sweep_of(rows))


def test_tight_bounds_are_ranked_among_the_values(sweep_of):
    rows = [{"exact": "9/10"}, {"bounded": ("0.51", "0.511")}, {"exact": "1/2"}]
    text = summary(
        sweep_of([r | {"players": n} for n, r in enumerate(rows)], table={"nearest": 0.5})
    )
    assert [line.split()[0] for line in text.splitlines()[-3:]] == ["2", "1", "0"]
    assert "only bounded" not in text


def test_a_table_says_what_its_points_assume(sweep_of):
    rows = [{"players": 5, "exact": 0.5, "assumes": "nobody stalls"}, {"players": 6, "exact": 0.5}]
    assert "Some points assume that nobody stalls." in words(sweep_of(rows))


def test_text_cannot_steer_the_terminal(sweep_of):
    row = {"start": "\x1b[2J", "exact": 0.5, "details": "\x1b]0;title\x07"}
    assert all(line.isprintable() for line in summary(sweep_of([row])).split("\n"))


def test_printing_one_answer_loads_neither_pandas_nor_matplotlib(sweep_of):
    program = """
import sys
from perfectplay.analysis import Sweep, figures, location, summary
sweep = Sweep(location.Location.parse(sys.argv[1]))
assert summary.summary(sweep) and not figures.figure_files(sweep)
assert not {"pandas", "matplotlib"} & set(sys.modules)
"""
    sweep = sweep_of([{"roles": ["cop"], "players": 5, "exact": "1/2"}])
    subprocess.run([sys.executable, "-c", program, str(sweep.folder)], check=True)


@given(st.floats(0, 1), st.floats(0, 1), st.sampled_from(["bounded", "estimated"]))
def test_a_printed_range_holds_the_stored_one(one, other, basis):
    low, high = sorted([one, other])
    shown = wording.number(low, low, high, basis).rpartition("(")[2].rstrip(")").split(" to ")
    assert float(shown[0]) <= low <= high <= float(shown[1])


@pytest.mark.parametrize("chance", [5e-324, 1e-9, 0.99999951, 1 - 2**-53])
def test_an_uncertain_game_never_prints_as_certain(chance):
    assert 0 < Fraction(wording.decimal(chance)) < 1
    assert 0 < Fraction(wording.percent(chance).rstrip("%")) < 100


@given(st.floats(0, 1), st.floats(0, 1))
def test_a_range_in_percent_holds_the_stored_one(one, other):
    low, high = sorted([one, other])
    shown = [float(Fraction(end.rstrip("%")) / 100) for end in wording.percent_span(low, high)]
    assert shown[0] <= low <= high <= shown[1]
