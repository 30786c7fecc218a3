"""Reduce a goal to others of a shape that the main methods can take."""

from functools import partial

from symlearn.claims.derive import folds
from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.gathering import Reach, gather
from symlearn.claims.derive.shapes import is_plain, margin, skeleton, solved, unknowns
from symlearn.claims.derive.vectors import solved_for_norm
from symlearn.kernel.language.terms import ZERO, App, Cmp, Formula, Term, app, mul
from symlearn.kernel.logic.normal import as_term, normal
from symlearn.kernel.logic.quantifiers import replaced


def by_pieces(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    """An absolute value, maximum or minimum is one of two terms; prove the goal for both."""
    for piece in skeleton(normal(goal)):
        if piece.op in ("abs", "max", "min") and len(piece.args) <= 2 and not is_plain(piece):
            x, y = piece.args if len(piece.args) == 2 else (piece.args[0], app("neg", piece.args[0]))
            condition = Cmp("<=" if piece.op == "min" else ">=", x, y)
            shape = "abs(x)" if piece.op == "abs" else f"{piece.op}(x, y)"
            negated = "-x" if piece.op == "abs" else "y"

            def case(value: Term, name: str, op: str, here: Context, _: Formula) -> Fact | None:
                values = {"x": x} if piece.op == "abs" else {"x": x, "y": y}  # noqa: B023
                equation = here.law([f"x {op} {negated}"], f"{shape} == {name}", [], **values)  # noqa: B023
                rest = here.prove(replaced(goal, piece, value), effort)  # noqa: B023
                return here.rewritten(goal, piece, value, equation, rest)  # noqa: B023

            other = ">" if piece.op == "min" else "<"
            return context.cases(
                condition, goal, partial(case, x, "x", condition.op), partial(case, y, negated, other)
            )
    return None


def by_squaring(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    """Compare the squares, when one side is a norm; or multiply both sides by it."""
    if (solved := solved_for_norm(goal)) is None or solved[3] == "==":
        return None
    _, larger, smaller, op = solved
    if not (sign := context.prove(Cmp(">=", larger, ZERO), Effort.SIDE)):
        return None
    if op == ">=" and not unknowns(larger):
        times = context.prove(Cmp(op, mul(larger, smaller), mul(smaller, smaller)), Effort.DIRECT)
        if found := context.law(["x >= 0", "x*y >= y*y"], "x >= y", [sign, times], x=larger, y=smaller):
            return found
    equivalent = context.prove(Cmp(">=", smaller, ZERO), Effort.SIDE)  # or else the squares may well be false
    squares = context.prove(
        Cmp(op, app("^", larger, 2), app("^", smaller, 2)), effort if equivalent else Effort.DIRECT
    )
    return context.law(["x >= 0", f"x^2 {op} y^2"], f"x {op} y", [sign, squares], x=larger, y=smaller)


def by_sides(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    """An equation as two inequalities, and a difference from 0 as a sign."""
    if (compared := margin(goal)) is None or compared[1] not in ("==", "!="):
        return None
    x = as_term(compared[0])
    if compared[1] == "==":
        above = context.prove(Cmp(">=", x, ZERO), effort)
        return above and context.law(
            ["x >= 0", "x <= 0"], "x == 0", [above, context.prove(Cmp("<=", x, ZERO), effort)], x=x
        )
    sides = (
        context.law([f"x {op} 0"], "x != 0", [context.prove(Cmp(op, x, ZERO), effort)], x=x) for op in "><"
    )
    return next(filter(None, sides), None)


def by_logarithms(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    """Write each product of positive factors as the exponential of a sum."""
    products = [x for x in unknowns(goal) if x.op == "prod"]
    signs = [folds.throughout(context, x, ">") for x in products]
    if not products or not (sign := signs[0]):
        return None
    equation = context.knowing(sign).by("logarithms", of=products[0])
    if equation is None or not isinstance(equation.formula, Cmp):
        return None
    old, new = equation.formula.left, equation.formula.right
    return context.rewritten(goal, old, new, equation, context.prove(replaced(goal, old, new), effort))


def by_a_bound(context: Context, goal: Formula, effort: Effort) -> Fact | None:
    """Replace one of several sums by a bound on it that has no sum."""
    sums = [x for x in unknowns(goal) if x.op == "sum"]
    if len(sums) < 2:
        return None
    for fact in gather(context, goal, Reach(2, wide=True)):
        own = [x for x in unknowns(fact.formula) if x.op == "sum"]
        apart = len(set(unknowns(fact.formula)) & set(unknowns(goal))) == 1
        if (
            len(own) == 1
            and apart
            and own[0] in sums
            and (bound := _bound(fact.formula, own[0])) not in (None, ZERO)
        ):
            weaker = replaced(normal(goal), own[0], bound or ZERO)
            if context.using(Fact(weaker)).prove(goal, Effort.DIRECT) and (
                found := context.prove(weaker, effort)
            ):
                return context.using(found).prove(goal, Effort.DIRECT)
    return None


def _bound(formula: Formula, fold: App) -> Term | None:
    compared = margin(formula)
    return None if compared is None else solved(compared[0], fold)
