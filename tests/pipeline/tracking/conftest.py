import shutil

import pytest

from perfectplay.pipeline.tracking import database
from perfectplay.pipeline.tracking.address import sqlite_uri
from perfectplay.pipeline.tracking.library import MlflowClient


class Embedded(MlflowClient):
    """The MLflow of the user's store, as its UI shows it."""

    def __init__(self, file):
        super().__init__(sqlite_uri(file))
        self.file = file

    def runs(self, kind="point"):
        """Those of all experiments, in the order of their points."""
        experiments = [each.experiment_id for each in self.search_experiments()]
        return self.search_runs(experiments, f"tags.kind = '{kind}'", order_by=["start_time DESC"])

    def ids(self, kind="point"):
        return [run.info.run_id for run in self.runs(kind)]

    def names(self, kind="point"):
        return [run.info.run_name for run in self.runs(kind)]

    def curve(self, run, metric):
        history = self.get_metric_history(run.info.run_id, metric)
        return sorted((each.step, each.value) for each in history)


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    file = tmp_path_factory.mktemp("empty") / "mlflow.db"
    database.prepare(file, "unused")
    return file


@pytest.fixture
def mlflow(user, empty_database):
    (store := user.folder / "results").mkdir()
    return Embedded(shutil.copy(empty_database, store / "mlflow.db"))
