"""Reading the sweeps of a store."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from .location import FORMAT_VERSION, Location, StoreError
from .rows import Rows

if TYPE_CHECKING:
    import pandas as pd

CHANCE_COLUMNS = ("win_chance", "basis", "low", "high", "fraction", "value_of", "against")
NAMES = ("label", "setup")
"""The columns that can stand for several parameters."""

log = logging.getLogger(__name__)


class _Config(msgspec.Struct):
    """What readers rely on in a config.yaml."""

    name: str
    grids: list[dict[str, Any]]


class _Provenance(msgspec.Struct):
    """What readers rely on in a provenance.json."""

    name: str
    started: datetime
    last_run: datetime
    command: str
    experiment: str | None
    points: int
    impossible: int
    commit: str | None
    code: str
    own_code: dict[str, str]
    machine: dict[str, str]
    packages: dict[str, str]


@dataclass(frozen=True)
class Sweep:
    """One sweep's folder. Its files are read when they are first needed."""

    folder: Location

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def name(self) -> str:
        return self.provenance["name"]

    @cached_property
    def config(self) -> dict[str, Any]:
        """All that is needed to compute the sweep again, and how to show it."""
        return self._record("config.yaml", partial(yaml.load, Loader=yaml.CSafeLoader), _Config)

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """When, how and with what code and packages the sweep was first run."""
        return self._record("provenance.json", json.loads, _Provenance)

    @property
    def finished(self) -> bool:
        return (self.folder / "table.parquet").exists()

    @cached_property
    def table(self) -> pa.Table:
        """A row per point: `point`, `label`, parameters, results, `details` and `error`."""
        if not self.finished:
            raise StoreError(f"sweep {self.id} is unfinished: run its command again to resume it")
        return self._with_current_addresses(self.side_table("table"))

    @property
    def parameters(self) -> list[str]:
        """The columns that say which point a row is, from `game`, `strategy` and `task` on."""
        return json.loads(self.table.schema.metadata[b"parameters"])

    @property
    def inputs(self) -> list[str]:
        """The parameters, after their `NAMES`."""
        names = dict.fromkeys([*NAMES, *self.parameters])
        return [name for name in names if name in self.rows.names]

    @cached_property
    def rows(self) -> Rows:
        return Rows(self.table)

    @property
    def failures(self) -> int:
        """How many points failed."""
        return len(self.table) - self.table["error"].null_count

    @property
    def file_columns(self) -> list[str]:
        """The columns that hold the address of a stored file, such as `certificate`."""
        return _file_columns(self.table)

    @property
    def side_tables(self) -> list[str]:
        files = (name for name in self.folder.names() if name.endswith(".parquet"))
        return [name.removesuffix(".parquet") for name in files if name != "table.parquet"]

    def side_table(self, name: str, columns: list[str] | None = None) -> pa.Table:
        """A table that tasks left beside their rows. Its `point` column joins it to them."""
        file = self.folder / f"{name}.parquet"
        if not file.exists():
            tables = ", ".join(self.side_tables) or "none"
            raise StoreError(f"sweep {self.id} has no table {name!r}; its side tables: {tables}")
        contents = file.read()
        try:
            return read_parquet(contents, columns)
        except (OSError, pa.ArrowException) as error:
            raise StoreError(f"{file} is damaged: run the sweep again to rewrite it") from error

    def _record(self, name: str, parse: Callable[[bytes], Any], shape: type) -> dict[str, Any]:
        try:
            msgspec.convert(record := parse((self.folder / name).read()), shape)
        except (FileNotFoundError, ValueError, yaml.YAMLError) as error:
            raise StoreError(
                f"{self.folder / name} is damaged: run the sweep again to rewrite it, or delete "
                "its folder"
            ) from error
        return record

    def _with_current_addresses(self, table: pa.Table) -> pa.Table:
        """A file is named by its checksum, so it is found again in a store that has moved."""
        root, in_store, _ = self.folder.path.rpartition("/sweeps/")
        files = replace(self.folder, path=f"{root}/files")
        for name in _file_columns(table) if in_store else []:
            stored = table[name].to_pylist()
            current = [each and str(files / checksum(each)) for each in stored]
            if current != stored:
                column = pa.array(current, pa.string())
                table = table.set_column(table.column_names.index(name), name, column)
        return table


def checksum(address: str) -> str:
    """Of a stored file, from its address."""
    return address.rpartition("/files/")[2].partition("?")[0]


def _file_columns(table: pa.Table) -> list[str]:
    return json.loads(table.schema.metadata.get(b"files", b"[]"))


def read_parquet(contents: bytes, columns: list[str] | None = None) -> pa.Table:
    # A thread of Arrow's that frees Python's bytes as the interpreter exits aborts the process.
    file = pq.ParquetFile(
        pa.BufferReader(contents), page_checksum_verification=True, pre_buffer=False
    )
    return file.read(columns, use_threads=False)


def open_store(store: str | Path) -> Location:
    """The root of an existing store, in a format that this release reads."""
    root = Location.parse(store)
    if not (root / "format.json").exists():
        raise StoreError(f"store={store}: no store is there; `perfectplay run` makes one")
    try:
        version = json.loads((root / "format.json").read())["version"]
    except (ValueError, LookupError, TypeError) as error:
        raise StoreError(f"store={store}: its format.json is not a store's") from error
    if version != FORMAT_VERSION:
        raise StoreError(
            f"store={store} has format {version}, and this release reads format {FORMAT_VERSION}: "
            "upgrade perfectplay"
        )
    return root


def list_sweeps(store: str | Path = "results") -> list[Sweep]:
    """The sweeps of a store, with the one that ran last at the end. Damaged ones are left out."""
    return _readable(_by_last_run(store), "config")


def _by_last_run(store: str | Path) -> list[Sweep]:
    folder = open_store(store) / "sweeps"
    names = (name for name in folder.names() if (folder / name / "provenance.json").exists())
    sweeps = _readable([Sweep(folder / name) for name in names], "provenance")
    return sorted(sweeps, key=lambda sweep: sweep.provenance["last_run"])


def _readable(sweeps: list[Sweep], record: str) -> list[Sweep]:
    readable = []
    for sweep in sweeps:
        try:
            getattr(sweep, record)
        except StoreError as damage:
            log.warning("sweep %s is left out, as %s", sweep.id, damage)
        else:
            readable.append(sweep)
    return readable


def open_sweep(store: str | Path = "results", sweep: str | None = None) -> Sweep:
    """The sweep with this id, or the newest with this name, or else the newest finished one."""
    folder = open_store(store) / "sweeps"
    if sweep in folder.names():
        return Sweep(folder / sweep)
    found = [each for each in _by_last_run(store) if sweep in (None, each.name)]
    if not found:
        wanted = "no sweep" if sweep is None else f"no sweep with the id or name {sweep!r}"
        raise StoreError(f"store={store} holds {wanted}; `perfectplay sweeps` lists them")
    return next((each for each in reversed(found) if each.finished), found[-1])


def concatenate(tables: Sequence[pa.Table]) -> pa.Table:
    """Stack tables and keep every column. One whose types cannot be merged becomes text."""
    types: dict[str, set[pa.DataType]] = {}
    for column in (column for table in tables for column in table.schema):
        types.setdefault(column.name, set()).add(column.type)
    mixed = {name: _common_type(found) for name, found in types.items() if len(found) > 1}
    return pa.concat_tables([_cast(each, mixed) for each in tables], promote_options="permissive")


def _common_type(types: set[pa.DataType]) -> pa.DataType:
    schemas = [pa.schema({"": each}) for each in types]
    try:
        return pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return pa.string()


def _cast(table: pa.Table, types: dict[str, pa.DataType]) -> pa.Table:
    for name in types.keys() & table.column_names:
        column = table[name]
        if types[name] == pa.string():
            column = pa.array([None if each is None else str(each) for each in column.to_pylist()])
        # Among floats, an integer past 2^53 is rounded as they are.
        column = column.cast(types[name], safe=False)
        table = table.set_column(table.column_names.index(name), name, column)
    return table


def load(
    store: str | Path = "results", sweep: str | None = None, table: str = "table"
) -> "pd.DataFrame":
    """One sweep, by id or name, or else every finished sweep of the store, as a data frame.

    The `sweep` column holds each row's sweep id. Lists are tuples, so they can be compared and
    grouped by. `table` may name a side table instead.
    """
    import pandas as pd

    tables = []
    for each in _by_last_run(store) if sweep is None else [open_sweep(store, sweep)]:
        if sweep or (each.finished and table in ("table", *each.side_tables)):
            rows = each.table if table == "table" else each.side_table(table)
            tables.append(rows.add_column(0, "sweep", pa.repeat(each.id, len(rows))))
    if not tables:
        return pd.DataFrame()
    # Counts with gaps would otherwise turn into floats.
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    rows = Rows(concatenate(tables))
    frame = rows.table.to_pandas(types_mapper=nullable.get)
    for name in (column.name for column in rows.table.schema if pa.types.is_list(column.type)):
        codes, values = rows.encoded(name)
        frame[name] = pd.Series(map(_as_tuple, values), dtype=object).to_numpy()[codes]
    return frame


def _as_tuple(value: Any) -> Any:
    return tuple(map(_as_tuple, value)) if isinstance(value, list) else value
