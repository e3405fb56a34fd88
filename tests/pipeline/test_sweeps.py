"""From overrides and experiment files to the points of a table."""

import re

import pandas as pd
import pytest
import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hypothesis import given
from hypothesis import strategies as st

from perfectplay import pipeline
from perfectplay.analysis import load, open_sweep
from perfectplay.pipeline.config.overrides import parse_values
from perfectplay.pipeline.config.spec import count

HEAD = "# @package _global_\ndefaults:\n  - toy\n  - _self_\n"


def points(table, *columns):
    return list(zip(*(table[column].to_pylist() for column in columns), strict=True))


def experiment(user, text, *words):
    user.write("conf/experiment/mine.yaml", HEAD + text)
    return user.table("experiment=mine", *words)


def test_axes_multiply_in_the_order_given(user):
    table = user.table("game.sides=range(4,6)", "game.dice=choice(3,1)")
    assert points(table, "sides", "dice") == [(4, 3), (4, 1), (5, 3), (5, 1)]


@given(st.integers(-30, 30), st.integers(-30, 30), st.sampled_from([1, 3, -2, 0.5, -0.25]))
def test_a_range_has_the_values_that_hydra_gives_it(start, stop, step):
    text = f"range({start},{stop},{step})"
    expected = list(OverridesParser.create().parse_override(f"key={text}").sweep_iterator())
    values, _ = parse_values("key", text, list)
    assert (list(values), count(values)) == (expected, len(expected))


@given(st.integers(0, 50), st.integers(0, 100), st.integers(1, 30))
def test_a_range_of_decimals_is_counted_exactly_and_stops_before_its_end(start, stop, step):
    values, _ = parse_values("key", f"range({start / 100},{stop / 100},{step / 100})", list)
    expected = [each / 100 for each in range(start, stop, step)]
    assert (list(values), count(values)) == (expected, len(expected))


def test_columns_are_typed_and_named_after_their_keys(user):
    table = user.table("game.faces=[1,2],[3]", "game.sides=1e3", "strategy.pause=0")
    assert points(table, "faces", "sides", "keeps_souvenir") == [
        ([1, 2], 1000, False),
        ([3], 1000, False),
    ]
    assert [str(table[name].type) for name in ("sides", "pause")] == ["int64", "double"]


def test_impossible_points_are_skipped_and_counted(user):
    ended = user.toy("game.sides=range(0,4)")
    assert ended.status == 0
    assert "2 points (2 impossible" in ended.err
    assert open_sweep().provenance["impossible"] == 2


def test_a_point_given_twice_is_one_row(user):
    assert points(user.table("game.sides=4,5,4,4.0"), "sides") == [(4,), (5,)]


def test_an_experiment_pairs_filters_and_combines(user):
    text = """
game: {rounds: 1}
sweep:
  seed: 7
sweeps:
  paired:
    zip:
      game.sides: [4, 5, 6]
      game.dice: range(1,4)
      columns.published: [0.1, 0.2, 0.3]
  filtered:
    game: {sides: "2,3", dice: [1, 2]}
    where: game.sides + dice != 4
"""
    assert points(
        experiment(user, text), "label", "sides", "dice", "rounds", "seed", "published"
    ) == [
        ("paired", 4, 1, 1, 7, 0.1),
        ("paired", 5, 2, 1, 7, 0.2),
        ("paired", 6, 3, 1, 7, 0.3),
        ("filtered", 2, 1, 1, 7, None),
        ("filtered", 3, 2, 1, 7, None),
    ]


def test_the_command_line_replaces_an_axis_or_drops_a_sweep(user):
    text = "sweeps: {a: {game.sides: [4, 5], game.dice: [1, 2]}, b: {game.dice: 3}}"
    table = experiment(user, text, "game.sides=9", "~sweeps.b", "where=dice > 1")
    assert points(table, "label", "sides", "dice") == [("a", 9, 2)]


def test_the_command_line_reaches_into_one_sweep(user):
    text = """
sweeps:
  1: {game: mafia, strategy: optimal, game.mafia: 1}
  2: {game.dice: 3, game.sides: 4}
"""
    table = experiment(user, text, "sweeps.1.game.players=5,7", "~sweeps.2.game.dice")
    assert points(table, "game", "players", "dice") == [
        ("mafia", 5, None),
        ("mafia", 7, None),
        ("toy", None, 2),
    ]


def test_a_free_column_does_not_outlive_the_values_that_it_is_paired_with(user):
    text = "sweep: {zip: {game.sides: [4, 5], columns.published: [0.1, 0.2]}}"
    assert points(experiment(user, text, "game.sides=9"), "sides", "published") == [(9, None)]


def test_a_free_column_and_a_result_of_one_name_are_both_kept(user):
    table = user.table("columns.total=-1")
    assert points(table, "columns.total", "total") == [(-1, user.table()["total"][0].as_py())]


def test_hydras_own_sweeper_params_are_axes(user):
    text = "hydra:\n  mode: MULTIRUN\n  sweeper:\n    params:\n      game.sides: 4,5\n"
    assert points(experiment(user, text), "sides") == [(4,), (5,)]


def test_an_interpolation_follows_its_axis(user):
    table = user.table("game.sides=4,9", "seed=${game.sides}", "game.dice=${calc:'sqrt(${seed})'}")
    assert points(table, "sides", "seed", "dice") == [(4, 4, 2), (9, 9, 3)]


def test_the_environment_is_resolved_before_the_config_is_saved(user, monkeypatch):
    monkeypatch.setenv("SIDES", "8")
    user.table("game.sides=${oc.env:SIDES}")
    assert open_sweep().config["grids"][0]["config"]["game.sides"] == "8"


def test_a_key_goes_only_to_the_groups_that_have_it(user):
    text = """
sweep:
  zip: {game: [toy, mafia], strategy: [throw, optimal]}
  game.sides: 4,5
  game.players: 7
"""
    assert points(experiment(user, text), "game", "sides", "players") == [
        ("toy", 4, None),
        ("toy", 5, None),
        ("mafia", None, 7),
    ]


def test_refused_points_are_skipped_only_on_request(user):
    table = experiment(user, "sweep: {game.sides: [4, 1e9], skip_refused: true}")
    assert points(table, "sides") == [(4,)]
    assert user.toy("game.sides=4,1e9").status == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_work(user, encoding):
    text = HEAD + "# café\nsweep:\n  game.sides: 4,5\n"
    user.write("elsewhere/experiment/mine.yml", text.replace("\n", "\r\n"), encoding)
    (user.folder / "conf/game").rename("elsewhere/game")
    (user.folder / "conf/strategy").rename("elsewhere/strategy")
    (user.folder / "conf/experiment/toy.yaml").rename("elsewhere/experiment/toy.yaml")
    table = user.table("+experiment=mine", "--config-dir", "elsewhere")
    assert points(table, "sides") == [(4,), (5,)]


def test_an_experiment_may_be_a_plain_file_without_a_header(user):
    text = "game: toy\nstrategy: throw\nsweep:\n  game.sides: 4,5,6\n  where: sides\xa0< 6\n"
    user.write("mine.YAML", text)
    assert points(user.table("experiment=mine.YAML"), "game", "sides") == [("toy", 4), ("toy", 5)]
    assert open_sweep().name == "mine"


def test_paths_and_names_are_taken_as_typed(user):
    user.write("my é (2)/charm.txt", "luck")
    user.table(
        "strategy.charm=my é (2)/charm.txt",
        "name=007",
        "output=résultats, (2)/t.csv",
        store="résultats, (2)",
    )
    assert open_sweep("résultats, (2)").name == "007"
    assert pd.read_csv("résultats, (2)/t.csv").sides.tolist() == [6]


def test_cfg_job_shows_the_config_and_runs_nothing(user):
    config = yaml.safe_load(user.toy("game.sides=8", "--cfg", "job").out)
    assert (config["game"]["sides"], config["strategy"]["name"]) == (8, "throw")
    assert not (user.folder / "results").exists()


def test_a_dry_run_counts_what_is_stored_left_and_impossible(user):
    user.table("game.sides=2,3")
    before = sorted(user.folder.rglob("results/**/*")), user.rolls()
    lines = user.toy("game.sides=range(1,7)", "dry_run=true").out.splitlines()
    assert [line.split("  (")[0].rsplit(maxsplit=1) for line in lines] == [
        ["points", "5"],
        ["stored", "2"],
        ["to do", "3"],
        ["impossible", "1"],
    ]
    assert (sorted(user.folder.rglob("results/**/*")), user.rolls()) == before


@pytest.mark.parametrize(("trouble", "error"), [("error", "off the table"), ("books", "balance")])
def test_a_failing_point_is_recorded_and_stops_no_other(user, trouble, error):
    ended = user.toy(f"strategy.trouble={trouble},none")
    failed, fine = open_sweep().table.to_pylist()
    assert ended.status == 1
    assert error in failed["error"]
    assert error in ended.out
    assert (failed["win_chance"], fine["error"], fine["basis"]) == (None, None, "exact")
    assert "1 failed" in user.call("sweeps").out


def test_side_tables_and_files_are_stored_with_their_point(user):
    table = user.table("game.sides=4,5", "strategy.souvenir=true")
    for row in table.to_pylist():
        totals = load(table="totals").query(f"point == {row['point']}").so_far.tolist()
        assert totals[-1] == row["total"]
        assert (user.folder / row["certificate"]).read_text() == str(totals)
        assert (
            load(table="progress").query(f"point == {row['point']}").total.tolist() == totals[:-1]
        )


def test_files_are_found_in_a_store_that_has_moved(user):
    user.table("strategy.souvenir=true")
    (user.folder / "results").rename("moved")
    assert (user.folder / load("moved").certificate[0]).read_text().startswith("[0, ")
    assert user.call("reproduce", "toy", "store=moved").out.startswith("Identical")


def test_a_reader_that_leaves_early_neither_stops_a_sweep_nor_hides_a_failure(user):
    process = user.start(*user.toy_words("strategy.trouble=error,none", "output=copy.csv"))
    process.stdout.close()
    process.stderr.close()
    assert process.wait(timeout=120) == 1
    assert len(pd.read_csv("copy.csv")) == 2


def test_python_runs_a_sweep_and_loads_a_store_of_mixed_columns(user):
    sweep = pipeline.run("experiment=toy", "game.sides=4,5", "tracking=none")
    pipeline.run("game.players=7", "game.mafia=2", "tracking=none")
    everything = load()
    assert everything.sides.dropna().tolist() == load(sweep=sweep.id).sides.tolist() == [4, 5]
    assert everything.query("game == 'mafia'").fraction.tolist() == ["8/35"]


def test_list_shows_a_users_own_game_and_what_it_goes_with(user):
    lines = [line.split() for line in user.call("list").out.splitlines()]
    assert ["toy", "Dice,", "for", "the", "pipeline's", "tests."] in lines
    assert ["toy", "throw", "solve"] in lines


def test_a_dry_run_adds_what_later_rounds_may_take(user):
    def later(iterations):
        game = "game.players=9", "game.cops=1", "game.doctors=1"
        printed = user.call("run", *game, f"task.iterations={iterations}", "dry_run=true").out
        minutes, seconds = re.search(r"perhaps 0:(\d\d):(\d\d) more", printed).groups()
        return 60 * int(minutes) + int(seconds)

    # Each round takes four times the one before, from 625 iterations on.
    assert later(10_000) == pytest.approx((1 + 4 + 16) / (1 + 4) * later(2500), rel=0.05)
