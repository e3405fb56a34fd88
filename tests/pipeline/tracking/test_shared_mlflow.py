"""A team's MLflow: a real server with passwords on PostgreSQL, or that database alone."""

import os
import secrets
import socket
import sys

import psutil
import pytest
import requests

from perfectplay.pipeline import quiet
from perfectplay.pipeline.tracking.library import MlflowClient

PASSWORD = secrets.token_hex()
GRID = ("game.sides=4,5", "tracking=mlflow")


@pytest.fixture(scope="module")
def database(postgres):
    return postgres("team")


@pytest.fixture(scope="module")
def server(database, tmp_path_factory):
    """Its users are `admin` and `guest`. A guest may only read the experiments of others."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder, address = tmp_path_factory.mktemp("team"), f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "mlflow", "server", "--app-name=basic-auth", "--workers=1"]
    command += ["--host=127.0.0.1", f"--port={port}", f"--backend-store-uri={database}"]
    (folder / "auth.ini").write_text(
        "[mlflow]\ndefault_permission = READ\ndatabase_uri = sqlite:///users.db\n"
        f"admin_username = admin\nadmin_password = {PASSWORD}\nauth_cache_ttl_seconds = 600\n"
    )
    keys = {"MLFLOW_AUTH_CONFIG_PATH": "auth.ini", "MLFLOW_FLASK_SERVER_SECRET_KEY": PASSWORD}
    process = psutil.Popen(command, cwd=folder, env=os.environ | quiet.MLFLOW | keys)
    try:
        with requests.Session() as admin:
            patience = requests.adapters.Retry(total=300, backoff_factor=0.5, backoff_max=0.5)
            admin.mount(address, requests.adapters.HTTPAdapter(max_retries=patience))
            admin.auth, admin.trust_env = ("admin", PASSWORD), False
            guest = {"username": "guest", "password": PASSWORD}
            admin.post(f"{address}/api/2.0/mlflow/users/create", json=guest).raise_for_status()
        yield address
    finally:
        for each in [*process.children(recursive=True), process]:
            each.kill()
        process.wait()


@pytest.fixture
def log_in(monkeypatch, server):
    def log_in(name):
        monkeypatch.setenv("MLFLOW_TRACKING_USERNAME", name)
        monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", PASSWORD)
        return MlflowClient(server)

    monkeypatch.setenv("MLFLOW_TRACKING_URI", server)
    return log_in


def names(client, experiment):
    runs = client.search_runs([client.get_experiment_by_name(experiment).experiment_id])
    return sorted(run.info.run_name for run in runs)


def test_each_refusal_names_its_cure_and_the_cure_works(user, log_in):
    assert "set MLFLOW_TRACKING_USERNAME" in user.toy(*GRID).err
    log_in("admin").create_experiment("toy")
    guest = log_in("guest")
    ended = user.toy(*GRID)
    assert (ended.status, "name your own with tracking.experiment=" in ended.err) == (0, True)
    assert "2 new runs" in user.call("sync", "tracking.experiment=own").out
    assert names(guest, "own") == ["sides=4", "sides=5", "sweep toy"]


def test_a_sweep_is_made_whole_once_on_a_server(user, log_in):
    client, words = log_in("guest"), (*GRID, "tracking.experiment=first")
    user.table(*words)
    experiment = client.get_experiment_by_name("first").experiment_id
    for run in client.search_runs([experiment]):
        client.delete_run(run.info.run_id)
    user.table(*words)
    client.rename_experiment(experiment, "second")
    client.delete_experiment(experiment)
    assert user.call("ui").out.endswith("/#/experiments\n")
    assert client.get_experiment(experiment).lifecycle_stage == "deleted"
    user.table(*words)
    assert names(client, "second") == ["sides=4", "sides=5", "sweep toy"]


def test_artifacts_on_s3_need_their_extra(user, log_in, monkeypatch):
    client = log_in("admin")
    client.create_experiment("bucket", "s3://lab/artifacts")
    monkeypatch.setitem(sys.modules, "boto3", None)
    monkeypatch.setenv("MLFLOW_S3_ENDPOINT_URL", f"http://127.0.0.1:{user.free_port()}")
    assert "install the extra `s3`" in user.toy(*GRID, "tracking.experiment=bucket").err
    assert names(client, "bucket") == ["sides=4", "sides=5", "sweep toy"]


def test_a_database_is_tried_once_and_then_caught_up(user, database, monkeypatch):
    words = (*GRID, "tracking.experiment=direct")
    with monkeypatch.context() as patch:
        patch.setattr("mlflow.store.db.utils.time", None)  # So that it cannot wait to try again.
        down = f"postgresql://tests@127.0.0.1:{user.free_port()}/team"
        assert "check that the server is up" in user.toy(*words, f"tracking.uri={down}").err
        patch.setitem(sys.modules, "psycopg", None)
        assert "install the extra `postgres`" in user.toy(*words, f"tracking.uri={database}").err
    for news in ("2 new runs", "0 new runs"):
        assert news in user.call("sync", f"tracking.uri={database}").out
    assert names(MlflowClient(database), "direct") == ["sides=4", "sides=5", "sweep toy"]
