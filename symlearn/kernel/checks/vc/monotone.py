"""A neuron with a monotone activation, such as a ReLU, cuts out no more sets than its input does."""

from fractions import Fraction
from math import prod
from typing import cast

from symlearn.kernel.checks.vc.spans import Bound, dependence
from symlearn.kernel.language.expansion import expand, is_polynomial, polynomial_term
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import App, Cmp, Num, Term, Var, fresh, mul, sub, variables
from symlearn.kernel.numbers.polynomials import Polynomial, combine

_EITHER = 0  # beside 1 and -1: the term rises in some concepts, and falls in others


def monotone(family: Family) -> Bound | None:
    """One inequality that sees the point only through a polynomial p, in which each concept is monotone.

    On finitely many points, a concept is then p >= t or p <= t for some t.

    >>> from symlearn.kernel.language.families import parse_family
    >>> monotone(parse_family("v*max(0, a*x + b*y + c) + d >= 0", ["x", "y"])).value
    3
    """
    formula, names, inputs = family.written, set(family.vars), list[Polynomial]()

    def direction(term: Term) -> int | None:
        """That in which a term with variables moves as the first input grows; None if it may turn."""
        if is_polynomial(term):
            inputs.append(p := {m: c for m, c in expand(term).items() if not names.isdisjoint(m)})
            if not p or p.keys() != inputs[0].keys():
                return None
            ratio = p[min(p)] / inputs[0][min(p)]
            return None if combine([(1, p), (-ratio, inputs[0])]) else _sign(ratio)
        op, args = cast(App, term).op, cast(App, term).args
        fixed = [x for x in args if names.isdisjoint(variables(x))]
        found, *others = (direction(x) for x in args if x not in fixed)
        if found is None or (others and (found == _EITHER or set(others) != {found})):
            return None
        if op in ("+", "min", "max", "sign", "neg"):
            return -found if op == "neg" else found
        if not others and (op == "*" or (op == "/" and args[1] in fixed)):
            return prod((_sign(x.value) if isinstance(x, Num) else _EITHER for x in fixed), start=found)
        return None

    if not isinstance(formula, Cmp) or formula.op in ("==", "!=") or is_polynomial(formula):
        return None
    if names.isdisjoint(variables(formula)) or (found := direction(sub(formula.left, formula.right))) is None:
        return None
    sign, threshold = (Var(fresh(stem, [*family.vars, *family.parameters])) for stem in "st")
    side = mul(sign, polynomial_term(inputs[0])) if found == _EITHER else polynomial_term(inputs[0])
    bound = dependence(Family(family.vars, Cmp(">=", side, threshold), family.condition))
    return bound and Bound(bound.value, f"each concept is monotone in one polynomial; {bound.reason}")


def _sign(x: Fraction) -> int:
    return (x > 0) - (x < 0)
