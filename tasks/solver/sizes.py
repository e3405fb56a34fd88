"""How large a game is, as far as can be told before any work."""

from typing import NamedTuple

MOST_PROFILES = 100_000
MOST_ESTIMATED_ACTIONS = 3_400_000
"""A third of what fits in memory, since an estimate may be that much too low."""


class Size(NamedTuple):
    """Rough counts, up to relabelling."""

    profiles: int
    actions: int
    """The mediator's, in the component that decides the value."""

    @property
    def seconds(self) -> float:
        return self.actions * 5e-5 + self.profiles * 1e-3


SMALL = Size(1, 1)
