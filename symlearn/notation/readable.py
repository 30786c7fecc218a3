"""Normal forms as a reader would write them: factored, and with powers in place of exp(k*ln(b))."""

from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import ZERO, App, Cmp, Term, add, app, map_comparisons, mul
from symlearn.kernel.scalar.algebra import Expr, factor, lift
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.facts import Condition, Fact, as_formula
from symlearn.kernel.scalar.signs import Signs


def _exponent(argument: Term) -> tuple[Term, Term]:
    """The base and the exponent of exp(argument)."""
    match argument:
        case App("neg", (inner,)):
            base, k = _exponent(inner)
            return base, app("neg", k)
        case App("/", (top, bottom)):
            base, k = _exponent(top)
            return base, app("/", k, bottom)
        case App("*", (*others, App("ln", (base,)))):
            return base, mul(*others)
    return App("e"), argument


def _powers(term: Term) -> Term:
    if not isinstance(term, App):
        return term
    if term.op not in ("*", "exp"):
        return App(term.op, tuple(map(_powers, term.args)))
    plain, exponents = [], dict[Term, list[Term]]()
    for part in term.args if term.op == "*" else (term,):
        if isinstance(part, App) and part.op == "exp":
            base, k = _exponent(part.args[0])
            exponents.setdefault(_powers(base), []).append(_powers(k))
        else:
            plain.append(_powers(part))
    raised = (app("exp", add(*k)) if b == App("e") else app("^", b, add(*k)) for b, k in exponents.items())
    return mul(*plain, *raised)


def _factored(e: Expr, signs: Signs) -> Term:
    constant, powers = factor(e)
    sides: tuple[list[Term], list[Term]] = ([], [])
    for part, k in sorted(powers.items(), key=lambda item: len(item[0].terms)):
        if 1 not in signs.signs(part):
            part, constant = -part, -constant if k % 2 else constant
        sides[k < 0].append(as_term(part) if abs(k) == 1 else app("^", as_term(part), abs(k)))
    top, bottom = (
        mul(*[as_term(lift(int(c)))] * (c != 1), *side)
        for c, side in zip((abs(constant.p), constant.q), sides, strict=True)
    )
    size = app("/", top, bottom) if sides[1] or constant.q != 1 else top
    return _powers(app("neg", size) if constant < 0 else size)


def written(e: Expr, signs: Signs) -> str:
    """The shorter of the expanded and the factored form.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> from symlearn.kernel.scalar.context import PLAIN
    >>> written(PLAIN.expr(parse_term("2^n*(x - 1)^2/(2*x + 4)")), PLAIN)
    '(x - 1)^2*2^n/(2*(x + 2))'
    """
    return min(text(_powers(as_term(e))), text(_factored(e, signs)), key=len)


def stated(condition: Condition, signs: Signs) -> str:
    """
    >>> from symlearn.kernel.language.parser import parse_formula
    >>> from symlearn.kernel.scalar.context import PLAIN
    >>> stated(PLAIN.condition(parse_formula("n^2 <= 2^n")), PLAIN)
    '2^n >= n^2'
    """
    forms = [map_comparisons(as_formula(condition), lambda c: Cmp(c.op, _powers(c.left), _powers(c.right)))]
    if isinstance(condition, Fact) and any(a.op == "poly" for a in condition.expr.atoms):
        forms.append(Cmp(condition.op, _factored(condition.expr, signs), ZERO))
    return min(map(text, forms), key=len)
