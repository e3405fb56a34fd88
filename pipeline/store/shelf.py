"""The folder of one kind of shard: immutable Parquet files, each named by its checksum."""

import logging
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ...analysis.location import Location
from ...analysis.sweeps import read_parquet
from .writing import PROBE, delete, parquet, patiently, write, write_if_changed

SCHEMA = pa.schema(
    {
        "key": pa.binary(16),
        "output": pa.large_string(),
        "seconds": pa.float64(),
        "sweep": pa.string(),
    }
)
FILE_BYTES = 32 * 2**20
"""Files are cut at about this size, uncompressed. One under a quarter of it is merged in time."""
MOST_SMALL_FILES = 8

log = logging.getLogger(__name__)


class Conflict(Exception):
    """Stands for a shard that has two different outputs, of which neither can be trusted."""


@dataclass(frozen=True)
class _Index:
    """Where the keys of one file are. Outputs stay on disk until they are asked for."""

    sorted_keys: NDArray[np.bytes_]
    rows: NDArray[np.intp]
    is_small: bool

    @classmethod
    def of(cls, file: pq.ParquetFile) -> Self:
        keys = _as_numpy(file.read(["key"], use_threads=False)["key"])
        rows = np.argsort(keys)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        return cls(keys[rows], rows, sum(each.total_byte_size for each in groups) < FILE_BYTES / 4)


class Shelf:
    """Other processes may add, merge and delete files at any moment, and so may another thread."""

    def __init__(self, folder: Location, damaged: Location | None) -> None:
        """Damaged files are moved to `damaged`, or only passed over if that is None."""
        self._folder, self._damaged = folder, damaged
        self._indexes: dict[str, _Index] = {}
        self._passed_over: set[str] = set()
        self._may_delete: bool | None = None
        self._read = lru_cache(maxsize=6)(self._read_checked)
        self.refresh()

    def refresh(self) -> None:
        """Take in what others have written."""
        while True:
            known = set(self._indexes)
            listed = patiently(self._folder, self._folder.names)
            names = {name for name in listed if name.endswith(".parquet")} - self._passed_over
            try:
                for name in sorted(names - known):
                    self._indexes[name] = self._index(name)
            except FileNotFoundError:  # Merged since the listing, or damaged: list again.
                continue
            for name in known - names:
                self._indexes.pop(name, None)
            return

    def find(self, keys: Sequence[bytes]) -> dict[bytes, str | Conflict]:
        while True:
            try:
                return self._find(keys)
            except FileNotFoundError:
                self.refresh()

    def add(self, table: pa.Table) -> None:
        for piece in _pieces(table):
            # The random id keeps a merged file from taking the name of one that it replaces.
            piece = piece.replace_schema_metadata({"id": uuid.uuid4().hex})
            contents = parquet(piece, use_dictionary=["sweep"], write_statistics=False)
            file = self._folder / _name(contents)
            patiently(file, lambda file=file, contents=contents: write(file, contents))
            self._indexes[file.name] = _Index.of(pq.ParquetFile(pa.BufferReader(contents)))

    def compact(self) -> None:
        """Write the merged file first, and then delete exactly its inputs."""
        small = [name for name, index in self._indexes.copy().items() if index.is_small]
        if len(small) <= MOST_SMALL_FILES:
            return
        if self._may_delete is None:  # Found out first, or each sweep would leave one more copy.
            write_if_changed(self._folder / PROBE, b"")
            self._may_delete = True
            self._delete(PROBE)
        if not self._may_delete:
            return
        try:
            merged = pa.concat_tables(map(self._read_checked, small))
        except FileNotFoundError:  # Another process is merging them.
            return
        self.add(_without_repeats(merged))
        for name in small:
            self._delete(name)

    def _find(self, keys: Sequence[bytes]) -> dict[bytes, str | Conflict]:
        wanted = np.frombuffer(b"".join(keys), "S16")
        found: dict[bytes, str | Conflict] = {}
        for name, index in sorted(self._indexes.copy().items()):
            first = np.searchsorted(index.sorted_keys, wanted, "left")
            end = np.searchsorted(index.sorted_keys, wanted, "right")
            while len(hits := np.flatnonzero(first < end)):
                outputs = self._read(name)["output"].take(index.rows[first[hits]]).to_pylist()
                for hit, output in zip(hits.tolist(), outputs, strict=True):
                    if found.setdefault(keys[hit], output) != output:
                        found[keys[hit]] = Conflict(
                            f"{self._folder} holds different outputs for shard {keys[hit].hex()}, "
                            "so its `run` is not pure, or changed without a new version: mend "
                            "that, or delete the folder to compute its shards again"
                        )
                first += 1
        return found

    def _index(self, name: str) -> _Index:
        file = self._folder / name
        try:
            with file.filesystem.open_input_file(file.path) as stream:
                return _Index.of(pq.ParquetFile(stream, page_checksum_verification=True))
        except (OSError, pa.ArrowException, KeyError):  # Damage or an outage: the checksum tells.
            return _Index.of(pq.ParquetFile(pa.BufferReader(self._checked_bytes(name))))

    def _read_checked(self, name: str) -> pa.Table:
        return read_parquet(self._checked_bytes(name)).replace_schema_metadata()

    def _checked_bytes(self, name: str) -> bytes:
        """A damaged file is set aside, and is then as good as missing."""
        file = self._folder / name
        try:
            contents = patiently(file, file.read)
        except FileNotFoundError:  # No name is used twice, so a stale listing cannot bring it back.
            self._passed_over.add(name)
            raise
        if _name(contents) == name:
            return contents
        self._passed_over.add(name)
        if self._damaged is None:
            log.warning("%s is damaged, and its shards will be computed again", file)
        else:
            aside = self._damaged / f"{name}.damaged"
            patiently(aside, lambda: write(aside, contents))
            self._delete(name)
            log.warning("%s is damaged: it is set aside as %s, and computed again", file, aside)
        raise FileNotFoundError(str(file))

    def _delete(self, name: str) -> None:
        """Without the right to, a store only keeps more files than it needs."""
        self._indexes.pop(name, None)
        try:
            delete(self._folder / name)
        except PermissionError as refusal:
            if self._may_delete is not False:
                log.warning("The files of %s are not merged or deleted. %s", self._folder, refusal)
            self._may_delete = False


def _name(contents: bytes) -> str:
    return f"{sha256(contents).hexdigest()[:32]}.parquet"


def _as_numpy(keys: pa.ChunkedArray) -> NDArray[np.bytes_]:
    array = keys.combine_chunks()
    return np.frombuffer(array.buffers()[1], "S16", len(array), 16 * array.offset)


def _pieces(table: pa.Table) -> Iterator[pa.Table]:
    if table.nbytes <= FILE_BYTES or len(table) == 1:
        yield table
    else:
        yield from _pieces(table.slice(0, len(table) // 2))
        yield from _pieces(table.slice(len(table) // 2))


def _without_repeats(table: pa.Table) -> pa.Table:
    """Conflicting outputs are both kept, so that readers go on reporting them."""
    if len(np.unique(_as_numpy(table["key"]))) == len(table):
        return table
    pairs = zip(table["key"].to_pylist(), table["output"].to_pylist(), strict=True)
    return table.take(sorted({pair: row for row, pair in enumerate(pairs)}.values()))
