"""Both sides' strategies as trees, from whoever can read a certificate."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeAlias

from ..location import Location
from ..sweeps import checksum

MOST_TREES = 12
MOST_LINES = 2400
"""For all the trees of a sweep together."""

Unfold: TypeAlias = Callable[[bytes, int], dict[str, Any]]
"""From a certificate and a number of lines, the lines of each side by title."""


def trees(store: Location, addresses: Iterable[str], unfold: Unfold) -> dict[str, dict[str, Any]]:
    """Of the first certificates, by their addresses. One that the store has lost has none."""
    first, found = list(dict.fromkeys(addresses))[:MOST_TREES], {}
    for address in first:
        with suppress(FileNotFoundError):
            certificate = (store / "files" / checksum(address)).read()
            found[address] = unfold(certificate, MOST_LINES // len(first))
    return found
