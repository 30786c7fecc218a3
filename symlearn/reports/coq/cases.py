"""The values of functions case by case, as the kernel takes them, with the prelude's lemma for each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import fmpq

from symlearn.kernel.language.terms import App
from symlearn.kernel.scalar.algebra import Expr, atom, primitive
from symlearn.kernel.scalar.shapes import short_integer

_TRIALS = "floor(n) == n and 0 <= n"


class Case(NamedTuple):
    """Under the condition, the lemma gives the value. It takes some parameters, and then the condition."""

    when: str
    value: str
    lemma: str = ""  # none if the value is the definition
    takes: str = ""


_ALWAYS = {
    "sqrt": [Case("0 <= x", "x^(1/2)", "sqrt_power")],
    "log2": [Case("", "ln(x)/ln(2)")],
    "log": [Case("", "ln(x)/ln(b)")],
    "sinh": [Case("", "(exp(x) - exp(-x))/2")],
    "cosh": [Case("", "(exp(x) + exp(-x))/2")],
    "tanh": [Case("", "(exp(2*x) - 1)/(exp(2*x) + 1)", "tanh_is", "x")],
    "sin": [
        Case("x == 0", "0", "sin_zero"),
        Case("x == pi/6", "1/2", "sin_sixth"),
        Case("x == pi/4", "sqrt(2)/2", "sin_fourth"),
        Case("x == pi/3", "sqrt(3)/2", "sin_third"),
    ],
    "cos": [
        Case("x == 0", "1", "cos_zero"),
        Case("x == pi/6", "sqrt(3)/2", "cos_sixth"),
        Case("x == pi/4", "sqrt(2)/2", "cos_fourth"),
        Case("x == pi/3", "1/2", "cos_third"),
    ],
    "tan": [Case("", "sin(x)/cos(x)")],
    "atan": [Case("x == 0", "0", "atan_zero"), Case("x == 1", "pi/4", "atan_one")],
    "^": [
        Case("0 < x", "exp(y*ln(x))", "power_positive", "y"),
        Case("x == 0 and y != 0", "0", "power_zero"),
    ],
    "entropy": [
        Case("0 < p < 1", "(-(p*ln(p) + (1 - p)*ln(1 - p)))/ln(2)"),
        Case("p == 0", "0", "entropy_zero"),
        Case("p == 1", "0", "entropy_one"),
    ],
    "kl": [
        Case("0 < p < 1", "p*(ln(p) - ln(q)) + (1 - p)*(ln(1 - p) - ln(1 - q))"),
        Case("p == 0", "-ln(1 - q)", "kl_zero", "q"),
        Case("p == 1", "-ln(q)", "kl_one", "q"),
    ],
    "binomial": [Case("n < k", "0", "binomial_above"), Case("k < 0", "0", "binomial_below", "n")],
    "sauer": [
        Case("floor(n) == n and floor(d) == d and 0 <= n <= d", "2^n", "sauer_all"),
        Case("floor(d) == d and d < 0", "0", "sauer_below", "n"),
    ],
    "binom_ge": [
        Case("floor(n) == n and n < t", "0", "tail_above", "p"),
        Case(f"{_TRIALS} and t <= 0", "1", "tail_below", "p"),
        Case("p == 0 and 0 < t", "0", "tail_never", "n"),
        Case(f"{_TRIALS} and p == 1 and t <= n", "1", "tail_always"),
        Case(f"{_TRIALS} and n - 1 < t <= n", "p^n", "tail_last", "p"),
        Case(f"{_TRIALS} and 0 < t <= 1", "1 - (1 - p)^n", "tail_first", "p"),
    ],
    "binom_le": [Case("", "binom_ge(n, 1 - p, n - t)")],
}
# These apply where the second argument is a short integer, which each brings nearer to 0.
_SHORT = {
    "binomial": [
        Case("0 <= n and k == 0", "1", "binomial_0"),
        Case(
            "floor(n) == n and floor(k) == k and 1 <= k", "binomial(n, k - 1)*(n - k + 1)/k", "binomial_down"
        ),
    ],
    "sauer": [Case("floor(d) == d and 0 <= d", "sauer(n, d - 1) + binomial(n, d)", "sauer_down", "n")],
}
# These are written out only for constants.
_OF_CONSTANTS = {
    "binom_ge": [Case("", "sum(binomial(n, i)*p^i*(1 - p)^(n - i), (i, ceil(t), n))")],
}
_MIRRORED = {"sin": "-sin(-x)", "cos": "cos(-x)", "atan": "-atan(-x)"}
_TURNED = {
    "back": {"sin": "cos(x - pi/2)", "cos": "-sin(x - pi/2)"},
    "on": {"sin": "-cos(x + pi/2)", "cos": "sin(x + pi/2)"},
}


def _is_short(e: Expr) -> bool:
    return short_integer(e.rational) is not None


def _symmetry(op: str, x: Expr) -> Iterator[Case]:
    """One move towards the kernel's standard argument: a mirroring, or a quarter turn."""
    pi = ((atom("pi"), 1),)
    rest = x if op == "atan" else Expr({m: c for m, c in x.terms.items() if m != pi})
    if rest.terms and primitive(rest)[0] < 0:
        yield Case("", _MIRRORED[op], f"{op}_mirrored", "x")
    elif op != "atan" and (quarters := short_integer(fmpq((2 * x.terms.get(pi, fmpq(0))).floor()))):
        way = "back" if quarters > 0 else "on"
        yield Case("", _TURNED[way][op], f"{op}_{way}", "x")


def cases(term: App, args: Sequence[Expr]) -> Iterator[Case]:
    """In the order in which they are to be tried. The arguments are given in normal form."""
    yield from _ALWAYS.get(term.op, ())
    if term.op in _MIRRORED:
        yield from _symmetry(term.op, args[0])
    if term.op in _SHORT and _is_short(args[1]):
        yield from _SHORT[term.op]
    elif term.op == "binomial" and _is_short(args[0] - args[1]):
        yield Case("", "binomial(n, n - k)", "binomial_mirrored", "nk")
    if term.op in _OF_CONSTANTS and not term.free and _is_short(args[0]):
        yield from _OF_CONSTANTS[term.op]
