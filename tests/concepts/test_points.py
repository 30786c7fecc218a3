import warnings
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

import symlearn as sl
from symlearn.concepts.points import as_points


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ([(Decimal("0.1"), " 1/3")], (Fraction(1, 10), Fraction(1, 3))),
        ([(sympy.Rational(1, 7), 2.0)], (Fraction(1, 7), 2)),
        ([(2**63 + 1, -1)], (2**63 + 1, -1)),
        ([(Fraction(np.int64(2**62)), "1/4")], (2**62, Fraction(1, 4))),
        (np.array([[2**64 - 1, 0]], np.uint64), (2**64 - 1, 0)),
        (np.array([[-(2**63), 0]]), (-(2**63), 0)),
        (np.array([[2.0**70, 1]]), (2**70, 1)),
        (np.array([[True, False]]), (1, 0)),
        (np.array([["1e-3", "2"]]), (Fraction(1, 1000), 2)),
        (iter([iter([1, 2])]), (1, 2)),
    ],
)
def test_read_exactly(data, expected):
    assert list(as_points(data, 2)) == [expected]


@pytest.mark.parametrize(
    ("data", "word"),
    [
        ([(0, 0), (0.5, 1)], 'point 1: .*sl.exact\\(data, floats="decimal"\\).*"binary"'),
        (np.array([[np.nan, 1]]), "finite"),
        (np.ma.array([[1, 2]], mask=[[0, 1]]), "masked"),
        ([(1, 2, 3)], "expected 2"),
        ([1, 2], "expected 2"),
        ([{1, 2}], "type set"),
        ([(1j, 2)], "type complex"),
        ([("1e999999999", 2)], "limit"),
        ("12", "sequence"),
    ],
)
def test_refused(data, word):
    with pytest.raises(sl.InputError, match=word):
        as_points(data, 2)


def test_the_two_readings_of_floats_can_disagree():
    def verdict(floats):
        return sl.consistent(
            sl.halfspaces(2), *sl.exact([[(0, 0), (0.3, 0.9)], [(0.1, 0.3)]], floats)
        ).verdict

    assert (verdict("decimal"), verdict("binary")) == ("inconsistent", "consistent")


def test_powers_do_not_overflow():
    assert as_points(np.array([2**32]), 1).values(["x"], [{("x", "x"): Fraction(1)}]).tolist() == [[2**64]]


def test_long_numbers_are_limited_together():
    with pytest.raises(sl.InputError, match="bits"):
        as_points([(Fraction(2**10**6),)] * 2000, 1)


def test_terms_too_large_to_keep_are_refused_before_they_are_made():
    with pytest.raises(sl.InputError, match="bytes"):
        sl.consistent(sl.polynomials(1, degree=60), [(10**9000 + k,) for k in range(1000)])


@pytest.mark.parametrize("library", ["pandas", "pyarrow"])
@pytest.mark.parametrize("other", [np.float64(2), np.float32(2), np.uint64(2), np.int8(2), True])
def test_a_frame_is_read_column_by_column(library, other):
    module, stamp = pytest.importorskip(library), 1_700_000_000_000_000_001
    make = module.DataFrame if library == "pandas" else module.table
    frame = make({"t": np.array([stamp]), "w": np.array([other])})
    assert list(as_points(frame, 2)) == [(stamp, int(other))]
    assert sl.exact(frame, floats="decimal") == [[stamp, int(other)]]


def test_a_float32_column_keeps_its_own_digits():
    frame = pytest.importorskip("pandas").DataFrame({"a": np.float32([0.1]), "b": [0.1]})
    assert sl.exact(frame, floats="decimal") == [[Fraction(1, 10)] * 2]


@pytest.mark.parametrize("shape", [lambda rows: rows, list, lambda rows: [list(row) for row in rows]])
@pytest.mark.parametrize("read", [sl.exact, sl.FiniteClass, lambda rows: as_points(rows, 2)])
def test_a_masked_entry_is_refused(read, shape):
    read(shape(np.ma.array([[0, 1], [1, 1]], mask=False)))
    with pytest.raises(sl.InputError), warnings.catch_warnings(action="ignore"):
        read(shape(np.ma.array([[0, 1], [1, 1]], mask=[[0, 0], [0, 1]])))
