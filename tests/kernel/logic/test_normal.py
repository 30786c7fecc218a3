"""The normal form of format 2, against direct evaluation with 1/0 = 0."""

from fractions import Fraction
from math import prod
from random import Random

import pytest

from symlearn.kernel.language.claims import read_claim
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import SIGNS, Cmp, Indicator, Num, Or, Var
from symlearn.kernel.logic.normal import normal, normal_term

SCOPE = read_claim({"int": ["n", "i"], "real": ["c", "a[t]"], "vector": ["u", "x[t]"], "show": "0 < 1"}).scope
SHAPES = {
    "N": ["c", "n", "i", "0", "1", "2", "a[I]", "(N + N)", "(N - N)", "N*N", "N/(N)", "(N)^2", "(N)^(-1)",
          "abs(N)", "sum(N, (i, I, I))", "sum(N, (n, I, I))", "prod(N, (i, I, I))", "dot(V, V)", "norm(V)^2",
          "indicator(N <= N)"],
    "V": ["u", "x[I]", "x[i]", "(V + V)", "(V - V)", "(N)*V", "V/(N)", "sum(V, (i, I, I))"],
    "I": ["n", "i", "0", "1", "2", "n + 1", "i - 1"],
}  # fmt: skip


def generated(rng, sort, depth):
    choices = [s for s in SHAPES[sort] if depth > 0 or not {"N", "V"} & set(s)]
    return "".join(generated(rng, c, depth - 1) if c in SHAPES else c for c in rng.choice(choices))


class Vector(tuple):
    def __add__(self, other):
        return Vector(map(sum, zip(self, other, strict=True))) if other != 0 else self

    def __mul__(self, c):
        return Vector(c * x for x in self)

    __radd__, __rmul__ = __add__, __mul__


def inverse(x):
    return 1 / Fraction(x) if x else 0


def value(term, point):
    if isinstance(term, Num | Var):
        return term.value if isinstance(term, Num) else point[term.name]
    if isinstance(term, Indicator):
        return int(true(term.condition, point))
    op, args = term.op, term.args
    if op in ("sum", "prod"):
        first, last = (int(value(limit, point)) for limit in args[2:])
        terms = [value(args[0], {**point, args[1].name: k}) for k in range(first, last + 1)]
        return sum(terms) if op == "sum" else prod(terms)
    if op in ("entry", "vector"):
        rng = Random(f"{point['seed']} {args[0].name} {[int(value(x, point)) for x in args[1:]]}")
        return rng.randint(-1, 2) if op == "entry" else Vector(rng.randint(-1, 1) for _ in range(2))
    if op == "^" and getattr(args[0], "op", "") == "norm":
        return length(value(args[0].args[0], point))
    parts = [value(arg, point) for arg in args]
    return {
        "+": lambda *xs: sum(xs),
        "*": lambda *xs: prod(xs),
        "neg": lambda x: x * -1,
        "/": lambda x, y: x * inverse(y),
        "^": lambda x, k: (x if k >= 0 else inverse(x)) ** int(abs(k)),
        "abs": abs,
        "origin": lambda: 0,
        "dot": lambda x, y: 0 if 0 in (x, y) else sum(p * q for p, q in zip(x, y, strict=True)),
    }[op](*parts)


def length(x):
    return 0 if x == 0 else sum(p * p for p in x)


def true(formula, point):
    if isinstance(formula, Cmp):
        gap = value(formula.left, point) - value(formula.right, point)
        return (gap > 0) - (gap < 0) in SIGNS[formula.op]
    return (any if isinstance(formula, Or) else all)(true(part, point) for part in formula.parts)


def test_the_normal_form_keeps_values_is_stable_and_can_be_read_back():
    rng = Random(0)
    for _ in range(400):
        term = parse_term(generated(rng, "N", 3), SCOPE)
        made = normal_term(term)
        assert normal_term(made) == made == normal_term(parse_term(text(made), SCOPE)), text(term)
        for seed in range(3):
            point = {"seed": seed, **{name: rng.randint(-1, 2) for name in "cni"}}
            assert value(made, point) == value(term, point), (text(term), point)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("all(a[t] > c, (t, 1, n))", "not any(2*c >= 2*a[i], (i, 1, n + 0))", True),
        ("x[n] == u", "norm(u - x[n])^2 == 0", True),
        ("c/c == 1", "0 == 0", False),
        ("a[n] > 0", "a[n] >= 0", False),
        ("sum(a[i], (i, 1, n)) > 0", "sum(a[i], (t, 1, n)) > 0", False),
        ("all(a[t] > 0, (t, 1, n))", "all(a[t] > 0, (t, 1, oo))", False),
        ("all(0 > 1, (t, 1, n))", "0 > 1", False),
        ("any(1 > 0, (t, 1, n))", "1 > 0", False),
    ],
)
def test_which_formulas_count_as_the_same(first, second, same):
    assert (normal(parse_formula(first, SCOPE)) == normal(parse_formula(second, SCOPE))) == same
