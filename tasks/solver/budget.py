"""How much work optimal play may take."""

from dataclasses import dataclass

from ..contract import Refused

ITERATIONS = 10_000


@dataclass(frozen=True, kw_only=True)
class Budget:
    iterations: int = ITERATIONS
    """It counts steps and not time, so a result is the same on any workers."""
    gap: float = 0.0001
    """A game that cannot be solved exactly is done once its bounds are this close."""

    def __post_init__(self) -> None:
        if self.iterations < 1:
            raise Refused(f"task.iterations={self.iterations}: give at least 1")
        if not 0 <= self.gap < 1:
            raise Refused(f"task.gap={self.gap}: give a chance from 0 to below 1, such as 0.01")

    @property
    def is_rough(self) -> bool:
        """Whether a wider gap than usual is asked for."""
        return self.gap > DEFAULT_BUDGET.gap


DEFAULT_BUDGET = Budget()
