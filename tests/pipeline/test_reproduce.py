import json
import shutil

import pyarrow.parquet as pq
import yaml

from perfectplay.analysis import open_sweep


def test_every_number_is_computed_again_and_found_identical(user):
    user.table("game.sides=4,5", "strategy.souvenir=true")
    before = sorted((user.folder / "results").rglob("*"))
    ended = user.call("reproduce", open_sweep().id)
    assert (ended.status, ended.out.split(":")[0]) == (0, "Identical")
    assert len(user.rolls()) == 2 * 12
    assert sorted((user.folder / "results").rglob("*")) == before


def test_the_saved_config_is_enough(user):
    user.write("charm.txt", "luck")
    user.write("conf/experiment/mine.yaml", "defaults: [toy]\nsweep: {strategy.charm: charm.txt}")
    lucky = user.table("experiment=mine")["total"]
    shutil.copy(f"{open_sweep().folder}/config.yaml", "saved.yaml")
    assert lucky != user.table()["total"]
    shutil.rmtree("conf")
    (user.folder / "charm.txt").unlink()
    assert user.call("reproduce", "saved.yaml").out.startswith("Identical")
    elsewhere = user.call("reproduce", "saved.yaml", "store=empty")
    assert (elsewhere.status, "no saved table" in elsewhere.out) == (0, True)


def test_a_difference_is_shown_with_what_changed_in_the_environment(user, monkeypatch):
    total = user.table("game.sides=1000")["total"][0]
    record = user.folder / open_sweep().folder.path / "provenance.json"
    provenance = json.loads(record.read_text())
    provenance["packages"]["numba"] = "0.1"
    record.write_text(json.dumps(provenance))
    monkeypatch.setenv("TOY_DRIFT", "x")
    ended = user.call("reproduce", "toy")
    assert ended.status == 1
    assert f"point 0, total: {total} was saved" in ended.out
    assert "packages.numba: 0.1 then" in ended.out


def test_a_built_in_constructor_is_found_after_its_code_has_moved(user):
    user.call("run", "game.players=7", "tracking=none")
    config = user.folder / open_sweep().folder.path / "config.yaml"
    saved = yaml.safe_load(config.read_text())
    saved["grids"][0]["constructor"] = "perfectplay.tasks.long_gone.solve"
    config.write_text(yaml.safe_dump(saved))
    shutil.copy(config, "copy.yaml")
    for run in (open_sweep().id, "copy.yaml"):
        assert user.call("reproduce", run).out.startswith("Identical")


def test_a_parameter_that_is_newer_than_the_sweep_takes_its_default(user):
    user.table("game.sides=4,5")
    folder = user.folder / open_sweep().folder.path
    saved = yaml.safe_load((folder / "config.yaml").read_text())
    del saved["grids"][0]["config"]["game.dice"]
    (folder / "config.yaml").write_text(yaml.safe_dump(saved))
    table = pq.read_table(folder / "table.parquet")
    pq.write_table(table.drop_columns("dice"), folder / "table.parquet")
    assert user.call("reproduce", "toy").out.startswith("Identical")
    pq.write_table(table.drop_columns("rounds"), folder / "table.parquet")
    assert "rounds: None was saved, now 3" in user.call("reproduce", "toy").out
