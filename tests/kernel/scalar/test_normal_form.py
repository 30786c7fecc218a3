"""The normal form, ranges and definedness, against evaluation of the term as written."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from flint import arb

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, holds, value
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.algebra import ZERO, together
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.context import PLAIN, Context
from symlearn.kernel.scalar.display import as_term, as_text
from symlearn.kernel.scalar.domains import gaps
from symlearn.kernel.scalar.facts import as_formula, leaves

EFFORT = Effort(precisions=(128, 256), terms=1000)
REALS = [Fraction(k, 2) for k in range(-4, 6)] + [Fraction(1, 3), Fraction(7)]
HYPOTHESES = [
    "x > 0",
    "x >= 0",
    "0 < x < 1",
    "x <= 0",
    "y > x",
    "y >= 1",
    "0 <= y <= 1",
    "n >= 1",
    "n >= 0",
    "x != 1",
]
ROUNDS = range(4)
SPECIAL = [
    "sin({})", "cos({})", "tan({})", "sin(pi*{} - x)", "cos(pi*{}/2)", "asin({})", "acos({})", "atan({})",
    "erf({})", "erfc({})", "Phi({})", "gamma({})", "polygamma(n, {})", "lambertw({})", "sign({})",
    "hypergeom_le(4, n, 2, {})",
]  # fmt: skip


@pytest.fixture
def random_term(random_term):
    """Some of them get a special function."""

    def term(rng):
        if rng.random() < 0.6:
            return random_term(rng)
        return f"{rng.choice(SPECIAL).format(random_term(rng, rng.randrange(3)))}*{random_term(rng, 1)}"

    return term


def ball(term, point):
    found = value(term, point, EFFORT)
    return arb(to_fmpq(found)) if isinstance(found, Fraction) else found


def points(rng, count=12):
    return [{"x": rng.choice(REALS), "y": rng.choice(REALS), "n": rng.randint(-1, 5)} for _ in range(count)]


@pytest.mark.parametrize("seed", ROUNDS)
def test_normal_forms_keep_values_and_ranges_enclose_them(random_term, seed):
    rng, checked = Random(seed), 0
    for _ in range(150):
        source, given = random_term(rng), parse_formula(" and ".join(rng.sample(HYPOTHESES, 2)))
        context, term = Context(frozenset("n"), leaves(PLAIN.condition(given))), parse_term(source)
        try:
            plain = PLAIN.try_expr(term)
            forms = [context.try_expr(term), plain and context.try_simplify(plain)]
        except Undecided:
            continue
        for point in (point for point in points(rng) if holds(given, point)):
            try:
                truth = ball(term, point)
            except (Undefined, Undecided):
                continue
            assert None not in forms, (source, point)
            for e in forms:
                with suppress(Undecided):
                    assert ball(as_term(e), point).overlaps(truth), (source, point)
                    low, high = context.range(e)
                    assert low.infinite or not (truth < low.value or (low.nudge and truth == low.value)), (
                        source
                    )
                    assert high.infinite or not (
                        truth > high.value or (high.nudge and truth == high.value)
                    ), source
                    sign = 1 if truth > 0 else -1 if truth < 0 else 0 if truth == 0 else None
                    assert sign is None or sign in context.signs(e), (source, point)
                    assert not context.is_integer(e) or truth.contains_integer(), (source, point)
                    checked += 1
    assert checked > 200


@pytest.mark.parametrize("seed", ROUNDS)
def test_every_undefined_point_lies_in_a_gap(random_term, seed):
    rng, checked = Random(seed), 0

    def inside(names, gap, point):
        indices = [dict.fromkeys(names, k) for k in range(-2, 7)] if names else [{}]
        return len(names) > 1 or any(_meets(gap, point | more) for more in indices)

    for _ in range(100):
        term = parse_term(source := random_term(rng))
        for point in points(rng, 5):
            with suppress(Undecided):
                try:
                    value(term, point, EFFORT)
                except Undefined:
                    assert any(inside(*gap, point) for gap in gaps(term, frozenset("xyn"))), (source, point)
                    checked += 1
    assert checked > 50


def _meets(condition, point):
    if hasattr(condition, "parts"):
        return (all if condition.every else any)(_meets(part, point) for part in condition.parts)
    try:
        return holds(as_formula(condition), point, EFFORT)
    except Undefined:
        return False


def test_a_normal_form_survives_being_written_down(random_term):
    rng, checked = Random(0), 0
    for _ in range(300):
        with suppress(Undefined, Undecided):
            e = together(PLAIN.expr(parse_term(random_term(rng))))
            assert together(PLAIN.expr(parse_term(as_text(e))) - e) == ZERO, as_text(e)
            checked += 1
    assert checked > 200


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("exp(2*ln(x) + y)", "x^2*exp(y)"),
        ("ln(12)", "2*ln(2) + ln(3)"),
        ("(1/ln(x))^ln(x)", "1/x^ln(ln(x))"),
        ("sqrt(8*x^2)", "2*sqrt(2)*x"),
        ("x/(sqrt(2) - 1)", "(sqrt(2) + 1)*x"),
        ("1/(sqrt(3) + 2*sqrt(2))^2", "(11 - 4*sqrt(6))/25"),
        ("1/(x - 1) - 1/x", "1/(x^2 - x)"),
        ("factorial(n + 2)", "(n + 2)*(n + 1)*factorial(n)"),
        ("sum(3*y/i, (i, 1, n))", "3*y*sum(1/k, (k, 1, n))"),
        ("sum(binomial(2*n, i), (i, 1, n))", "sauer(2*n, n) - 1"),
        ("sin(pi - x) + cos(2*n*pi - y) + sin(n*pi)", "sin(x) + sin(y + 5*pi/2)"),
        ("tan(-4*pi/3) + cos(7*pi/4)", "sqrt(1/2) - sqrt(3)"),
        ("Phi(y) + Phi(-y) + erf(y - x)", "erfc(x - y)"),
        ("acos(-1/2) + atan(-1) + asin(1)", "11*pi/12"),
        ("gamma(n) + gamma(5/2) + lambertw(e)", "factorial(n - 1) + 3*sqrt(pi)/4 + sign(x)"),
    ],
)
def test_ties(left, right):
    context = Context(frozenset("n"), leaves(PLAIN.condition(parse_formula("x > 1 and n >= 1"))))
    assert together(context.expr(parse_term(left)) - context.expr(parse_term(right))) == ZERO


@pytest.mark.parametrize(
    "source",
    [
        "x^x",
        "ln(1 + x^2)/x",
        "exp(-x^2)*sqrt(x + y)",
        "1/(x*y + 1)^2",
        "ln(ln(x))^3",
        "(x + 1)^(2/3)",
        "tan(x)^2/sin(x*y)",
        "asin(1/x)*acos(2/x)/atan(x^2)",
        "Phi(x - y)*erf(1/x)",
        "ln(gamma(x))*polygamma(1, x)/lambertw(x*y)",
    ],
)
def test_derivatives_agree_with_difference_quotients(source):
    term, x, h = parse_term(source), Fraction(7, 3), Fraction(1, 10**12)
    e = Context(frozenset(), leaves(PLAIN.condition(parse_formula("x > 1 and y > 0")))).expr(term)
    quotient = (ball(term, {"x": x + h, "y": 2}) - ball(term, {"x": x - h, "y": 2})) / to_fmpq(2 * h)
    assert abs(quotient - ball(as_term(derivative(e, "x")), {"x": x, "y": 2})) < 0.01
