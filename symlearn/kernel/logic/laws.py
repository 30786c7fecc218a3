"""The named laws of random variables: what defines each, and the theorems about it that proofs may cite.

In the table, X has the law, `t` is any number that is not random, and `x` is the variable of a density.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from symlearn.kernel.language.declarations import LAWS as PARAMETERS
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.language.terms import App, Formula, Term, conjuncts, substitute, variables
from symlearn.kernel.logic.inference import whole

ALWAYS = "0 < 1"
DEFINITIONS = ("support", "mass", "distribution")  # any other fact is a theorem, and is cited


class Fact(NamedTuple):
    """Each expectation in `show` is finite too."""

    show: str
    given: str = ALWAYS


class Law(NamedTuple):
    in_range: str
    total: str | None  # the integral or sum of the density or mass, which is 1
    facts: Mapping[str, Fact]


def _continuous(distribution: str) -> Fact:
    return Fact(f"Pr[X <= t] == {distribution} and Pr[X < t] == {distribution}")


def _moments(mean: str, variance: str, third: str, fourth: str) -> Fact:
    """The mean, and the central moments."""
    central = (f"E[(X - ({mean}))^{k}] == {value}" for k, value in enumerate((variance, third, fourth), 2))
    return Fact(" and ".join([f"E[X] == {mean}", *central]))


def _mgf(value: str, given: str = ALWAYS) -> Fact:
    return Fact(f"E[exp(t*X)] == {value}", given)


def _power(base: str, value: str) -> Fact:
    return Fact(f"E[({base})^t] == {value}", "t > 0")


LAWS = {
    "normal": Law(
        "variance > 0",
        "integral(exp(-(x - mean)^2/(2*variance))/sqrt(2*pi*variance), (x, -oo, oo))",
        {
            "distribution": _continuous("Phi((t - mean)/sqrt(variance))"),
            "moments": _moments("mean", "variance", "0", "3*variance^2"),
            "power": _power("abs(X - mean)", "(2*variance)^(t/2)*gamma((t + 1)/2)/sqrt(pi)"),
            "mgf": _mgf("exp(mean*t + variance*t^2/2)"),
            "square-mgf": Fact("E[exp(t*(X - mean)^2)] == (1 - 2*t*variance)^(-1/2)", "2*t*variance < 1"),
        },
    ),
    "laplace": Law(
        "scale > 0",
        "integral(exp(-abs(x - centre)/scale)/(2*scale), (x, -oo, oo))",
        {
            "distribution": _continuous(
                "(1 + exp(min(t - centre, 0)/scale) - exp(min(centre - t, 0)/scale))/2"
            ),
            "moments": _moments("centre", "2*scale^2", "0", "24*scale^4"),
            "power": _power("abs(X - centre)", "scale^t*gamma(t + 1)"),
            "mgf": _mgf("exp(centre*t)/(1 - scale^2*t^2)", "-1 < scale*t < 1"),
        },
    ),
    "exponential": Law(
        "rate > 0",
        "integral(rate*exp(-rate*x), (x, 0, oo))",
        {
            "support": Fact("X > 0"),
            "distribution": _continuous("1 - exp(-rate*max(t, 0))"),
            "moments": _moments("1/rate", "1/rate^2", "2/rate^3", "9/rate^4"),
            "power": _power("X", "gamma(t + 1)/rate^t"),
            "mgf": _mgf("rate/(rate - t)", "t < rate"),
        },
    ),
    "uniform": Law(
        "lo < hi",
        "integral(1/(hi - lo), (x, lo, hi))",
        {
            "support": Fact("lo < X < hi"),
            "distribution": _continuous("(min(max(t, lo), hi) - lo)/(hi - lo)"),
            "moments": _moments("(lo + hi)/2", "(hi - lo)^2/12", "0", "(hi - lo)^4/80"),
            "power": _power("X - lo", "(hi - lo)^t/(t + 1)"),
            "mgf": _mgf("(exp(t*hi) - exp(t*lo))/(t*(hi - lo))", "t != 0"),
        },
    ),
    "chi2": Law(
        "k > 0",
        "integral(x^(k/2 - 1)*exp(-x/2)/(2^(k/2)*gamma(k/2)), (x, 0, oo))",
        {
            "support": Fact("X > 0"),
            "moments": _moments("k", "2*k", "8*k", "12*k*(k + 4)"),
            "power": Fact("E[X^t] == 2^t*gamma(k/2 + t)/gamma(k/2)", "k/2 + t > 0"),
            "mgf": _mgf("(1 - 2*t)^(-k/2)", "t < 1/2"),
        },
    ),
    "bernoulli": Law("0 <= p <= 1", None, {"mass": Fact("Pr[X == 0] == 1 - p and Pr[X == 1] == p")}),
    "rademacher": Law(ALWAYS, None, {"mass": Fact("Pr[X == -1] == 1/2 and Pr[X == 1] == 1/2")}),
    "binomial": Law(
        "n >= 0 and 0 <= p <= 1",
        "sum(binomial(n, x)*p^x*(1 - p)^(n - x), (x, 0, n))",
        {
            "support": Fact("0 <= X <= n and floor(X) == X"),
            "mass": Fact("Pr[X == t] == binomial(n, t)*p^t*(1 - p)^(n - t)", "0 <= t <= n and floor(t) == t"),
            "distribution": Fact("Pr[X <= t] == binom_le(n, p, t) and Pr[X >= t] == binom_ge(n, p, t)"),
            "moments": _moments(
                "n*p", "n*p*(1 - p)", "n*p*(1 - p)*(1 - 2*p)", "n*p*(1 - p)*(1 + 3*(n - 2)*p*(1 - p))"
            ),
            "mgf": _mgf("(1 - p + p*exp(t))^n"),
        },
    ),
    "poisson": Law(
        "mean > 0",
        "sum(exp(-mean)*mean^x/factorial(x), (x, 0, oo))",
        {
            "support": Fact("X >= 0 and floor(X) == X"),
            "mass": Fact("Pr[X == t] == exp(-mean)*mean^t/factorial(t)", "t >= 0 and floor(t) == t"),
            "distribution": Fact("Pr[X <= t] == exp(-mean)*sum(mean^x/factorial(x), (x, 0, floor(t)))"),
            "moments": _moments("mean", "mean", "mean", "mean*(1 + 3*mean)"),
            "mgf": _mgf("exp(mean*(exp(t) - 1))"),
        },
    ),
}
_SCOPE = Scope(declared={"X": Declared(Sort.RANDOM)})


def law_of(member: App, scope: Scope) -> App | None:
    """The law of X or of X[i], with the member's own indices in its parameters."""
    (name,) = variables(member.args[0])
    declared = scope.sorts[name]
    return declared.law and substitute(
        declared.law, dict(zip(declared.indices, member.args[1:], strict=True))
    )


@cache
def _formula(source: str) -> Formula:
    return parse_formula(source, _SCOPE)


def _parameters(law: App) -> dict[str, Term]:
    return dict(zip(PARAMETERS[law.op], law.args, strict=True))


def stated(source: str, law: App, **values: Term) -> Formula:
    """A formula of the table, with the law's parameters and with values for X and t."""
    return substitute(_formula(source), _parameters(law) | values)


def total(law: App) -> Term | None:
    source = LAWS[law.op].total
    return None if source is None else substitute(parse_term(source, _SCOPE), _parameters(law))


def in_range(law: App, scope: Scope) -> list[Formula]:
    trials = whole(scope, law.args[0]) if law.op == "binomial" else []
    return [*conjuncts(stated(LAWS[law.op].in_range, law)), *trials]
