"""The game that runs is the one that was written: no key is dropped, and the later layer wins."""

import re
import shlex

import hydra
import pytest
from hydra.core.global_hydra import GlobalHydra

from perfectplay import pipeline
from perfectplay.analysis import open_sweep

SPELLINGS = [
    "game: {sides: N}",
    "game.sides: N",
    "sweep: {game.sides: N}",
    "sweep: {game: {sides: N}}",
    "sweep: {zip: {game.sides: [N]}}",
    "hydra: {sweeper: {params: {game.sides: N}}}",
]


def inherit(user, earlier, later):
    user.write("conf/experiment/base.yaml", f"defaults: [toy]\n{earlier}")
    user.write(
        "conf/experiment/mine.yaml", later if "defaults" in later else f"defaults: [base]\n{later}"
    )
    return "experiment=mine"


def assert_refused(ended, *fragments):
    assert ended.status == 2
    assert [each for each in fragments if each not in ended.err] == [], ended.err


@pytest.mark.parametrize("later", SPELLINGS)
@pytest.mark.parametrize("earlier", [*SPELLINGS, "sweeps: {a: {game.sides: N}}"])
def test_the_later_file_wins_however_a_key_is_spelt(user, earlier, later):
    mine = inherit(user, earlier.replace("N", "7"), later.replace("N", "11"))
    assert "sides: 11" in user.toy(mine, "--cfg", "job").out


def test_a_file_that_puts_itself_first_loses(user):
    mine = inherit(user, "game: {sides: 7}", "defaults: [_self_, base]\ngame.sides: 11")
    assert user.table(mine)["sides"].to_pylist() == [7]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("game.players: 7", "game: resistance"),
        ("game: {players: 7}", "game: resistance"),
        ("game: avalon\ngame.players: 7", "defaults: [base, override /game: resistance]"),
        ("game: resistance", "game: {players: 7}"),
    ],
)
def test_the_later_choice_of_a_game_wins_and_keeps_the_keys(user, earlier, later):
    (row,) = user.table(inherit(user, earlier, later), "strategy=optimal").to_pylist()
    assert (row["game"], row["fraction"]) == ("resistance", "9/35")


def test_a_later_file_keeps_pairs_and_views_that_it_does_not_change(user):
    earlier = "sweep: {zip: {game.sides: [4, 5], seed: [1, 2]}}\ntable: {rows: 5, sort: seed}"
    table = user.table(inherit(user, earlier, "sweep: {zip: {seed: [8, 9]}}\ntable: {rows: 7}"))
    assert table.select(["sides", "seed"]).to_pydict() == {"sides": [4, 5], "seed": [8, 9]}
    assert open_sweep().config["table"] == {"rows": 7, "sort": "seed"}


@pytest.mark.parametrize(
    ("text", "fragments"),
    [
        ("game: {sides: 7}\ngame.sides: 11", ["game.sides is given twice"]),
        ("sweep: {game: {sides: 7}, game.sides: 11}", ["game.sides is given twice"]),
        ("sweep: {seed: 1, zip: {seed: [2]}}", ["seed twice"]),
        ("sweep: {seed: 1}\nhydra.sweeper.params.seed: 2", ["seed"]),
        ("defaults: [base, override /game: toy]\ngame: mafia", ["game is given twice"]),
        ("defaults: [base, /game/avalon]", ["override /game: avalon"]),
        ("game.sids: 4", ["did you mean game.sides"]),
        ("sweeps: {a: {game.sids: 4}}", ["did you mean game.sides"]),
        ("sweep.game.sides: 4", ["under `sweep:`"]),
        ("table.rows: 4", ["under `table:`"]),
        ("hydra: {run: {dir: out}}", ["hydra.run.dir", "store="]),
    ],
)
def test_a_flaw_in_an_experiment_is_refused_with_its_file(user, text, fragments):
    assert_refused(user.toy(inherit(user, "", text)), "mine.yaml", *fragments)


@pytest.mark.parametrize(
    ("choice", "text", "fragments"),
    [
        ("game", "defaults: [avalon]\nrole: [merlin, mordred]", ["did you mean game.roles"]),
        ("game", "name: avalon\nrole: [merlin, mordred]", ["did you mean game.roles"]),
        ("game", "defaults: [mafia]\ntalk: public", ["game.talk is not a key of game=mafia"]),
        ("strategy", "defaults: [cabal]\nrevael: best", ["did you mean strategy.reveal"]),
        ("task", "defaults: [simulate]\ngame: 100", ["did you mean task.games"]),
        ("strategy", "# @package _global_\nreveal: best", ["reveal is not"]),
    ],
)
def test_a_key_that_nothing_knows_is_refused_with_its_file(user, choice, text, fragments):
    user.write(f"conf/{choice}/mine.yaml", text)
    assert_refused(user.call("run", f"{choice}=mine"), f"conf/{choice}/mine.yaml", *fragments)


@pytest.mark.parametrize(
    ("text", "fragment"),
    [
        ("tasks: {toy: {solve: toy_game.Throw}}", "needs `_tasks_"),
        ("_tasks_: {toy: {solv: toy_game.Throw}}", "did you mean solve"),
    ],
)
def test_a_misspelt_table_of_constructors_is_refused(user, text, fragment):
    user.write("conf/strategy/mine.yaml", text)
    assert_refused(user.toy("strategy=mine"), fragment)


def test_a_key_that_another_task_takes_may_stand_in_a_game_file(user):
    user.write("conf/game/mine.yaml", "name: mafia\nplayers: 7\nmafia: 2")
    assert user.call("run", "game=mine", "task=balance", "tracking=none").status == 0


def test_a_broken_file_stops_only_what_uses_it(user):
    user.write("conf/experiment/draft.yaml", "caf\xe9: [", "latin-1")
    assert user.toy().status == 0


def test_a_misspelt_part_is_refused(user):
    mine = inherit(user, "sweeps: {small: {}}", "")
    assert_refused(user.toy(mine, "sweeps.smal.game.sides=11"), "did you mean small")
    assert_refused(user.toy(mine, "~sweeps.smal"), "did you mean small")


def test_the_command_line_wins_over_a_part_by_either_spelling(user):
    mine = inherit(user, "sweeps: {a: {game.sides: 4}}", "")
    for key in ("game.sides", "sweep.game.sides", "sweeps.a.game.sides"):
        assert user.table(mine, f"{key}=11")["sides"].to_pylist() == [11]


def test_a_seed_that_nothing_takes_is_pointed_out(user):
    assert "seed is not used" in user.call("run", "seed=3", "tracking=none").err


def test_refused_points_are_skipped_from_the_command_line(user):
    assert user.table("game.sides=4,1e9", "skip_refused=true")["sides"].to_pylist() == [4]


def test_experiments_are_not_swept(user):
    assert_refused(user.toy("experiment=toy,warm_up"), "one at a time")


@pytest.mark.parametrize(
    "words",
    [
        "game.players=7,8,9",
        "game.players=range(7,9)",
        "game=avalon game.roles=merlin,percival",
        "-m game=avalon game.roles=merlin,percival",
        "game=resistance game.quests=2,3,2,3,3",
        "game=resistance game.quests=[2,3,2,3,3],[2,2,2,3,3]",
        "players=7",
        "task=simulate games=100",
        "game.playrs=7",
        "game=avalom",
        "table.columns=players,win_chance",
        "cluster.address=somewhere",
    ],
)
def test_following_a_hint_works(user, words):
    *others, wrong = words.split()
    command = ["run", "dry_run=true", *others]
    ended = user.call(*command, wrong)
    assert ended.status == 2
    key, _, value = wrong.partition("=")
    how, hint = re.search(r"(add|is written|write|did you mean) ([^\s?]+)", ended.err).groups()
    renamed = f"{key}={hint}" if key == "game" else f"{hint}={value}"
    mended = {"add": [wrong, hint], "is written": shlex.split(hint)}.get(how, [renamed])
    assert user.call(*command, *mended).status == 0


def test_a_program_that_uses_hydra_itself_runs_a_sweep(user):
    user.write("host/app.yaml", "players: 7")
    with hydra.initialize_config_dir(str(user.folder / "host"), version_base="1.3"):
        host = GlobalHydra.instance().hydra
        sweep = pipeline.run(f"game.players={hydra.compose('app').players}", "tracking=none")
        assert sweep.table["fraction"].to_pylist() == ["8/35"]
        assert (GlobalHydra.instance().hydra, hydra.compose("app")) == (host, {"players": 7})
