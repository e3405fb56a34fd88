"""No secret in an address is printed or saved, and nothing else is changed."""

from urllib.parse import quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perfectplay.pipeline.redaction import redact, redact_command

ODBC = "DRIVER={ODBC Driver 18};SERVER=127.0.0.1,{closed};UID=me;PWD=hunter2"
ADDRESSES = [
    "http://me:hunter2@127.0.0.1:{closed}",
    "http://127.0.0.1:{closed}/?access=hunter2",
    "postgresql://me:hunter2@127.0.0.1:{closed}/runs",
    "postgresql://me:a@hunter2@127.0.0.1:{closed}/runs",
    "postgresql://127.0.0.1:{closed}/runs?sslmode=disable&password=hunter2",
    f"mssql+pyodbc:///?odbc_connect={ODBC}",
    f"mssql+pyodbc:///?odbc_connect={quote_plus(ODBC, safe='{}')}",
    "mysql+unknown://me:hunter2@127.0.0.1:{closed}/runs",
    "me:hunter2@127.0.0.1:{closed}",
]


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("given_in", ["command", "file"])
def test_a_password_is_neither_printed_nor_saved(user, monkeypatch, address, given_in):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    address = address.replace("{closed}", str(user.free_port()))
    words = ["tracking=mlflow", f"tracking.uri={address}"]
    if given_in == "file":
        user.write("conf/tracking/lab.yaml", f"name: mlflow\nuri: '{address}'\n")
        words = ["tracking=lab"]
    user.table()
    endings = [user.toy(*words), user.toy(*words, "--cfg", "job"), user.call("sync", *words)]
    assert endings[-1].status != 0
    assert "hunter2" not in repr(endings)
    stored = [file for file in (user.folder / "results").rglob("*") if file.is_file()]
    assert not any(b"hunter2" in file.read_bytes() for file in stored)


@pytest.mark.parametrize("words", ["sync {}", "run {}", "run --uri={}", "{}", "logs a {}"])
def test_an_address_in_the_wrong_place_is_refused_without_its_password(user, words):
    user.table()
    ended = user.call(*words.format("postgresql://me:hunter2@127.0.0.1/runs").split())
    assert (ended.status, "***@127.0.0.1" in ended.err) == (2, True)


@given(
    st.sampled_from(["x://me:{}@db:1/runs", "x://db/runs?pwd={}", "x:///?odbc_connect=PWD={}"]),
    st.text("@:/?#&=;[]% a"),
)
def test_a_password_is_hidden_whatever_it_holds_unescaped(form, middle):
    assert not {"L", "R"} & set(redact(form.format(f"L{middle}R")))


def test_what_holds_no_secret_is_left_as_it_is():
    words = [
        "store=s3://lab/x?endpoint_override=http://127.0.0.1:9000&region=here",
        "tracking.uri=sqlite:////home/me@lab/mlflow.db",
        "tracking.uri=postgresql://db/runs?sslmode=require",
        "columns.source=https://example.org/@me?key=1",
    ]
    assert redact_command(words) == words


def test_the_link_to_a_server_is_printed_whole(user, mlflow_server):
    address = mlflow_server.uri.replace("://", "://me:hunter2@")
    ended = user.toy("tracking=mlflow", f"tracking.uri={address}", "tracking.experiment=link")
    assert f" {mlflow_server.uri}/#/experiments/" in ended.err
    assert "viewStateShareKey=perfectplay&" in ended.err
