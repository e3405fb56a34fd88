"""Why MLflow could not be updated, and what would cure that."""

import re

from ..redaction import scrub
from .address import Target

_EXTRAS = {
    "boto3": ("s3", "boto3"),
    "botocore": ("s3", "boto3"),
    "psycopg": ("postgres", "'psycopg[binary]'"),
    "pymysql": ("mysql", "pymysql"),
}
_CURES = {
    r"error code 401|UNAUTHENTICATED": (
        "set MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD, or MLFLOW_TRACKING_TOKEN"
    ),
    r"error code 403|PERMISSION_DENIED": (
        "ask for the right to edit that experiment, or name your own with tracking.experiment="
    ),
    r"a later MLflow": "upgrade MLflow",
    r"out-of-date database schema": "back the database up, and run `mlflow db upgrade` on it",
    r"Unable to locate credentials": "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
    r"not a database|malformed": "move the damaged database away",
    r"Connection refused|timed out|timeout expired": "check that the server is up",
}


def explain(error: Exception, place: Target) -> str:
    """Such as `MLflow could not be updated (...): check that the server is up`."""
    cause = " ".join(scrub(str(error), [place.uri]).split())
    cures = (cure for sign, cure in _CURES.items() if re.search(sign, cause))
    cure = next(cures, "check tracking.uri and the server's log")
    if isinstance(error, ImportError):
        cure = "install that module"
        if error.name in _EXTRAS:
            extra, package = _EXTRAS[error.name]
            cure = f"install the extra `{extra}`, or `pip install {package}`"
        elif error.name == "MySQLdb":
            cure = "install the extra `mysql`, and start the address with mysql+pymysql://"
    return f"MLflow could not be updated ({cause[:300]}): {cure}"
