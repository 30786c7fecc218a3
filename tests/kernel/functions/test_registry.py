"""Every field of every record, against mpmath and against definitions that are written out here."""

from contextlib import suppress
from fractions import Fraction
from itertools import islice
from math import comb
from random import Random

import mpmath
import pytest
import sympy
from flint import arb, arb_series, ctx, fmpq
from mpmath import mp, mpf

from symlearn.kernel.errors import NoValue, Undecided, Undefined
from symlearn.kernel.evaluation import formulas
from symlearn.kernel.evaluation.verdicts import applied
from symlearn.kernel.functions.registry import CALLED, REGISTRY
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.language.terms import SIGNS, And, Cmp, Num, Var, app
from symlearn.kernel.numbers.spans import INFINITY, Span
from symlearn.notation.latex import latex

TINY = mpf(10) ** -30


def count(x):
    if x < 0 or x != int(x):
        raise ValueError
    return int(x)


def choose(n, k):
    return comb(count(n), count(abs(k))) if k >= 0 else count(n) * count(-k) * 0


def chance(p):
    count(0 if 0 <= p <= 1 else -1)
    return p


def positive(x):
    count(0 if x > 0 else -1)
    return x


def binomial_law(n, p):
    return [comb(count(n), k) * chance(p) ** k * (1 - p) ** (count(n) - k) for k in range(count(n) + 1)]


def hypergeometric_law(size, marked, n):
    count(size - n)
    return [
        mpf(choose(marked, k) * choose(size - marked, n - k)) / choose(size, n) for k in range(count(n) + 1)
    ]


def x_ln(x, y):
    return x * mpmath.log(x / y) if x else 0


# Each raises an error or gives a complex number where the function has no value. Others are mpmath's own.
REFERENCE = {
    "+": lambda x, y: x + y,
    "*": lambda x, y: x * y,
    "neg": lambda x: -x,
    "/": lambda x, y: x / y,
    "^": lambda x, y: x**y if x else 1 / x ** (-y) if y < 0 else x**y,
    "e": lambda: +mp.e,
    "pi": lambda: +mp.pi,
    "ln": lambda x: mpmath.log(positive(x)),
    "log2": lambda x: mpmath.log(positive(x), 2),
    "log": lambda x, base: mpmath.log(positive(x)) / mpmath.log(positive(base)),
    "abs": abs,
    "max": max,
    "min": min,
    "factorial": lambda n: mpmath.factorial(count(n)),
    "binomial": choose,
    "sauer": lambda n, d: sum(choose(n, k) for k in range(int(d) + 1)) + 0 * choose(n, d),
    "binom_le": lambda n, p, t: sum(x for k, x in enumerate(binomial_law(n, p)) if k <= t),
    "binom_ge": lambda n, p, t: sum(x for k, x in enumerate(binomial_law(n, p)) if k >= t),
    "hypergeom_le": lambda *a: sum(x for k, x in enumerate(hypergeometric_law(*a[:3])) if k <= a[3]),
    "hypergeom_ge": lambda *a: sum(x for k, x in enumerate(hypergeometric_law(*a[:3])) if k >= a[3]),
    "entropy": lambda p: -(x_ln(chance(p), 1) + x_ln(1 - p, 1)) / mpmath.log(2),
    "kl": lambda p, q: x_ln(chance(p), chance(q)) + x_ln(1 - p, 1 - q),
    "Phi": mpmath.ncdf,
    "gamma": lambda x: mpmath.gamma(positive(x)),
    "polygamma": lambda k, x: mpmath.polygamma(count(k), positive(x)),
}
EVERY = pytest.mark.parametrize("function", REGISTRY.values(), ids=list(REGISTRY))


@pytest.fixture(autouse=True)
def precise():
    with mp.workdps(50), ctx.workprec(160):
        yield


def reference(name, *args):
    """None where there is no value."""
    with suppress(ValueError, ZeroDivisionError):
        found = REFERENCE[name](*args) if name in REFERENCE else getattr(mpmath, name)(*args)
        return None if isinstance(found, mpmath.mpc) else mpf(found)
    return None


def number(x):
    if isinstance(x, arb):
        mantissa, exponent = x.mid().man_exp() if x.is_finite() else (0, 0)
        return mpmath.ldexp(int(mantissa), int(exponent)) if x.is_finite() else mp.inf * (1 if x > 0 else -1)
    return mpf(int(x.p)) / int(x.q)


def close(x, y):
    return abs(x - y) <= TINY * (1 + abs(y))


def read(node, scope):
    """A term or formula of a record, by the reference. Numbers that are very close count as equal."""
    if isinstance(node, Num | Var):
        return (
            scope[node.name] if isinstance(node, Var) else mpf(node.value.numerator) / node.value.denominator
        )
    if isinstance(node, Cmp):
        left, right = read(node.left, scope), read(node.right, scope)
        return (0 if close(left, right) else mpmath.sign(left - right)) in SIGNS[node.op]
    if hasattr(node, "parts"):
        return (all if isinstance(node, And) else any)(read(part, scope) for part in node.parts)
    args = [read(arg, scope) for arg in node.args]
    if node.op in ("+", "*"):
        return mpmath.fsum(args) if node.op == "+" else mpmath.fprod(args)
    return reference(node.op, *(mpmath.nint(x) if close(x, mpmath.nint(x)) else x for x in args))


def holds(source, scope):
    return read(formulas.condition(source), scope)


def draw(rng, name):
    """Dyadic rationals, which mpmath holds exactly."""
    if rng.random() < (0.9 if name in "nkdNK" else 0.3):
        return fmpq(rng.randint(6, 14) if name == "N" else rng.randint(-1, 7 if name in "nkdKt" else 2))
    return fmpq(rng.randint(-1, 9), 8) if name in "pq" else fmpq(rng.randint(-40, 60), rng.choice([2, 8, 32]))


def samples(function, rounds=60):
    rng = Random(function.name)
    for _ in range(rounds * function.arity or 1):
        args = [draw(rng, name) for name in function.parameters]
        yield args, dict(zip(function.parameters, map(number, args), strict=True))


def defined_samples(function, rounds=60):
    for args, scope in samples(function, rounds):
        if (expected := reference(function.name, *scope.values())) is not None:
            yield args, scope, expected


@EVERY
def test_values_and_domains(function):
    valued = 0
    for args, scope in samples(function):
        expected = reference(function.name, *scope.values())
        assert any(holds(gap.when, scope) for gap in function.gaps) == (expected is None), args
        if expected is None:
            with pytest.raises(NoValue):
                function.value(*args)
            with pytest.raises(Undefined):
                applied(function, args)
            continue
        valued += 1
        assert close(number(applied(function, args)), expected), args
        if function.integer == "always" or (
            function.integer == "on integers" and all(x.q == 1 for x in args)
        ):
            assert expected == int(expected)
    assert valued


@EVERY
def test_an_enclosure_holds_the_values_and_is_tight_at_a_point(function):
    rng, enclosed = Random(0), 0
    for args, _, expected in defined_samples(function, 40):
        for widths in ([0], [0, fmpq(1, 16), fmpq(1), fmpq(3), INFINITY]):
            spans = [Span(x - rng.choice(widths), x + rng.choice(widths)) for x in args]
            with suppress(Undecided):
                found = function.enclosure(*spans)
                low, high, slack = number(found.low), number(found.high), TINY * (1 + abs(expected))
                assert low - slack <= expected <= high + slack, spans
                enclosed += high - low < 1e-9 * (1 + abs(expected))
    assert enclosed


@pytest.mark.parametrize("name", [name for name, f in REGISTRY.items() if f.series])
def test_a_series_holds_the_taylor_coefficients(name):
    function, compared = REGISTRY[name], 0
    for args, scope, _ in islice(defined_samples(function), 8):
        *fixed, x = scope.values()
        with suppress(Undecided):
            for radius in (fmpq(0), fmpq(1, 4096)):  # off centre, so that the ball matters
                moving = arb_series([arb(args[-1] + radius / 2) + arb(0, 1) * radius, 1], prec=4)
                found = function.series(*(arb_series([c], prec=4) for c in args[:-1]), moving)
                expected = mpmath.taylor(lambda t, fixed=fixed: reference(name, *fixed, t), x, 3, chop=False)
                assert found.prec == 4
                for j, coefficient in enumerate(expected):
                    error = abs(number(found[j]) - coefficient)
                    assert error <= number(found[j].rad()) + 1e-20 * (1 + abs(coefficient)), (args, j)
                compared += 1
    assert compared


@pytest.mark.parametrize("name", [name for name, f in REGISTRY.items() if f.derivative])
def test_a_derivative(name):
    function, compared = REGISTRY[name], 0
    for _, scope in samples(function, 15):
        *fixed, x = scope.values()
        if holds(function.derivative.where, scope) and reference(name, *fixed, abs(x)) is not None:
            expected = mpmath.diff(lambda t, fixed=fixed: reference(name, *fixed, t), x)
            assert close(read(formulas.term(function.derivative.formula), scope), expected), scope
            compared += 1
    assert compared


SPECIAL = ["pi/6", "pi/4", "pi/3", "pi/2", "pi", "-3*pi", "3*pi/2", "2*pi", "e", "-1/e", "0", "1", "1/2"]
SPECIAL += ["sqrt(2)/2", "sqrt(3)/2", "sqrt(3)/3", "sqrt(3)"]


@EVERY
def test_cases_ranges_and_symmetries(function):
    scopes = [scope for _, scope in samples(function, 100)]
    if function.parameters == ("x",) and function.name != "tan":
        scopes += [{"x": read(parse_term(x), {})} for x in SPECIAL]
    met = set()
    for scope in scopes:
        at_branch_point = function.name == "lambertw" and close(scope["x"], -1 / mp.e)
        expected = -1 if at_branch_point else reference(function.name, *scope.values())
        if expected is None:
            continue
        for case in (case for case in function.cases if holds(case.when, scope)):
            met.add(case)
            assert close(read(formulas.term(case.value), scope), expected), (case, scope)
        for known in (known for known in function.ranges if holds(known.when, scope)):
            met.add(known)
            for end, side in zip(known.within, (1, -1), strict=True):
                if not end.infinite:
                    margin = side * (expected - number(end.value))
                    rounded = function.name == "erfc" and abs(scope["x"]) > 7
                    assert margin > TINY if end.nudge and not rounded else margin > -TINY, (known, scope)
        if symmetry := function.symmetry:
            assert close(read(formulas.term(symmetry.mirrored), scope), reference(function.name, -scope["x"]))
            if symmetry.turned:
                turned = reference(function.name, scope["x"] + mp.pi / 2)
                assert close(read(formulas.term(symmetry.turned), scope), turned)
                assert close(reference(function.name, scope["x"] + 2 * mp.pi), expected)
    assert met == {*function.cases, *function.ranges}


@pytest.mark.parametrize("name", [name for name, f in REGISTRY.items() if f.sympy])
def test_the_twin_in_sympy(name):
    function = REGISTRY[name]
    twin = getattr(sympy, function.sympy)
    for args, _, expected in defined_samples(function, 4):
        found = twin(*(sympy.Rational(int(x.p), int(x.q)) for x in args)) if args else twin
        assert close(mpf(str(found.evalf(45))), expected), args


@pytest.mark.parametrize("name", CALLED)
def test_it_is_parsed_and_typeset_and_its_name_can_be_a_variable(name):
    args = [Fraction(100 + k) for k in range(CALLED[name].arity)]
    assert parse_term(f"{name}({', '.join(map(str, args))})*{name}") == app("*", app(name, *args), Var(name))
    shown = latex(app(name, *args))
    assert "#" not in shown and all(str(x) in shown for x in args)


def test_no_two_records_share_a_fact():
    names = [name for function in REGISTRY.values() for name in function.facts]
    assert len(names) == len(set(names))
