"""The outputs of finished shards, by key. This is the pipeline's only cache."""

import threading
import time
from collections.abc import Mapping, Sequence
from typing import Protocol, Self

import pyarrow as pa

from ...analysis.location import Location
from .. import interrupts
from .shelf import SCHEMA, Conflict, Shelf

SAVE_SECONDS = 2.0
REFRESH_SECONDS = 10.0
MOST_UNSAVED_BYTES = 128 * 2**20
MOST_HELD_BYTES = 512 * 2**20
ENTRY_BYTES = 200
"""About what Python needs for an unsaved output, beyond its text."""


class Cache(Protocol):
    def find(self, shelf: str, keys: Sequence[bytes]) -> Mapping[bytes, str | Conflict]: ...

    def add(self, shelf: str, key: bytes, output: str, seconds: float) -> None: ...


class MemoryCache:
    """Starts empty and stores nothing, for computing a sweep afresh. When full, it starts anew."""

    def __init__(self) -> None:
        self._outputs: dict[bytes, str] = {}
        self._bytes = 0

    def find(self, shelf: str, keys: Sequence[bytes]) -> Mapping[bytes, str | Conflict]:
        return {key: self._outputs[key] for key in keys if key in self._outputs}

    def add(self, shelf: str, key: bytes, output: str, seconds: float) -> None:
        if self._bytes > MOST_HELD_BYTES:
            self._outputs, self._bytes = {}, 0
        self._outputs[key] = output
        self._bytes += len(output) + ENTRY_BYTES


class StoredCache:
    """Inside a `with` block, a thread saves new outputs, however long the next shard takes.

    The sweep waits for a slow or absent store only once `MOST_UNSAVED_BYTES` have piled up.
    """

    def __init__(self, store: Location, sweep: str | None) -> None:
        """Without a sweep to credit, the cache is only read."""
        self._store, self._sweep = store, sweep
        self._shelves: dict[str, Shelf] = {}
        self._unsaved: dict[str, dict[bytes, tuple[str, float]]] = {}
        self._added_bytes = self._saved_bytes = 0
        self._saving = threading.Lock()
        self._closing = threading.Event()
        self._saver = threading.Thread(target=self._keep_saving, name="saver", daemon=True)
        self._has_failed = False

    def __enter__(self) -> Self:
        self._saver.start()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._closing.set()
        if self._has_failed and isinstance(error, OSError):
            return  # The store has just had its second try.
        if self._store.is_local:
            with interrupts.deferred():
                self._save()
        else:  # A second Ctrl-C may give up on a store that does not answer.
            self._save()

    def find(self, shelf: str, keys: Sequence[bytes]) -> Mapping[bytes, str | Conflict]:
        # An output reaches the shelf before it leaves the unsaved, so in this order none is missed.
        unsaved = self._unsaved.get(shelf, {})
        found = {key: entry[0] for key in keys if (entry := unsaved.get(key))} if unsaved else {}
        return self._shelf(shelf).find(keys) | found

    def add(self, shelf: str, key: bytes, output: str, seconds: float) -> None:
        self._shelf(shelf)
        self._unsaved[shelf][key] = output, seconds
        self._added_bytes += len(output) + ENTRY_BYTES
        if self._has_failed or self._added_bytes - self._saved_bytes > MOST_UNSAVED_BYTES:
            self._save()  # What stopped the thread is raised here, if it still holds.

    def _shelf(self, name: str) -> Shelf:
        if name not in self._shelves:
            damaged = self._store / "damaged" / name if self._sweep else None
            self._unsaved[name] = {}
            self._shelves[name] = Shelf(self._store / "shards" / name, damaged)
        return self._shelves[name]

    def _save(self) -> None:
        with self._saving:
            added_bytes = self._added_bytes
            for name, shelf in self._shelves.copy().items():
                if batch := self._unsaved[name].copy():
                    outputs, seconds = zip(*batch.values(), strict=True)
                    columns = [list(batch), outputs, seconds, [self._sweep] * len(batch)]
                    shelf.add(pa.table(columns, schema=SCHEMA))
                    for key in batch:
                        del self._unsaved[name][key]
                    shelf.compact()
            self._saved_bytes, self._has_failed = added_bytes, False

    def _keep_saving(self) -> None:
        refreshed = time.monotonic()
        while not self._closing.wait(SAVE_SECONDS):
            try:
                self._save()
                if time.monotonic() - refreshed > REFRESH_SECONDS:
                    with self._saving:  # Overlapping sweeps share their work from here on.
                        for shelf in self._shelves.copy().values():
                            shelf.refresh()
                    refreshed = time.monotonic()
            except Exception:
                self._has_failed = True
