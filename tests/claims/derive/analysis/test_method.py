"""One claim for each method on series and integrals. The kernel checks what the search finds."""

import pytest

from symlearn.claims.derive.deriver import Deriver
from symlearn.claims.settle import settle
from symlearn.claims.statements import open_claim
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import Rejected
from symlearn.runtime.budget import SECOND

# n is an integer.
CLAIMS = {
    "an enclosure": ("", "sum(k*exp(-k^2), (k, 1, oo)) < 0.405"),
    "a telescope": ("0 < g < 1", "sum(k*g^k, (k, 1, oo)) == g/(1 - g)^2"),
    "an antiderivative": ("a > 0", "integral(x*exp(-a*x^2), (x, 0, oo)) == 1/(2*a)"),
    "an exact value without variables": ("", "integral(sin(x), (x, 0, pi)) == 2"),
    "the table": ("", "sum(x^k/factorial(k), (k, 1, oo)) == exp(x) - 1"),
    "the integral test": ("p > 1", "sum(1/k^p, (k, 1, oo)) <= p/(p - 1)"),
    "a kink": ("a > 0", "integral(abs(x), (x, -a, a)) == a^2"),
    "a partial sum": ("n >= 1", "sum(1/k^2, (k, 1, n)) <= sum(1/k^2, (k, 1, oo))"),
}


def claim(given, show):
    return open_claim(show, [given] if given else [], ["n"])


@pytest.mark.parametrize("kind", CLAIMS)
def test_a_claim_is_proved_and_its_proof_does_not_fit_the_opposite(kind):
    stated = claim(*CLAIMS[kind])
    certificate = Deriver(stated).run(5 * SECOND)
    assert verify(certificate).statement == stated.sentence()
    with pytest.raises(Rejected):
        verify({**certificate, "claim": {**stated.table, "show": f"not ({stated.table['show']})"}})


@pytest.mark.parametrize(
    ("given", "show", "verdict"),
    [
        ("0 <= g <= 1", "sum(g^k, (k, 0, oo)) >= 1", "undefined"),
        ("a >= 0", "integral(exp(-a*x), (x, 0, oo)) >= 0", "undefined"),
        ("a > 0", "sum(exp(-a*k^2), (k, 0, oo)) <= integral(exp(-a*x^2), (x, 0, oo))", "refuted"),
    ],
)
def test_a_false_claim_has_a_counterexample(given, show, verdict):
    result = settle(claim(given, show), 120)
    assert result.verdict == verdict
    verify(result.certificate)
