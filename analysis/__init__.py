"""Stored results as tables, figures and reports."""

from .sweeps import Sweep, list_sweeps, load, open_sweep

__all__ = ["Sweep", "list_sweeps", "load", "open_sweep"]
