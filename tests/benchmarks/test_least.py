"""With `pytest -s`, this prints the figures of docs/performance.md."""

import os
import time

import pytest

from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.parser import parse_formula

CHERNOFF = "binom_ge(n, mu, (1 + xi)*mu*n) <= exp(-xi^2*n*mu/3)"
MAJORITY = "n >= 1 and m >= 0 and M >= 0 and (1/2)^m <= n*(3/4)^M"


def timed(symlearn, *arguments, timeout=60):
    """The reply, and the CPU time of the command and its workers."""
    before = os.times()
    reply = symlearn(*arguments, "--json", "--timeout", timeout).reply
    after = os.times()
    return reply, after.children_user + after.children_system - before.children_user - before.children_system


@pytest.mark.parametrize(
    "condition",
    [
        "binom_le(n, 1e-9, 0) <= 0.05",
        "binom_le(n, 1e-8, 10000) <= 1e-6",
        "2*sauer(2*n, 3)*2^(-1e-9*n/2) <= 0.05",
        "factorial(n) >= 1000000^n",
        "sum(1/i, (i, 1, n)) >= 30",
        "binom_le(n, 0.01, 0.008*n) <= 1e-6",
        "binom_le(n, 0.5, 0.49*n) <= 0.05",
        "binom_le(n, 0.5, 0.499*n) <= 0.05",
    ],
)
def test_least_against_a_walk(symlearn, condition):
    """The peer evaluates one integer after another; its time is scaled up from 200 evenly spread."""
    reply, seconds = timed(symlearn, "least", "n", condition, timeout=300)
    formula, before = parse_formula(condition), time.process_time()
    assert not any(holds(formula, {"n": 1 + (reply["value"] - 2) * k // 200}) for k in range(200))
    walk = (time.process_time() - before) / 200 * reply["value"]
    print(f"\n{condition}: {reply['value']:,} in {seconds:.2f} s; a walk is {walk / seconds:.2g}x slower")
    assert reply["holds_from"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("prove", CHERNOFF, "--int", "n", "--given", "n >= 1 and 0 < mu < 1 and xi > 0", "--repair"),
        ("prove", "sauer(n, d) <= n^d", "--int", "n,d", "--given", "n >= 1", "--given", "d >= 1", "--repair"),
        ("best", "c", "kl(p, q) >= c*(p - q)^2", "--given", "0 <= p <= 1 and 0 < q < 1"),
        ("best", "c", "M <= c*(m + log2(n))", "--int", "n,m,M", "--given", MAJORITY),
    ],
)
def test_repairs_and_constants(symlearn, arguments):
    reply, seconds = timed(symlearn, *arguments)
    found = [r["change"] for r in reply["results"][0]["repairs"]] if "results" in reply else reply["upper"]
    print(f"\n{arguments[1:3]}: {found} in {seconds:.1f} s")
    assert found
