"""Refusing a game that is too large, before any work."""

from typing import NamedTuple

from ..contract import Refused

MOST_PROFILES = 100_000
MOST_ESTIMATED_ACTIONS = 3_400_000
"""A third of what fits in memory, since an estimate may be that much too low."""


class Size(NamedTuple):
    """Rough counts, up to relabelling."""

    profiles: int
    actions: int
    """The mediator's, in the component that decides the value."""

    @property
    def seconds_per_component(self) -> float:
        """For one that is dismissed."""
        return 0.01

    @property
    def seconds(self) -> float:
        return self.actions * 5e-5 + self.profiles * 1e-3


SMALL = Size(1, 1)


def refuse_if_large(size: Size, setup: str, instead: str) -> None:
    for count, most, what in (
        (size.profiles, MOST_PROFILES, "kinds of opening reports"),
        (size.actions, MOST_ESTIMATED_ACTIONS, "choices for the good side"),
    ):
        if count > most:
            about = f"about {count:.1e}" if count < 1e15 else "over 1e+15"
            raise Refused(
                f"{setup}: too large for strategy=optimal, with {about} {what} where the limit is "
                f"{most:.0e}; use {instead}"
            )
