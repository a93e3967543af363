from fractions import Fraction

import pytest
from flint import arb, fmpq

from theory.logic.kernel.enclosures import exact, power


@pytest.mark.parametrize(
    "base", [Fraction(-1), Fraction(1), Fraction(2), Fraction(-7, 3), Fraction(999, 1000)]
)
@pytest.mark.parametrize("count", [0, 1, 2, -3, 51, 2001, -30_001])
def test_a_whole_power_is_exact_or_enclosed(base, count):
    found, true = power(exact(base), fmpq(count)), exact(base**count)
    assert (
        found == true
        if isinstance(found, fmpq)
        else found.overlaps(arb(true)) and found.rel_accuracy_bits() > 20
    )
