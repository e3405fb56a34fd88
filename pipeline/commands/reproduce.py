"""Recompute a run from its saved config alone, without the cache, and compare every number.

RUN is a sweep's id or name, an MLflow run id, or a saved config.yaml. Nothing is stored. The exit
status is 0 if all is identical, and 1 if not.
"""

import re
import tempfile
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

import yaml

from ...analysis.location import Location
from ...analysis.summary import summary
from ...analysis.sweeps import Sweep, list_sweeps, open_sweep
from ...analysis.text.wording import counted
from ..comparison import environment_changes, table_changes
from ..config.constructors import relocated
from ..config.files import is_yaml, read_text
from ..config.settings import Settings
from ..config.spec import Spec
from ..plan import make_plan
from ..results import Results
from ..store import records
from ..store.cache import MemoryCache
from ..sweep import execute
from .arguments import add_settings, settings_from

MOST_LINES = 20


def configure(parser: ArgumentParser) -> None:
    add_settings(parser, "RUN cluster=NAME")


def main(arguments: Namespace) -> int:
    (name,), settings = settings_from(arguments, least=1, most=1)
    with tempfile.TemporaryDirectory(prefix="perfectplay-") as scratch:
        spec, saved, points = _find(name, settings, Path(scratch))
        plan = make_plan(relocated(spec))
        saved = saved or _same_config(spec, settings)
        if points is not None:
            plan = plan.only(points)
        fresh_store = records.create_store(scratch)
        results = Results(partial(records.file_address, fresh_store))
        execute(plan, MemoryCache(), results, settings.cluster)
        fresh = records.begin_sweep(fresh_store, plan, arguments.typed, experiment=None)
        records.finish_sweep(fresh, results.table(plan), results.side_tables())
        if saved is None or not saved.finished:
            print(summary(fresh))
            print(f"\nThere is no saved table of this config in {settings.store} to compare with.")
            return 1 if fresh.failures else 0
        return _compare(saved, fresh, points, plan.defaulted)


def _find(
    name: str, settings: Settings, scratch: Path
) -> tuple[Spec, Sweep | None, list[int] | None]:
    points = None
    folder = name.replace("/config.yaml", "")
    if is_yaml(name) and "://" not in name:
        file = Path(name).expanduser()
        spec = Spec.from_yaml(read_text(file).encode(), name)
        beside = Sweep(Location.parse(file.parent))
        return spec, beside if file.name == "config.yaml" and beside.finished else None, None
    if re.fullmatch(r"[0-9a-f]{32}", name):
        from ..tracking.lookup import find_run

        saved, points = find_run(name, settings, scratch)
    elif "/" in name and (Location.parse(folder) / "config.yaml").exists():
        saved = Sweep(Location.parse(folder))
    else:
        saved = open_sweep(settings.store, name)
    config = saved.folder / "config.yaml"
    return Spec.from_yaml(config.read(), str(config)), saved, points


def _same_config(spec: Spec, settings: Settings) -> Sweep | None:
    if not (Location.parse(settings.store) / "format.json").exists():
        return None
    config = yaml.safe_load(spec.to_yaml())
    sweeps = (each for each in reversed(list_sweeps(settings.store)) if each.name == spec.name)
    return next((each for each in sweeps if each.finished and each.config == config), None)


def _compare(saved: Sweep, fresh: Sweep, points: list[int] | None, defaulted: set[str]) -> int:
    compared, changes = table_changes(saved, fresh, points, defaulted)
    scope = f"{counted(compared, 'value')} in {counted(len(fresh.table), 'point')} of {saved.id}"
    if not changes:
        print(f"Identical: all {scope}.")
        return 0
    print(f"Different: {len(changes):,} of the {scope}.")
    for change in changes[:MOST_LINES]:
        print(f"  {change}")
    if changes[MOST_LINES:]:
        print(f"  and {len(changes) - MOST_LINES:,} more")
    differences = environment_changes(saved, fresh)
    print("The environment differs:" if differences else "The recorded environment is the same.")
    for difference in differences:
        print(f"  {difference}")
    return 1
