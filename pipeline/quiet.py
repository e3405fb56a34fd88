"""Switching off what Ray and MLflow send outside the machine."""

import os

RAY_HEAD = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_USAGE_STATS_REPORT_URL": ""}
"""Without the empty address, Ray reports that reporting is off."""

_RAY_DRIVER = {"RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}
"""Under `uv run`, Ray would upload the working directory and build a second environment."""

MLFLOW = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
}


def silence_ray() -> None:
    """Call before Ray is imported."""
    os.environ.update(RAY_HEAD | _RAY_DRIVER)


def silence_mlflow() -> None:
    """Call before MLflow is imported."""
    os.environ.update(MLFLOW)
