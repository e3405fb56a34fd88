"""MLflow, as a view of the store that can be rebuilt at any time."""
