"""The columns of an experiment's table of runs. By itself it shows no parameter and no metric.

MLflow has no call that chooses them, so this writes the tag in which its UI saves a view.
"""

import json
import time
from typing import Any

from .client import Tracker
from .library import Experiment

_KEY = "perfectplay"
_TAG = f"mlflow.sharedViewState.{_KEY}"
_RUN_NAME = "attributes.`Run Name`"


def link(experiment: str) -> str:
    """The path of that table on any server. An experiment's own page shows none."""
    return (
        f"/#/experiments/{experiment}/runs?viewStateShareKey={_KEY}&workflowType=machine_learning"
    )


def read(experiment: Experiment) -> dict[str, Any]:
    """Nothing if the user has deleted the view, or the UI has saved it in its own packed form."""
    try:
        return json.loads(json.loads(experiment.tags[_TAG])["state"])
    except (KeyError, ValueError):
        return {}


def write(tracker: Tracker, experiment: Experiment, columns: list[str], *, curves: bool) -> None:
    before = read(experiment)
    state = before | {
        "selectedColumns": columns,
        "columnOrder": [_RUN_NAME, *columns],
        "columnWidths": {_RUN_NAME: 320} | dict.fromkeys(columns[:1], 160),
    }
    if curves:  # Or a chart draws ten runs, which may be only some pieces of one series.
        state["runsHiddenMode"] = "SHOW_ALL"
    if state != before:
        view = {"name": "Results", "createdAt": int(1000 * time.time()), "state": json.dumps(state)}
        tracker.client.set_experiment_tag(experiment.experiment_id, _TAG, json.dumps(view))
