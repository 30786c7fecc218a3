import pytest

from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Rejected
from symlearn.kernel.evidence import certificate

ROOT_OF_TWO = {"polynomial": ["-2", "0", "1"], "lower": "1", "upper": "2"}


def check(show, x, given=(), verdict="refuted", sort="real"):
    claim = {sort: ["x"], "given": list(given), "show": show}
    return verify(certificate("counterexample", claim=claim, verdict=verdict, point={"x": x}))


@pytest.mark.parametrize(
    ("show", "x", "options"),
    [
        ("x^2 >= x", "1/2", {}),
        ("x^2 > x", "1", {"sort": "int"}),
        ("x < 1", ROOT_OF_TWO, {"given": ["x^2 == 2"]}),
        ("x < 1", {"equals": "ln(3)"}, {"given": ["exp(x) == 3"]}),
        ("ln(x) < ln(2) + ln(3)", "6", {}),
        ("ceil(exp(x)) > 3", {"equals": "ln(3)"}, {}),
        ("1/x > 0", "0", {"verdict": "undefined"}),
        ("1/(ln(x) - 1) > 0", {"equals": "e"}, {"verdict": "undefined"}),
        ("0 < 1", "0", {"given": ["1/x > 0"], "verdict": "undefined"}),
        ("concepts(x) <= points(x)^vc(x)", ["0", "1"], {"sort": "class"}),
    ],
)
def test_a_counterexample_is_accepted(show, x, options):
    assert show in check(show, x, **options).statement


@pytest.mark.parametrize(
    ("show", "x", "options", "why"),
    [
        ("x^2 >= x", "1", {}, "holds"),
        ("x^2 >= x", "1/2", {"given": ["x > 1/2"]}, "hypothesis"),
        ("x^2 >= x", "1/2", {"sort": "int"}, "not an integer"),
        ("x^2 != 2", ROOT_OF_TWO, {"sort": "int"}, "not an integer"),
        ("x < 1", {"equals": "sqrt(2)"}, {"sort": "int"}, "not an integer"),
        ("x < 1", ROOT_OF_TWO, {"given": ["x^2 == 2 + 1e-100"]}, "hypothesis"),
        ("x < 1", {"equals": "ln(3)"}, {"given": ["exp(x) == 3 + 1e-300"]}, "hypothesis"),
        ("ln(x) <= ln(2) + ln(3)", "6", {}, "holds"),
        ("1/x > 0", "0", {}, "undefined at the point"),
        ("1/x > 0", "-1", {"verdict": "undefined"}, "refuted at the point"),
        ("x == 0 or 1/x^2 > 0", "0", {"verdict": "undefined"}, "holds"),
        ("1/x > 0", "0", {"given": ["1/x > 0", "x > 0"], "verdict": "undefined"}, "hypothesis"),
        # A coordinate that is no number must not make a true claim undefined, or vanish from a false one.
        ("x == x", {"equals": "1/0"}, {"verdict": "undefined"}, "division by zero"),
        ("x^2 >= 0", {"equals": "sqrt(-1)"}, {}, "square root"),
        ("x == x", {"equals": "1/(ln(4) - 2*ln(2))"}, {"verdict": "undefined"}, "division by zero"),
        # The normal form of this left side is 1, but it has no value.
        ("(ln(x) - 1)/(ln(x) - 1) > 1", {"equals": "e"}, {}, "undefined at the point"),
        ("concepts(x) <= 1", ["01", "01"], {"sort": "class"}, "holds"),
    ],
)
def test_a_near_miss_is_rejected(show, x, options, why):
    with pytest.raises(Rejected, match=why):
        check(show, x, **options)


@pytest.mark.parametrize(
    "x",
    [1, None, [], {}, "1e999999999", "1/0", {"equals": "x"}, {"equals": 3}, {**ROOT_OF_TWO, "lower": "-2"}],
)
def test_a_malformed_coordinate_is_refused(x):
    with pytest.raises(InputError):
        check("x < 0", x)


@pytest.mark.parametrize("point", [{}, {"x": "1", "y": "1"}])
def test_the_point_has_exactly_the_variables(point):
    claim = {"real": ["x"], "show": "1 < 0"}
    with pytest.raises(Rejected, match="each variable"):
        verify(certificate("counterexample", claim=claim, verdict="refuted", point=point))
