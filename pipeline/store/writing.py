"""Writes that either happen whole or not at all, and that outlast an outage of S3."""

import logging
import os
import re
import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from ...analysis.location import Location
from .. import interrupts

PATIENCE_SECONDS = 600
PROBE = ".writable"

_REFUSAL = re.compile(
    r"AWS Error (ACCESS_DENIED|INVALID_|SIGNATURE_|NO_SUCH_BUCKET|MISSING_AUTH|REQUEST_TIME_TOO)"
    r"|HTTP status 4(?!08|09|29)"
)
"""Arrow gives S3's answer only as text. A timeout, a clash of writers or throttling will pass."""

log = logging.getLogger(__name__)
Value = TypeVar("Value")


def write(file: Location, contents: bytes) -> None:
    if file.is_local:
        _write_and_rename(Path(file.path), contents)
        return
    # An object appears when its stream is closed, which an interrupt would do too early.
    with (
        interrupts.deferred(),
        file.filesystem.open_output_stream(file.path, compression=None) as stream,
    ):
        stream.write(contents)


def _write_and_rename(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    hidden = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with hidden.open("wb") as stream:
            stream.write(contents)
            stream.flush()
            os.fsync(stream.fileno())
        hidden.replace(path)
    except OSError as error:
        error.filename = str(path)  # A full disk does not say which it is.
        raise
    finally:
        hidden.unlink(missing_ok=True)
    # The rename must be on disk before a compaction deletes the files that this one replaces.
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def write_if_changed(file: Location, contents: bytes) -> bool:
    def attempt() -> bool:
        if changed := not (file.exists() and file.read() == contents):
            write(file, contents)
        return changed

    return patiently(file, attempt)


def delete(file: Location) -> None:
    with suppress(FileNotFoundError):
        patiently(file, lambda: file.filesystem.delete_file(file.path))


def check_writable(folder: Location) -> None:
    """Raise `OSError` unless a file can be made in this folder, which need not exist yet."""
    if folder.is_local:
        path = Path(folder.path)
        nearest = next(each for each in (path, *path.parents) if each.exists())
        tempfile.TemporaryFile(dir=nearest, prefix=".").close()
    else:  # Only after this is a write that fails taken for an outage, and waited out.
        write(folder / PROBE, b"")


def patiently(place: Location, action: Callable[[], Value]) -> Value:
    """Retry while a remote store is down. A refusal is final, as is a local error."""
    deadline, pause = time.monotonic() + PATIENCE_SECONDS, 1
    while True:
        try:
            return action()
        except OSError as error:
            if place.is_local or isinstance(error, FileNotFoundError | PermissionError):
                raise
            if _REFUSAL.search(str(error)):
                raise PermissionError(
                    f"S3 refuses, so check that the keys are valid and have the right: {error}"
                ) from error
            if time.monotonic() > deadline:
                raise
            log.warning("The store does not answer, and is tried again in %d s: %s", pause, error)
            time.sleep(pause)
            pause = min(2 * pause, 15)


def parquet(table: pa.Table, **options: Any) -> bytes:
    """In memory, because an interrupted `ParquetWriter` leaves a valid but short file."""
    buffer = pa.BufferOutputStream()
    pq.write_table(table, buffer, compression="zstd", write_page_checksum=True, **options)
    return buffer.getvalue().to_pybytes()
