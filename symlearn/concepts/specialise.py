"""Put values into a formula, keeping its shape but not its zeros, ones and double signs."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import prod

from flint import fmpz

from symlearn.kernel.language.expansion import negation, polynomial_term
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import (
    FALSE,
    ONE,
    SIGNS,
    TRUE,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Term,
    Var,
    add,
    app,
    conjunction,
    disjunction,
    map_comparisons,
    mul,
    subterms,
)
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.rationals import rational_text


def specialise(formula: Formula, values: Mapping[str, Term]) -> Formula:
    """
    >>> from symlearn.kernel.language.parser import parse_formula
    >>> text(specialise(parse_formula("a*x - a^2*y >= 1 - a"), {"a": Num(Fraction(-1))}))
    '-x - y >= 2'
    """
    return map_comparisons(formula, lambda c: Cmp(c.op, _fold(c.left, values), _fold(c.right, values)))


def constraint(family: Family, point: Sequence[Fraction], label: bool) -> Formula:
    """What the parameters must satisfy, besides `family.where`, to give the point this label.

    >>> from symlearn.kernel.language.families import built_in
    >>> text(constraint(built_in("thresholds", ["x"]), [Fraction(3)], False))
    'not (3 >= t)'
    """
    inside = specialise(family.formula, dict(zip(family.vars, map(Num, point), strict=True)))
    return inside if label else Not(inside)


def pruned(formula: Formula) -> Formula:
    """Without the comparisons of two numbers, where `and`, `or` or `not` can do without them.

    >>> from symlearn.kernel.language.parser import parse_formula
    >>> text(pruned(parse_formula("2 == 1 and x >= 0 or 2 == 2 and x < 5")))
    'x < 5'
    """
    return formula if isinstance(formula, Cmp) else _pruned(formula)


def _pruned(formula: Formula) -> Formula:
    match formula:
        case Cmp(op, Num(left), Num(right)):
            return TRUE if (left > right) - (left < right) in SIGNS[op] else FALSE
        case Cmp():
            return formula
        case Not(part):
            return negation(_pruned(part))
    neutral, decisive = (TRUE, FALSE) if isinstance(formula, And) else (FALSE, TRUE)
    parts = [part for part in map(_pruned, formula.parts) if part != neutral]
    if decisive in parts:
        parts = parts[: parts.index(decisive) + 1]
        # An earlier part that is undefined at a point keeps that point out, so it has to stay.
        if not any(map(partial, parts)):
            return decisive
    return conjunction(parts) if isinstance(formula, And) else disjunction(parts)


def partial(node: Term | Formula) -> bool:
    """Whether it may be undefined somewhere.

    >>> partial(app("/", Var("x"), 2)), partial(app("/", 2, Var("x")))
    (False, True)
    """
    return any(isinstance(term, App) and _may_be_undefined(term) for term in subterms(node))


def _may_be_undefined(term: App) -> bool:
    match term:
        case App("/", (_, Num(bottom))):
            return not bottom
        case App("^", (_, Num(n))):
            return n < 0 or n.denominator > 1
    return term.op in ("/", "sqrt")


def _fold(term: Term, values: Mapping[str, Term]) -> Term:
    if not isinstance(term, App):
        return values.get(term.name, term) if isinstance(term, Var) else term
    args = [_fold(arg, values) for arg in term.args]
    match term.op, args:
        case "+", _:
            return _sum(args)
        case "*", _:
            return _product(args)
        case "neg", _:
            return _product([Num(Fraction(-1)), *args])
        case "/", [Num(top), Num(bottom)] if bottom:
            return Num(top / bottom)
        case "/", [top, Num(bottom)] if bottom == 1:
            return top
        case "^", [Num(base), Num(n)] if n.denominator == 1 and (base or n >= 0):
            return Num(base ** int(n))
        case "abs", [Num(value)]:
            return Num(abs(value))
    return App(term.op, tuple(args))


def _sum(parts: list[Term]) -> Term:
    """The numbers are added up in the place of the first."""
    numbers = [i for i, part in enumerate(parts) if isinstance(part, Num)]
    rest: list[Term] = [part for part in parts if not isinstance(part, Num)]
    if total := sum(part.value for part in parts if isinstance(part, Num)):
        rest.insert(numbers[0], Num(Fraction(total)))
    return add(*rest)


def _product(parts: list[Term]) -> Term:
    factor, rest = Fraction(1), list[Term]()
    for part in parts:
        match part:
            case Num(value):
                factor *= value
            case App("neg", (inner,)):
                factor, rest = -factor, [*rest, inner]
            case App("*", (Num(value), *others)):
                factor, rest = factor * value, [*rest, *others]
            case _:
                rest.append(part)
    if not factor:
        rest = list(filter(partial, rest))
    if not rest:
        return Num(factor)
    return mul(*rest) if factor == 1 else app("neg", mul(*rest)) if factor == -1 else mul(factor, *rest)


def radical(root: Algebraic) -> Term | None:
    """An irrational root of a quadratic, or of a*x^n + b, as a term of the claim language.

    >>> text(radical(Algebraic((-1, -1, 1), Fraction(1), Fraction(2))))
    '1/2 + 1/2*sqrt(5)'
    """
    constant, *middle, leading = root.coefficients
    centre = Fraction(-middle[0], 2 * leading) if len(middle) == 1 else Fraction(0)
    if not middle or (len(middle) > 1 and any(middle)) or root.lower <= centre <= root.upper:
        return None
    sign, power = Fraction(1 if root.lower > centre else -1), centre**2 - Fraction(constant, leading)
    if len(middle) > 1:
        return _product([Num(sign), app("^", abs(power), Fraction(1, len(middle) + 1))])
    whole = power.numerator * power.denominator
    outside = prod(int(p) ** (k // 2) for p, k in fmpz(whole).factor_smooth(16)) if whole else 1
    inside = whole // outside**2
    surd = ONE if inside == 1 else app("sqrt", inside)
    return _sum([Num(centre), _product([Num(sign * outside / power.denominator), surd])])


def root_text(name: str, root: Algebraic) -> str:
    """
    >>> root_text("a", Algebraic((-1, -1, 0, 1), Fraction(1), Fraction(2)))
    'a is the root of -1 - a + a^3 in [1, 2]'
    """
    p = polynomial_term({(name,) * k: Fraction(c) for k, c in enumerate(root.coefficients) if c})
    ends = f"[{rational_text(root.lower)}, {rational_text(root.upper)}]"
    return f"{name} is the root of {text(p)} in {ends}"
