"""What is refused before any cluster is asked, and what the driver decides by itself."""

import pytest

from perfectplay.pipeline.config.request import read_request
from perfectplay.pipeline.execution.backlog import Backlog, Job
from perfectplay.pipeline.jobs import parcel
from perfectplay.pipeline.plan import make_plan

SUBMIT = "submit store=/shared"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run cluster=remote", "needs cluster.address or RAY_ADDRESS"),
        ("run cluster=remote cluster.address=127.0.0.1:{closed}", "does not answer"),
        ("run cluster=remote cluster.address=127.0.0.1", "a host and a port"),
        ("run cluster=remote cluster.address=127.0.0.1:port", "a host and a port"),
        ("run cluster=remote cluster.address=http://127.0.0.1:{closed}", "perfectplay submit"),
        ("run cluster=remote cluster.address=ray://127.0.0.1:{closed}", "perfectplay submit"),
        ("run store=s3://me:hunter2@lab/x", "holds credentials"),
        ("run store=s3://lab/x?secret_key=hunter2", "holds credentials"),
        ("run store=s3://", "s3://BUCKET/FOLDER"),
        ("run store=gs://lab", "not supported"),
        ("submit", "store=results would be in the job's own folder"),
        ("submit store=../results", "vanish"),
        (f"{SUBMIT} output=table.csv", "output=table.csv would be in the job's own folder"),
        (f"{SUBMIT} output=/shared/table.doc", "ends in"),
        (f"{SUBMIT} tracking.uri=sqlite:///mlflow.db", "vanish"),
        (f"{SUBMIT} tracking.uri=http://me:hunter2@127.0.0.1:{{closed}}", "holds a secret"),
        (f"{SUBMIT} game.playrs=9", "game.players"),
        (f"{SUBMIT} game.players=3 game.mafia=2", "game.mafia"),
        (f"{SUBMIT} cluster=local", "leave it out"),
        (SUBMIT, "neither cluster.address nor RAY_ADDRESS"),
        (f"{SUBMIT} cluster.address=http://me:hunter2@127.0.0.1:{{closed}}", "does not answer"),
        (f"{SUBMIT} cluster.address=ray://127.0.0.1:{{closed}}", "takes no jobs"),
        ("status cluster.address=127.0.0.1:{closed}", "does not answer"),
        ("logs", "a word is missing"),
        ("stop one two", "one word too many"),
        ("job", "perfectplay submit"),
    ],
)
def test_bad_input_gets_one_message_and_shows_no_secret(user, command, message):
    ended = user.call(*command.format(closed=user.free_port()).split())
    assert (ended.status, ended.out) == (2, "")
    assert message in ended.err
    assert len(ended.err.splitlines()) == 1
    assert "hunter2" not in ended.err
    assert not (user.folder / "results").exists()


def test_a_dry_run_submits_nothing(user):
    ended = user.call("submit", "-m", "experiment=toy", "game.sides=4,5", "dry_run=true")
    assert (ended.status, ended.out.split()[:2]) == (0, ["points", "2"])


def test_the_image_refuses_a_store_inside_the_container(user, monkeypatch):
    request = read_request(["experiment=toy", "store=/not/mounted"])
    parcel.pack(user.folder, make_plan(request.spec), request.settings, ["submit"])
    assert parcel.unpack(user.folder)[0].spec.to_yaml() == request.spec.to_yaml()
    monkeypatch.setenv("PERFECTPLAY_IMAGE", "1")
    ended = user.call("job")
    assert (ended.status, "inside the head's container" in ended.err) == (2, True)


def test_long_shards_go_first_short_ones_in_packs_and_suspects_alone():
    backlog = Backlog()
    for seconds, crashes in [(1, 0), (60, 0), (3, 0), (0.5, 1), (3, 0), (0.1, 0), (2, 0)]:
        backlog.push(Job(b"", "", None, seconds, crashes=crashes))
    packs = []
    while backlog:
        packs.append([job.seconds for job in backlog.pack(5)])
    assert packs == [[60], [3, 3], [2, 1], [0.5], [0.1]]
