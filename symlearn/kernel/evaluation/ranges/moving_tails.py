"""Enclose a binomial tail whose threshold moves with the number of trials, as binom_le(n, 1/2, 0.49*n).

Its corners pair the most trials with the lowest threshold, and so are useless beyond a few integers. Here
the tail is taken as a function of n and of the share x = k/n, which hardly moves. It is its last term, which
Stirling's formula encloses, times the sum over j of the products of the first j of the ratios

    (x - i/n)/(1 - x + (i + 1)/n) * (1 - p)/p,    for i = 0, 1, ..., k - 1.

Each of these rises with n and with x, so that sum does too.
"""

from collections.abc import Callable

from flint import arb

from symlearn.kernel.functions.binomial_tail import at_most, mass
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import App, Term, add, app, variables
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.arithmetic import ONE, Value
from symlearn.kernel.numbers.spans import UNIT, Span, between, point

TAILS = ("binom_le", "binom_ge")
NARROW = 3  # on a range of trials that is shorter than this, the corners are as good
_BITS = 24  # of accuracy; it affects only speed and width


def moves(term: App) -> bool:
    return term.op in TAILS and all(variables(x) for x in term.args[::2])


def enclose(term: App, span: Callable[[Term], Span]) -> Span:
    """The tail has a value throughout a bounded range, on which `span` encloses terms sharply."""
    trials, chance, threshold = term.args
    n, p = span(trials).naturals(), span(chance)
    if not (n.bounded and n.low >= 1 and p.low > 0 and p.high < 1) or n.high - n.low < NARROW:
        return UNIT
    smooth, slack = _unrounded(app("floor" if term.op == "binom_le" else "ceil", threshold))
    share = span(app("/", smooth, trials)) + slack / n
    if term.op == "binom_ge":  # count the failures
        share, p = point(1) - share, point(1) - p
    if share.low > p.high:  # the other tail is the small one
        return point(1) - _at_most(n, point(1) - p, point(1) - share - point(1) / n)
    return _at_most(n, p, share)


def _unrounded(term: Term) -> tuple[Term, Span]:
    """A term without the outer floors and ceilings, and what must be added to that."""
    match term:
        case App("floor" | "ceil", (App("floor" | "ceil") as inner,)):
            return _unrounded(inner)
        case App("floor" | "ceil" as op, (inner,)):
            smooth, slack = _unrounded(inner)
            return smooth, slack + (UNIT if op == "ceil" else -UNIT)
        case App("neg", (inner,)):
            smooth, slack = _unrounded(inner)
            return app("neg", smooth), -slack
        case App("+", parts):
            found = list(map(_unrounded, parts))
            return add(*(smooth for smooth, _ in found)), sum((slack for _, slack in found), point(0))
    return term, point(0)


def _at_most(n: Span, p: Span, x: Span) -> Span:
    """Pr[Bin(n, p) <= k], for integers n and k with k/n in x. It falls with p."""
    if not (x.low > 0 and x.high < 1):
        return UNIT
    fewest, most = (real.integer(end, "a count") for end in (n.low, n.high))
    least = _last_term(n, p.high, x) * _in_last_terms(fewest, p.high, (point(fewest) * x).floor().low)
    greatest = _last_term(n, p.low, x) * _in_last_terms(most, p.low, (point(most) * x).ceil().high)
    return between(least.low, greatest.high).meet(UNIT)


def _last_term(n: Span, p: Value, x: Span) -> Span:
    """Pr[Bin(n, p) = k], since ln(m!) exceeds Stirling's formula by between 0 and 1/(12*m)."""
    spread = n * x * (point(1) - x)
    error = between(-ONE / 12, ONE / 12) / spread  # 1/k + 1/(n - k) is 1/spread, and is above 1/n
    exponent = error - n * REGISTRY["kl"].enclosure(x, point(p))
    return exponent.exp() / REGISTRY["sqrt"].enclosure(spread * point(2 * arb.pi()))


def _in_last_terms(n: int, p: Value, last: Value) -> Span:
    """The tail divided by its last term."""
    k = real.integer(last, "a count")
    return point(real.divide(at_most(n, p, 1 - p, k, _BITS), mass(n, p, 1 - p, k)))
