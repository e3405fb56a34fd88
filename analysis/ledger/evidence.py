"""Finding the rows of a sweep that bear on a claim, and the numbers that they give."""

import math
from dataclasses import dataclass

from ..rows import Record, Rows
from ..text.wording import counted, listed, settings, show
from ..views import Claim, Operand
from .verdicts import Quantity


class Unsettled(Exception):
    """The sweep lacks what a claim needs. The message is the reason."""


@dataclass(frozen=True)
class Evidence:
    rows: Rows
    parameters: list[str]

    def rows_for(self, label: str | None, where: Record, column: str) -> Rows:
        """Every point that is asked for, each with a value in the column."""
        conditions = where if label is None else {"label": label, **where}
        if lacking := [name for name in [*where, column] if name not in self.rows.names]:
            raise Unsettled(f"the sweep has no column {listed(lacking)}")
        # A failed point has no results, so a condition on a result must not hide it.
        failed = self.rows[self.rows.present("error")]
        known = (name for name in conditions if name in self.parameters or failed.has(name))
        if len(failed := failed.where({name: conditions[name] for name in known})):
            raise Unsettled(f"its point failed: {show(failed.first('error'))}")
        chosen = self.rows.where(conditions)
        for combination in self.rows.combinations(conditions):
            if not len(chosen.where(combination)):
                raise Unsettled(f"the sweep has no point with {settings(combination) or 'results'}")
        if not chosen.present(column).all():
            raise Unsettled(f"its point has no {show(column)}")
        return chosen

    def quantities(self, claim: Claim, points: list[Record]) -> list[Quantity]:
        """For each of the claim's points, the number that the claim is about."""
        found = [_quantity(point, claim.column) for point in points]
        try:
            if claim.minus:
                others = self._operands(claim, claim.minus, len(points))
                found = [own - other for own, other in zip(found, others, strict=True)]
            if claim.over:
                others = self._operands(claim, claim.over, len(points))
                found = [own / other for own, other in zip(found, others, strict=True)]
        except (ArithmeticError, ValueError) as error:
            raise Unsettled("its ratio or power is undefined at these values") from error
        return found

    def _operands(self, claim: Claim, operand: Operand, count: int) -> list[Quantity]:
        column = operand.column or claim.column
        rows = self.rows_for(operand.label or claim.label, claim.where | operand.where, column)
        if len(rows) not in (1, count):
            raise Unsettled(f"{counted(count, 'point')} cannot be paired with {len(rows)}")
        found = [_quantity(point, column) ** operand.power for point in rows.records()]
        return found * (count // len(rows))


def _quantity(point: Record, column: str) -> Quantity:
    value = point[column]
    if not (isinstance(value, int | float) and math.isfinite(value)):
        raise Unsettled(f"{show(column)}={show(value)} is no number")
    return Quantity.of(point, column)
