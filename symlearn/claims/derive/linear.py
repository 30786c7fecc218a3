"""Linear facts about plain numbers, such as that an index is in a range. Most proofs need dozens."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from symlearn.claims.derive.context import Context
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.shapes import margin
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import Formula, Num, Term, Var, variables
from symlearn.kernel.logic.normal import as_term, term_of
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.kernel.scalar.algebra import Expr

_MOST_FACTS = 4  # in one chain


class _Side(NamedTuple):
    """e >= 0, by a fact."""

    e: Expr
    fact: Fact
    strict: bool  # the fact says that the integer e + 1 is positive


def is_about_indices(context: Context, formula: Formula) -> bool:
    """Whether it compares linear terms in integer variables."""
    compared = margin(formula)
    return compared is not None and compared[1] != "!=" and _is_linear(context, compared[0])


def _is_linear(context: Context, e: Expr) -> bool:
    terms = [term_of(m[0][0]) if len(m) == 1 and m[0][1] == 1 else None for m in e.terms if m]
    return all(isinstance(x, Var) and context.scope.sorts[x.name].sort == Sort.INT for x in terms)


def by_a_chain(context: Context, goal: Formula) -> Fact | None:
    """Cancel one variable after another by the linear facts."""
    if (compared := margin(goal)) is None:
        return None
    e, op = compared
    x = as_term(e)
    sides = _sides(context, context.plain_facts(variables(goal)))
    if op == "==":
        above = _derive(context, e, sides)
        return above and context.law(
            ["x >= 0", "x <= 0"], "x == 0", [above, _derive(context, -e, sides)], x=x
        )
    if op == ">":
        return context.law(["x >= 1"], "x > 0", [_derive(context, e - 1, sides)], x=x)
    return _derive(context, e, sides)


def _sides(context: Context, facts: Sequence[Fact]) -> list[_Side]:
    found = []
    for fact in facts:
        if is_about_indices(context, fact.formula) and (compared := margin(fact.formula)):
            e, op = compared
            found += [_Side(e - 1, fact, True)] if op == ">" else [_Side(e, fact, False)]
            found += [_Side(-e, fact, False)] if op == "==" else []
    return found


def _chain(e: Expr, sides: Sequence[_Side], length: int) -> list[tuple[fmpq, _Side]] | None:
    if (rest := e.rational) is not None:
        return [] if rest >= 0 else None
    leading = max(e.terms)
    for side in sides if length else ():
        if (weight := e.terms[leading] / side.e.terms.get(leading, -e.terms[leading])) > 0:
            found = _chain(e - side.e * weight, [other for other in sides if other is not side], length - 1)
            if found is not None:
                return [(weight, side), *found]
    return None


def _derive(context: Context, e: Expr, sides: Sequence[_Side]) -> Fact | None:
    chain = _chain(e, sides, _MOST_FACTS)
    context.session.charge(300)
    if chain is None:
        return None
    given, facts, values = ["c >= 0"], [], dict[str, Term]()
    for k, (weight, side) in enumerate(chain):
        h, e = as_term(side.e), e - side.e * weight
        equation = (own := margin(side.fact.formula)) is not None and own[1] == "=="
        given += [f"h{k} {'==' if equation else '>='} 0", f"w{k} >= 0"]
        facts.append(context.law(["m > -1"], "m >= 0", [side.fact], m=h) if side.strict else side.fact)
        values |= {f"w{k}": Num(to_fraction(weight)), f"h{k}": h}
    show = "".join(f"w{k}*h{k} + " for k in range(len(chain))) + "c >= 0"
    return context.law(given, show, facts, c=as_term(e), **values)
