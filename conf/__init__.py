"""Hydra configs: games, strategies, tasks, experiments, clusters and tracking."""
