"""Connecting to MLflow, and finding its experiments and runs."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import sqlalchemy

from .. import interrupts
from . import database
from .address import Target
from .library import Experiment, MlflowClient, MlflowException, Run, ViewType

_EXPERIMENT_TAGS = {"mlflow.experimentKind": "custom_model_development"}
"""The UI's own tag, and the only way to keep an experiment from opening on a page about traces."""


@dataclass(frozen=True)
class Tracker:
    target: Target

    @cached_property
    def client(self) -> MlflowClient:
        if self.target.database is not None:
            database.prepare(self.target.database, str(self.target.artifacts))
        elif not self.target.uri.startswith(("http", "databricks", "sqlite")):
            # MLflow would try for two minutes, even if the driver or the password is missing.
            sqlalchemy.create_engine(self.target.uri, poolclass=sqlalchemy.NullPool).connect()
        return MlflowClient(self.target.uri)

    def alone(self, name: str) -> AbstractContextManager[object]:
        """Keep other processes from doing the same work in an embedded database."""
        return database.lock(self.target.database, name) if self.target.database else nullcontext()

    def experiment(self, name: str) -> Experiment:
        """It is made if need be, and may be in the bin."""
        if (found := self.client.get_experiment_by_name(name)) is None:
            try:
                made = self.client.create_experiment(name, self.target.artifacts, _EXPERIMENT_TAGS)
                return self.client.get_experiment(made)
            except MlflowException:  # Another driver may have been quicker.
                if (found := self.client.get_experiment_by_name(name)) is None:
                    raise
        return found

    def revive(self, experiment: str) -> None:
        """Take an experiment out of the bin without its runs, which MLflow would bring along."""
        with self.alone("experiments"), interrupts.deferred():
            if self.client.get_experiment(experiment).lifecycle_stage == "deleted":
                self.client.restore_experiment(experiment)
                for run in self.runs([experiment], ""):
                    self.client.delete_run(run.info.run_id)

    def experiments(self) -> list[Experiment]:
        """With those in the bin."""
        return _all_pages(partial(self.client.search_experiments, ViewType.ALL))

    def runs(self, experiments: Sequence[str], query: str) -> list[Run]:
        """Oldest first, with those in the bin. No user's text belongs in the query."""
        search = partial(self.client.search_runs, list(experiments), query, ViewType.ALL)
        return _all_pages(partial(search, order_by=["start_time"]))


def is_deleted(run: Run) -> bool:
    return run.info.lifecycle_stage == "deleted"


def _all_pages(search: Callable[..., Any]) -> list[Any]:
    found = list(page := search())
    while page.token:
        found += (page := search(page_token=page.token))
    return found
