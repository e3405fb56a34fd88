"""Finding the rows of a sweep that bear on a claim, and the numbers that they give."""

import math
from itertools import cycle
from operator import sub, truediv

from ..rows import Record, Rows
from ..sweeps import Sweep
from ..text.wording import assignments, counted, listed, show
from ..views import Claim
from .verdicts import Quantity


class Unsettled(Exception):
    """The sweep lacks what a claim needs. The message is the reason."""


def rows_for(sweep: Sweep, label: str | None, where: Record, column: str) -> Rows:
    """Every point that is asked for, each with a value in the column."""
    rows, conditions = sweep.rows, where if label is None else {"label": label, **where}
    if lacking := [name for name in [*where, column] if name not in rows.names]:
        raise Unsettled(f"the sweep has no column {listed(lacking)}")
    # A failed point has no results, so a condition on a result must not hide it.
    failed = rows[rows.present("error")]
    known = (name for name in conditions if name in sweep.inputs or failed.has(name))
    if errors := failed.where({name: conditions[name] for name in known}).distinct("error"):
        raise Unsettled(f"its point failed: {show(errors[0])}")
    chosen = rows.where(conditions)
    for combination in rows.combinations(conditions):
        if not len(chosen.where(combination)):
            raise Unsettled(f"the sweep has no point with {assignments(combination) or 'results'}")
    if not chosen.present(column).all():
        raise Unsettled(f"its point has no {show(column)}")
    return chosen


def quantities(sweep: Sweep, claim: Claim, rows: Rows) -> list[Quantity]:
    """For each of the claim's rows, the number that the claim is about."""
    found = _quantities(rows, claim.column)
    for operand, operation in (claim.minus, sub), (claim.over, truediv):
        if operand is None:
            continue
        column = operand.column or claim.column
        others = rows_for(sweep, operand.label or claim.label, claim.where | operand.where, column)
        if len(others) not in (1, len(rows)):
            raise Unsettled(f"{counted(len(rows), 'point')} cannot be paired with {len(others)}")
        try:
            powers = (each**operand.power for each in _quantities(others, column))
            found = list(map(operation, found, cycle(powers)))
        except (ArithmeticError, ValueError) as error:
            raise Unsettled("its ratio or power is undefined at these values") from error
    return found


def _quantities(rows: Rows, column: str) -> list[Quantity]:
    for value in rows.distinct(column):
        if not (isinstance(value, int | float) and math.isfinite(value)):
            raise Unsettled(f"{show(column)}={show(value)} is no number")
    return [Quantity.of(point, column) for point in rows.records()]
