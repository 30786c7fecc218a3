"""One claim for each kind of step. The kernel must accept its proof, without Z3."""

import pytest

from symlearn.claims.prove.methods.covering import long_covering
from symlearn.claims.prove.strategy import Stuck, find_proof
from symlearn.claims.statements import open_claim
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.scalar.domains import obligations

POSITIVE = "a > 0; b > 0; c > 0"
CHAIN = "; ".join(f"x{k} <= x{k + 1}" for k in range(30))
# n, m and k are integers.
CLAIMS = {
    "undoing exp": ("exp(x) <= 3", "x <= ln(3)"),
    "undoing ln": ("x > 1; ln(ln(x)) <= 2", "x <= exp(exp(2))"),
    "undoing a square": ("x^2 <= pi", "abs(x) <= sqrt(pi)"),
    "even powers": ("k >= 0", "x^(2*k) >= 0"),
    "powers of -1": ("k >= 0", "(-1)^(2*k + 1) == -1"),
    "a root given by its cube": ("x > 0; y^3 == x", "ln(x) <= 3*(y - 1)"),
    "shares": (
        "0 < eps < 1; 0 < d < 1; n >= 9*ln(2/d)/(2*eps^2); m >= 3/eps; k >= log2(3/eps)",
        "sqrt(ln(2/d)/(2*n)) + 1/m + 2^(-k) <= eps",
    ),
    "a logarithm of the sample size": (
        "0 < t < 1; k >= 1; m >= 1; n >= 1; n >= 2*k/t*ln(m*k/t)",
        "n*t >= k*ln(n*m)",
    ),
    "a long chain": (CHAIN, "x0 <= x30"),
    "bounds on abs": ("abs(x) < 3; abs(y) < 2", "x - 2*y < 7"),
    "term by term": ("1 <= n <= m", "sum(1/i^3, (i, 1, n)) <= sum(1/i^2, (i, 1, m))"),
    "a sum below an integral": ("n >= 1; a > 0", "sum(exp(-i^2/a^2), (i, 1, n)) <= a*sqrt(pi)/2"),
    "a sum above an integral": ("n >= 1; p > 0", "sum(i^p, (i, 1, n)) >= n^(p + 1)/(p + 1)"),
    "closed forms": ("n >= 1", "sum(2*i - 1, (i, 1, n))^2 == n^4"),
    "the exponential series": ("n >= 2; x >= 0", "sum(x^i/factorial(i), (i, 2, n)) <= exp(x) - 1 - x"),
    "ordered differences": (POSITIVE, "a^3 + b^3 + c^3 + 3*a*b*c >= a*b*(a + b) + b*c*(b + c) + c*a*(c + a)"),
    "sums of squares": ("", "(x^2 + y^2)*(u^2 + v^2) + 1 >= 2*(x*u + y*v)"),
    "an equation": ("x^2 + y^2 == 1", "3*x + 4*y <= 5"),
    "Hölder": (POSITIVE, "a/sqrt(b + c) + b/sqrt(c + a) + c/sqrt(a + b) >= sqrt(3*(a + b + c)/2)"),
    "AM-GM": (POSITIVE, "(a*b*c)^(1/3) <= (a + b + c)/3"),
    "Taylor models": ("-0.1 <= x <= 0.1", "exp(x) - (12 + 6*x + x^2)/(12 - 6*x + x^2) <= 1.55e-8"),
    "high contact": ("x > 0", "sin(x) <= x*(2 + cos(x))/3"),
    "an irrational constant": ("", "sin(x) + cos(x) <= sqrt(2)"),
    "a remainder with a parameter": ("0 <= a <= 1; 0 <= x <= 1", "exp(a*x) - 1 - a*x - (a*x)^2/2 <= x^3"),
    "sums of angles": ("", "sin(2*x) == 2*sin(x)*cos(x)"),
    "an inverse function": ("x >= 0", "lambertw(x) <= ln(x + 1)"),
    "a Gaussian tail": ("x >= 0", "erfc(x) <= exp(-x^2)"),
    "digamma": ("x > 0", "polygamma(0, x) < ln(x)"),
    "monotone tails": ("n >= 1; 0 <= p <= q <= 1", "binom_le(n, q, k) <= binom_le(n, p, k)"),
    "a tail from below": ("n >= 1; 0 < eps < 1/2; n*eps^2 <= 1/4", "binom_ge(n, (1 - eps)/2, n/2) >= 1/5"),
}


def claim(given, show):
    return open_claim(show, [part for part in given.split("; ") if part], ["n", "m", "k"])


@pytest.mark.parametrize("kind", CLAIMS)
def test_a_kind_of_step(kind):
    found = find_proof(claim(*CLAIMS[kind]), 10, strict=True)
    assert not isinstance(found, Stuck), found
    assert verify(found).unchecked == ()


def test_a_budget_is_met_by_lemmas_on_its_terms():
    given = "0 < eps < 1; 0 < g < 1; n >= ln(3/eps)/(1 - g); m >= 9/eps^2; k >= 3/eps"
    terms = ["g^n", "1/sqrt(m)", "ln(1 + 1/k)"]
    lemmas = [find_proof(claim(given, f"{term} <= eps/3"), 10) for term in terms]
    found = find_proof(claim(given, f"{' + '.join(terms)} <= eps"), 10, using=lemmas, strict=True)
    assert verify(found).unchecked == ()


def test_lemmas_on_the_measures_of_a_class_combine():
    found = find_proof(open_claim("packing(H, r) <= 2^points(H)", ["r >= 0"], [], ["H"]), 10, strict=True)
    assert "packing" in verify(found).lemmas


def test_a_sum_of_exponentials_is_not_enclosed_on_an_endless_range():
    (goal,) = obligations(claim("n >= 1", "sum(ln(1 + 2^(-i)), (i, 1, n)) <= 1"))
    assert list(long_covering(goal)) == []


@pytest.mark.parametrize(
    "show, tried",
    [
        ("sauer(2*n, n)/4^n >= 1/2", False),
        ("binom_ge(n, 1/3, n/3 + 1) <= 1/2", False),
        ("binom_ge(n, 1/3, n/2) <= 2/3", True),
    ],
)
def test_a_tail_at_its_mean_is_not_enclosed_on_an_endless_range(show, tried):
    goal = obligations(claim("n >= 1", show))[-1]
    assert bool(list(long_covering(goal))) == tried
