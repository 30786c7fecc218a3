import re
from fractions import Fraction

import pytest
import z3

from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.solvers.z3_bridge import Satisfiable, Solver, Unknown, Unsatisfiable, solve, to_smt2


@pytest.mark.parametrize(
    ("formula", "kind"),
    [
        ("0 < n < 1", Unsatisfiable),
        ("n == 1 and n/2 > 0", Satisfiable),  # not Z3's integer division
        ("x == 0 and x^0 != 1", Unsatisfiable),
        ("x == 0 and 1/x == 7", Unknown),  # Z3's division is total
        ("n >= 1 and 2^(-n) > 0", Unknown),
        ("x^1000 < x + 1 and x > 1", Unknown),
        ("true + ε + let == 3 and true > ε > let", Satisfiable),
        ("x + y - y > 1", Satisfiable),
        ("x == 10^30 + 1/3 and 3*x == 3*10^30 + 1", Satisfiable),
    ],
)
def test_traps(formula, kind):
    assert isinstance(solve([parse_formula(formula)], integers=["n"], seconds=60), kind)


def test_a_model_is_irrational_only_if_it_must_be():
    assert isinstance(solve([parse_formula("x^2 == 2")], seconds=60).model["x"], Algebraic)
    assert isinstance(solve([parse_formula("2 <= x^2 <= 3")], seconds=60).model["x"], Fraction)


def test_a_nonlinear_query_after_a_push():
    solver = Solver()
    solver.push()
    solver.add(parse_formula("a > 0 and -b == a*(a + b) and a*a + b*b == 1"))
    assert isinstance(solver.check(60), Satisfiable)


def test_no_time_is_no_answer():
    assert isinstance(solve([parse_formula("x > x")], seconds=0), Unknown)


def test_a_comment_cannot_add_to_a_script():
    script = to_smt2([parse_formula("x^2 > 1")], comment="a\r(assert false)\n(assert false)")
    solver = z3.Solver()
    solver.from_string(script)
    assert solver.check() == z3.sat


def test_an_exported_name_is_not_one_that_smt_lib_reserves():
    script = to_smt2([parse_formula("((base + 1)^2 + _b)^3 + let + sqrt + α > 0")])
    assert not re.search(r"[ (][.@]|[ (](_|sqrt)[ )]", script)
    assert len(z3.parse_smt2_string(script)) == 1


def test_a_bound_on_work_holds_for_its_own_query_only():
    solver = Solver()
    solver.add(parse_formula("x^3 + y^3 == 3*x*y + 1 and x^2 + y^2 == 7"))
    assert solver.check(work=1) == Unknown("Z3 used up its share of work")
    assert isinstance(solver.check(), Satisfiable)
