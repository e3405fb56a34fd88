"""MLflow's own UI, served by a thread of this process and set up for comparing runs."""

import logging
import os
import socket
import threading
import warnings
from importlib.resources import files
from pathlib import Path

import uvicorn
from jinja2.utils import htmlsafe_json_dumps
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route

from . import saved_view
from .client import Tracker


def serve(tracker: Tracker, listener: socket.socket) -> threading.Thread:
    """The thread ends with the process."""
    # Only a script in the page can keep the columns and close the assistant, and `mlflow server`
    # takes none. So this sets up that command's application, by its private names.
    from mlflow.server import constants

    os.environ[constants.BACKEND_STORE_URI_ENV_VAR] = tracker.target.uri
    os.environ[constants.ARTIFACT_ROOT_ENV_VAR] = str(tracker.target.artifacts)
    os.environ["MLFLOW_ENABLE_AI_GATEWAY"] = "false"
    # The page asks for what a local server lacks, and MLflow would print each refusal.
    logging.getLogger("mlflow.server.handlers").setLevel(logging.CRITICAL)
    with warnings.catch_warnings(action="ignore"):
        from mlflow.server.asgi import app

    page = (files("mlflow.server") / "js/build/index.html").read_text("utf-8")
    preferences = Path(__file__).with_name("preferences.html").read_text("utf-8")

    def index(request: Request) -> Response:
        views = {each.experiment_id: saved_view.read(each) for each in tracker.experiments()}
        head = preferences.replace("VIEWS", htmlsafe_json_dumps(views))
        return HTMLResponse(
            page.replace("</head>", f"{head}</head>"), headers={"Cache-Control": "no-store"}
        )

    assistant = Mount("/ajax-api/3.0/mlflow/assistant", Response(status_code=404))
    app.router.routes[:0] = [Route("/", index), assistant]
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off"))
    thread = threading.Thread(target=server.run, args=[[listener]], name="ui", daemon=True)
    thread.start()
    return thread
