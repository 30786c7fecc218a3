"""What proofs may use without proof: the definitions of functions and measures, and cited lemmas."""

from functools import cache
from typing import NamedTuple

from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.parser import Scope, parse_formula
from symlearn.kernel.language.terms import variables


class Lemma(NamedTuple):
    given: str
    show: str
    citation: str = ""  # empty for a definition


_STIRLING = "(n + 1/2)*ln(n) - n + ln(2*pi)/2 + 1/(12*n) - 1/(360*n^3)"
_CLRS = "Cormen, Leiserson, Rivest and Stein, Introduction to Algorithms, appendix C"

# n, k and d are integers, H is a class, and other names are real.
LEMMAS = {
    "floor": Lemma("", "x - 1 < floor(x) <= x"),
    "ceil": Lemma("", "x <= ceil(x) < x + 1"),
    "binomial": Lemma("0 <= k <= n", "binomial(n, k) == factorial(n)/(factorial(k)*factorial(n - k))"),
    "sauer": Lemma("n >= 0", "sauer(n, d) == sauer(n, d - 1) + binomial(n, d)"),
    "pascal": Lemma("n >= 1", "sauer(n, d) == sauer(n - 1, d) + sauer(n - 1, d - 1)"),
    "tail": Lemma(
        "0 <= k <= n and 0 <= p <= 1",
        "binom_ge(n, p, k) == binom_ge(n, p, k + 1) + binomial(n, k)*p^k*(1 - p)^(n - k)",
    ),
    "tails": Lemma("n >= 0 and 0 <= p <= 1", "binom_ge(n, p, t) + binom_le(n, p, t) >= 1"),
    "falling-factorial": Lemma("n >= 0 and k >= 0", "binomial(n, k) <= n^k/factorial(k)", _CLRS),
    "binomial-ratios": Lemma("1 <= k <= n", "binomial(n, k) >= (n/k)^k", _CLRS),
    "binomial-theorem": Lemma("n >= 1 and x > 0", "binomial(n, k) < (1 + x)^n/x^k", _CLRS),
    "sauer-moment": Lemma("n >= 0 and 0 < x <= 1", "sauer(n, d) <= (1 + x)^n/x^d", "Chernoff 1952"),
    "tail-moment": Lemma(
        "n >= 0 and 0 <= p <= 1 and x >= 1", "binom_ge(n, p, t) <= (1 - p + p*x)^n/x^t", "Chernoff 1952"
    ),
    "tail-divergence": Lemma(
        "n >= 1 and 0 < p < 1 and n*p <= t <= n",
        "binom_ge(n, p, t) <= exp(-n*kl(t/n, p))",
        "Hoeffding 1963, Theorem 1",
    ),
    "tail-union": Lemma(
        "n >= 0 and k >= 0 and 0 <= p <= 1", "binom_ge(n, p, k) <= binomial(n, k)*p^k", _CLRS
    ),
    "markov": Lemma("n >= 0 and 0 <= p <= 1 and t > 0", "binom_ge(n, p, t) <= n*p/t", _CLRS),
    "cantelli": Lemma(
        "n >= 0 and 0 <= p <= 1 and t > n*p",
        "binom_ge(n, p, t) <= n*p*(1 - p)/(n*p*(1 - p) + (t - n*p)^2)",
        "Cantelli 1928",
    ),
    "stirling-series": Lemma(
        "n >= 1",
        f"exp({_STIRLING}) < factorial(n) < exp({_STIRLING} + 1/(1260*n^5))",
        "Whittaker and Watson, A Course of Modern Analysis, 12.33",
    ),
    "basel-remainder": Lemma("n >= 1", "1/(n + 1) < pi^2/6 - sum(1/i^2, (i, 1, n)) < 1/n", "Euler 1735"),
    "subset": Lemma("", "vc(H) <= points(H)"),
    "shattered": Lemma("", "2^vc(H) <= concepts(H)"),
    "labellings": Lemma("", "concepts(H) <= 2^points(H)"),
    "dual": Lemma("", "points(dual(H)) == concepts(H) and concepts(dual(H)) <= points(H)"),
    "sauer-shelah": Lemma("", "concepts(H) <= sauer(points(H), vc(H))", "Sauer 1972; Shelah 1972"),
    "assouad": Lemma("", "vc(dual(H)) < 2^(vc(H) + 1)", "Assouad 1983"),
    "assouad-converse": Lemma("", "vc(H) < 2^(vc(dual(H)) + 1)", "Assouad 1983"),
    "mistake-tree": Lemma("", "vc(H) <= littlestone(H) <= points(H)", "Littlestone 1988"),
    "halving": Lemma("", "2^littlestone(H) <= concepts(H)", "Littlestone 1988"),
}


def statement(given: str, show: str) -> Claim:
    """A claim whose variables have the sorts that their names suggest."""
    names = sorted(variables(parse_formula(f"({given or '0 < 1'}) and ({show})", Scope(classes=["H"]))))
    sorts = {"int": [x for x in names if x in "nkd"], "class": [x for x in names if x == "H"]}
    reals = [x for x in names if x not in "nkdH"]
    return read_claim({**sorts, "real": reals, "given": [given] if given else [], "show": show})


@cache
def lemma_claim(name: str) -> Claim:
    return statement(LEMMAS[name].given, LEMMAS[name].show)
