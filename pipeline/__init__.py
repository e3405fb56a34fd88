"""From a config to stored, tracked results. It knows no game."""
