"""`ui` changes nothing that the user chose; a rerun or `sync` makes a sweep whole, once."""

import sqlite3
import tarfile
from contextlib import closing
from importlib.resources import files
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config

from perfectplay.analysis import list_sweeps
from perfectplay.pipeline import tracking
from perfectplay.pipeline.config.request import read_settings
from perfectplay.pipeline.tracking import database, views
from perfectplay.pipeline.tracking.address import sqlite_uri

GRID = ("game.sides=4,5,6", "tracking=mlflow")
NOTE = "mlflow.note.content"
RELEASED = Path(__file__).parents[2] / "released_store/store.tar.xz"


def start_ui(*sweeps):
    """All that `ui` does to MLflow."""
    settings = read_settings([])
    with tracking.connected(settings) as tracker:
        lines = tracking.sync_all(tracker, sweeps or list_sweeps(), settings, restore=False)
        return "\n".join(lines)


@pytest.fixture(params=["rerun", "sync"])
def make_whole(request, user):
    words = user.toy_words(*GRID) if request.param == "rerun" else ["sync"]
    return lambda: user.call(*words)


def test_deleted_runs_come_back_once_with_their_notes(user, mlflow, make_whole):
    user.table(*GRID)
    ids, (sweep,) = mlflow.ids(), mlflow.runs("sweep")
    mlflow.set_tag(ids[1], NOTE, "mine")
    mlflow.delete_run(ids[1])
    start_ui()
    assert mlflow.ids() == [ids[0], ids[2]]
    make_whole()
    assert mlflow.ids() == ids

    for run in [*ids, sweep.info.run_id]:
        mlflow.delete_run(run)
    start_ui()
    assert mlflow.ids() == mlflow.ids("sweep") == []
    make_whole()
    mlflow.delete_experiment(sweep.info.experiment_id)
    assert "deleted" in start_ui()
    assert [each.name for each in mlflow.search_experiments()] == ["Default"]
    make_whole()
    assert (mlflow.ids(), mlflow.ids("sweep")) == (ids, [sweep.info.run_id])
    assert mlflow.runs()[1].data.tags[NOTE] == "mine"


def test_a_rerun_brings_back_its_own_sweep_alone(user, mlflow):
    user.table("game.sides=9", "tracking=mlflow")
    user.table(*GRID)
    mlflow.delete_experiment("1")
    user.table(*GRID)
    start_ui()
    assert mlflow.names() == ["sides=4", "sides=5", "sides=6"]


def test_a_damaged_table_holds_no_other_sweep_back(user, mlflow):
    user.table("game.sides=4")
    user.table("game.sides=5")
    damaged, _ = list_sweeps()
    user.write(f"results/sweeps/{damaged.id}/table.parquet", "cut short")
    assert f"{damaged.id} is left out" in user.call("sync").err
    assert mlflow.names() == ["sides=5"]
    assert user.call("sync", damaged.id).status == 2


def test_a_renamed_experiment_keeps_its_sweep(user, mlflow, make_whole):
    user.table(*GRID)
    ids = mlflow.ids()
    mlflow.rename_experiment("1", "for the paper")
    mlflow.update_run(ids[0], name="the best")
    start_ui()
    make_whole()
    assert (mlflow.ids(), mlflow.names()[0]) == (ids, "the best")
    assert mlflow.get_experiment_by_name("toy") is None
    user.call("sync", "tracking.experiment=copy")
    assert len(mlflow.ids()) == 6


def test_a_run_per_point_stays_so_until_a_series_is_asked_for(user, mlflow, monkeypatch):
    monkeypatch.setattr(views, "MOST_POINT_RUNS", 2)
    user.table(*GRID, "tracking.runs=point")
    ids = mlflow.ids()
    start_ui()
    user.call("sync")
    user.table(*GRID)
    assert (len(ids), mlflow.ids(), mlflow.ids("series")) == (3, ids, [])
    user.call("sync", "tracking.runs=series")
    assert (mlflow.ids(), mlflow.names("series")) == ([], ["by sides 4 to 6"])


def test_doubles_are_merged_and_a_half_written_run_is_completed(user, mlflow):
    user.table(*GRID)
    first, second, _ = mlflow.runs()
    mlflow.set_tag(first.info.run_id, "one", "1")
    mlflow.create_run("1", first.info.start_time, first.data.tags | {"two": "2"})
    mlflow.delete_run(second.info.run_id)
    mlflow.create_run("1", second.info.start_time, second.data.tags)
    user.call("sync")
    assert [run.info.status for run in mlflow.runs()] == ["FINISHED"] * 3
    assert mlflow.runs()[0].data.tags.items() >= {"one": "1", "two": "2"}.items()
    assert mlflow.runs()[1].data.metrics == second.data.metrics


def test_a_mended_point_keeps_the_users_words_and_not_its_error(user, mlflow, monkeypatch):
    user.toy(*GRID, "strategy.trouble=flaky")
    assert "rolled off the table" in mlflow.runs()[0].data.tags[NOTE]
    mlflow.set_tag(mlflow.ids()[0], NOTE, "look into this")
    mlflow.set_tag(mlflow.ids()[1], "owner", "me")
    monkeypatch.setenv("TOY_MENDED", "1")
    user.table(*GRID, "strategy.trouble=flaky")
    first, second, _ = (run.data.tags for run in mlflow.runs())
    assert (first[NOTE], second["owner"], "error" in second) == ("look into this", "me", False)
    assert second[NOTE].startswith("**The good side wins")


def test_the_first_releases_runs_keep_the_users_tags_and_notes(user, mlflow, monkeypatch):
    with tarfile.open(RELEASED) as archive:
        archive.extractall("old", filter="data")
    monkeypatch.chdir("old")
    mlflow = type(mlflow)(Path("results/mlflow.db").resolve())
    tracked = [sweep for sweep in list_sweeps() if sweep.name.startswith("tracked_")]
    points, series = mlflow.ids(), mlflow.runs("series")
    for run in (points[0], series[0].info.run_id):
        mlflow.set_tag(run, NOTE, "mine")
        mlflow.set_tag(run, "owner", "me")
    monkeypatch.setattr(views, "MOST_STEPS", 3)
    assert start_ui(*tracked).count("`perfectplay sync` redraws") == 2
    assert mlflow.ids("series") == [run.info.run_id for run in series]

    for sweep in tracked:
        assert user.call("sync", sweep.id).status == 0
    assert mlflow.ids() == points
    notes = [run.data.tags[NOTE] for run in mlflow.runs()]
    assert [note[:10] for note in notes] == ["mine", *["**The town"] * 3]
    pieces = mlflow.runs("series")
    assert len(pieces) == 4
    assert sorted(each for run in pieces for each in mlflow.curve(run, "win_chance")) == sorted(
        each for run in series for each in mlflow.curve(run, "win_chance")
    )
    heirs = [run.data.tags for run in pieces if "owner" in run.data.tags]
    assert [tags[NOTE] for tags in heirs] == ["mine", "mine"]
    for run, count in [(series[0], 6), (pieces[1], 3)]:
        assert f"in {count} points" in user.call("reproduce", run.info.run_id, "cluster=inline").out


def test_a_database_of_an_older_mlflow_is_migrated_whole_or_not_at_all(user, mlflow, monkeypatch):
    user.table(*GRID)
    mlflow.set_tag(mlflow.ids()[0], NOTE, "mine")
    before = [run.to_dictionary() for run in mlflow.runs()]
    # A new path stands for a new process, in which MLflow has not yet looked at the database.
    (user.folder / "results").rename(store := user.folder / "upgraded")
    older = Config()
    older.set_main_option("script_location", str(files("mlflow.store.db_migrations")))
    older.set_main_option("sqlalchemy.url", sqlite_uri(store / "mlflow.db"))
    command.downgrade(older, "-3")

    def dump():
        with closing(sqlite3.connect(store / "mlflow.db")) as connection:
            return list(connection.iterdump())

    old = dump()
    with monkeypatch.context() as broken:
        broken.setattr(database, "MlflowClient", None)
        assert user.call("sync", "store=upgraded").status == 1
    assert dump() == old
    ended = user.call("sync", "store=upgraded")
    assert ("Migrating" in ended.err, "0 new runs" in ended.out) == (True, True)
    after = type(mlflow)(store / "mlflow.db").runs()
    assert [run.data.metrics for run in after] == [run["data"]["metrics"] for run in before]
    assert after[0].data.tags[NOTE] == "mine"

    with closing(sqlite3.connect(store / "mlflow.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = 'later'")
    assert "upgrade MLflow" in user.call("sync", "store=upgraded").err
