"""Making a store, and writing a sweep's folder in it."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256

import pyarrow as pa

from ...analysis.location import FORMAT_VERSION, Location, StoreError
from ...analysis.sweeps import Sweep, open_store
from ...tasks.contract import digest
from .. import provenance
from ..plan import Plan
from ..redaction import redact_command
from .writing import check_writable, parquet, patiently, write, write_if_changed


def create_store(address: str) -> Location:
    """Open a store, or make one, and be sure that it can be written."""
    root = Location.parse(address)
    try:
        if not (root / "format.json").exists():
            write(root / "format.json", json.dumps({"version": FORMAT_VERSION}).encode())
        else:
            check_writable(root)
        return open_store(address)
    except OSError as error:
        raise StoreError(
            f"store={address} cannot be written ({error.strerror or error}): "
            "give a folder that you can write to, or a bucket that exists and its AWS credentials"
        ) from error


def sweep_id(plan: Plan) -> str:
    """The same config on the same code is the same sweep, in any store."""
    slug = re.sub(r"[^A-Za-z0-9_]+", "-", plan.spec.name)[:48].strip("-") or "sweep"
    contents = plan.spec.to_yaml(), provenance.code_digest(), plan.own_sources
    return f"{slug}-{digest(contents).hex()[:10]}"


def begin_sweep(store: Location, plan: Plan, words: Sequence[str], experiment: str | None) -> Sweep:
    """Record what is about to run. A finished sweep keeps the provenance of its first run."""
    folder = store / "sweeps" / sweep_id(plan)
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    record = None
    with suppress(FileNotFoundError, ValueError):
        if patiently(folder, lambda: Sweep(folder).finished):
            record = patiently(folder, lambda: Sweep(folder).provenance)
    record = record or {
        "name": plan.spec.name,
        "started": now,
        "command": shlex.join(["perfectplay", *redact_command(words)]),
        "experiment": experiment,
        "points": plan.size,
        "impossible": plan.skipped.counts["impossible"],
        "refused": plan.skipped.counts["refused"],
        **provenance.environment(plan.own_sources),
    }
    write_if_changed(folder / "config.yaml", plan.spec.to_yaml().encode())
    write_if_changed(
        folder / "provenance.json", json.dumps(record | {"last_run": now}, indent=2).encode()
    )
    return Sweep(folder)


def finish_sweep(sweep: Sweep, table: pa.Table, side_tables: Mapping[str, pa.Table]) -> None:
    """The main table goes last: a sweep is finished exactly when it has one."""
    for name, contents in {**side_tables, "table": table}.items():
        write_if_changed(sweep.folder / f"{name}.parquet", parquet(contents))


def file_address(store: Location, contents: bytes) -> Location:
    return store / "files" / sha256(contents).hexdigest()


def keep_file(store: Location, contents: bytes) -> Location:
    write_if_changed(file := file_address(store, contents), contents)
    return file
