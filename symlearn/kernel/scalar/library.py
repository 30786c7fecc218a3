"""What proofs may use without proof: the facts in the registry, and some that span several functions."""

from functools import cache

from symlearn.kernel.functions.record import Lemma
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.parser import Scope, parse_formula
from symlearn.kernel.language.terms import variables

_INTEGERS = ("n", "k", "d", "N", "K")  # H is a class, and other names are real
_SLUD = "n >= 1 and 0 < p <= 1/2 and n*p <= k <= n*(1 - p)"
_REMAINDER, _NEXT_TERM = "exp(x) - sum(x^i/factorial(i), (i, 0, n))", "x^(n + 1)/factorial(n + 1)"
_KOLMOGOROV = "Kolmogorov and Tikhomirov 1959"
_TAYLOR = "Taylor's theorem, with Lagrange's remainder"

LEMMAS: dict[str, Lemma] = {
    **{name: lemma for function in REGISTRY.values() for name, lemma in function.facts.items()},
    "negative-base": Lemma("x < 0", "x^k == (1 - 2*k + 4*floor(k/2))*(-x)^k"),
    "tail-median": Lemma(
        "n >= 0 and 0 <= p <= 1 and t <= floor(n*p)", "binom_ge(n, p, t) >= 1/2", "Kaas and Buhrman 1980"
    ),
    "tail-mean": Lemma(
        "n >= 1 and 1 < n*p <= n and t <= n*p", "binom_ge(n, p, t) > 1/4", "Greenberg and Mohri 2014"
    ),
    "tail-majority": Lemma(
        "n >= 0 and 0 < p < 1 and 2*t <= n",
        "binom_ge(n, p, t) >= (1 - sqrt(1 - (4*p*(1 - p))^n))/2",
        "Le Cam 1973",
    ),
    "slud": Lemma(_SLUD, "binom_ge(n, p, k) >= 1 - Phi((k - n*p)/sqrt(n*p*(1 - p)))", "Slud 1977"),
    "slud-polya": Lemma(
        _SLUD,
        "binom_ge(n, p, k) >= (1 - sqrt(1 - exp(-2*(k - n*p)^2/(pi*n*p*(1 - p)))))/2",
        "Slud 1977; Pólya 1949",
    ),
    "tail-type": Lemma(
        "0 <= k <= n and n >= 1 and 0 < p < 1",
        "binom_ge(n, p, k) >= exp(-n*kl(k/n, p))/sqrt(2*n)",
        "Ash, Information Theory, section 4.7",
    ),
    "exp-partial-sum": Lemma("n >= -1 and x >= 0", f"{_REMAINDER} >= {_NEXT_TERM}", _TAYLOR),
    "exp-alternating": Lemma("n >= -1 and x < 0", f"({_REMAINDER})*x^(n + 1) >= 0", _TAYLOR),
    "exp-next-term": Lemma("n >= -1 and x <= 0", f"abs({_REMAINDER}) <= abs({_NEXT_TERM})", _TAYLOR),
    "exp-lagrange": Lemma("n >= -1 and x >= 0", f"{_REMAINDER} <= exp(x)*{_NEXT_TERM}", _TAYLOR),
    "exp-geometric": Lemma(
        "n >= -1 and abs(x) < n + 2",
        f"abs({_REMAINDER}) <= abs(x)^(n + 1)/factorial(n + 1)*(n + 2)/(n + 2 - abs(x))",
        "the exponential series against a geometric one",
    ),
    "subset": Lemma("", "vc(H) <= points(H)"),
    "shattered": Lemma("", "2^vc(H) <= concepts(H)"),
    "labellings": Lemma("", "concepts(H) <= 2^points(H)"),
    "dual": Lemma("", "points(dual(H)) == concepts(H) and concepts(dual(H)) <= points(H)"),
    "sauer-shelah": Lemma("", "concepts(H) <= sauer(points(H), vc(H))", "Sauer 1972; Shelah 1972"),
    "assouad": Lemma("", "vc(dual(H)) < 2^(vc(H) + 1)", "Assouad 1983"),
    "assouad-converse": Lemma("", "vc(H) < 2^(vc(dual(H)) + 1)", "Assouad 1983"),
    "mistake-tree": Lemma("", "vc(H) <= littlestone(H) <= points(H)", "Littlestone 1988"),
    "massart": Lemma("", "rademacher(H) <= sqrt(2*ln(concepts(H))/points(H))", "Massart 2000"),
    "packing": Lemma("x >= 0", "covering(H, x) <= packing(H, x) <= concepts(H)", _KOLMOGOROV),
    "covering": Lemma("x >= 0", "packing(H, 2*x) <= covering(H, x)", _KOLMOGOROV),
    "halving": Lemma("", "2^littlestone(H) <= concepts(H)", "Littlestone 1988"),
}


def statement(given: str, show: str) -> Claim:
    """A claim whose variables have the sorts that their names suggest."""
    names = sorted(variables(parse_formula(f"({given or '0 < 1'}) and ({show})", Scope(classes=["H"]))))
    sorts = {"int": [x for x in names if x in _INTEGERS], "class": [x for x in names if x == "H"]}
    reals = [x for x in names if x not in (*_INTEGERS, "H")]
    return read_claim({**sorts, "real": reals, "given": [given] if given else [], "show": show})


@cache
def lemma_claim(name: str) -> Claim:
    return statement(LEMMAS[name].given, LEMMAS[name].show)
