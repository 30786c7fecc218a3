"""The functions on floats, against their records."""

from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from flint import arb, fmpq

from symlearn.claims.refute.floats import FUNCTIONS, on_floats
from symlearn.kernel.errors import NoValue, Undecided
from symlearn.kernel.functions.registry import CALLED

SMOOTH = [name for name, record in CALLED.items() if record.derivative and record.arity == 1]
PLACES = [fmpq(-5, 2), fmpq(-1, 4), fmpq(1, 10**6), fmpq(1, 3), fmpq(3, 4), fmpq(2), fmpq(7)]


@pytest.mark.parametrize("name", sorted({*SMOOTH, *(FUNCTIONS.keys() & CALLED), "kl", "entropy"}))
def test_a_twin_agrees_with_its_record(name):
    points, values = [], []
    for point in product(PLACES, repeat=CALLED[name].arity):
        with suppress(NoValue):
            values.append(float(arb(CALLED[name].value(*point))))
            points.append([float(arb(x)) for x in point])
    assert points
    assert on_floats(name)(*np.array(points).T) == pytest.approx(values, rel=1e-9, abs=1e-15)


def test_a_record_gives_no_number_outside_its_domain():
    assert np.isnan(on_floats("lambertw")(np.array([-1.0, np.inf, np.nan]))).all()


def test_a_function_that_jumps_needs_a_twin():
    with pytest.raises(Undecided, match="floats cannot compute sauer"):
        on_floats("sauer")
