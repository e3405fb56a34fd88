"""Bad input gets exit status 2 and one message that names its cause, before any work."""

import pytest


def assert_refused(user, ended, *fragments):
    assert ended.status == 2
    assert len(ended.err.splitlines()) == 1
    for fragment in fragments:
        assert fragment in ended.err
    assert not user.rolls()


@pytest.mark.parametrize(
    ("words", "fragments"),
    [
        ("game.sids=4", ["game.sids", "did you mean game.sides"]),
        ("+game.colour=red", ["game.colour", "game.dice"]),
        ("sides=4", ["sides", "game.sides"]),
        ("game.sides", ["key=value"]),
        ("game=chess", ["game=chess", "mafia"]),
        ("experiment=absent", ["experiment=absent", "toy"]),
        ("experiment=absent.yaml", ["absent.yaml", "No such file"]),
        ("task=simulate", ["task=simulate", "task=solve"]),
        ("task.games=5", ["task.games"]),
        ("game.sides=six", ["game.sides=six", "whole number"]),
        ("game.sides=4,5.5", ["game.sides=5.5", "whole number"]),
        ("game.sides=[4,5]", ["game.sides=[4,5]", "a sweep is written"]),
        ("~game.sids", ["~game.sids", "does not set"]),
        ("~where", ["~where", "does not set"]),
        ("columns=3", ["columns.published"]),
        ("cluster.cpus=2", ["cluster.cpus", "inline"]),
        ("--config-name=mine", ["experiment=NAME"]),
        ("output=table.xlsx dry_run=true", ["output=table.xlsx"]),
        ("game.sides=true", ["game.sides=true", "whole number"]),
        ("game.sides=", ["game.sides=", "whole number"]),
        ("game.faces=3", ["game.faces=3", "list"]),
        ("strategy.trouble=lots", ["strategy.trouble=lots", "none, error"]),
        ("strategy.pause=nan", ["strategy.pause", "finite"]),
        ("seed=99999999999999999999", ["seed", "18 digits"]),
        ("strategy.charm=absent.txt", ["strategy.charm", "absent.txt"]),
        ("game.sides=1", ["game.sides=1", "at least 2"]),
        ("game.sides=4,1e8", ["game.sides=100000000", "limit"]),
        ("game.sides=range(2,1e15)", ["points", "5,000,000"]),
        ("game.sides=range(2,9000) seed=range(9000)", ["80,982,000 points"]),
        ("game.sides=range(5,5)", ["game.sides", "no values"]),
        ("game.sides=range(2,5,0)", ["game.sides", "step"]),
        ("game.sides=interval(2,5)", ["game.sides", "range"]),
        (f"game.sides=subsets({'a,' * 16}b)", ["game.sides", "at most 16"]),
        (f"game.sides=sort(subsets({'a,' * 16}b))", ["game.sides", "at most 16"]),
        ("game.sides=range(2,", ["game.sides", "grammar"]),
        ("game.sides=${nothing}", ["game.sides", "nothing"]),
        ("where=size>2", ["where", "sides"]),
        ("where=sides>", ["where", "expression"]),
        ("where=sides>9", ["where", "no point"]),
        ("where=open('journal','w')", ["where", "open"]),
        ("columns.sides=1", ["columns.sides"]),
        ("dry_run=true,false", ["dry_run", "cannot be swept"]),
        ("dry_run=perhaps", ["dry_run", "true or false"]),
        ("cluster=slurm", ["cluster=slurm", "remote"]),
        ("cluster.address=somewhere", ["cluster=remote"]),
        ("cluster.gpus=1", ["cluster.gpus", "cluster.cpus"]),
        ("tracking.runs=all", ["tracking.runs", "series"]),
        ("tracking=mlflow tracking.uri=./mlruns", ["tracking.uri", "sqlite"]),
        ("hydra/launcher=joblib", ["cluster="]),
        ("store=toy_game.py/results", ["store=", "cannot be written"]),
        ("store=ftp://localhost/results", ["store", "s3://"]),
        ("output=table.xlsx", ["output=table.xlsx", ".csv"]),
        ("output=toy_game.py/table.csv", ["output=", "cannot be written"]),
        ("--config-dir=absent", ["--config-dir"]),
        ("--verbose", ["--verbose", "--help"]),
    ],
)
def test_a_bad_override_is_refused(user, words, fragments):
    assert_refused(user, user.toy(*words.split()), *fragments)


@pytest.mark.parametrize(
    ("text", "fragments"),
    [
        ("sweep: [1, 2\n", ["mine.yaml", "line"]),
        ("sweep:\n\tgame.sides: 4\n", ["mine.yaml", "line"]),
        ("seed: 1\nseed: 2\n", ["mine.yaml", "duplicate"]),
        ("swep: {seed: 1}\n", ["swep", "did you mean sweep"]),
        ("game: {sids: 4}\n", ["game.sids"]),
        ("sweeps: {a: {game.sids: 4}, b: {}}\n", ["game.sids"]),
        ("sweep: {store: 'a,b'}\n", ["store", "cannot be swept"]),
        ("sweep: {zip: {seed: [1, 2], game.dice: [1]}}\n", ["seed has 2", "game.dice has 1"]),
        ("sweep: {sides: [4, 5]}\n", ["sides", "such as game.players"]),
        ("sweep: 3\nhydra: {sweeper: {params: {seed: 1}}}\n", ["sweep", "give keys"]),
        ("game: [toy, mafia]\n", ["under `sweep`"]),
        ("experiment: toy\n", ["defaults"]),
        ("seed: &loop [*loop]\n", ["include itself"]),
        ("sweeps: [a, b]\n", ["sweeps", "label"]),
        ("figures: {f: {colour: red}}\n", ["colour"]),
        ("# caf\xe9\n", ["mine.yaml", "UTF-8"]),
    ],
)
def test_a_bad_experiment_file_is_refused(user, text, fragments):
    user.write("conf/experiment/mine.yaml", f"defaults: [toy, _self_]\n{text}", "latin-1")
    assert_refused(user, user.toy("experiment=mine"), *fragments)


def test_a_sweep_needs_multirun_as_in_hydra(user):
    assert_refused(user, user.call("run", "game.players=7,9"), "game.players=7,9", "-m")


def test_a_primary_config_of_ones_own_is_not_passed_over_in_silence(user):
    user.write("conf/config.yaml", "seed: 5")
    assert "config.yaml is not read" in user.toy().err


def test_a_store_from_a_later_release_is_left_alone(user):
    user.write("results/format.json", '{"version": 99}')
    assert_refused(user, user.toy(), "format 99", "upgrade")
    assert [file.name for file in (user.folder / "results").iterdir()] == ["format.json"]


@pytest.mark.parametrize(
    ("words", "fragment"),
    [
        ("sweeps", "no store"),
        ("report", "no store"),
        ("ui", "no store"),
        ("sync game.sides=4", "game.sides"),
        ("sync dry_run=true", "dry_run"),
        ("sweeps output=sweeps.csv", "output"),
        ("reproduce", "missing"),
        ("reproduce absent.yaml", "absent.yaml"),
        ("reproduce conf/game/toy.yaml", "not a saved config"),
        ("verify absent.json", "absent.json"),
        ("list colours", "games"),
        ("solve", "run"),
    ],
)
def test_the_other_commands_refuse_bad_input_too(user, words, fragment):
    assert_refused(user, user.call(*words.split()), fragment)
