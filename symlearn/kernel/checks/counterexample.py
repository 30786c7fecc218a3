"""Check a counterexample: a point that meets the hypotheses, where the claim is false or undefined."""

from fractions import Fraction

from symlearn.kernel.checks.reals import read_real, real_json
from symlearn.kernel.checks.restrictions import replay
from symlearn.kernel.errors import InputError, excerpt
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evaluation.matrices import matrix
from symlearn.kernel.evidence import Checker, Json, Verified, demand, field, items, typed
from symlearn.kernel.language.claims import Claim, read_scalar_claim
from symlearn.kernel.language.parser import Scope, parse_term
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import (
    App,
    Num,
)
from symlearn.kernel.scalar.instances import Coordinate as Coordinate
from symlearn.kernel.scalar.instances import Instance as Instance


def coordinate_json(x: Coordinate) -> object:
    """
    >>> [coordinate_json(x) for x in (Fraction(1, 2), parse_term("ln(3)"), ("01", "10"))]
    ['1/2', {'equals': 'ln(3)'}, ['01', '10']]
    """
    if isinstance(x, App):
        return {"equals": text(x)}
    return list(x) if isinstance(x, tuple) else real_json(x)


def _coordinate(claim: Claim, name: str, point: Json) -> Coordinate:
    if name in claim.classes:
        return matrix(items(point, name, str))
    x: Coordinate
    if isinstance(point[name], dict) and "equals" in point[name]:
        term = parse_term(field(point[name], "equals", str), Scope(()))
        x = term.value if isinstance(term, Num) else typed(term, App, "a coordinate")
    else:
        x = read_real(point, name)
    whole = isinstance(x, Fraction) and x.denominator == 1
    demand(whole or name in claim.reals, f"the value of {name} is not an integer")
    return x


def read_point(claim: Claim, certificate: Json) -> dict[str, Coordinate]:
    """
    >>> read_point(read_scalar_claim({"real": ["x"], "show": "x > 1"}), {"point": {"x": "1/2"}})
    {'x': Fraction(1, 2)}
    """
    written = field(certificate, "point", dict)
    demand(written.keys() == set(claim.variables), "the point must give each variable one value")
    return {name: _coordinate(claim, name, written) for name in written}


def _check(certificate: Json) -> Verified:
    claim = read_scalar_claim(field(certificate, "claim", dict))
    verdict = field(certificate, "verdict", str)
    if verdict not in ("refuted", "undefined"):
        raise InputError(f"{excerpt(verdict)} is not the verdict of a counterexample")
    point = read_point(claim, certificate)
    restrictions, unchecked = replay(claim, items(certificate, "restrictions", dict, required=False))
    found = Instance(point, Effort(restrictions=restrictions)).verdict(claim)
    demand(found != "outside", "a hypothesis is false at the point")
    demand(found != "holds", "the claim holds at the point")
    demand(found == verdict, f"the claim is {found} at the point, not {verdict}")
    opening = "it is false that" if found == "refuted" else "a term is undefined in the claim that"
    return Verified(f"{opening} {claim.sentence()}", unchecked=unchecked)


CHECKERS: dict[str, Checker] = {"counterexample": _check}
