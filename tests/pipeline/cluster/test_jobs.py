"""Submitting to a real cluster with a token, and reading its store on S3 from another machine."""

import json
import shutil
import signal
import urllib.request

import pytest

from perfectplay.analysis import list_sweeps, load, open_sweep
from perfectplay.pipeline.tracking.library import MlflowClient

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]

TAKES_JOBS = True
GRID = ("game.sides=range(2,12)", "game.dice=3")
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture
def command(user, cluster):
    """Runs a command in a process of its own, since Ray reads a process's token only once."""

    def run(*words, status=0, **environment):
        ended = user.finish(user.start(*words, **{"RAY_ADDRESS": cluster.dashboard} | environment))
        assert ended.status == status, ended.out + ended.err
        return ended

    return run


def as_ray_keeps_it(cluster, job):
    headers = {"Authorization": f"Bearer {cluster.token}"}
    with DIRECT.open(
        urllib.request.Request(f"{cluster.dashboard}/api/jobs/{job}", None, headers)
    ) as page:
        return json.load(page)


def test_a_job_takes_the_users_files_along_and_no_secret(user, cluster, command, s3, mlflow_server):
    user.write("charm.txt", "a rabbit's foot")
    user.write("conf/experiment/mine.yaml", "defaults: [toy]\nstrategy: {charm: charm.txt}\n")
    words = ("experiment=mine", *GRID)
    expected = user.table(*words)
    here = open_sweep()

    cluster.close_gate()
    store = s3.new_store()
    job = command(
        *("submit", "-m", *words, f"store={store}", f"cluster.address={cluster.dashboard}"),
        RAY_ADDRESS="http://127.0.0.1:9",  # An address that is given outright counts for more.
        MLFLOW_TRACKING_URI=mlflow_server.uri,
    ).out.strip()
    shutil.rmtree(user.folder / "conf")
    for name in ("charm.txt", "toy_game.py"):
        (user.folder / name).unlink()
    follower = user.start("logs", "--follow", job, RAY_ADDRESS=cluster.dashboard)
    user.wait_until(lambda: len(cluster.held()) == 2 or follower.poll() is not None)
    assert "running" in command("status", job).out
    cluster.open_gate()
    log = user.finish(follower)
    assert (log.status, log.err, "win_chance" in log.out) == (0, "", True), log

    there = open_sweep(store)
    assert (there.id, there.table) == (here.id, expected)
    assert str(there.provenance["commit"])[:40] == str(here.provenance["commit"])[:40]
    assert there.provenance["command"].startswith("perfectplay submit -m experiment=mine")
    status = command("status", job).out
    assert "succeeded" in status
    assert f"Sweep {here.id}: 10 points" in status

    client = MlflowClient(mlflow_server.uri)
    runs = client.search_runs([client.get_experiment_by_name("mine").experiment_id])
    assert [run.info.status for run in runs] == ["FINISHED"] * 11
    kept = [log.out, status, as_ray_keeps_it(cluster, job), runs, *map(s3.read, s3.files(store))]
    for secret in (cluster.token, s3.secret):
        assert secret not in str(kept)
        assert cluster.files_holding(secret) == []


def test_a_stopped_job_keeps_its_work_and_is_resumed(user, cluster, command):
    store = user.folder / "shared"
    words = ("submit", "-m", "experiment=toy", *GRID, "tracking=none", f"store={store}")
    cluster.close_gate()
    job = command(*words).out.strip()
    user.wait_until(lambda: len(cluster.held()) == 2)
    assert command("stop", job).out == f"{job} has stopped.\n"
    assert "Interrupted" in command("logs", job).out
    assert not open_sweep(store).finished

    cluster.open_gate()
    again = command(*words, f"output={user.folder / 'table.csv'}").out.strip()
    assert ", 0 reused" not in command("logs", "-f", again).out
    assert open_sweep(store).table == user.table(*GRID)
    assert len((user.folder / "table.csv").read_text().splitlines()) == 11
    listed = [
        line.split()[:2] for line in command("status", RAY_ADDRESS=cluster.address).out.splitlines()
    ]
    assert listed[-2:] == [[job, "stopped"], [again, "succeeded"]]


def test_a_job_that_fails_says_why(user, command, s3):
    store = s3.new_store().replace(s3.endpoint, f"http://127.0.0.1:{user.free_port()}")
    job = command("submit", f"store={store}").out.strip()
    command("logs", "-f", job, status=1)
    assert "cannot be written" in command("status", job, status=1).out


def test_a_wrong_token_job_or_port_is_refused(user, cluster, command):
    ended = command("submit", f"store={user.folder}", status=2, RAY_AUTH_TOKEN="0" * 64)
    assert ("token" in ended.err, "0" * 64 in ended.err) == (True, False)
    assert "token" in command("status", status=2, RAY_AUTH_TOKEN="", HOME=str(user.folder)).err
    assert "no sweep's job" in command("stop", "nobody", status=2).err
    no_scheme = cluster.dashboard.removeprefix("http://")
    assert "http://HOST:8265 for jobs" in user.call("status", f"cluster.address={no_scheme}").err


def test_another_machine_reads_a_store_on_s3(user, s3, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("AWS_ENDPOINT_URL", s3.endpoint)
    store = "s3://lab/l'été 100% #1"
    proof = ("game=avalon", "game.players=5", "task=prove", "cluster=inline")
    assert user.call("run", *proof, f"store={store}", "name=proof").status == 0
    assert not any("mlflow" in file for file in s3.files(store))

    monkeypatch.chdir(home := tmp_path_factory.mktemp("elsewhere"))
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / ".cache"))
    (sweep,), (certificate,) = list_sweeps(store), load(store).certificate
    assert certificate.startswith(f"{store}/files/")
    assert user.call("verify", certificate).out.startswith("Verified")
    assert f"{sweep.id}  proof" in user.call("sweeps", f"store={store}").out
    for words in [("proof", f"store={store}"), (str(sweep.folder / "config.yaml"),)]:
        assert user.call("reproduce", *words).out.startswith("Identical")
    report = user.call("report", f"store={store}").out.strip()
    assert sweep.id in (home / report).read_text()
    assert "1 new run;" in user.call("sync", f"store={store}").out

    shutil.rmtree(home / ".cache/perfectplay/mlflow")
    ui = user.start("ui", f"store={store}", "--port", str(port := user.free_port()))
    assert ui.stdout.readline().startswith(f"http://127.0.0.1:{port}")
    client, query = MlflowClient(f"http://127.0.0.1:{port}"), "params.game = 'avalon'"
    runs = user.wait_until(lambda: client.search_runs(["1"], f"tags.kind = 'point' and {query}"))
    assert [run.data.params["players"] for run in runs] == ["5"]
    ui.send_signal(signal.SIGINT)
    user.finish(ui)


def test_a_store_on_s3_that_cannot_be_written_is_refused_at_once(user, s3, monkeypatch):
    user.table(store=(store := s3.new_store()))
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    for address in (store, store.replace(s3.endpoint, f"http://127.0.0.1:{user.free_port()}")):
        ended = user.toy(f"store={address}")
        assert (ended.status, "cannot be written" in ended.err) == (2, True)
        assert "hunter2" not in ended.err
