"""Counterexamples as text and as JSON."""

from fractions import Fraction
from typing import cast

from symlearn.claims.values import (
    Expression,
    Formula,
    Irrational,
    Law,
    NamedLaw,
    Samples,
    Scalar,
    Table,
    Values,
    Vector,
)
from symlearn.claims.wording import Wording
from symlearn.kernel.checks.counterexample import coordinate_json
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import Var, add, app, mul, term
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import fraction_text, trimmed
from symlearn.reports.tables import clipped

LONGEST_TERM = 200
_MOST_CELLS = 1000


def value_text(x: Scalar) -> str:
    """A coordinate, as the claim language reads it back if it is rational.

    >>> [value_text(x) for x in (Fraction(1, 9), 1 - Fraction(3, 10**300))]
    ['1/9', '1 - 3/1e300']
    """
    if isinstance(x, Expression):
        return clipped(x.text, LONGEST_TERM)
    if not isinstance(x, Irrational):
        return fraction_text(x)
    decimal = clipped(trimmed(x.decimal), LONGEST_TERM)
    if x.root is None:
        return f"{clipped(x.equals, LONGEST_TERM)} ≈ {decimal}" if x.equals else f"about {decimal}"
    parts = []
    for k, c in reversed(list(enumerate(x.root.coefficients))):
        power = app("^", Var("t"), k) if k > 1 else Var("t")
        part = term(abs(c)) if k == 0 else power if abs(c) == 1 else mul(abs(c), power)
        if c:
            parts.append(part if c > 0 else app("neg", part))
    return f"the root of {text(add(*parts))} near {decimal}"


def _class_text(rows: Matrix) -> str:
    if len(rows) * len(rows[0]) > _MOST_CELLS:
        return f"a class of {len(rows):,} concepts on {len(rows[0]):,} points (its rows are in the JSON)"
    return "{" + ", ".join(rows) + "}"


_PLAIN = Wording(
    words=str, name=str, term=str, number=value_text, finite_class=_class_text, member="{}[{}]", has_law="~"
)


def point_text(values: Values) -> str:
    """
    >>> point_text({"p": Fraction(1, 9), "H": ("01", "10"), "a": Table(("t",), {(1,): 4}, rest=0)})
    'p = 1/9, H = {01, 10}, a[1] = 4, a[t] = 0 otherwise'
    """
    facts = _PLAIN.facts(values)
    return ("; " if any(" with probabilities " in fact for fact in facts) else ", ").join(facts)


def values_json(values: Values) -> Json:
    """
    >>> values_json({"n": 0, "x": Vector((1, Fraction(1, 2)))})
    {'n': '0', 'x': ['1', '1/2']}
    """
    return {name: _json(x) for name, x in values.items()}


def _json(x: object) -> object:
    match x:
        case bool() | str() | None:
            return x
        case int() | Fraction():
            return rational_text(x)
        case tuple(parts) | Vector(parts):
            return [_json(part) for part in parts]
        case Irrational(decimal, root, equals):
            return {
                **({"equals": equals} if root is None else cast(Json, coordinate_json(root))),
                "decimal": decimal,
            }
        case Expression(written):
            return {"equals": written}
        case Table(indices, entries, rest, same):
            members = {",".join(map(str, at)): _json(member) for at, member in entries.items()}
            return {"indices": list(indices), "entries": members, "rest": _json(rest), "same": same}
        case Law(outcomes, others):
            values, probabilities = map(_json, zip(*outcomes, strict=True))
            return {"values": values, "probabilities": probabilities, "jointly_with": list(others)}
        case NamedLaw(law, sign):
            return {"law": law, "sign": sign}
        case Formula(coordinates, body):
            return {"coordinates": list(coordinates), "formula": body}
        case Samples(samples):
            return {"samples": [{key: _json(part) for key, part in vars(one).items()} for one in samples]}
    raise TypeError(f"{type(x).__name__} is no part of a counterexample")
