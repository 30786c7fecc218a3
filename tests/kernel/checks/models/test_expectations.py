"""The short forms of means and probabilities, against quadrature and against listing every outcome."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import stats

from symlearn.kernel.checks.models.frames import Frame
from symlearn.kernel.checks.models.grounding import Grounder
from symlearn.kernel.checks.models.model import read_model
from symlearn.kernel.checks.models.truth import Truth
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.evaluate import value
from symlearn.kernel.language.claims import read_claim

LAWS = {
    "normal(1, 4)": stats.norm(1, 2),
    "laplace(1, 2)": stats.laplace(1, 2),
    "exponential(1/2)": stats.expon(scale=2),
    "uniform(-1, 4)": stats.uniform(-1, 5),
    "chi2(1)": stats.chi2(1),
    "chi2(4)": stats.chi2(4),
    "chi2(5)": stats.chi2(5),
    "poisson(5/2)": stats.poisson(2.5),
    "binomial(7, 1/3)": stats.binom(7, 1 / 3),
    "bernoulli(1/3)": stats.bernoulli(1 / 3),
}
EVENTS = {
    "X > 2": lambda x: x > 2,
    "X >= 2": lambda x: x >= 2,
    "1 - 2*X > -3": lambda x: x < 2,
    "X <= -1/2 or X == 3": lambda x: (x <= -0.5) | (x == 3),
    "1 <= X < 3": lambda x: (x >= 1) & (x < 3),
    "3 < X < 1": lambda x: x != x,
    "not abs(X - 2) <= 1": lambda x: abs(x - 2) > 1,
    "(X - 1)^2 < 4 and X != 1": lambda x: ((x - 1) ** 2 < 4) & (x != 1),
    "X^2 > -1": lambda x: x == x,
    "exp(X/2) >= 3": lambda x: np.exp(x / 2) >= 3,
    "max(X, 1 - X) < 3": lambda x: np.maximum(x, 1 - x) < 3,
    "min(X, 5 - X) >= 2": lambda x: np.minimum(x, 5 - x) >= 2,
    "abs(X - 3) - abs(X) <= 1": lambda x: x >= 1,
}
QUANTILES = (np.arange(10_000) + 0.5) / 10_000


def number(term, random, model=None):
    claim = read_claim({"random": random, "show": f"{term} > 0"})
    grounder = Grounder(claim, read_model(claim, model or {}), Truth(), exact=False)
    return value(grounder.number(claim.show.left, Frame()), {}, bits=16)


@pytest.mark.parametrize("law", LAWS)
def test_probabilities(law):
    points = LAWS[law].ppf(QUANTILES)
    for event, test in EVENTS.items():
        assert float(number(f"Pr[{event}]", [f"X ~ {law}"])) == pytest.approx(
            test(points).mean(), abs=4e-4
        ), event


@pytest.mark.parametrize("law", LAWS)
def test_moments(law):
    def mean(term):
        return float(number(term, [f"X ~ {law}"]))

    reference = LAWS[law]
    assert mean("Var[3 - 2*X]") == pytest.approx(4 * reference.var())
    assert mean("E[(X + 1)*X/2]") == pytest.approx((reference.moment(2) + reference.mean()) / 2)
    exponential = np.exp(1 - reference.ppf(QUANTILES) / 20).mean()
    assert mean("E[exp(1 - X/20)]") == pytest.approx(exponential, rel=2e-4)
    if "poisson" not in law:
        assert mean("E[X^4]") == pytest.approx(reference.moment(4))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("Pr[abs(X[1] - 2*X[2]) > 3]", 2 * stats.norm.sf(3 / math.sqrt(20))),
        ("Pr[X[1]^2 + X[2]^2 + X[3]^2 <= 8]", stats.chi2(3).cdf(2)),
        ("Pr[max(X[i], (i, 1, 3)) >= 2]", 1 - stats.norm.cdf(1) ** 3),
        ("Pr[X[1] + X[2] > 0 and X[3] > 2]", stats.norm.sf(1) / 2),
        ("E[(X[1] + X[2])^2*X[1]^2]", 3 * 16 + 16),
        ("E[(X[1] - X[2])^2] + Var[1 - X[3]]", 8 + 4),
        ("E[exp(X[1]/2 - X[2]/4)]", math.exp(5 / 8)),
        ("E[exp(X[1]^2/16)]", math.sqrt(2)),
        ("E[max(X[1], X[2])]", 2 / math.sqrt(math.pi)),
        ("Pr[X[1] + X[2] > 0 and X[1] > 0]", 3 / 8),  # the two share a draw, so are not independent
    ],
)
def test_several_normal_draws(term, expected):
    assert float(number(term, ["X[i] ~ normal(0, 4)"])) == pytest.approx(expected, rel=1e-4)


def test_sums_of_other_draws():
    found = number("Pr[X[1] + X[2] + X[3] >= 2]", ["X[i] ~ exponential(2)"])
    assert float(found) == pytest.approx(stats.gamma(3, scale=1 / 2).sf(2))
    found = number("Pr[X[1] - X[2] >= 1]", ["X[i] ~ laplace(0, 1)"])
    assert float(found) == pytest.approx(3 / (4 * math.e), rel=1e-4)


@pytest.mark.parametrize(
    ("term", "outcome"),
    [
        ("Pr[sum(X[i], (i, 1, N)) >= 4]", lambda x: sum(x) >= 4),
        ("Pr[abs(sum(X[i + 1] - E[X[i]], (i, 0, N - 1))) < 3]", lambda x: abs(sum(x)) < 3),
        ("E[sum(X[i], (i, 1, N))*sum(X[i]^2, (i, 1, N))]", lambda x: sum(x) * sum(y * y for y in x)),
        ("E[prod(X[i] + 2, (i, 1, N))]", lambda x: math.prod(y + 2 for y in x)),
        ("Pr[any(X[i] > 0, (i, 1, N))]", lambda x: max(x) > 0),
        ("E[sum(i*X[i], (i, 1, N))^2]", lambda x: sum(i * y for i, y in enumerate(x, 1)) ** 2),
    ],
)
@pytest.mark.parametrize("n", [5, 6])  # on either side of the length from which members are counted
def test_counting_agrees_with_listing_every_outcome(term, outcome, n):
    chance = {-1: Fraction(2, 3), 2: Fraction(1, 3)}
    expected = sum(math.prod(map(chance.get, x)) * outcome(x) for x in product(chance, repeat=n))
    model = {"each": {"X": {"probabilities": ["2/3", "1/3"], "values": ["-1", "2"]}}}
    assert number(term.replace("N", str(n)), ["X[i]"], model) == expected


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("E[X[1]*sum(X[i], (i, 1, 6))]", 1),
        ("E[sum(X[i], (i, 1, 6))*sum(X[i], (i, 2, 7))]", 5),
        ("E[sum(sum(X[i]*X[j], (i, 1, 6)), (j, 1, 6))]", 6),
        ("sum(sum(E[X[i]*X[j]], (i, 1, 6)), (j, 1, 6))", 6),
    ],
)
def test_members_that_may_be_the_same_are_never_taken_as_independent(term, expected):
    try:
        found = number(term, ["X[i] ~ rademacher"])
    except Undecided:
        return
    assert found == expected
