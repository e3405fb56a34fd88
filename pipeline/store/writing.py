"""Writes that either happen whole or not at all, and that outlast an outage of S3."""

import logging
import os
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from ...analysis.location import Location
from .. import interrupts

PATIENCE_SECONDS = 600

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


def patiently(place: Location, action: Callable[[], Value]) -> Value:
    """Retry while a remote store is down. A local error, such as a full disk, is final."""
    deadline, pause = time.monotonic() + PATIENCE_SECONDS, 1
    while True:
        try:
            return action()
        except OSError as error:
            if (
                place.is_local
                or isinstance(error, FileNotFoundError)
                or time.monotonic() > deadline
            ):
                raise
            log.warning("The store does not answer, and is tried again in %d s: %s", pause, error)
            time.sleep(pause)
            pause = min(2 * pause, 15)


def parquet(table: pa.Table, **options: Any) -> bytes:
    """In memory, because an interrupted `ParquetWriter` leaves a valid but short file."""
    buffer = pa.BufferOutputStream()
    pq.write_table(table, buffer, compression="zstd", write_page_checksum=True, **options)
    return buffer.getvalue().to_pybytes()
