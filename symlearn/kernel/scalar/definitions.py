"""Values of functions case by case. Each holds wherever its condition does and the function is defined."""

from functools import cache
from typing import NamedTuple

from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.terms import TRUE, App, Formula, Term, Var

TABLE = (
    ("sinh(x)", "", "(exp(x) - exp(-x))/2"),
    ("cosh(x)", "", "(exp(x) + exp(-x))/2"),
    ("tanh(x)", "", "(exp(2*x) - 1)/(exp(2*x) + 1)"),
    ("sqrt(x)", "", "x^(1/2)"),
    ("log2(x)", "", "ln(x)/ln(2)"),
    ("log(x, b)", "", "ln(x)/ln(b)"),
    ("x^y", "x > 0", "exp(y*ln(x))"),
    ("x^y", "x == 0 and y > 0", "0"),
    ("abs(x)", "x >= 0", "x"),
    ("abs(x)", "x <= 0", "-x"),
    ("max(x, y)", "x >= y", "x"),
    ("max(x, y)", "x <= y", "y"),
    ("min(x, y)", "x >= y", "y"),
    ("min(x, y)", "x <= y", "x"),
    ("kl(p, q)", "0 < p < 1", "p*(ln(p) - ln(q)) + (1 - p)*(ln(1 - p) - ln(1 - q))"),
    ("kl(p, q)", "p == 0", "-ln(1 - q)"),
    ("kl(p, q)", "p == 1", "-ln(q)"),
    ("entropy(p)", "0 < p < 1", "-(p*ln(p) + (1 - p)*ln(1 - p))/ln(2)"),
    ("binomial(n, k)", "k > n", "0"),
    ("binomial(n, k)", "k < 0", "0"),
    ("sauer(n, d)", "d >= n", "2^n"),
    ("sauer(n, d)", "d < 0", "0"),
    ("binom_le(n, p, t)", "", "binom_ge(n, 1 - p, n - t)"),
    ("binom_ge(n, p, t)", "t > n", "0"),
    ("binom_ge(n, p, t)", "t <= 0", "1"),
    ("binom_ge(n, p, t)", "p == 0 and t > 0", "0"),
    ("binom_ge(n, p, t)", "p == 1 and t <= n", "1"),
    ("binom_ge(n, p, t)", "n - 1 < t <= n", "p^n"),
    ("binom_ge(n, p, t)", "0 < t <= 1", "1 - (1 - p)^n"),
)


class Case(NamedTuple):
    parameters: tuple[str, ...]
    condition: Formula
    value: Term


@cache
def cases(op: str) -> list[Case]:
    return [
        Case(
            tuple(x.name for x in head.args if isinstance(x, Var)),
            parse_formula(when) if when else TRUE,
            parse_term(value),
        )
        for call, when, value in TABLE
        if isinstance(head := parse_term(call), App) and head.op == op
    ]
