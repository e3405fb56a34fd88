"""Published claims, checked against a sweep."""

from .entries import ledger

__all__ = ["ledger"]
