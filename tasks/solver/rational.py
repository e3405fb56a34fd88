"""Exact solutions of sparse integer systems, from one factorisation in floats.

Each round solves for the residual in floats, keeps some leading bits, and updates the residual in
integers. Continued fractions then recover the solution (Wan, "An Algorithm to Solve Integer Linear
Systems Exactly Using Numerical Methods", 2006).
"""

from fractions import Fraction
from math import isqrt

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import splu

BITS_PER_ROUND = 16
MOST_BITS = 1 << 14
LARGEST_DIGIT = 2.0**44
"""Leaves room in 64 bits for a row's products."""


def solve_exactly(matrix: csr_array, right: NDArray) -> list[int]:
    """The solution of a regular system, times its common denominator. `right` is not negative.

    >>> solve_exactly(csr_array([[2, 1], [1, 5]]), np.array([1, 0]))  # 5/9 and -1/9
    [5, -1]
    """
    if not len(right):
        return []
    factors = splu(matrix.astype(float).tocsc())
    right = right.astype(object)
    scaled, residual = np.zeros(len(right), object), np.zeros(len(right), np.int64)
    # The right side may be long, so it enters a digit at a time, from its leading one.
    leading = int(right.max()).bit_length() // BITS_PER_ROUND * BITS_PER_ROUND
    next_try = 4 * BITS_PER_ROUND
    for bits in range(-leading, MOST_BITS + 1, BITS_PER_ROUND):
        residual = residual << BITS_PER_ROUND
        if bits <= 0:
            residual += ((right >> -bits) % (1 << BITS_PER_ROUND)).astype(np.int64)
        digits = np.rint(factors.solve(residual.astype(float)))
        if not np.abs(digits).max() < LARGEST_DIGIT:
            break
        digits = digits.astype(np.int64)
        residual = residual - matrix @ digits
        scaled = (scaled << BITS_PER_ROUND) + digits.astype(object)
        if bits == next_try:
            next_try *= 2
            numerators, denominator = _nearest_fractions(scaled, 1 << bits)
            products = matrix.data.astype(object) * numerators[matrix.indices]
            if (np.add.reduceat(products, matrix.indptr[:-1]) == right * denominator).all():
                return numerators.tolist()
    raise ArithmeticError(f"{len(right):,} equations are too ill-conditioned to solve exactly")


def _nearest_fractions(scaled: NDArray[np.object_], unit: int) -> tuple[NDArray[np.object_], int]:
    """Fractions with one small denominator that lie near `scaled / unit`."""
    limit, denominator = isqrt(unit) >> 8, 1
    for value in dict.fromkeys(scaled):
        if denominator < limit:
            fraction = Fraction(value * denominator, unit)
            denominator *= fraction.limit_denominator(limit // denominator).denominator
    return (scaled * denominator + unit // 2) // unit, denominator
