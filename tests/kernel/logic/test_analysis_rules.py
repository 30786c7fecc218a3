"""Each rule for series and integrals, held against the evaluator.

In a sound use the premises and the conclusion are true. In a near miss the conclusion is false, so the rule
must refuse, or ask for a premise that is false. Quantifiers are tried on a grid.
"""

from fractions import Fraction
from functools import cache
from itertools import chain

import pytest

from symlearn.kernel.errors import Rejected, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, value
from symlearn.kernel.evaluation.limits.values import is_limit
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.kernel.language.scope import Scope
from symlearn.kernel.language.sorts import is_infinite
from symlearn.kernel.language.terms import SIGNS, And, App, Cmp, Not, Num, Or, Quantified, substitute
from symlearn.kernel.logic.analysis.quantities import STANDARD
from symlearn.kernel.logic.rules import RULES, Kind

SCOPE, COARSE = Scope(declared={}), Effort(precisions=(128,))
GRID = [Fraction(k, 4) for k in range(-9, 14)]
TOLERANCE = 1e-3


@cache
def evaluated(term):
    """None if the term has no value."""
    try:
        found = value(term, {}, COARSE)
    except Undefined:
        return None
    return found if isinstance(found, Fraction) else Fraction(float(found.mid()))


def number(term):
    """As in the logic, a term without a value is 0."""
    if isinstance(term, App) and term.op == "finite":
        return int(evaluated(term.args[0]) is not None)
    if isinstance(term, App) and not (is_limit(term) or term.op in ("sum", "indicator")):
        term = App(term.op, tuple(Num(Fraction(number(arg))) for arg in term.args))
    return evaluated(term) or 0


def true(formula):
    match formula:
        case And(parts):
            return all(map(true, parts))
        case Or(parts):
            return any(map(true, parts))
        case Not(part):
            return not true(part)
        case Quantified(every=True, body=body, variable=variable, limits=limits):
            points = [number(limits[0]) + k for k in range(12)] if limits else GRID
            if limits and not is_infinite(limits[1]):
                points = [k for k in points if k <= number(limits[1])]
            return all(true(substitute(body, {variable.name: Num(Fraction(x))})) for x in points)
        case Cmp(op, left, right):
            x, y = number(left), number(right)
            tie = abs(x - y) <= TOLERANCE * max(abs(x), abs(y)) or abs(x - y) < 1e-14
            return (0 if tie else 1 if x > y else -1) in SIGNS[op]
    raise NotImplementedError(formula)


def infer(rule, choices):
    def read(written, kind):
        if kind is Kind.NUMBERS:
            return [parse_term(part, SCOPE) for part in written]
        reader = {Kind.NUMBER: parse_term, Kind.FORMULA: parse_formula}.get(kind)
        return reader(written, SCOPE) if reader else written

    kinds = RULES[rule].choices
    return RULES[rule].infer(SCOPE, **{name: read(x, kinds[name]) for name, x in choices.items()})


def series(body, first=1):
    return f"sum({body}, (k, {first}, oo))"


def area(body, low=0, high=1):
    return f"integral({body}, (x, {low}, {high}))"


HALVES, THIRDS, HARMONIC = series("2^(-k)"), series("3^(-k)"), series("1/k")
# A sound use of each rule. Each near miss changes some of its choices.
USES = [
    ("pointwise", {"weights": ["1", "-1"], "of": [HALVES, THIRDS], "relation": ">"}, [
        {"weights": ["-1", "1"]},
        {"of": [HARMONIC, THIRDS]},
        {"of": [series("2^(-k)", 5), THIRDS]},
        {"of": [HALVES, HALVES]},
        {"relation": "=="},
        {"of": [area("2", 1, 0), area("1", 1, 0)]},
        {"of": [area("2", 1, 1), area("1", 1, 1)]},
    ]),
    ("combination", {"of": series("2^(1 - k) + 3^(-k)"), "weights": ["2", "1"], "by": [HALVES, THIRDS]}, [
        {"weights": ["1", "1"]},
        {"of": series("2/k + 3^(-k)"), "by": [HARMONIC, THIRDS]},
        {"by": [series("2^(-k)", 0), THIRDS]},
    ]),
    ("majorant", {"of": series("(-1)^k/3^k"), "by": HALVES}, [
        {"of": series("-1/k")},
        {"of": HARMONIC},
        {"of": HARMONIC, "by": HARMONIC},
        {"of": area("1/x"), "by": area("1/x", 1, 2)},
    ]),
    ("converges", {"of": series("ln(k)/k^(3/2)")}, [
        {"of": series(body, 2)}
        for body in ("1/k", "1/(k*ln(k))", "(-1)^k/k", "(-2)^k/k^2", "3^k/2^k", "1/(k - 3)^2", "ln(1 + 1/k)")
    ]),
    ("converges", {"of": area("exp(-x)/sqrt(x)", 0, "oo")}, [
        {"of": area("exp(-x)/x", 0, "oo")},
        {"of": area("1/(1 - x)")},
        {"of": area("1/(2*x - 1)^2")},
        {"of": area("exp(-x)", "-oo", 0)},
        {"of": area("1/sqrt(x)", 1, "oo")},
        {"of": area("atan(x)/x", 1, "oo")},
    ]),
    ("cut", {"of": HALVES, "at": "3"}, [
        {"at": "0"},
        {"at": "3/2"},
        {"of": HARMONIC},
        {"of": area("1/sqrt(x)"), "at": "-1"},
        {"of": area("1/x", -1, 1), "at": "0"},
    ]),
    ("enclosure", {"of": series("1/k^2"), "low": "1.6", "high": "1.7"}, [
        {"low": "1.65"},
        {"high": "1.64"},
        {"of": HARMONIC, "low": "-1"},
    ]),
    ("standard", {"fact": "logarithm-series", "at": ["1/2"]}, [
        {"at": ["1"]},
        {"at": ["-1"]},
        {"fact": "gamma-integral", "at": ["0", "1", "1"]},
        {"fact": "gamma-integral", "at": ["1", "-1", "1"]},
        {"fact": "beta-integral", "at": ["1", "0"]},
    ]),
    ("shift", {"of": HALVES, "by": "2"}, [{"by": "1/2"}]),
    ("telescope", {"of": series("1/k^2", 2), "by": series("1/(k - 1) + 5", 2), "relation": "<="}, [
        {"relation": ">="},
        {"by": series("1/k", 2)},
        {"of": series("1/k", 2), "by": series("-ln(k)", 2)},
        {"of": series("1/k", 2), "by": series("1/k", 2), "relation": ">="},
    ]),
    ("partial-sums", {"of": HALVES, "bound": "1"}, [
        {"bound": "0.9"},
        {"of": series("-1/k")},
    ]),
    ("integral-test", {"of": series("1/k^2", 2), "falling": True, "before": True}, [
        {"falling": False},
        {"of": series("1/k^2", 1)},
        {"of": series("1/k", 2)},
        {"of": "sum(k, (k, 1, 3))"},
        {"of": "sum(1/k, (k, 5, 2))", "before": False, "falling": False},
        {"of": "sum(1/sqrt(k), (k, 0, 0))", "before": False},
    ]),
    ("reverse", {"of": area("exp(-x)", "oo", 0)}, [{"of": HALVES}]),
    ("antiderivative", {"of": area("ln(x)"), "by": area("x*ln(x) - x"), "relation": "=="}, [
        {"by": area("x*ln(x)")},
        {"by": area("x*ln(x)"), "relation": ">="},
        {"of": area("1/x^2", -1, 1), "by": area("-1/x", -1, 1)},
        {"of": area("-1/(1 + x^2)", -1, 1), "by": area("atan(1/x)", -1, 1)},
        {"of": area("0", -1, 1), "by": area("sign(x)", -1, 1)},
        {"of": area("0", 0, 0), "by": area("atan(1/x)", 0, 0)},
        {"of": area("0", 1, 0), "by": area("x", 1, 0), "relation": "<="},
    ]),
    ("rescale", {"of": area("x", 1, 3), "to": area("2*(1 + 2*x)"), "origin": "1", "scale": "2"}, [
        {"to": area("1 + 2*x")},
        {"to": area("2*(1 + 2*x)", 0, 2)},
        {"of": area("exp(x)", 1, "oo"), "to": area("-exp(1 - x)", 0, "oo"), "scale": "-1"},
        {"of": area("1/x", 0, 2), "to": area("1/x"), "origin": "0"},
    ]),
]  # fmt: skip
SAMPLE_VALUES = ["1/2", "3/4", "2"]
SOUND = [
    *((rule, choices) for rule, choices, _ in USES),
    *(("standard", {"fact": x, "at": SAMPLE_VALUES[: len(STANDARD[x].parameters)]}) for x in STANDARD),
]
NEAR_MISSES = [(rule, choices | change) for rule, choices, changes in USES for change in changes]


@pytest.mark.parametrize(("rule", "choices"), SOUND, ids=str)
def test_a_sound_use_has_true_premises_and_a_true_conclusion(rule, choices):
    inference = infer(rule, choices)
    assert all(map(true, chain(inference.premises, [inference.conclusion])))


@pytest.mark.parametrize(("rule", "choices"), NEAR_MISSES, ids=str)
def test_a_near_miss_is_refused_or_needs_a_false_premise(rule, choices):
    try:
        inference = infer(rule, choices)
    except Rejected:
        return
    assert not all(map(true, inference.premises))
    assert not true(inference.conclusion)


@pytest.mark.parametrize(("points", "sound"), [(["1", "-1"], True), (["1"], False), ([], False)])
def test_every_exceptional_point_must_be_listed(points, sound):
    (premise,) = infer("finitely-many", {"of": "any(x^2 == 1, x)", "points": points}).premises
    assert true(premise) is sound


def test_each_rule_has_a_near_miss():
    rules = {name for name, rule in RULES.items() if ".analysis." in rule.infer.__module__}
    assert rules == {rule for rule, _ in NEAR_MISSES} | {"finitely-many"}
