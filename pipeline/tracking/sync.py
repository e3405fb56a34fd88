"""Making MLflow show a finished sweep exactly once, whatever it held before."""

import colorsys
import logging
import tempfile
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import get_args

from ...analysis.location import Location
from ...analysis.summary import summary
from ...analysis.sweeps import Sweep
from ...analysis.text.wording import counted
from ...tasks.contract import digest
from .. import interrupts
from ..config.settings import Settings
from ..progress import LINE_SECONDS
from ..redaction import redact
from . import columns, saved_view, sweep_run, views
from .client import Tracker, is_deleted
from .description import Pages
from .library import Metric, Param, Run, RunTag
from .views import Mode, RunView

_NOTE = "mlflow.note.content"
_OUR_NOTE = "mlflow.perfectplay.note"
"""A digest of the description as we wrote it. The UI hides the tags that start like MLflow's."""
_OWN_TAGS = ("sweep", "kind", "fingerprint", "step")

log = logging.getLogger(__name__)


def sync(tracker: Tracker, sweep: Sweep, settings: Settings, *, restore: bool) -> str:
    """Log what is missing, drop what is stale or doubled, and say what was done.

    Only with `restore` does anything come out of the bin, or a logged sweep change.
    """
    with tracker.alone(sweep.id):
        home = sweep_run.home(tracker, sweep, settings.tracking)
        experiment = home.experiment_id
        if home.lifecycle_stage == "deleted":
            if not restore:
                return "its experiment is deleted, and `perfectplay sync` brings it back"
            tracker.revive(experiment)
        sweep_run.close_orphans(tracker, experiment)
        if not restore and (state := _state_of_logged(tracker, experiment, sweep)):
            return state
        with sweep_run.opened(tracker, experiment, sweep) as run:
            store = Location.parse(settings.store)
            options = [f"store={store}"]
            if settings.tracking.uri:
                options.append(f"tracking.uri={redact(settings.tracking.uri).replace('***@', '')}")
            pages = Pages(sweep, store, experiment, run.info.run_id, options)
            added = _Logger(tracker, sweep, run, pages, restore).log(settings.tracking.runs)
    where = "`perfectplay ui` shows them"
    if tracker.target.server:
        where = tracker.target.server + saved_view.link(experiment)
    return f"{counted(added, 'new run')}; {where}"


def _state_of_logged(tracker: Tracker, experiment: str, sweep: Sweep) -> str | None:
    for run in sweep_run.find(tracker, experiment, sweep)[:1]:
        if is_deleted(run):
            return "it is deleted, and `perfectplay sync` brings it back"
        if run.data.tags.get("fingerprint") in [_fingerprint(sweep, it) for it in get_args(Mode)]:
            if _OUR_NOTE not in run.data.tags:
                return "0.1.0 logged it, and `perfectplay sync` redraws and describes its runs"
            return "0 new runs"
    return None


def _fingerprint(sweep: Sweep, mode: Mode) -> str:
    return digest(mode, sweep.table["error"].to_pylist()).hex()


@dataclass(frozen=True)
class _Logger:
    tracker: Tracker
    sweep: Sweep
    run: Run
    """The sweep's own."""
    pages: Pages
    restore: bool

    def log(self, asked: Mode | str) -> int:
        """Returns how many runs were made or taken out of the bin."""
        client, sweep, run = self.tracker.client, self.sweep, self.run
        query = f"tags.sweep = '{sweep.id}' and tags.kind != 'sweep'"
        logged = self.tracker.runs([run.info.experiment_id], query)
        mode = _mode(sweep, asked, logged)
        if len(sweep.table) > views.MOST_POINT_RUNS and not logged:
            log.info("MLflow: logging %s", counted(len(sweep.table), "point"))
        told = self._choose_columns(mode)
        added = self._log_views(list(views.run_views(sweep, mode)), logged, told)
        tags, fingerprint = run.data.tags, _fingerprint(sweep, mode)
        if tags.get("fingerprint") != fingerprint or _OUR_NOTE not in tags:
            self._log_files()
            counts = {
                "points": len(sweep.table),
                "points_failed": sweep.failures,
                "points_impossible": sweep.provenance["impossible"],
            }
            # A sweep that is run again after a failure logs its new counts at a later step.
            step = len(sweep.table) - sweep.failures
            metrics = [(name, count, step) for name, count in counts.items()]
            note = self.pages.of_sweep()
            new_tags = {"fingerprint": fingerprint, _OUR_NOTE: digest(note).hex()}
            self._fill(run, new_tags | _describe(tags, note), metrics, columns.shared(sweep))
        status = "FAILED" if sweep.failures else "FINISHED"
        client.set_terminated(run.info.run_id, status, run.info.end_time)
        return added

    def _choose_columns(self, mode: Mode) -> list[str]:
        """Save those of the experiment's table, and return those that name this sweep's runs."""
        experiment = self.tracker.client.get_experiment(self.run.info.experiment_id)
        runs = self.tracker.runs([experiment.experiment_id], "tags.kind = 'sweep'")
        runs = sorted(
            (run for run in runs if run.data.params), key=lambda it: it.info.end_time or 0
        )
        earlier = takewhile(lambda run: run.data.tags.get("sweep") != self.sweep.id, runs)
        told = columns.telling(self.sweep, [run.data.params for run in earlier])
        sweeps = [columns.shared(self.sweep), *(run.data.params for run in runs)]
        before = saved_view.read(experiment).get("selectedColumns", [])
        shown = columns.shown(self.sweep, told, before, sweeps)
        saved_view.write(self.tracker, experiment, shown, curves=mode == "series")
        return told

    def _log_views(self, wanted: list[RunView], logged: list[Run], told: list[str]) -> int:
        client = self.tracker.client
        # Of doubles, the best comes last.
        logged = sorted(
            logged, key=lambda it: (not is_deleted(it), _is_whole(it), len(it.data.tags))
        )
        best = {run.data.tags.get("fingerprint"): run for run in logged}
        kept = {best[it.fingerprint].info.run_id for it in wanted if it.fingerprint in best}
        stale = [run for run in logged if run.info.run_id not in kept and not is_deleted(run)]
        legacies: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for run in stale:
            legacies[run.data.tags["kind"], run.data.tags["point"]] |= self._users_tags(run)

        added = done = 0
        last_line = time.monotonic()
        for number, view in enumerate(wanted):
            run, done = best.get(view.fingerprint), done + len(view.points)
            if run and is_deleted(run) and not self.restore:
                continue
            legacy = (
                legacies[view.kind, str(view.points[0])] or legacies[view.kind, str(view.origin)]
            )
            added += not run or is_deleted(run)
            with interrupts.deferred():  # Ctrl-C leaves no run marked as running.
                self._log_view(view, run or self._create(view, number, told), legacy)
            interrupts.check()
            if time.monotonic() - last_line > LINE_SECONDS:
                log.info("MLflow: %s of %s", f"{done:,}", counted(len(self.sweep.table), "point"))
                sweep_run.beat(self.tracker, self.run)
                last_line = time.monotonic()
        for run in stale:
            client.delete_run(run.info.run_id)
        return added

    def _create(self, view: RunView, number: int, told: list[str]) -> Run:
        tags = view.tags(self.sweep.parameters) | sweep_run.tags(self.sweep, view.kind)
        tags["fingerprint"] = view.fingerprint
        if view.kind == "series":  # The UI's own tag: no call sets a run's colour.
            tags["mlflow.runColor"] = _colour(self.sweep, view.series)
        moment = sweep_run.started(self.sweep) - number  # The UI lists the newest run first.
        name = view.name(told) or self.sweep.name[:200]
        return self.tracker.client.create_run(self.run.info.experiment_id, moment, tags, name)

    def _log_view(self, view: RunView, run: Run, legacy: Mapping[str, str]) -> None:
        client, run_id, tags = self.tracker.client, run.info.run_id, run.data.tags
        if is_deleted(run):
            client.restore_run(run_id)
        own = self._users_tags(run)
        new_tags = _describe(tags, self.pages.of_run(view, run_id))
        new_tags |= {name: value for name, value in legacy.items() if name not in own}
        if not _is_whole(run):
            self._fill(run, new_tags, view.metrics(), view.params(self.sweep.parameters))
            status = "FAILED" if view.error else "FINISHED"
            client.set_terminated(run_id, status, run.info.start_time)
        elif new_tags:
            self._fill(run, new_tags, [], {})

    def _fill(
        self,
        run: Run,
        tags: Mapping[str, str],
        metrics: Sequence[views.Metric],
        params: Mapping[str, str],
    ) -> None:
        timestamp = sweep_run.started(self.sweep)  # So a call that is repeated doubles no metric.
        self.tracker.client.log_batch(
            run.info.run_id,
            [Metric(name, value, timestamp, step) for name, value, step in metrics],
            [Param(name, value) for name, value in params.items() if name not in run.data.params],
            [RunTag(name, value) for name, value in tags.items()],
        )

    def _users_tags(self, run: Run) -> dict[str, str]:
        """With the description, if the user has written or edited it."""
        tags = run.data.tags
        return {
            name: value
            for name, value in tags.items()
            if (name == _NOTE and not _is_our_note(tags))
            or not (name.startswith("mlflow.") or name in self._own_tags)
        }

    @cached_property
    def _own_tags(self) -> set[str]:
        return {*_OWN_TAGS, *map(columns.key, self.sweep.table.column_names)}

    def _log_files(self) -> None:
        sweep = self.sweep
        side_tables = [f"{name}.parquet" for name in sweep.side_tables]
        files = {
            name: sweep.folder / name for name in sweep.folder.names() if name not in side_tables
        }
        with tempfile.TemporaryDirectory(prefix="perfectplay-") as folder:
            for name, file in (files | self.pages.attachments).items():
                Path(folder, name).parent.mkdir(exist_ok=True)
                Path(folder, name).write_bytes(file.read())
            Path(folder, "table.txt").write_text(summary(sweep), encoding="utf-8")
            self.tracker.client.log_artifacts(self.run.info.run_id, folder)


def _mode(sweep: Sweep, asked: Mode | str, logged: list[Run]) -> Mode:
    """`auto` keeps a sweep in the form that it was logged in."""
    present = [run for run in logged if not is_deleted(run)] or logged
    kinds = {run.data.tags["kind"] for run in present} if asked == "auto" else {asked}
    if kinds == {"series"} or (kinds != {"point"} and len(sweep.table) > views.MOST_POINT_RUNS):
        return "series"
    return "point"


def _is_whole(run: Run) -> bool:
    return run.info.status in ("FINISHED", "FAILED")


def _is_our_note(tags: Mapping[str, str]) -> bool:
    return tags.get(_OUR_NOTE) == (digest(tags[_NOTE]).hex() if _NOTE in tags else None)


def _describe(tags: Mapping[str, str], note: str) -> dict[str, str]:
    """The tags that give a run this description, unless it has that or the user's own."""
    if tags.get(_NOTE) == note or not _is_our_note(tags):
        return {}
    return {_NOTE: note, _OUR_NOTE: digest(note).hex()}


def _colour(sweep: Sweep, series: int) -> str:
    """The pieces of a series share one. Steps of the golden ratio keep neighbours far apart."""
    hue = (digest(sweep.id)[0] / 256 + 0.618 * series) % 1
    return "#" + bytes(int(255 * each) for each in colorsys.hls_to_rgb(hue, 0.42, 0.7)).hex()
