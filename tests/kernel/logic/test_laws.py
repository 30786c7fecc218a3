"""The table of laws, held against SciPy's densities and numerical integration."""

import math
import re
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest
from scipy import integrate, stats

from symlearn.kernel.evaluation.evaluate import holds, value
from symlearn.kernel.language.terms import App, Cmp, Indicator, Num, app, conjuncts
from symlearn.kernel.logic import laws
from symlearn.kernel.logic.probability import with_value
from symlearn.kernel.logic.sums import term_at

CASES = {
    "normal": (("1/2", "9/4"), stats.norm(0.5, 1.5)),
    "laplace": (("1/2", "3/4"), stats.laplace(0.5, 0.75)),
    "exponential": (("3/2",), stats.expon(scale=2 / 3)),
    "uniform": (("-1/2", "5/2"), stats.uniform(-0.5, 3)),
    "chi2": (("5",), stats.chi2(5)),
    "bernoulli": (("1/3",), stats.bernoulli(1 / 3)),
    "rademacher": ((), stats.rv_discrete(values=([-1, 1], [0.5, 0.5]))),
    "binomial": (("5", "1/3"), stats.binom(5, 1 / 3)),
    "poisson": (("3/2",), stats.poisson(1.5)),
}
PLACES = [Fraction(x) for x in ("-1", "1/8", "2", "3")]
FAR = 150
FLOATS = {
    "+": lambda *xs: sum(xs), "*": lambda *xs: math.prod(xs), "neg": lambda x: -x, "/": lambda x, y: x / y,
    "^": pow, "abs": abs, "exp": math.exp,
}  # fmt: skip


def is_true(event, x):
    return holds(with_value(event, Num(Fraction(float(x)))), {})


def at(term, x):
    match term:
        case App("random"):
            return x
        case Num():
            return float(term.value)
        case Indicator():
            return is_true(term.condition, x)
    return FLOATS[term.op](*(at(arg, x) for arg in term.args))


def as_float(number):
    return float(number if isinstance(number, Fraction) else number.mid())


def mean(body, twin, t):
    if hasattr(twin, "pmf"):
        masses = zip(range(-1, 70), twin.pmf(range(-1, 70)), strict=True)
        return sum(at(body, k) * mass for k, mass in masses if mass)
    low, high = twin.support()
    ends = sorted({min(max(x, low), high) for x in (-FAR, -8, float(t), 0.5, 8, FAR)})
    if isinstance(body, Indicator):
        return sum(twin.cdf(b) - twin.cdf(a) for a, b in pairwise(ends) if at(body, (a + b) / 2))

    def weighted(xs):
        return [at(body, x) * p if p else 0 for x, p in zip(xs, twin.pdf(xs), strict=True)]

    return sum(integrate.fixed_quad(weighted, a, b, n=100)[0] for a, b in pairwise(ends))


@pytest.mark.parametrize(("name", "fact"), [(name, x) for name, law in laws.LAWS.items() for x in law.facts])
def test_a_fact_is_true_of_its_law(name, fact):
    parameters, twin = CASES[name]
    law, tried = app(name, *(Num(Fraction(x)) for x in parameters)), 0
    stated = laws.LAWS[name].facts[fact]
    for t in PLACES if re.search(r"\bt\b", stated.show) else [0]:
        show, given = (laws.stated(x, law, t=Num(Fraction(t))) for x in stated)
        for part in conjuncts(show) if holds(given, {}) else ():
            tried += 1
            if isinstance(part, Cmp) and isinstance(part.left, App) and part.left.op in ("E", "Pr"):
                expected = as_float(value(part.right, {}))
                assert mean(part.left.args[0], twin, t) == pytest.approx(expected, rel=1e-3, abs=1e-6), (
                    t,
                    part,
                )
            else:
                assert all(is_true(part, twin.ppf(q)) for q in (1e-3, 0.5, 0.999))
    assert tried


@pytest.mark.parametrize("name", [name for name, law in laws.LAWS.items() if law.total])
def test_a_density_is_that_of_its_law(name):
    parameters, twin = CASES[name]
    total = laws.total(app(name, *(Num(Fraction(x)) for x in parameters)))
    for x in (1, 2):
        expected = twin.pmf(x) if total.op == "sum" else twin.pdf(x)
        assert as_float(value(term_at(total, Num(Fraction(x))), {})) == pytest.approx(expected)


def test_the_manual_states_each_fact():
    page = (Path(__file__).parents[3] / "docs/probability.md").read_text("utf-8")
    for name, law in laws.LAWS.items():
        assert all(f"| `{name}` | `{key}` | `{fact.show}` |" in page for key, fact in law.facts.items())
