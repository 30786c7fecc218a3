"""Rules that split, weaken and rename. A rule returns the goals that suffice, the main one last."""

from collections.abc import Iterator
from typing import NamedTuple

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.terms import substitute
from symlearn.kernel.scalar.algebra import ZERO, Atom, Expr, coefficients, together, variable
from symlearn.kernel.scalar.context import PLAIN, Values
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.domains import defined
from symlearn.kernel.scalar.facts import Condition, Fact, Junction, fact, free
from symlearn.kernel.scalar.goals import Goal, goals, refuting, within


def have(goal: Goal, claim: Fact) -> list[Goal]:
    return [*defined(goal, claim.expr), *goal.asking(claim), *goal.assuming(claim)]


def cases(goal: Goal, on: Fact) -> list[Goal]:
    return [*defined(goal, on.expr), *goal.assuming(on.opposite), *goal.assuming(on)]


def _without(goal: Goal, hypothesis: int) -> tuple[Condition, list[Condition]]:
    demand(0 <= hypothesis < len(goal.given), f"there is no hypothesis {hypothesis}")
    return goal.given[hypothesis], [known for k, known in enumerate(goal.given) if k != hypothesis]


def either(goal: Goal, hypothesis: int) -> list[Goal]:
    """Take each part of a disjunction in turn."""
    chosen, others = _without(goal, hypothesis)
    parts = chosen.parts if isinstance(chosen, Junction) and not chosen.every else (chosen,)
    return [case for part in parts for case in goals(goal.integers, [*others, part], goal.show)]


def contrapose(goal: Goal, hypothesis: int, negated: bool) -> list[Goal]:
    """Refute a hypothesis from the others, and from the negated conclusion if asked."""
    chosen, others = _without(goal, hypothesis)
    return refuting(goal.integers, [*others, goal.show.opposite] if negated else others, chosen)


def forget(goal: Goal, hypothesis: int) -> list[Goal]:
    return goals(goal.integers, _without(goal, hypothesis)[1], goal.show)


def replaced(goal: Goal, values: Values, *extra: Condition, whole: str = "") -> list[Goal]:
    """The goal with variables or atoms replaced by what they equal. `whole` names a new integer."""
    given = [*(PLAIN.instance(known, values) for known in goal.given), *extra]
    integers = goal.integers | {whole} if whole else goal.integers
    return refuting(integers, given, PLAIN.instance(goal.show.opposite, values))


def proper(target: Expr) -> Atom:
    if target.lone is None:
        raise Rejected("only a variable or a function's value can be replaced")
    return target.lone


def rewrite(goal: Goal, target: Expr, value: Expr) -> list[Goal]:
    a = proper(target)
    equal = goal.asking(fact(target - value, "=="))
    return [*defined(goal, target, value), *equal, *replaced(goal, {a: value})]


def _unused(goal: Goal, name: str) -> Expr:
    demand(name not in goal.free | goal.integers, f"the name {name} is taken")
    return variable(name)


def generalise(goal: Goal, target: Expr, name: str) -> list[Goal]:
    """Treat a function's value as a new variable, of which only its range is known."""
    a, new = proper(target), _unused(goal, name)
    known = within(new, goal.context.range(target).short())
    whole = name if goal.context.is_integer(target) else ""
    main = replaced(goal, {a: new}, *known, whole=whole)
    return [*defined(goal, target), *main]


def change(goal: Goal, old: str, name: str, forward: Expr, backward: Expr) -> list[Goal]:
    """Change variable: `name` stands for `forward`, and `old` is recovered as `backward`."""
    new, back = _unused(goal, name), substitute(as_term(backward), {name: as_term(forward)})
    demand(name not in forward.free, "a new variable cannot be defined by itself")
    checks = [*defined(goal, forward, back), *goal.asking(fact(PLAIN.expr(back) - variable(old), "=="))]
    known = within(new, goal.context.range(forward).short())
    whole = name if goal.context.is_integer(forward) else ""
    return checks + replaced(goal, {old: backward}, *known, whole=whole)


class Bound(NamedTuple):
    """`x op value`, where x is not in the value."""

    op: str
    value: Expr

    def on(self, x: Expr) -> Fact:
        return fact(x - self.value, self.op)


def linear(e: Expr, x: Atom) -> tuple[Expr, Expr] | None:
    """The slope and the rest, if e is linear in x and x is nowhere else in it."""
    parts = coefficients(e, x)
    hidden = any(a != x and (x in a.free or x in a.inside()) for a in e.atoms)
    return None if hidden or parts.keys() - {0} != {1} else (parts[1], parts.get(0, ZERO))


def bounds(goal: Goal, x: Atom) -> Iterator[tuple[Fact, Bound]]:
    """The hypotheses that are linear in x with a slope of known sign, solved for x."""
    for known in goal.facts:
        if known.op != "!=" and (parts := linear(known.expr, x)):
            signs = goal.context.signs(parts[0])
            if signs in ({1}, {-1}):
                op = known.op if signs == {1} else known.op.replace(">", "<")
                yield known, Bound(op, goal.context.simplify(together(-parts[1] / parts[0])))


def shadow(goal: Goal, name: str) -> list[Condition]:
    """What the hypotheses say without the variable: each lower bound on it is below each upper one."""
    found = [bound for _, bound in bounds(goal, proper(variable(name)))]
    pairs = [(low, high) for low in found for high in found if "<" not in low.op and ">" not in high.op]
    gaps = [fact(b.value - a.value, ">=" if "=" in a.op and "=" in b.op else ">") for a, b in pairs]
    return [*(known for known in goal.given if name not in free(known)), *gaps]


def eliminate(goal: Goal, name: str) -> list[Goal]:
    """Remove a variable that an equation determines, or else one that the conclusion does not mention."""
    values = [bound.value for _, bound in bounds(goal, proper(variable(name))) if bound.op == "=="]
    if values:
        return replaced(goal, {name: values[0]})
    return goals(goal.integers, shadow(goal, name), goal.show)


def lemma(goal: Goal, claim: Claim, values: dict[str, Expr]) -> list[Goal]:
    """Instantiate a claim known to hold. Unless one of its hypotheses is false, its conclusion is true."""
    demand(values.keys() == set(claim.variables), "a lemma needs a value for each of its variables")
    checks = defined(goal, *values.values())
    for name in claim.integers:
        checks += goal.asking(fact(PLAIN.apply("floor", values[name]) - values[name], "=="))
    for hypothesis in claim.given:
        checks += refuting(goal.integers, goal.given, PLAIN.condition(hypothesis, False, values))
    return checks + goal.assuming(PLAIN.condition(claim.show, True, values))
