"""A mean that is not linear in the gap is enclosed by writing the binomial law as a mixture."""

from fractions import Fraction

import pytest

from checker.trusted.witnesses import binomial


@pytest.mark.parametrize("n", [7, 201, 640])
@pytest.mark.parametrize("p", [Fraction(1, 2), Fraction(1, 100), Fraction(9, 10)])
def test_blocks_never_claim_more_than_their_range_holds(n, p):
    blocks = binomial.blocks(n, p)
    masses = [binomial.mass(n, p, k) for k in range(n + 1)]
    assert sum(weight for *_, weight in blocks) == 1
    assert all(0 <= weight <= sum(masses[first : last + 1]) for first, last, weight in blocks)
    ranges = [
        k for first, last, _ in blocks if (first, last) != (0, n) for k in range(first, last + 1)
    ]
    assert len(ranges) == len(set(ranges))


def test_blocks_enclose_a_variance_closely():
    n, p = 10**4, Fraction(1, 2)
    least = most = 0
    for first, last, weight in binomial.blocks(n, p):
        squares = [(k - n * p) ** 2 for k in range(first, last + 1)]
        least, most = least + weight * min(squares), most + weight * max(squares)
    assert Fraction(n, 4) * Fraction(3, 4) < least <= Fraction(n, 4) <= most < Fraction(n, 3)
