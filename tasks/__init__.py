"""The games, and the contract by which the pipeline runs them."""

from .contract import compute

__all__ = ["compute"]
