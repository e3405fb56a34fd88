name: mlflow
uri: null # by default MLFLOW_TRACKING_URI, or else mlflow.db in the store
experiment: null # by default the experiment file's name, or "perfectplay"
runs: auto # a run per `point`, or per `series`; auto is series above 1,000 points
