"""What S3 refuses for good is named, and not waited out as an outage is."""

import threading
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from perfectplay.analysis.location import Location
from perfectplay.pipeline.store import shelf, writing


class Doorman(BaseHTTPRequestHandler):
    """Stands before the tests' S3, and answers the methods in `refused` with AWS's own errors."""

    protocol_version = "HTTP/1.1"

    def answer(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        while "Transfer-Encoding" in self.headers and not sent.endswith(b"\r\n0\r\n\r\n"):
            sent += self.rfile.readline()
        if self.command in self.server.refused:
            status, code = self.server.refused[self.command]
            body = f"<Error><Code>{code}</Code><Message>No.</Message></Error>".encode()
            headers = [("Content-Length", len(body))]
        else:
            with closing(HTTPConnection(self.server.s3, timeout=20)) as s3:
                s3.request(self.command, self.path, sent, dict(self.headers))
                reply = s3.getresponse()
                status, headers, body = reply.status, reply.getheaders(), reply.read()
            if reply.chunked:
                headers = [("Content-Length", len(body))]
        self.send_response_only(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = answer


@pytest.fixture
def door(s3, monkeypatch):
    monkeypatch.setattr(writing, "PATIENCE_SECONDS", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Doorman) as server:
        server.s3, server.refused = s3.endpoint.removeprefix("http://"), {}
        server.store = s3.new_store().replace(server.s3, f"127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.slow
def test_without_the_right_to_delete_a_store_goes_on_unmerged(user, s3, door, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_SMALL_FILES", 1)
    door.refused["DELETE"] = 403, "AccessDenied"
    for sides in (2, 3, 4):
        ended = user.toy(f"game.sides={sides}", f"store={door.store}")
        assert (ended.status, ended.err.count("not merged")) == (0, sides > 2), ended.err
    query = f"store={door.store}", "game.sides=2,3,4"
    assert " 0 shards computed" in user.toy(*query).err
    files = [file for file in s3.files(door.store) if "/shards/" in file and ".parquet" in file]
    assert len(files) == 3


@pytest.mark.parametrize(
    ("status", "code", "is_lasting"),
    [
        (403, "AccessDenied", True),
        (403, "InvalidAccessKeyId", True),
        (403, "SignatureDoesNotMatch", True),
        (400, "ExpiredToken", True),
        (409, "OperationAborted", False),
    ],
)
def test_a_refusal_is_told_from_a_passing_fault(door, status, code, is_lasting):
    door.refused["PUT"] = status, code
    with pytest.raises(OSError, match="AWS Error") as raised:
        writing.write_if_changed(Location.parse(door.store) / "file", b"")
    assert ("S3 refuses" in str(raised.value)) == is_lasting


def test_an_output_on_s3_is_checked_before_the_work(user, s3, door):
    output = "output=" + door.store.replace("?", "/copy.csv?")
    door.refused["PUT"] = 403, "AccessDenied"
    ended = user.toy(output)
    assert (ended.status, "ACCESS_DENIED" in ended.err, user.rolls()) == (2, True, [])
    door.refused.clear()
    assert user.toy(output).status == 0
    assert [file.rpartition("/")[2] for file in s3.files(door.store)] == ["copy.csv"]
