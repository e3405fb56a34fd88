"""Whether one computed number agrees with one published value."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, Self

from ..published import Published, read_published
from ..rows import Record
from ..views import Claim

Verdict = Literal["differs", "not checked", "improved", "holds"]
"""The worst first."""
Real = Fraction | float

DEVIATIONS = 3
"""Sampling error counts to this many standard errors, so that few claims differ by bad luck."""
DEVIATIONS_OF_INTERVAL = 1.96
ROUGHEST = 0.02
"""An estimate with a wider 95% interval confirms no value that is sharper than itself."""


@dataclass(frozen=True)
class Quantity:
    """A computed number and its range. A `Fraction` is exact; a float may carry rounding."""

    value: Real
    low: Real
    high: Real
    basis: str | None

    @classmethod
    def of(cls, row: Record, column: str) -> Self:
        value, basis = row[column], row["basis"]
        if column != "win_chance":
            value = value if isinstance(value, float) else Fraction(value)
            return cls(value, value, value, basis)
        # Python refuses to read very long integers.
        if row["fraction"] and len(row["fraction"]) < 4000:
            value = Fraction(row["fraction"])
        low = row["low"] if basis == "estimated" else value
        return cls(value, low, value if basis == "exact" else row["high"], basis)

    def __sub__(self, other: Self) -> "Quantity":
        pairs = (self.value, other.value), (self.low, other.high), (self.high, other.low)
        value, low, high = (a - b if _order(a, b) else Fraction(0) for a, b in pairs)
        return Quantity(value, low, high, self._basis_with(other))

    def __truediv__(self, other: Self) -> "Quantity":
        if other.low <= 0 <= other.high:
            raise ZeroDivisionError
        ends = [a / b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Quantity(self.value / other.value, min(ends), max(ends), self._basis_with(other))

    def __pow__(self, power: float) -> "Quantity":
        if power == 1:
            return self
        low, high = sorted([math.pow(self.low, power), math.pow(self.high, power)])
        return Quantity(math.pow(self.value, power), low, high, self.basis)

    def _basis_with(self, other: Self) -> str | None:
        """The less sure of two bases. Bounds stay bounds, since no point in them is likelier."""
        return min(self.basis, other.basis, key=["bounded", "estimated", "exact", None].index)


def judge(computed: Quantity, claim: Claim) -> tuple[Verdict, str]:
    """The verdict on a claim that a number was published for, and the reason unless it is plain."""
    stated, (allowance, excuse) = read_published(str(claim.published)), _allowance(computed, claim)
    least, most = stated.low - allowance, stated.high + allowance
    low, high = _plausible(computed)
    margin = 1 if stated.strict else 0
    if improvement := _improvement(low - allowance, high + allowance, stated, claim.better):
        return "improved", improvement
    if (is_below := _order(high, least) < margin) or _order(most, low) < margin:
        return "differs", f"the result is {'lower' if is_below else 'higher'}"
    for start, end, reason in (stated.low, stated.high, ""), (least, most, f"within {excuse}"):
        if min(_order(low, start), _order(end, high)) >= margin:
            return "holds", reason
    if computed.basis != "estimated":
        return "not checked", "the proved bounds are too wide to settle it"
    if most - least == math.inf or computed.high - computed.low > max(ROUGHEST, most - least):
        return "not checked", "the estimate is too rough to settle it: simulate more games"
    return "holds", "within the sampling error of our estimate"


def _allowance(computed: Quantity, claim: Claim) -> tuple[Fraction, str]:
    """The tolerance, plus how far the source's sample might stray if we are right; and in words."""
    tolerance, words = Fraction(str(claim.tolerance)), f"the tolerance of {claim.tolerance:g}"
    if claim.games is None:
        return tolerance, words
    variance = max(0.0, float(computed.value * (1 - computed.value))) / claim.games
    error = DEVIATIONS * math.sqrt(variance) + 0.5 / claim.games
    sample = f"the sampling error of the source's {claim.games:,} games (±{error:.2g})"
    return tolerance + Fraction(error), f"{words} and {sample}" if tolerance else sample


def _plausible(computed: Quantity) -> tuple[Real, Real]:
    if computed.basis != "estimated" or computed.low == computed.high:
        return computed.low, computed.high
    stretch, value = DEVIATIONS / DEVIATIONS_OF_INTERVAL, computed.value
    return value - stretch * (value - computed.low), value + stretch * (computed.high - value)


def _improvement(low: Real, high: Real, published: Published, better: str | None) -> str:
    ends = [end for end in (published.low, published.high) if math.isfinite(end)]
    if better == "higher" and _order(low, max(ends)) > 0:
        return "the result is higher"
    if better == "lower" and _order(high, min(ends)) < 0:
        return "the result is lower"
    gains = _order(low, published.low), _order(published.high, high)
    if better == "narrower" and min(gains) >= 0 < max(gains):
        return "the result narrows the published range"
    return ""


def _order(first: Real, second: Real) -> int:
    """-1, 0 or 1. Numbers that differ only by a float's rounding are equal."""
    is_rounded = isinstance(first, float) or isinstance(second, float)
    if is_rounded and math.isclose(first, second, rel_tol=1e-11):
        return 0
    return (first > second) - (first < second)
