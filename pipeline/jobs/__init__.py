"""Sweeps as Ray jobs, which go on after their user has disconnected."""
