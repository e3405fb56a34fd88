"""The outputs of finished shards, by key. This is the pipeline's only cache."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol, Self

import pyarrow as pa

from ...analysis.location import Location
from .. import interrupts
from .shelf import SCHEMA, Shelf

SAVE_SECONDS = 2.0
REFRESH_SECONDS = 10.0
MOST_UNSAVED_BYTES = 128 * 2**20


class Cache(Protocol):
    def find(self, shelf: str, keys: Sequence[bytes]) -> dict[bytes, str]: ...

    def add(self, shelf: str, key: bytes, output: str, seconds: float) -> None: ...


class MemoryCache:
    """Starts empty and keeps nothing, for computing a sweep afresh."""

    def __init__(self) -> None:
        self._outputs: dict[bytes, str] = {}

    def find(self, shelf: str, keys: Sequence[bytes]) -> dict[bytes, str]:
        return {key: self._outputs[key] for key in keys if key in self._outputs}

    def add(self, shelf: str, key: bytes, output: str, seconds: float) -> None:
        self._outputs[key] = output


class StoredCache:
    """Inside a `with` block, a thread saves new outputs, however long the next shard takes."""

    def __init__(self, store: Location, sweep: str | None) -> None:
        """Without a sweep to credit, the cache is only read."""
        self._store, self._sweep = store, sweep
        self._shelves: dict[str, Shelf] = {}
        self._unsaved: defaultdict[str, dict[bytes, tuple[str, float]]] = defaultdict(dict)
        self._unsaved_bytes = 0
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._saver = threading.Thread(target=self._keep_saving, name="saver", daemon=True)
        self._failure: Exception | None = None

    def __enter__(self) -> Self:
        self._saver.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        if self._store.is_local:
            with interrupts.deferred():
                self._save()
        else:  # A second Ctrl-C may give up on a store that does not answer.
            self._save()

    def find(self, shelf: str, keys: Sequence[bytes]) -> dict[bytes, str]:
        with self._lock:
            unsaved = self._unsaved[shelf]
            found = self._shelf(shelf).find(keys)
            return found | {key: unsaved[key][0] for key in keys if key in unsaved}

    def add(self, shelf: str, key: bytes, output: str, seconds: float) -> None:
        with self._lock:
            self._unsaved[shelf][key] = output, seconds
            self._unsaved_bytes += len(output)
            if self._failure is not None or self._unsaved_bytes > MOST_UNSAVED_BYTES:
                self._save()  # What stopped the thread is raised here, if it still holds.

    def _shelf(self, name: str) -> Shelf:
        if name not in self._shelves:
            damaged = self._store / "damaged" / name if self._sweep else None
            self._shelves[name] = Shelf(self._store / "shards" / name, damaged)
        return self._shelves[name]

    def _save(self) -> None:
        with self._lock:
            for name, unsaved in self._unsaved.items():
                if unsaved:
                    outputs, seconds = zip(*unsaved.values(), strict=True)
                    columns = [list(unsaved), outputs, seconds, [self._sweep] * len(unsaved)]
                    self._shelf(name).add(pa.table(columns, schema=SCHEMA))
                    unsaved.clear()
                    self._shelf(name).compact()
            self._unsaved_bytes, self._failure = 0, None

    def _keep_saving(self) -> None:
        refreshed = time.monotonic()
        while not self._closing.wait(SAVE_SECONDS):
            try:
                self._save()
                if time.monotonic() - refreshed > REFRESH_SECONDS:
                    with self._lock:  # Overlapping sweeps share their work from here on.
                        for shelf in self._shelves.values():
                            shelf.refresh()
                    refreshed = time.monotonic()
            except Exception as error:
                self._failure = error
