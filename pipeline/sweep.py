"""The life of a sweep: computed and stored first, then copied, drawn and tracked."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..analysis.location import Location
from ..analysis.sweeps import Sweep
from ..analysis.text.wording import counted
from ..tasks.contract import Refused
from . import tracking
from .config.settings import Cluster, Settings
from .execution.engine import Engine, Tally
from .execution.executors import open_executor
from .memory import rare_collections
from .pinned import importing_from
from .plan import Plan
from .progress import Display
from .results import Results
from .store import records
from .store.cache import Cache, StoredCache
from .store.writing import PROBE, check_writable, delete, patiently, write, write_if_changed

log = logging.getLogger(__name__)


def compute_sweep(plan: Plan, settings: Settings, words: Sequence[str]) -> Sweep:
    """Compute what the store lacks, and write the sweep's tables. `words` are its command."""
    _check_output(settings.output)
    tracking.check(settings)
    if settings.cluster.name == "remote":
        from .execution.remote import check_remote

        check_remote(settings.cluster)
    store = records.create_store(settings.store)
    sweep = records.begin_sweep(store, plan, words, settings.tracking.experiment)
    results = Results(partial(records.keep_file, store))
    with tracking.live(sweep, settings, results) as follow:
        with StoredCache(store, sweep.id) as cache:
            tally = execute(plan, cache, results, settings.cluster, follow)
        records.finish_sweep(sweep, results.table(plan), results.side_tables())
    log.info(
        "Sweep %s: %s; %s computed, %s reused",
        sweep.id,
        describe_points(plan),
        counted(tally.computed_shards, "shard"),
        f"{tally.stored_shards:,}",
    )
    patiently(store, lambda: sweep.table)
    return sweep


def execute(
    plan: Plan,
    cache: Cache,
    results: Results,
    cluster: Cluster,
    follow: Callable[[Tally], None] = lambda tally: None,
) -> Tally:
    engine = Engine(plan, cache, results)
    with (
        rare_collections(),
        importing_from(plan.own_sources),
        open_executor(cluster, plan.own_sources) as executor,
        Display(results) as display,
    ):
        for tally in engine.run(executor):
            display.update(tally)
            follow(tally)
    return engine.tally


def publish(sweep: Sweep, settings: Settings) -> None:
    """All that can be made again from the store: the copy of the table, figures and MLflow."""
    from ..analysis.figures import figure_files

    if settings.output:
        from ..analysis.export import export

        file, copy = Location.parse(settings.output), export(sweep, _suffix(settings.output))
        patiently(file, lambda: write(file, copy))
    for name, contents in figure_files(sweep).items():
        write_if_changed(sweep.folder / name, contents)
        if name.endswith(".png"):
            log.info("Figure: %s", sweep.folder / name)
    tracking.record(sweep, settings)


def describe_points(plan: Plan) -> str:
    """Such as `9 points (2 impossible, skipped: ...)`."""
    examples = {
        why: f" and skipped, such as {first}" for why, first in plan.skipped.reasons.items()
    }
    skipped = [
        f"{count:,} {why}{examples.get(why, '')}" for why, count in plan.skipped.counts.items()
    ]
    return counted(plan.size, "point") + (f" ({'; '.join(skipped)})" if skipped else "")


def check_output_format(output: str | None) -> None:
    if output is None:
        return
    from ..analysis.export import SUFFIXES

    if _suffix(output) not in SUFFIXES:
        raise Refused(f"output={output}: give a file name that ends in {', '.join(SUFFIXES)}")


def _suffix(output: str) -> str:
    return Path(Location.parse(output).name).suffix.lower()


def _check_output(output: str | None) -> None:
    check_output_format(output)
    if output is None:
        return
    file = Location.parse(output)
    try:
        if file.is_folder():
            raise IsADirectoryError("it is a folder")
        check_writable(file.parent)
    except OSError as error:
        raise Refused(
            f"output={output} cannot be written ({error.strerror or error}): give a file in a "
            "folder or bucket of yours"
        ) from error
    if not file.is_local:
        with suppress(PermissionError):
            delete(file.parent / PROBE)
