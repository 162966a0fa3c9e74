"""A mean that is not linear in the gap is enclosed by writing the binomial law as a mixture."""

from fractions import Fraction

import pytest

from checker.trusted import format1
from checker.trusted.witnesses import binomial


@pytest.mark.parametrize("n", [7, 201, 640])
@pytest.mark.parametrize("p", [Fraction(1, 2), Fraction(1, 100), Fraction(9, 10)])
def test_blocks_never_claim_more_than_their_range_holds(n, p):
    blocks = format1._blocks(n, p)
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
    for first, last, weight in format1._blocks(n, p):
        squares = [(k - n * p) ** 2 for k in range(first, last + 1)]
        least, most = least + weight * min(squares), most + weight * max(squares)
    assert Fraction(n, 4) * Fraction(3, 4) < least <= Fraction(n, 4) <= most < Fraction(n, 3)


@pytest.mark.parametrize("n", [7, 201, 640])
@pytest.mark.parametrize("p", [Fraction(1, 2), Fraction(1, 100), Fraction(9, 10), Fraction(1)])
def test_a_range_of_heads_is_enclosed_closely_on_both_sides(n, p):
    masses = [binomial.mass(n, p, k) for k in range(n + 1)]
    for first, last in [
        (-3, 0),
        (0, n // 3),
        (n // 3, n // 2),
        (n // 2, n + 5),
        (1, n - 1),
        (5, 4),
    ]:
        true = sum(masses[max(first, 0) : last + 1])
        least, most = binomial.between(n, p, first, last)
        assert least <= true <= most <= least * Fraction(1001, 1000)


def test_the_blocks_for_a_huge_sample_enclose_the_normal_tail():
    n = 10**10
    least, most = binomial.between(n, Fraction(1, 2), 0, n // 2 - 10**5)  # two deviations below
    assert 0.021 < least < 0.02275 < most < 0.0245
