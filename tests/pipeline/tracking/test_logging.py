"""MLflow, embedded and on a real server."""

import os
import shutil
import signal

import pytest

from perfectplay.analysis import open_sweep
from perfectplay.pipeline.tracking import live_view, views
from perfectplay.pipeline.tracking.address import sqlite_uri
from perfectplay.pipeline.tracking.library import MlflowClient


def embedded(user, store="results"):
    return MlflowClient(sqlite_uri(user.folder / store / "mlflow.db"))


def runs(client, kind=None, experiment="toy"):
    found = client.get_experiment_by_name(experiment)
    query = f"tags.kind = '{kind}'" if kind else ""
    return client.search_runs([found.experiment_id], query) if found else []


def curve(client, run, metric):
    return [(each.step, each.value) for each in client.get_metric_history(run.info.run_id, metric)]


def test_each_point_is_a_run_and_a_rerun_logs_nothing_twice(user, monkeypatch):
    store = "résultats 100% (1)?"
    user.table("game.sides=4", store=store)
    words = ("game.sides=4,5", "strategy.trouble=none,flaky", "strategy.souvenir=true")
    words += ("tracking=mlflow", f"store={store}")
    assert user.toy(*words).status == 1
    client = embedded(user, store)
    failed = {run.info.run_name for run in runs(client) if run.info.status == "FAILED"}
    assert failed == {"sweep toy", "sides=4 trouble=flaky", "sides=5 trouble=flaky"}

    monkeypatch.setenv("TOY_MENDED", "1")
    assert "2 new runs" in user.toy(*words).err
    assert "0 new runs" in user.toy(*words).err
    assert [run.info.status for run in runs(client)] == ["FINISHED"] * 5
    by_name = {run.info.run_name: run for run in runs(client, "point")}
    for row in open_sweep(store).table.to_pylist():
        run = by_name[f"sides={row['sides']} trouble={row['trouble']}"]
        assert (run.data.params["dice"], run.data.tags["fraction"]) == ("2", row["fraction"])
        assert (
            run.data.metrics.items()
            >= {name: row[name] for name in ("sides", "win_chance", "total")}.items()
        )
        assert [step for step, _ in curve(client, run, "total")] == [0, 1, 2, 3]
    (sweep,) = runs(client, "sweep")
    assert sweep.data.metrics["points_failed"] == 0
    files = {each.path for each in client.list_artifacts(sweep.info.run_id)}
    assert {"config.yaml", "table.parquet"} <= files
    assert any(name.endswith(".png") for name in files)
    assert not (user.folder / "mlruns").exists()

    ended = user.call("reproduce", run.info.run_id, f"store={store}")
    assert ended.out.startswith("Identical")
    assert "in 1 point of" in ended.out


def test_a_large_sweep_is_a_run_per_series_on_a_server(user, mlflow_server, monkeypatch):
    monkeypatch.setattr(views, "MOST_POINT_RUNS", 10)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", mlflow_server.uri)
    words = (
        "game.dice=1,2",
        "game.sides=range(2,12)",
        "tracking=mlflow",
        "tracking.experiment=it's",
    )
    rows = user.table(*words).to_pylist()
    user.table(*words)
    client = MlflowClient(mlflow_server.uri)
    series = {run.data.params["dice"]: run for run in runs(client, "series", "it's")}
    assert len(runs(client, experiment="it's")) == 3
    for dice in (1, 2):
        expected = [(row["sides"], row["win_chance"]) for row in rows if row["dice"] == dice]
        assert curve(client, series[str(dice)], "win_chance") == expected
    assert not (user.folder / "results/mlflow.db").exists()

    # A colleague without the store gets the config and the table from the server.
    ended = user.call("reproduce", series["2"].info.run_id, "store=empty")
    assert ended.out.startswith("Identical")
    assert "in 10 points of" in ended.out


@pytest.mark.parametrize(
    ("axes", "step", "steps"),
    [
        ("zip: {game.sides: 'range(2,6)', game.dice: 'range(1,5)'}", "sides", [2, 3, 4, 5]),
        ("strategy.pause: [0.002, 0, 0.001]", "rank of pause", [0, 1, 2]),
        ("game.faces: [[1], [2], [3]]", "seed", [7, 9]),
    ],
)
def test_a_series_runs_along_the_longest_axis_of_numbers(user, axes, step, steps):
    user.write("mine.yaml", f"game: toy\nstrategy: throw\nsweep:\n  {axes}\n  seed: 7,9\n")
    points = len(user.table("experiment=mine.yaml"))
    series = list(views.run_views(open_sweep(), "series"))
    assert len(series) == points / len(steps)
    for view in series:
        assert view.step == step
        assert [step for name, _, step in view.metrics() if name == "win_chance"] == steps


def test_a_moved_store_takes_its_artifacts_along(user):
    user.table("tracking=mlflow", store="old")
    shutil.copytree("old", "new")
    shutil.rmtree("old")
    user.table("tracking=mlflow", "seed=1", store="new")
    client = embedded(user, "new")
    before, after = (client.list_artifacts(run.info.run_id) for run in runs(client, "sweep"))
    assert len(before) == len(after) > 0
    assert not (user.folder / "old").exists()


def test_sync_names_a_database_that_it_cannot_read(user):
    user.table()
    user.write("results/mlflow.db", "not a database, but long enough to be taken for one")
    ended = user.call("sync")
    assert (ended.status, "MLflow could not be updated" in ended.err) == (1, True)
    assert user.call("sync", "tracking=none").status == 2


def test_a_server_that_is_down_costs_nothing_and_sync_catches_up(user, mlflow_server, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    down = f"tracking.uri=http://me:hunter2@127.0.0.1:{user.free_port()}"
    ended = user.toy("game.sides=4,5", "tracking=mlflow", "tracking.experiment=late", down)
    assert ended.status == 0
    assert "perfectplay sync" in ended.err
    assert "hunter2" not in ended.err + user.toy(down, "--cfg", "job").out
    stored = [file for file in (user.folder / "results").rglob("*") if file.is_file()]
    assert not any(b"hunter2" in file.read_bytes() for file in stored)
    assert user.call("sync", down).status == 1

    for news in ("2 new runs", "0 new runs"):
        assert news in user.call("sync", f"tracking.uri={mlflow_server.uri}").out
    assert len(runs(MlflowClient(mlflow_server.uri), experiment="late")) == 3


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_long_sweep_shows_live_and_no_run_stays_open(user, mlflow_server, ending):
    hurry = (
        f"from {live_view.__package__} import live_view; live_view.SECONDS_BETWEEN_UPDATES = 0.2"
    )
    user.write("toy_game.py", (user.folder / "toy_game.py").read_text() + hurry)
    tracking = (
        "tracking=mlflow",
        f"tracking.uri={mlflow_server.uri}",
        f"tracking.experiment={ending.name}",
    )
    words = ("game.rounds=9999", "strategy.pause=0.1", "strategy.souvenir=true", *tracking)
    process = user.start(*user.toy_words(*words))
    client = MlflowClient(mlflow_server.uri)

    def current():
        return runs(client, experiment=ending.name)

    user.wait_until(lambda: any("total/point 0" in run.data.metrics for run in current()))
    user.call("sync", *tracking)
    assert [run.info.status for run in current()] == ["RUNNING"]
    os.killpg(process.pid, ending)
    user.finish(process)
    if ending == signal.SIGKILL:
        user.call("sync", *tracking)
    assert [run.info.status for run in current()] == ["KILLED"]


def test_ctrl_c_while_logging_leaves_no_run_open_and_the_rerun_completes(user, mlflow_server):
    words = ("game.sides=range(2,42)", "tracking=mlflow", f"tracking.uri={mlflow_server.uri}")
    process = user.start(*user.toy_words(*words))
    client = MlflowClient(mlflow_server.uri)
    user.wait_until(lambda: runs(client, "point"))
    process.send_signal(signal.SIGINT)
    assert user.finish(process).status == 130
    assert "RUNNING" not in {run.info.status for run in runs(client)}
    assert user.finish(user.start(*user.toy_words(*words))).status == 0
    assert [run.info.status for run in runs(client)] == ["FINISHED"] * 41
