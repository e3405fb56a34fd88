from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from perfectplay.tasks.solver.rational import solve_exactly


@given(st.integers(1, 40), st.integers(0, 2**32))
def test_solutions_are_exact_even_when_no_float_holds_them(size, seed):
    random = np.random.default_rng(seed)
    matrix = random.integers(-9, 10, (size, size)) + 400 * np.eye(size, dtype=int)
    right = random.integers(1, 10, size)
    products = matrix.astype(object) @ np.array(solve_exactly(csr_array(matrix), right), object)
    (denominator,) = {
        Fraction(product, int(wanted)) for product, wanted in zip(products, right, strict=True)
    }
    assert denominator > 0
