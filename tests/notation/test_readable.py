"""Whatever is rewritten for a reader keeps its value."""

from fractions import Fraction
from random import Random

import pytest

from symlearn.kernel.checks.counterexample import Instance
from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import App, subterms
from symlearn.kernel.scalar.context import PLAIN
from symlearn.notation.readable import Phrase, Phrasebook
from symlearn.notation.tidy import tidy, with_products

POINT = Instance({"x": Fraction(2, 7), "y": Fraction(5, 3), "n": Fraction(3)}, Effort((128,), 1000))


def phrased(term):
    phrases = [Phrase(PLAIN.expr(x), x) for x in subterms(term) if isinstance(x, App) and x != term]
    return Phrasebook(x for x in phrases if "sum" not in text(term)).term(PLAIN.expr(term))


@pytest.mark.parametrize("rewrite", [tidy, with_products, phrased])
def test_the_value_stays(rewrite, random_term):
    rng, compared = Random(1), 0
    for _ in range(250):
        try:
            term = parse_term(random_term(rng))
            before, after = (float(POINT.value(x, 20)) for x in (term, rewrite(term)))
        except (SymlearnError, OverflowError):
            continue
        compared += 1
        assert after == pytest.approx(before, rel=1e-9, abs=1e-12), text(term)
    assert compared > 120


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("t^2*eps*t", "t^3*eps"),
        ("x^2*y/(x*y)", "x"),
        ("sqrt(pi)/(b*pi)", "1/(b*sqrt(pi))"),
        ("(s/s - 1)*x + y", "y"),
        ("sqrt(v)^2/2", "v/2"),
    ],
)
def test_noise_is_removed(source, shown):
    assert text(tidy(parse_term(source))) == shown
